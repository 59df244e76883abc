import pytest
from support import PLATFORMS, SAMPLE, built, dry_run, manifest, politicit, task_file, unzip, write


def test_further_pages_are_published_and_fragments_are_not(tmp_path):
    write(tmp_path / "html/call for papers.html", '<h1>Call</h1>{% include "dates.html" %}')
    write(tmp_path / "html/dates.html", "<p>{{ competition.title }} in May</p>")
    write(tmp_path / "html/_draft.html", "x")
    dist = built(tmp_path)
    titles = [page["title"] for page in manifest(dist / "codabench.zip")["pages"]]
    assert titles == ["Overview", "Data", "Evaluation", "Submission", "Call for papers", "Terms"]
    page = manifest(dist / "codalab.zip")["html"]["call_for_papers"]
    assert b"PoliticIT in May" in unzip(dist / "codalab.zip")[page]
    for platform in PLATFORMS:
        dry_run(dist / f"{platform}.zip", SAMPLE / "evaluation/gold.csv", "--phase=Evaluation").ok()


def test_a_file_that_is_no_page_is_named(tmp_path):
    write(tmp_path / "html/guidelines.md", "x")
    config = write(
        tmp_path / "competition.yaml", (built(tmp_path).parent / "competition.yaml").read_text()
    )
    assert (
        "guidelines.md" in politicit("bundle", "--config", config, "--out", tmp_path / "dist").err
    )


@pytest.mark.parametrize(
    ("subtask", "title", "example"),
    [
        ({"labels": list("abc"), "metric": "macro_recall"}, "Macro recall", (2 / 3 + 5 / 7) / 2),
        ({"labels": list("abc"), "scored_labels": ["c"]}, "F1 of class c", 4 / 7),
        ({"columns": list("ab"), "metric": "micro_f1"}, "Micro-F1", 14 / 20),
    ],
)
def test_the_leaderboard_and_the_worked_example_follow_the_metric(
    tmp_path, subtask, title, example
):
    config = "--config", task_file(tmp_path, {"y": subtask}, {"data": "data"})
    politicit("sample", "--out", tmp_path / "data", *config).ok()
    politicit("bundle", "--out", tmp_path / "dist", *config).ok()
    columns = manifest(tmp_path / "dist/codabench.zip")["leaderboards"][0]["columns"]
    assert [column["title"] for column in columns] == [title]
    assert f"{title} = <strong>{example:.4f}" in (tmp_path / "dist/preview.html").read_text()


def test_init_copies_what_an_organizer_edits(tmp_path):
    politicit("init", tmp_path / "few").ok()
    politicit("init", tmp_path / "all", "--all").ok()
    few, every = ({p.name for p in (tmp_path / own).glob("[hs]*/*")} for own in ("few", "all"))
    assert few == {"logo.png", "overview.html", "terms.html"}
    assert every > few | {"evaluation.html", "model.py"}
