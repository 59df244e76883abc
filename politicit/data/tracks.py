"""Every track with its data, and the audit across them. Within a track, `audit.py` is enough."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from politicit.config.competition import Competition, Hold
from politicit.config.phases import Release
from politicit.config.tracks import in_track
from politicit.data.audit import STOPPED, TRIVIAL_COUNT
from politicit.data.folder import Data, read_data
from politicit.data.matching import Matcher, Matches
from politicit.data.track_clues import what_it_tells
from politicit.data.track_repeats import matcher_of, repeats_across
from politicit.errors import MOST_PROBLEMS, CheckError, Problem
from politicit.wording import listing


@dataclass(frozen=True, eq=False)
class Track:
    """A competition with its data."""

    competition: Competition
    data: Data

    @property
    def name(self) -> str:
        return self.competition.track


@dataclass(frozen=True)
class Tracks:
    """The tracks that have data, audited against each other."""

    by_name: dict[str, Track]
    notes: list[str]


def read_tracks(competitions: Mapping[str, Competition], needed: Collection[str]) -> Tracks:
    """Each competition comes back with the holds that the other tracks put on it.

    A track that is not `needed` may lack its data folder. Raises CheckError with every fault.
    """
    tracks, notes = {}, []
    for name, competition in competitions.items():
        if name in needed or competition.data.exists():
            with in_track(name):
                tracks[name] = Track(competition, read_data(competition.data, competition.task))
    absent = [name for name in competitions if name not in tracks]
    if absent:
        notes.append(f"Without a data folder, and so not audited with the rest: {listing(absent)}.")
    return Tracks(_audited(tracks) if len(tracks) > 1 else tracks, notes)


def _audited(tracks: dict[str, Track]) -> dict[str, Track]:
    data = {name: track.data for name, track in tracks.items()}
    matcher = matcher_of(data)
    problems = [repeat.problem for repeat in repeats_across(data, matcher)]
    holds: dict[str, list[Hold]] = {name: [] for name in tracks}
    for public, secret, matches in _sharing_test_texts(tracks, matcher):
        for finding in _findings(public, secret, matches):
            if isinstance(finding, Problem):
                problems.append(finding)
            else:
                holds[public.name].append(finding)
    if problems:
        raise CheckError(STOPPED, problems[:MOST_PROBLEMS])
    return {
        name: Track(replace(track.competition, holds=tuple(holds[name])), track.data)
        for name, track in tracks.items()
    }


def _sharing_test_texts(
    tracks: Mapping[str, Track], matcher: Matcher
) -> Iterator[tuple[Track, Track, Matches]]:
    """Each track with each other whose test items it has, and the matches of those that count."""
    counted = {}
    for track in tracks.values():
        split = track.data.evaluation
        if split:
            counts = np.array([item not in split.withdrawn for item in split.test.ids])
            counted[track] = matcher.numbers[split.test][counts]
    for public in counted:
        assert public.data.evaluation
        everything = matcher.with_rows_of(public.data.evaluation.test)
        for secret, numbers in counted.items():
            matches = everything.of(numbers)
            if secret is not public and matches.found.sum() > TRIVIAL_COUNT:
                yield public, secret, matches


def _findings(public: Track, secret: Track, matches: Matches) -> Iterator[Problem | Hold]:
    """What follows for the first track from having some of the second's test items."""
    assert public.data.evaluation and secret.data.evaluation
    deadline = secret.competition.deadline
    reason = f"It shares test texts with the track {secret.name}, which must have closed first."
    yield Hold(Release.LABELS, secret.name, deadline, reason)

    clue = what_it_tells(secret.data.evaluation.counted(), public.data.evaluation.test, matches)
    if clue and public.competition.evaluation.start > deadline:
        reason = f"Its test set tells of the labels of {secret.name}, which must have closed first."
        yield Hold(Release.TEST, secret.name, deadline, reason)
    elif clue:
        yield Problem(
            f"The test set of the track {public.name} tells of the labels of {secret.name}. {clue}",
            f"Give {public.name} `phases` of its own, in which Evaluation starts after "
            f"{secret.competition.when(deadline)}.",
        )
