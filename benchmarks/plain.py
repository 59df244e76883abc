"""What people write without this toolkit: `python plain.py NAME ARGUMENT...`. No validation."""

import sys
from pathlib import Path
from typing import Any


def score(gold_file: str, results_file: str) -> None:
    import pandas as pd

    print(score_frames(pd.read_csv(gold_file), pd.read_csv(results_file)))


def score_frames(gold: Any, results: Any) -> float:
    from sklearn.metrics import f1_score

    both = (gold.drop_duplicates("label") if "tweet" in gold else gold).merge(results, on="label")
    columns = results.columns[1:]
    return float(
        sum(f1_score(both[f"{c}_x"], both[f"{c}_y"], average="macro") for c in columns) / 3
    )


def svm(train_file: str, test_file: str, out: str) -> None:
    """The id is the first column and the text the last."""
    import pandas as pd

    train, test = (
        pd.read_csv(f, dtype=str, keep_default_na=False) for f in (train_file, test_file)
    )
    model = PlainSvm()
    model.fit(train)
    model.predict(test).to_csv(out, index=False)


class PlainSvm:
    """Character 1-6-grams and word 1-2-grams, sublinear TF-IDF, a balanced LinearSVC each."""

    def fit(self, train: Any) -> None:
        from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
        from sklearn.pipeline import make_pipeline, make_union
        from sklearn.svm import LinearSVC

        characters = CountVectorizer(analyzer="char", ngram_range=(1, 6), lowercase=False, min_df=2)
        counts = make_union(characters, CountVectorizer(ngram_range=(1, 2), min_df=2))
        self.features = make_pipeline(counts, TfidfTransformer(sublinear_tf=True))
        self.id, *columns, self.text = train.columns
        labels = train.attrs.get("label_columns", columns)
        self.context = [name for name in columns if name not in labels]
        clusters = train.groupby(self.id)[labels].first()
        matrix = self.features.fit_transform(self.texts(train))
        self.models = {
            column: LinearSVC(class_weight="balanced").fit(matrix, clusters[column])
            for column in labels
        }

    def predict(self, test: Any) -> Any:
        texts = self.texts(test)
        matrix = self.features.transform(texts)
        labels = {column: model.predict(matrix) for column, model in self.models.items()}
        return texts.index.to_frame(index=False).assign(**labels)

    def texts(self, table: Any) -> Any:
        rows = table[self.text]
        for name in self.context:
            rows = table[name] + " " + rows
        return rows.groupby(table[self.id]).agg(" ".join)


def zip_files(folder: str, out: str) -> None:
    import zipfile

    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in Path(folder).rglob("*.csv"):
            archive.write(path, path.relative_to(folder))


def intervals(gold_file: str, runs: str) -> None:
    """scipy's bootstrap with a vectorized mean macro-F1, for each run. Prints its own seconds."""
    import time

    import numpy as np
    import pandas as pd
    from scipy.stats import bootstrap

    def statistic(*columns: Any, axis: int) -> Any:
        scores = []
        for gold, said, size in zip(columns[::2], columns[1::2], sizes, strict=True):
            pairs = [(gold == label, said == label) for label in range(size)]
            f1 = [2 * (g & s).sum(axis) / (g.sum(axis) + s.sum(axis)) for g, s in pairs]
            scores.append(np.mean(f1, axis=0))
        return np.mean(scores, axis=0)

    gold = pd.read_csv(gold_file, index_col=0).astype("category")
    sizes = [len(gold[column].cat.categories) for column in gold]
    samples = []
    for path in Path(runs).glob("*.csv"):
        run = pd.read_csv(path, index_col=0).loc[gold.index].astype(gold.dtypes)
        samples.append([table[c].cat.codes.to_numpy() for c in gold for table in (gold, run)])
    start = time.perf_counter()
    for sample in samples:
        bootstrap(
            sample, statistic, paired=True, vectorized=True, n_resamples=10_000, method="percentile"
        )
    print(time.perf_counter() - start)


def correlation(gold_file: str, results_file: str, metric: str) -> None:
    import pandas as pd
    from scipy import stats

    both = pd.read_csv(gold_file).merge(pd.read_csv(results_file), on="id")
    print(getattr(stats, f"{metric}r")(both["y_x"], both["y_y"]))


def correlation_intervals(gold_file: str, runs: str, metric: str) -> None:
    """scipy's bootstrap with a vectorized correlation, for each run. Prints its own seconds."""
    import time

    import pandas as pd
    from scipy import stats

    def statistic(gold: Any, said: Any, axis: int) -> Any:
        if metric == "spearman":
            gold, said = stats.rankdata(gold, axis=axis), stats.rankdata(said, axis=axis)
        return stats.pearsonr(gold, said, axis=axis).statistic

    gold = pd.read_csv(gold_file, index_col=0)["y"]
    tables = [pd.read_csv(path, index_col=0)["y"][gold.index] for path in Path(runs).glob("*.csv")]
    options = {"n_resamples": 10_000, "batch": 250, "method": "percentile"}
    start = time.perf_counter()
    for said in tables:
        stats.bootstrap((gold, said), statistic, paired=True, vectorized=True, **options)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
