"""Whether a simple model can tell the labels from the characters of the ids.

The model sorts the ids into groups by one clue, such as their last character, and learns each
group's labels as it goes. It has found something if it predicts the labels far better than
chance. The ratio of the two likelihoods exceeds k at most once in k honest cases, whatever the
sizes of the classes, so no simulation is needed.
"""

from collections.abc import Iterator
from math import log

import numpy as np
from numpy.typing import NDArray

from politicit.tables.labels import Labels
from politicit.wording import quote

FALSE_ALARMS = 1e-4  # At most, for all clues and subtasks together.
MOST_IDS, MOST_CHARACTERS = 20_000, 64

Groups = NDArray[np.intp]


def telling_characters(gold: Labels) -> str:
    """The strongest clue and what it gives away, in words; nothing if the ids are honest."""
    ids = list(gold.ids)[:MOST_IDS]
    clues = dict(_clues(ids))
    columns = list(zip(gold.strata.columns, gold.strata.codes[:MOST_IDS].T, strict=True))
    bar = log(max(1, len(clues) * len(columns)) / FALSE_ALARMS)
    found = ""
    for clue, groups in clues.items():
        for column, codes in columns:
            counts = column.by_group(groups, codes)
            strength = evidence(counts)
            if strength > bar:
                bar = strength
                right_with_clue = counts.max(axis=1).sum()
                right_without = counts.sum(axis=0).max()
                # The example comes from the group in which the clue helps most.
                gains = counts.max(axis=1) - counts.sum(axis=1) * right_without / len(ids)
                group = int(gains.argmax())
                row = int(((groups == group) & (codes == counts[group].argmax())).argmax())
                found = (
                    f"{clue} gives {column.name} for {right_with_clue / len(ids):.0%} of them, "
                    f"against {right_without / len(ids):.0%} without. For example, "
                    f"{quote(ids[row])} is {quote(column.values[codes[row]])}"
                )
    return found


def _clues(ids: list[str]) -> Iterator[tuple[str, Groups]]:
    """Each clue in words, with the group into which it puts each id. No grouping comes twice."""
    letters = _code_points(ids)
    backwards = _code_points([item[::-1] for item in ids])
    clues: dict[str, NDArray[np.integer]] = {"their length": np.array(list(map(len, ids)))}
    for end, table in ("start", letters), ("end", backwards):
        for place, characters in enumerate(table.T, 1):
            clues[f"character {place} from the {end}"] = characters
    for letter in np.unique(letters[letters > 0])[: 2 * MOST_CHARACTERS - 1]:
        clues[f"how often they have {quote(chr(letter))}"] = (letters == letter).sum(axis=1)
    seen = set()
    for clue, values in clues.items():
        groups = np.unique(values, return_inverse=True)[1]
        if groups.any() and groups.tobytes() not in seen:
            seen.add(groups.tobytes())
            yield clue, groups


def _code_points(ids: list[str]) -> NDArray[np.uint32]:
    """A row of characters for each id, padded with zeros."""
    return np.array(ids, f"<U{MOST_CHARACTERS}").view("<u4").reshape(len(ids), -1)


def evidence(counts: NDArray[np.intp]) -> float:
    """The log of how much likelier the labels are to the model than in a random order."""
    from scipy.special import gammaln

    counts = counts[:, counts.any(axis=0)]
    classes = counts.sum(axis=0)
    prior = classes / classes.sum()
    model = (gammaln(counts + prior) - gammaln(prior)).sum() - gammaln(counts.sum(axis=1) + 1).sum()
    return float(model + gammaln(classes.sum() + 1) - gammaln(classes + 1).sum())
