"""The dry-run catches each defect that is planted in a good bundle."""

import io
from datetime import datetime

import pytest
import yaml
from PIL import Image
from support import dry_run, manifest, unzip, write

DELETE = object()


def image(size, mode, kind):
    buffer = io.BytesIO()
    Image.new(mode, size).save(buffer, kind)
    return buffer.getvalue()


# A path into the manifest, or "file:" and a name; its new value; words of the complaint.
CODABENCH = [
    ("file:competition.yaml", DELETE, "at the root"),
    ("file:competition.yaml", "a: [", "malformed"),
    ("version", 2.0, "must be 2"),
    *(
        (key, DELETE, f"lacks `{key}`")
        for key in (
            "version",
            "title",
            "image",
            "terms",
            "pages",
            "tasks",
            "phases",
            "leaderboards",
        )
    ),
    ("title", "x" * 232, "longer than 225"),
    ("docker_image", "", "is empty"),
    ("docker_image", "x" * 129, "longer than 128"),
    ("contact_email", "your e-mail", "e-mail"),
    ("file:logo.png", "<svg/>", "not a PNG"),
    ("file:logo.png", image((500, 4), "RGB", "PNG"), "strip"),
    ("file:logo.png", image((50, 50), "CMYK", "JPEG"), "CMYK"),
    ("file:data.html", "", "missing or empty"),
    ("file:terms.html", b"\xe8", "not UTF-8"),
    ("pages.0.title", DELETE, "lacks `title`"),
    ("pages.0.title", "x" * 256, "longer than 255"),
    ("tasks.1.index", 0, "same index"),
    ("tasks.0.name", "x" * 257, "longer than 256"),
    ("tasks.0.scoring_program", DELETE, "lacks `scoring_program`"),
    ("tasks.0.input_data", None, "must name a zip"),
    ("tasks.0.reference_data", "data.html", "must name a zip"),
    ("tasks.0.ingestion_only_during_scoring", True, "read the gold"),
    ("file:practice_reference_data_gold.zip", "a,b", "not a valid zip"),
    ("file:practice_scoring_program.zip", {"folder/metadata": "command: x"}, "no `metadata`"),
    ("phases.0.tasks", [], "index of a task"),
    ("phases.0.tasks", [9], "index of a task"),
    ("phases.0.name", "x" * 257, "longer than 256"),
    ("phases.0.end", DELETE, "lacks `end`"),
    ("phases.0.end", datetime(2023, 3, 1, 12), "misread"),
    ("phases.0.end", "2023-03-01T12:00:00+02:00", "misread"),
    ("phases.0.end", "2022-01-01 00:00:00", "not after"),
    ("phases.0.end", "2023-05-01 22:00:00", "not after"),
    ("phases.0.starting_kit", "absent.zip", "must name a zip"),
    ("phases.0.max_submissions_per_person", 3, "ignored"),
    ("phases.0.auto_migrate_to_this_phase", True, "migrate"),
    ("leaderboards.0.key", DELETE, "lacks `key`"),
    ("leaderboards.0.title", "x" * 65, "longer than 64"),
    ("leaderboards.0.submission_rule", "force_last", "submission_rule"),
    ("leaderboards.0.primary_index", 9, "matches no column"),
    ("leaderboards.0.columns.1.key", "x" * 37, "longer than 36"),
    ("leaderboards.0.columns.1.index", DELETE, "lacks `index`"),
]
CODALAB = [
    ("version", 1.5, "unknown key `version`"),
    ("title", DELETE, "lacks `title`"),
    ("title", "x" * 101, "longer than 100"),
    ("competition_docker_image", "my_image", "deletes _"),
    ("leaderboard.columns.mean_f1.label", "Sentiment: twi", "every submission fails"),
    ("leaderboard.columns.mean_f1.label", "Task #1", "every submission fails"),
    ("file:logo.png", DELETE, "logo is missing"),
    ("html.terms", DELETE, "lacks `terms`"),
    ("file:data.html", b"\xe8", "not UTF-8"),
    ("phases", [{}], "mapping"),
    ("phases.3.phasenumber", 5, "consecutive"),
    ("phases.1.end_date", "2023-01-01 00:00", "unknown key `end_date`"),
    ("phases.1.reference_data", DELETE, "lacks `reference_data`"),
    ("phases.1.scoring_program", DELETE, "lacks `scoring_program`"),
    ("phases.1.input_data", None, "must name a zip"),
    ("phases.1.label", "x" * 51, "longer than 50"),
    ("phases.1.start_date", "2023-01-01", "needs a time"),
    ("phases.3.max_submissions", 0, "allows no submission"),
    ("phases.1.leaderboard_management_mode", "hide", "hide_results"),
    ("file:practice_scoring_program_gold.zip", {"metadata.yaml": "command: x"}, "no `metadata`"),
    ("leaderboard.leaderboards.results.rank", DELETE, "lacks `rank`"),
    ("leaderboard.columns.mean_f1.leaderboard", "Results", "must be a mapping"),
    ("leaderboard.columns.mean_f1.label", "x" * 51, "longer than 50"),
]


def planted(bundle, folder, path, value):
    files, content = unzip(bundle), manifest(bundle)
    holder, key = files, path.removeprefix("file:")
    if key == path:
        *steps, key = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = content
        for step in steps:
            holder = holder[step]
    if value is DELETE:
        del holder[key]
    else:
        holder[key] = value
    if holder is not files:
        files["competition.yaml"] = yaml.safe_dump(content, sort_keys=False)
    return write(folder / "planted.zip", files)


@pytest.mark.parametrize(
    ("platform", "path", "value", "cause"),
    [("codabench", *case) for case in CODABENCH] + [("codalab", *case) for case in CODALAB],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_upload_rules(dist, tmp_path, platform, path, value, cause):
    dry_run(planted(dist / f"{platform}.zip", tmp_path, path, value)).refused(cause)


def test_codalab_opens_the_first_yaml_entry(dist, tmp_path):
    bundle = write(tmp_path / "b.zip", {"metadata.yaml": ""} | unzip(dist / "codalab.zip"))
    dry_run(bundle).refused("metadata.yaml")
