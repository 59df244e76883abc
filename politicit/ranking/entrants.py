"""Who has a line on each board: a counted run, or a team's counted runs put together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from politicit.config.task import Cell, Measure
from politicit.ranking.runs import Run
from politicit.ranking.teams_table import Team
from politicit.scoring.figures import Figure
from politicit.scoring.scores import DECIMALS, Scores
from politicit.tables.labels import Labels


@dataclass(frozen=True, eq=False)
class Entrant:
    """What has a line on a board, with the run that stands for it in each cell."""

    name: str
    team: Team
    runs: Mapping[Cell, Run]

    @cached_property
    def scores(self) -> Scores:
        """Each cell's score, from the run that stands for it."""
        sources = {cell: run.scores for cell, run in self.runs.items() if run.scores}
        cells = {cell: scores.cells[cell] for cell, scores in sources.items()}
        confusions = tuple(scores.confusion(cell) for cell, scores in sources.items())
        return replace(next(iter(sources.values())), cells=cells, confusions=confusions)

    def figure(self, measure: Measure) -> Figure:
        """The predictions behind its score in a measure, cell by cell."""
        runs = [(self.runs[cell].predictions, cell) for cell in self.scores.cells_of(measure)]
        return tuple((predictions, cell) for predictions, cell in runs if predictions)


def list_entrants(
    counted: Mapping[Cell, Sequence[Run]], gold: Labels, *, several: bool
) -> dict[Measure, list[Entrant]]:
    """Each measure's entrants, the best first and the baselines last.

    A mean over several parts of the task takes each team's best counted run in each.
    So it makes no difference whether the parts came in one upload or in many.
    """
    task = gold.task
    runs = _single_runs([run for picked in counted.values() for run in picked], several=several)
    teams = _whole_teams(counted)
    part_of = {cell: part.key for part in task.parts for cell in part.cells}
    entrants = {}
    for measure in task.measures:
        cells = [cell for cell in measure.cells if cell in gold.counting]
        if not cells:
            listed = []
        elif len({part_of[cell] for cell in cells}) > 1:
            listed = [team for team in teams if team.scores.has(measure)]
        else:
            listed = [runs[run] for run in counted[cells[0]]]
        entrants[measure] = _in_order(listed, measure)
    return entrants


def _in_order(entrants: list[Entrant], measure: Measure) -> list[Entrant]:
    def place(entrant: Entrant) -> tuple[bool, float, str]:
        return entrant.team.baseline, -round(entrant.scores.merit(measure), DECIMALS), entrant.name

    return sorted(entrants, key=place)


def _single_runs(runs: Sequence[Run], *, several: bool) -> dict[Run, Entrant]:
    """An entrant for each run. Where `several` of a team's are ranked, its name says which."""
    distinct = list(dict.fromkeys(runs))
    stems = {run: str(PurePosixPath(run.entry.name).with_suffix("")) for run in distinct}
    runs_of_team = Counter(run.team for run in distinct)
    runs_with_stem = Counter(stems.values())
    entrants = {}
    for run in distinct:
        name = run.team.name
        if several and runs_of_team[run.team] > 1:
            if run.entry.number:
                name += f" (submission {run.entry.number})"
            elif runs_with_stem[stems[run]] == 1:
                name += f" ({stems[run]})"
            else:
                name += f" ({run.entry.name})"
        cells = run.scores.cells if run.scores else {}
        entrants[run] = Entrant(name, run.team, dict.fromkeys(cells, run))
    return entrants


def _whole_teams(counted: Mapping[Cell, Sequence[Run]]) -> list[Entrant]:
    """Each team with its best counted run in each cell."""
    best: dict[Team, dict[Cell, Run]] = {}
    for cell, runs in counted.items():
        merits = {run: run.scores.task.merit(run.scores.cells[cell]) for run in runs if run.scores}
        for run in sorted(merits, key=merits.__getitem__, reverse=True):
            best.setdefault(run.team, {}).setdefault(cell, run)
    return [Entrant(team.name, team, runs) for team, runs in best.items()]
