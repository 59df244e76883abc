"""The scoring program's work: validate everything, then produce all of its files or none."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from politicit.config.mode import Mode
from politicit.config.task import Task
from politicit.errors import PoliticitError, SubmissionError
from politicit.saving import csv_bytes, save
from politicit.scoring import report
from politicit.scoring.bootstrap import Bootstrap
from politicit.scoring.figures import Prepared
from politicit.scoring.gaps import gold_gaps
from politicit.scoring.reference import Reference, read_reference
from politicit.scoring.scores import Scores, compare
from politicit.scoring.signature import signature
from politicit.scoring.submission import (
    CODE_OFF,
    CodeNotRunError,
    read_handover,
    read_submission,
    what_was_entered,
)
from politicit.tables.labels import Labels

SCORES_JSON, SCORES_TXT, REPORT = "scores.json", "scores.txt", "detailed_results.html"
SAVED = "scored_predictions.csv"
BLIND = "This phase is blind: scores follow after the deadline."
OUTPUTS = (SCORES_JSON, SCORES_TXT, REPORT, SAVED)


@dataclass(frozen=True)
class Verdict:
    """What the scorer made of a valid submission."""

    reference: Reference
    predictions: Labels
    scores: Scores | None
    """None in a blind phase."""
    signature: str
    from_code: bool

    def leaderboard(self) -> dict[str, float]:
        return self.scores.on_leaderboard() if self.scores else self.predictions.task.worst_scores()

    def receipt(self) -> list[str]:
        return [
            f"Your submission is valid: {self.predictions.size} read.",
            *what_was_entered(self.predictions),
            f"Hash of the predictions: {self.predictions.digest()}",
            f"{BLIND} Until then, the leaderboard shows the worst possible score for every run.",
        ]


def judge(
    reference_path: Path,
    submission_path: Path,
    task: Task,
    *,
    beside_code: bool = True,
    takes_code: bool = True,
) -> Verdict:
    reference = read_reference(reference_path, task)
    expected = reference.labels
    submission = None
    if submission_path.is_dir():
        submission = read_handover(submission_path, task, expected, beside_code=beside_code)
    try:
        submission = submission or read_submission(submission_path, task, expected)
    except CodeNotRunError:
        if takes_code:
            raise
        raise SubmissionError(CODE_OFF, public=[CODE_OFF]) from None
    blind = reference.marker.mode is Mode.BLIND
    predictions = submission.predictions if blind else submission.with_all_notes()
    if reference.marker.synthetic:
        predictions = replace(predictions, notes=(*predictions.notes, "The data is synthetic."))
    if reference.marker.mode is Mode.OPEN:
        predictions = replace(predictions, notes=(*predictions.notes, *gold_gaps(reference.labels)))
    scores = None if blind else compare(reference.labels, predictions)
    signed = signature(task, reference.labels, secret=reference.marker.mode is Mode.LIVE)
    return Verdict(reference, predictions, scores, signed, submission.from_code)


def remove_scores(out: Path) -> None:
    """So that an earlier run's scores cannot pass for those of a run that fails."""
    for path in out / SCORES_JSON, out / SCORES_TXT, out / REPORT:
        if path.is_file() and path.stat().st_size:  # CodaLab watches an empty report of its own.
            path.unlink()


def save_outputs(verdict: Verdict, out: Path) -> None:
    board = verdict.leaderboard()
    files = {REPORT: _report(verdict).encode()}
    if verdict.scores is None or verdict.from_code:
        files[SAVED] = csv_bytes(verdict.predictions.rows(with_sets=False))
    # Fixed notation, because YAML reads 1e-05 as text.
    files[SCORES_TXT] = "".join(f"{key}: {value:.16f}\n" for key, value in board.items()).encode()
    files[SCORES_JSON] = (json.dumps(board, indent=2) + "\n").encode()
    save({out / name: data for name, data in files.items()})


def save_refusal(error: PoliticitError, out: Path) -> None:
    """Codabench keeps a failed run's report, and it is easier to find than the log."""
    save({out / REPORT: report.refusal_report(error.public).encode()})


def _report(verdict: Verdict) -> str:
    if verdict.scores is None:
        return report.receipt_report(
            verdict.receipt(), verdict.predictions.notes, verdict.signature
        )
    gold, scores = verdict.reference.labels, verdict.scores
    figures = {
        measure: tuple((verdict.predictions, cell) for cell in scores.cells_of(measure))
        for measure in gold.task.shown_measures
        if scores.has(measure)
    }
    prepared = Prepared(gold, figures.values())
    resamples = report.OWN_RESAMPLES if prepared.is_slow(scores.cells) else report.RESAMPLES
    bootstrap = Bootstrap(prepared, list(figures.values()), resamples, resamples)
    intervals = {
        measure: bootstrap.interval(figure, scores.of(measure))
        for measure, figure in figures.items()
    }
    used = [bootstrap.resamples([figure]) for figure in figures.values()]
    return report.score_report(
        scores,
        intervals,
        min(filter(None, used), default=0),
        what_was_entered(verdict.predictions),
        verdict.signature,
        per_class=verdict.reference.marker.mode is Mode.OPEN,
    )
