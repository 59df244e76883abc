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


def what_it_tells(split: Split, other: Texts, matches: Matches) -> str:
    """What the other file tells of the split's gold, in words. `matches` are of its test rows."""
    return _by_being_there(split, matches) or _by_its_columns(split, other, matches)


def _by_being_there(split: Split, matches: Matches) -> str:
    """As when a fine-grained track holds only the positive items."""
    gold, task = split.gold, split.gold.task
    shared = np.zeros(len(gold), np.intp)  # Of a pair, it may matter which text is there.
    np.bitwise_or.at(shared, gold.ids.find(split.test.ids), matches.cells)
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
        f"It has texts of {count(int(there.sum()), item)}{where}. {shares[code]:.0%} of those have "
        f"{column.name} {quote(column.values[code])}, against {usual[code]:.0%} of the rest."
    )


def _by_its_columns(split: Split, other: Texts, matches: Matches) -> str:
    """The other file's ids and context are judged as if they were the split's own."""
    partners = dict(zip(matches.partners.tolist(), range(len(split.test.ids)), strict=True))
    # One row for each item on either side.
    by_item = {split.test.ids[row]: (row, to) for to, row in partners.items() if to >= 0}
    pairs = {other.ids[to]: (item, row, to) for item, (row, to) in by_item.items()}
    if len(pairs) < LEAST_ITEMS:
        return ""
    items, rows, other_rows = zip(*pairs.values(), strict=True)
    task, own = split.gold.task, split.test.columns()
    public = other.columns()
    further = [name for name in other.labels.task.input_columns[:-1] if name not in own]
    has_telling_ids = tuple(pairs) != items and not all(map(NEW_ID.fullmatch, pairs))
    if not (further or has_telling_ids):
        return ""

    context = {name: [own[name][row] for row in rows] for name in task.context_columns}
    context |= {name: [public[name][row] for row in other_rows] for name in further}
    answers = split.gold.only(items)
    task = replace(task, context_columns=tuple(further))
    gold = Labels(task, Ids(pairs), answers.codes, answers.sets)
    texts = Texts(list(pairs), [split.test.texts[row] for row in rows], gold, context)
    seen = Split.of(split.name, texts.only([]), texts)
    findings = list(context_findings(seen)) if further else []
    if has_telling_ids:
        findings += id_findings(seen)
    return findings[0].found if findings else ""
