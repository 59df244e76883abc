"""A code submission to edit. The server calls Model().fit(train), then predict(test).

Both tables have one row for each text, and rows with the same id share one set of labels.
`train.attrs` says which column is what.
"""

import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier


class Model:
    def fit(self, train: pd.DataFrame) -> None:
        roles = train.attrs
        self.id_column = roles["id_column"]
        self.context, self.text_column = roles["context_columns"], roles["text_column"]
        labels = train.groupby(self.id_column)[roles["label_columns"]].first()
        self.vectorizer = TfidfVectorizer(sublinear_tf=True)
        features = self.vectorizer.fit_transform(self.documents(train))
        self.models = {}
        for column in labels:
            # A task may have a label that is not scored, or items that a column is not asked of.
            answers = labels[column]
            scored = (answers.notna() & (answers != roles["unscored"].get(column))).to_numpy()
            if not scored.any():
                self.models[column] = DummyClassifier().fit(features, [0] * len(answers))
            elif column in roles["ranges"]:  # A column of numbers.
                self.models[column] = Ridge().fit(features[scored], answers[scored])
            elif answers.nunique() > 200:  # A weight for each word and class would take gigabytes.
                self.models[column] = KNeighborsClassifier(1).fit(features[scored], answers[scored])
            else:
                classifier = LogisticRegression(class_weight="balanced")
                self.models[column] = classifier.fit(features[scored], answers[scored])

    def predict(self, test: pd.DataFrame) -> pd.DataFrame:
        """One row for each id, with a label in each column."""
        documents = self.documents(test)
        features = self.vectorizer.transform(documents)
        labels = {column: model.predict(features) for column, model in self.models.items()}
        return pd.DataFrame({self.id_column: documents.index, **labels})

    def documents(self, table: pd.DataFrame) -> "pd.Series[str]":
        """All that is known of each id as one text, sorted by id."""
        texts: pd.Series[str] = table[self.text_column]
        for number, column in enumerate(self.context):
            # A mark on each word says which column it stands in.
            texts = texts + " " + table[column].str.replace(r"(\w+)", rf"c{number}_\1", regex=True)
        return texts.groupby(table[self.id_column]).agg(" ".join)
