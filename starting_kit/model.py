"""A code submission to edit. The server calls Model().fit(train), then predict(test).

Both tables have one row per tweet, with the cluster's id first and the text last.
In `train`, the columns between them are the subtasks.
"""

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression


class Model:
    def fit(self, train: pd.DataFrame) -> None:
        self.id_column, *subtasks, self.text_column = train.columns
        labels = train.groupby(self.id_column)[subtasks].first()
        self.vectorizer = TfidfVectorizer(sublinear_tf=True)
        features = self.vectorizer.fit_transform(self.documents(train))
        self.classifiers = {
            subtask: LogisticRegression(class_weight="balanced").fit(features, labels[subtask])
            for subtask in subtasks
        }

    def predict(self, test: pd.DataFrame) -> pd.DataFrame:
        """One row per cluster: its id, and a label for each subtask."""
        documents = self.documents(test)
        features = self.vectorizer.transform(documents)
        labels = {subtask: model.predict(features) for subtask, model in self.classifiers.items()}
        return pd.DataFrame({self.id_column: documents.index, **labels})

    def documents(self, tweets: pd.DataFrame) -> "pd.Series[str]":
        """Each cluster's tweets as one text, sorted by id."""
        return tweets.groupby(self.id_column)[self.text_column].agg(" ".join)
