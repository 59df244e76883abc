"""Whether one track's test file, which has no labels, tells of another track's secret labels."""

import math
import re
from dataclasses import replace

import numpy as np

from politicit.data.character_clues import evidence
from politicit.data.context_clues import context_findings
from politicit.data.folder import Split
from politicit.data.id_clues import id_findings, public_groups
from politicit.data.matching import Matches
from politicit.kinds.codes import Positions
from politicit.kinds.label_column import LabelColumn
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.wording import count, quote

FALSE_ALARMS = 1e-4  # At most, for one pair of tracks.
LEAST_ITEMS = 20  # That two tracks must share, for their ids and context to be judged.
NEW_ID = re.compile(r"[a-f][0-9a-f]{15}")  # As `import` gives them. They say nothing.


def what_it_tells(split: Split, other: Texts, matches: Matches, copies: Positions) -> str:
    """What the other file tells of the split's gold, in words.

    `matches` are those of the split's test rows. `copies` counts their matches in their own file.
    """
    return _by_being_there(split, matches, copies) or _by_its_columns(split, other, matches)


def _by_being_there(split: Split, matches: Matches, copies: Positions) -> str:
    """As when a fine-grained track holds only the positive items.

    It may also matter which of an item's texts are there, and whether they are there more often.
    """
    gold, task = split.gold, split.gold.task
    item_of_row = gold.ids.find(split.test.ids)
    shared = np.zeros(len(gold), np.intp)
    np.bitwise_or.at(shared, item_of_row, 4 * matches.cells + 2 * (matches.times > copies))
    lacking = np.bincount(item_of_row, ~matches.found & (copies > 0), len(gold))
    shared += (shared > 0) & (lacking == 0)
    if shared.min() == shared.max():
        return ""
    parts = [gold.ids.find(ids) for ids in public_groups(split)]
    bar = math.log(max(1, len(parts)) * len(task.columns) / FALSE_ALARMS)
    found = ""
    for items in parts:
        groups = np.unique(shared[items], return_inverse=True)[1]
        for column, codes in zip(gold.strata.columns, gold.strata.codes[items].T, strict=True):
            counts = column.by_group(groups, codes)
            strength = evidence(counts)
            if strength > bar:
                bar = strength
                where = task.in_test_set(int(gold.sets[items[0]]))
                found = _shift(column, counts, task.item, where)
    return found


def _shift(column: LabelColumn, counts: Positions, item: str, where: str) -> str:
    """The label whose share differs most between the last group, which is there, and the rest."""
    there, rest = counts[-1], counts[:-1].sum(axis=0)
    shares, usual = there / there.sum(), rest / rest.sum()
    code = int((shares - usual).argmax())
    return (
        f"Looking up the texts there singles out {count(int(there.sum()), item)}{where}. "
        f"{shares[code]:.0%} of those have {column.name} {quote(column.values[code])}, against "
        f"{usual[code]:.0%} of the rest."
    )


def _by_its_columns(split: Split, other: Texts, matches: Matches) -> str:
    """The other file's ids and context are judged as if they were the split's own."""
    rows, other_rows = _one_row_for_each_item(split.test, other, matches)
    if len(rows) < LEAST_ITEMS:
        return ""
    task = split.gold.task
    own, others = _cells(split.test, rows), _cells(other, other_rows)
    ids = others.pop(other.labels.task.id_column)
    has_telling_ids = ids != own[task.id_column] and not all(map(NEW_ID.fullmatch, ids))
    further = {}
    for name in other.labels.task.input_columns[:-1]:
        if others[name] not in own.values():
            further[f"{name} there" if name in own else name] = others[name]
    if not (further or has_telling_ids):
        return ""

    answers = split.gold.only(own[task.id_column])
    gold = Labels(
        replace(task, context_columns=tuple(further)), Ids(ids), answers.codes, answers.sets
    )
    context = {name: own[name] for name in task.context_columns} | further
    texts = Texts(ids, own[task.text_column], gold, context)
    seen = Split.of(split.name, texts.only([]), texts)
    findings = list(context_findings(seen)) if further else []
    if has_telling_ids:
        findings += id_findings(seen)
    return findings[0].found if findings else ""


def _one_row_for_each_item(
    table: Texts, other: Texts, matches: Matches
) -> tuple[list[int], list[int]]:
    """Rows of the two tables that match each other, with no item twice on either side."""
    rows, other_rows = [], []
    items, other_items = set(), set()
    for row in np.flatnonzero(matches.found).tolist():
        other_row = int(matches.partners[row])
        if table.ids[row] not in items and other.ids[other_row] not in other_items:
            rows.append(row)
            other_rows.append(other_row)
            items.add(table.ids[row])
            other_items.add(other.ids[other_row])
    return rows, other_rows


def _cells(table: Texts, rows: list[int]) -> dict[str, list[str]]:
    return {name: [cells[row] for row in rows] for name, cells in table.columns().items()}
