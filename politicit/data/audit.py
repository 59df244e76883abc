"""Checking data for faults that would leak labels or spoil the scores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import compress

from politicit.data.context_clues import context_findings
from politicit.data.folder import Data, Split
from politicit.data.id_clues import id_findings
from politicit.data.repeats import find_repeats
from politicit.errors import CheckError, Problem
from politicit.scoring.gaps import gold_gaps
from politicit.tables.locate import GOLD, TEST, TRAIN
from politicit.tables.texts import Texts
from politicit.wording import count, listing

TRIVIAL_SHARE = 0.02  # Of test texts; greetings and slogans do recur.
TRIVIAL_COUNT = 2
STOPPED = "The audit stopped the build"


def audit_data(data: Data, headline: str = STOPPED, names: Mapping[str, str] = {}) -> list[str]:
    """Raise CheckError with every fault; return notes on what is harmless.

    `names` are what the organizer calls the items whose ids are new.
    """
    findings: list[Problem | str] = []
    if data.evaluation and data.evaluation.withdrawn:
        size = count(len(data.evaluation.withdrawn), data.training.labels.task.item)
        findings.append(f"Withdrawn, and so neither audited nor scored: {size}.")
        data = replace(data, evaluation=data.evaluation.counted())
    for split in data.splits:
        seen = public_labels(data, split)
        tested = {*split.test.labels.ids, *split.gold.ids}
        for name, texts in seen.items():
            findings += overlap(f"{split.name}/{TEST}", tested, name, texts.labels.ids)
        findings += (faults := list(_test_file(split)))
        if not faults:
            findings += _shared_texts(split, repeated_texts(data, split), names)
            findings += _absent(split, data)
            findings += context_findings(split) if split is data.splits[-1] else ()
            # Practice's gold is public anyway.
            findings += id_findings(split) if split is data.evaluation else ()
    if problems := [finding for finding in findings if isinstance(finding, Problem)]:
        raise CheckError(headline, problems)
    return [finding for finding in findings if isinstance(finding, str)]


def public_labels(data: Data, split: Split) -> dict[str, Texts]:
    """The files whose labels participants have while they predict this split's."""
    seen = {f"{split.name}/{TRAIN}": split.train}
    if split is data.evaluation:
        practice = data.practice
        seen |= {
            f"{practice.name}/{TRAIN}": practice.train,
            f"{practice.name}/{TEST}": practice.labelled_test(),
        }
    return seen


def overlap(name: str, ids: Iterable[str], other: str, others: Iterable[str]) -> Iterator[Problem]:
    if shared := sorted(set(ids).intersection(others)):
        yield Problem(
            f"{name} and {other} overlap: {count(len(shared), 'id')} in both, "
            f"for example {listing(shared[:3])}.",
            "If the ids only collide, as when each file counts from 1, import with --new-ids. "
            "If they mean the same thing, keep it in one file.",
        )


def repeated_texts(data: Data, split: Split) -> Counter[str]:
    """For each test item that has any, how many of its texts repeat a labelled one."""
    seen, known = [], set[str]()
    for table in public_labels(data, split).values():
        # Practice's files are mostly a part of the training set, and must not count twice.
        rows = [f"{item}\0{text}" for item, text in zip(table.ids, table.texts, strict=True)]
        seen.append(table.without(row in known for row in rows))
        known.update(rows)
    test = split.labelled_test()
    return Counter(compress(test.ids, find_repeats(test, seen).rows_of(test)))


def _shared_texts(
    split: Split, repeats: Counter[str], names: Mapping[str, str]
) -> Iterator[Problem | str]:
    """Each test set is judged alone, so that a large one cannot hide a small one's leak."""
    sizes, test = Counter(split.test.ids), split.test.labels
    fix = "Import with --drop-repeats, which removes them from the other side."
    for at, name in enumerate(test.task.set_names):
        own = list(compress(test.ids, test.sets == at) if name else test.ids)
        total, size = sum(repeats[item] for item in own), sum(sizes[item] for item in own)
        where = f"{split.name}/{TEST}" + f", test set {name}" * bool(name)
        found = f"{where}: {total:,} of {size:,} texts are in training too"
        copies = [item for item in own if repeats[item] > max(TRIVIAL_COUNT, sizes[item] / 2)]
        examples = sorted(names.get(item, item) for item in copies or filter(repeats.get, own))
        if total > max(TRIVIAL_COUNT, TRIVIAL_SHARE * size):
            found += f" ({total / size:.1%}, over the limit of {TRIVIAL_SHARE:.0%})"
            yield Problem(f"{found}, for example in {listing(examples[:3])}.", fix)
        elif copies:
            yield Problem(
                f"{found}, among them most of {test.task.item} {listing(examples, 3)}.", fix
            )
        elif total:
            yield f"{found}; so few do no harm."


def _test_file(split: Split) -> Iterator[Problem]:
    name, test, gold = f"{split.name}/{TEST}", split.test.labels, split.gold
    if columns := split.test.label_columns_found:
        fix = "Remove them. `politicit import` and `politicit corpus` write files that pass."
        yield Problem(f"{name} has label columns: {listing(columns)}.", fix)
    if differing := sorted(set(test.ids) ^ set(gold.ids)):
        found = f"{name} and {GOLD} differ in {count(len(differing), 'id')}"
        yield Problem(f"{found}, for example {listing(differing[:3])}.", "Give both the same ids.")
    elif differing := sorted(compress(test.ids, test.sets != gold.only(test.ids).sets)):
        found = f"{name} and {GOLD} put {count(len(differing), 'id')} in different test sets"
        yield Problem(f"{found}, for example {listing(differing[:3])}.", "Make them agree.")


def _absent(split: Split, data: Data) -> Iterator[Problem | str]:
    name, gold, task = f"{split.name}/{GOLD}", split.gold, split.gold.task
    if empty := [own for at, own in enumerate(task.set_names) if (0, at) not in gold.entered]:
        found = f"{name}: no {task.item} is in the test set {listing(empty)}."
        fix = "Import its file as NAME=FILE, or remove the name from `test_sets`."
        yield Problem(found, fix) if split is data.evaluation else f"{found} It shows as 0 there."
    yield from (f"{name}: {gap}" for gap in gold_gaps(gold))
