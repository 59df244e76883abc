"""After the organizers' baseline: TF-IDF of common words, and logistic regression."""

from contextlib import suppress

from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from politicit.baselines.shared.base import Baseline, Items, Targets, are_numbers
from politicit.metrics import Floats

LEAST_TEXTS = 5  # For each item. With fewer, hardly a word is in a tenth of the items.
RIDGE = 3.0


class Model(Baseline):
    """A logistic regression for each column, or a ridge for numbers, on 5,000 common words."""

    regresses = True

    def learn(self, items: Items, targets: Targets) -> None:
        are_clusters = sum(map(len, items)) >= LEAST_TEXTS * len(items)
        least, columns = 0.1 if are_clusters else 1, self.documents_by_column(items)
        self.vectorizers, blocks = {}, []
        for place, documents in enumerate(columns):
            vectorizer = TfidfVectorizer(max_features=5000, min_df=least)
            with suppress(ValueError):  # The column has no word, or none that is common enough.
                blocks.append(vectorizer.fit_transform(documents))
                self.vectorizers[place] = vectorizer
        if not blocks:
            raise ValueError("No word of two letters or more is common enough. Try svm instead.")
        features = sparse.hstack(blocks)
        self.models = {}
        for name, target in targets.items():
            model = Ridge(RIDGE) if are_numbers(target) else LogisticRegression()
            self.models[name] = model.fit(features, target)

    def rate(self, items: Items) -> dict[str, Floats]:
        columns = self.documents_by_column(items)
        blocks = []
        for place, vectorizer in self.vectorizers.items():
            blocks.append(vectorizer.transform(columns[place]))
        features = sparse.hstack(blocks)
        ratings = {}
        for name, model in self.models.items():
            if isinstance(model, Ridge):
                ratings[name] = model.predict(features)[:, None]
            else:
                ratings[name] = model.predict_proba(features)
        return ratings
