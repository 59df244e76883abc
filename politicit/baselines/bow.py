"""After the organizers' baseline: TF-IDF of common words, and logistic regression."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from politicit.baselines.shared.base import Baseline, Items, Targets, documents
from politicit.metrics import Floats

LEAST_TEXTS = 5  # For each item. With fewer, hardly a word is in a tenth of the items.


class Model(Baseline):
    """A logistic regression for each subtask, on the 5,000 commonest words."""

    def learn(self, items: Items, targets: Targets) -> None:
        are_clusters = sum(map(len, items)) >= LEAST_TEXTS * len(items)
        self.vectorizer = TfidfVectorizer(max_features=5000, min_df=0.1 if are_clusters else 1)
        features = self.vectorizer.fit_transform(documents(items))
        self.models = {name: LogisticRegression().fit(features, y) for name, y in targets.items()}

    def rate(self, items: Items) -> dict[str, Floats]:
        features = self.vectorizer.transform(documents(items))
        return {name: model.predict_proba(features) for name, model in self.models.items()}
