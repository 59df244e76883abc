"""Checking data for faults that would leak labels or spoil the scores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import compress

from politicit.data.context_clues import context_findings
from politicit.data.folder import Data, Split
from politicit.data.id_clues import id_findings, neighbour_findings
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
    """Check every split. Raises CheckError with all faults, or returns notes on what is harmless.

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
        faults = list(_test_file_faults(split))
        if faults:
            findings += faults
            continue  # The other checks need a test file that matches its gold.
        findings += shared_texts(split, repeated_texts(data, split), names, "are in training too")
        findings += _absent_from_gold(split, data)
        if split.is_secret or split is data.splits[-1]:
            findings += context_findings(split)
        if split.is_secret:
            findings += list(id_findings(split)) or neighbour_findings(split)
    problems = [finding for finding in findings if isinstance(finding, Problem)]
    if problems:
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
    """A problem if two files, each given as its name and its ids, share an id."""
    shared = sorted(set(ids).intersection(others))
    if shared:
        yield Problem(
            f"{name} and {other} overlap: {count(len(shared), 'id')} in both, "
            f"for example {listing(shared[:3])}.",
            "If the ids only collide, as when each file counts from 1, import with --new-ids. "
            "If they mean the same thing, keep it in one file.",
        )


def repeated_texts(data: Data, split: Split) -> Counter[str]:
    """For each test item that has any, how many of its texts repeat a labelled one."""
    seen = []
    known: set[str] = set()
    for table in public_labels(data, split).values():
        # Practice's files are mostly a part of the training set, and must not count twice.
        rows = [f"{item}\0{text}" for item, text in zip(table.ids, table.texts, strict=True)]
        seen.append(table.without(row in known for row in rows))
        known.update(rows)
    test = split.labelled_test()
    return Counter(compress(test.ids, find_repeats(test, seen).rows_of(test)))


def shared_texts(
    split: Split, repeats: Counter[str], names: Mapping[str, str], elsewhere: str
) -> Iterator[Problem | str]:
    """Findings on the test texts that have labels somewhere else. `elsewhere` says where.

    Each test set is judged alone, so that a large one cannot hide a small one's leak.
    """
    sizes, test = Counter(split.test.ids), split.test.labels
    fix = "Import with --drop-repeats, which removes them from the other side."
    for code, test_set in enumerate(test.task.set_names):
        where = f"{split.name}/{TEST}"
        if test_set:
            where += f", test set {test_set}"
        items = list(compress(test.ids, test.sets == code))
        total = sum(repeats[item] for item in items)
        size = sum(sizes[item] for item in items)
        found = f"{where}: {total:,} of {size:,} texts {elsewhere}"
        repeating = [item for item in items if repeats[item]]
        copies = [item for item in repeating if repeats[item] > max(TRIVIAL_COUNT, sizes[item] / 2)]
        examples = sorted(names.get(item, item) for item in copies or repeating)
        if total > max(TRIVIAL_COUNT, TRIVIAL_SHARE * size):
            found += f" ({total / size:.1%}, over the limit of {TRIVIAL_SHARE:.0%})"
            yield Problem(f"{found}, for example in {listing(examples[:3])}.", fix)
        elif copies:
            yield Problem(
                f"{found}, among them most of {test.task.item} {listing(examples, 3)}.", fix
            )
        elif total:
            yield f"{found}; so few do no harm."


def _test_file_faults(split: Split) -> Iterator[Problem]:
    """The test file must have no labels, and the same items in the same test sets as its gold."""
    name, test, gold = f"{split.name}/{TEST}", split.test.labels, split.gold
    columns = split.test.label_columns_found
    if columns:
        fix = "Remove them. `politicit import` and `politicit corpus` write files that pass."
        yield Problem(f"{name} has label columns: {listing(columns)}.", fix)
    differing = sorted(set(test.ids) ^ set(gold.ids))
    if differing:
        found = f"{name} and {GOLD} differ in {count(len(differing), 'id')}"
        yield Problem(f"{found}, for example {listing(differing[:3])}.", "Give both the same ids.")
        return
    differing = sorted(compress(test.ids, test.sets != gold.only(test.ids).sets))
    if differing:
        found = f"{name} and {GOLD} put {count(len(differing), 'id')} in different test sets"
        yield Problem(f"{found}, for example {listing(differing[:3])}.", "Make them agree.")


def _absent_from_gold(split: Split, data: Data) -> Iterator[Problem | str]:
    """Findings on the test sets and classes that no gold item has."""
    name, gold, task = f"{split.name}/{GOLD}", split.gold, split.gold.task
    empty = [test_set for code, test_set in enumerate(task.set_names) if code not in gold.sets]
    if empty:
        found = f"{name}: no {task.item} is in the test set {listing(empty)}."
        fix = "Import its file as NAME=FILE, or remove the name from `test_sets`."
        if split is data.evaluation:
            yield Problem(found, fix)
        else:
            yield f"{found} It shows the worst possible score there."
    for gap in gold_gaps(gold):
        yield f"{name}: {gap}"
