"""The paper's tables of teams: the rankings, teams against test sets, and who took part."""

from collections.abc import Iterator, Sequence
from itertools import chain

from politicit.config.task import Measure, Task
from politicit.latex import dashes, prose, stacked, wrapped
from politicit.ranking.board import Board, Standing
from politicit.ranking.outputs.analysis import participation
from politicit.ranking.outputs.rows import Field, fields, side_boards, tag
from politicit.ranking.outputs.tabular import NO_SCORE, Tabular, name_then_figures
from politicit.ranking.result import Ranking
from politicit.ranking.teams_table import Team
from politicit.scoring.significance import ALPHA
from politicit.wording import capitalized

MOST_EXPLANATION = 400  # Characters in a caption.
TESTED = rf" $\dagger$: cannot be told from the first (randomization, Holm, $p \geq {ALPHA}$)."


def ranking_table(ranking: Ranking, board: Board) -> Tabular:
    """A board. The overall one has every subtask's best team, even one that entered no other."""
    task, is_overall = ranking.task, board is ranking.overall
    label = "ranking" if is_overall else f"ranking-{board.measure.key}"
    sides = side_boards(ranking, paper=True) if is_overall else []
    lines = fields(ranking, board, paper=True)
    if not lines and not sides:
        return Tabular([[[board.conclusion]]], "l", prose(f"{board.measure.title}."), label)
    headings = [field.heading for field in lines[0]] if lines else []
    headings = headings or ["Rank", "Team", *(task.heading(side.measure) for side in sides)]
    best = [_best_lines(side) for side in sides]
    tags = {team: _tags(team, best) for team in _teams(best)}
    has_tags = any(tags.values()) or any(tag(standing.entrant) for standing in board.standings)
    body = [list(map(_cell, line)) for line in lines]
    if has_tags and not any(field.heading == "Tag" and field.is_name for field in chain(*lines)):
        headings.insert(2, "Tag")
        body = [[*row[:2], "", *row[2:]] for row in body]

    on_board = {standing.entrant.team for standing in board.standings}
    in_part = {team: [NO_SCORE] * len(headings) for team in _teams(best) if team not in on_board}
    for team, row in in_part.items():
        row[1] = wrapped(team.name)
        if has_tags:
            row[2] = wrapped(tags[team])
        row[-len(sides) :] = [_score(lines_of.get(team), with_rank=True) for lines_of in best]

    ranked = len(board.ranked)
    partial_teams = [row for team, row in in_part.items() if not team.baseline]
    baselines = body[ranked:] + [row for team, row in in_part.items() if team.baseline]
    groups = [[list(map(stacked, headings))], body[:ranked], partial_teams, baselines]
    caption = _ranking_caption(task, board, is_overall=is_overall, has_sides=bool(sides))
    if sides and task.partial_entries and ranking.counting.runs > 1:
        caption += " A subtask has the team's best counted run, and its rank is among all runs."
    if partial_teams:
        caption += " A team without a rank entered only a part."
    if baselines:
        caption += " Baselines come last, and have no rank."
    if board.level_with_winner is None:
        caption += " The differences were not tested."
    elif board.level_with_winner:
        caption += TESTED
    rank_then_the_rest = "r" + "l" * (len(headings) - 1)
    return Tabular(groups, rank_then_the_rest, caption, label, repeated_columns=2)


def _tags(team: Team, boards: Sequence[dict[Team, Standing]]) -> str:
    tags = {tag(lines[team].entrant) for lines in boards if team in lines}
    return ", ".join(sorted(tags - {""}))


def _ranking_caption(task: Task, board: Board, *, is_overall: bool, has_sides: bool) -> str:
    measure = board.measure
    if not is_overall:
        caption = f"{measure.title}: {measure.metric_title}."
    elif not has_sides:
        caption = f"{capitalized(measure.metric_title)}."
    else:
        caption = (
            f"{capitalized(task.metric_title or 'scores')}, with each column's best team in bold"
        )
        caption += " and its ranks in brackets."
    return prose(caption + _about_the_metrics(task, measure))


def _about_the_metrics(task: Task, measure: Measure) -> str:
    """The direction, if it is down, and the first paragraph of each own metric's docstring."""
    about = "" if task.higher_is_better else " Lower is better."
    for title, paragraphs in task.explanations(measure).items():
        text = paragraphs[0]
        if len(text) > MOST_EXPLANATION:
            text = f"{text[:MOST_EXPLANATION]} ..."
        about += f" {title}: {text}" if text.endswith((".", "!", "?")) else f" {title}: {text}."
    return about


def _cell(field: Field) -> str:
    is_figure = not field.is_name or field.text == "-"
    text = dashes(field.text) if is_figure else wrapped(field.text)
    if field.best:
        text = rf"\textbf{{{text}}}"
    if field.rank:
        text += f" ({field.rank})"
    if field.level_with_winner:
        text += r"$^\dagger$"
    return text


def _score(standing: Standing | None, *, with_rank: bool = False) -> str:
    if standing is None:
        return NO_SCORE
    rank = standing.rank if with_rank else None
    return _cell(Field("", f"{standing.score:.4f}", best=standing.rank == 1, rank=rank))


def _best_lines(board: Board) -> dict[Team, Standing]:
    """Each team's first line, in the board's order."""
    lines: dict[Team, Standing] = {}
    for standing in board.standings:
        lines.setdefault(standing.entrant.team, standing)
    return lines


def _teams(boards: Sequence[dict[Team, Standing]]) -> list[Team]:
    """Everyone on these boards: in the order of the first, then of the second, and so on."""
    return list(dict.fromkeys(team for lines in boards for team in lines))


def test_set_tables(ranking: Ranking) -> Iterator[Tabular]:
    """For each subtask, its teams against the test sets."""
    task = ranking.task
    if not task.test_sets:
        return
    boards = {board.measure.key: board for board in ranking.boards}
    for subtask in task.subtasks:
        whole = boards[subtask.key]
        headings, best = ["Team", "Mean"], [_best_lines(whole)]
        for name in task.set_names:
            headings.append(name)
            best.append(_best_lines(boards[f"{subtask.key}_{name}"]))
        teams: list[list[str]] = []
        baselines: list[list[str]] = []
        for team in _teams(best):
            row = [wrapped(team.name), *(_score(lines.get(team)) for lines in best)]
            (baselines if team.baseline else teams).append(row)
        if not teams:
            continue
        caption = (
            f"{subtask.title}: {subtask.metric_title} in each test set, with the best team in bold."
        )
        if ranking.counting.runs > 1:
            caption += " Each figure is of the team's best counted run there."
        yield Tabular(
            [[list(map(stacked, headings))], teams, baselines],
            name_then_figures(len(best)),
            prose(caption + _about_the_metrics(task, whole.measure)),
            f"test-sets-{subtask.name}",
        )


def participation_table(ranking: Ranking) -> Tabular:
    rows = []
    for board in ranking.shown:
        title = "All" if board is ranking.overall else wrapped(board.measure.title)
        numbers = participation(ranking, board).values()
        rows.append([title, *(f"{number:,}" for number in numbers)])
    header = ["", "Teams", stacked("Valid runs", 7), stacked("Counted runs", 7)]
    return Tabular([[header], rows[1:], rows[:1]], "lrrr", "Teams and runs.", "participation")
