"""Every track with its data, and the audit across them. Within a track, `audit.py` is enough."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from politicit.config.competition import Competition, Hold
from politicit.config.phases import UNKNOWN, Release
from politicit.config.tracks import in_track
from politicit.data.audit import STOPPED, TRIVIAL_COUNT
from politicit.data.folder import Data, Split, read_data
from politicit.data.matching import Matcher
from politicit.data.track_clues import what_it_tells
from politicit.data.track_repeats import matcher_of, repeats_across
from politicit.errors import MOST_PROBLEMS, CheckError, PoliticitError, Problem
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


def read_tracks(
    competitions: Mapping[str, Competition], chosen: Collection[str], online: Collection[str] = ()
) -> Tracks:
    """Each competition comes back with the holds that the other tracks put on it.

    A track that is neither chosen nor on a server may lack its data folder. Raises CheckError with
    every fault.
    """
    tracks = {}
    for name, competition in competitions.items():
        if name in chosen or name in online or competition.data.exists():
            with in_track(name):
                tracks[name] = Track(competition, _read(competition, is_chosen=name in chosen))
    absent = [name for name in competitions if name not in tracks]
    if not all(tracks[name].data.synthetic for name in chosen):
        absent += [name for name, track in tracks.items() if track.data.synthetic]
    notes = []
    if absent:
        notes.append(
            f"Without real data here, and so not audited with the rest: {listing(absent)}."
        )
    if len(tracks) > 1:
        tracks = _audited(tracks, online)
        notes += _live_beside_blind(tracks)
    return Tracks(tracks, notes)


def _read(competition: Competition, *, is_chosen: bool) -> Data:
    try:
        data = read_data(competition.data, competition.task)
    except PoliticitError as error:
        if competition.track and not competition.data.exists():
            error.add_note("--data names the folder that has a subfolder for each track.")
            if is_chosen:
                error.add_note("To go on without this track, name the others with --track.")
        raise
    return data.with_private_dev() if competition.practice.private_labels else data


def _live_beside_blind(tracks: Mapping[str, Track]) -> Iterator[str]:
    for name, track in tracks.items():
        sharing = [tracks[hold.track].competition for hold in track.competition.holds]
        blind = sorted({other.track for other in sharing if other.evaluation.blind})
        if blind and not track.competition.evaluation.blind:
            yield (
                f"The track {name} is live, and shares test texts with the blind {listing(blind)}. "
                "If their labels are related, its leaderboard shows how well a run would do there."
            )


def _audited(tracks: dict[str, Track], online: Collection[str]) -> dict[str, Track]:
    data = {name: track.data for name, track in tracks.items()}
    matcher = matcher_of(data)
    problems = []
    for repeat in repeats_across(data, matcher):
        is_out = repeat.ids and any(name in online for name in repeat.labelled_in)
        problems.append(
            replace(repeat.problem, fix=repeat.once_out()) if is_out else repeat.problem
        )
    holds: dict[str, list[Hold]] = {name: [] for name in tracks}
    tests = {track: track.data.evaluation for track in tracks.values() if track.data.evaluation}
    clues = _sharing(tests, matcher)
    for (public, secret), clue in clues.items():
        is_mutual = bool(clues.get((secret, public)))
        for finding in _of_test_sets(public, secret, clue, is_mutual=is_mutual):
            if isinstance(finding, Problem):
                problems.append(finding)
            else:
                holds[public.name].append(finding)
    devs = {
        track: track.data.practice for track in tracks.values() if track.data.practice.is_secret
    }
    for (public, secret), clue in _sharing(devs, matcher).items():
        problems += _of_private_devs(public, secret, clue)
    if problems:
        raise CheckError(STOPPED, problems[:MOST_PROBLEMS])
    return {
        name: Track(replace(track.competition, holds=tuple(holds[name])), track.data)
        for name, track in tracks.items()
    }


def _sharing(splits: Mapping[Track, Split], matcher: Matcher) -> dict[tuple[Track, Track], str]:
    """For each track and each other whose secret items it has, what its file tells of them."""
    counted, numbers, copies = {}, {}, {}
    for track, split in splits.items():
        counts = np.array([item not in split.withdrawn for item in split.test.ids])
        counted[track], numbers[track] = split.counted(), matcher.numbers[split.test][counts]
        copies[track] = matcher.with_rows_of(split.test).times[numbers[track]]
    clues = {}
    for public, split in splits.items():
        everything = matcher.with_rows_of(split.test)
        for secret in splits:
            matches = everything.of(numbers[secret])
            if secret is not public and matches.found.sum() > TRIVIAL_COUNT:
                clue = what_it_tells(counted[secret], split.test, matches, copies[secret])
                clues[public, secret] = clue
    return clues


def _of_private_devs(public: Track, secret: Track, clue: str) -> Iterator[Problem]:
    """What follows from the first track's having some of the second's development items."""
    remove = f"remove `private_labels` from the Practice of both {public.name} and {secret.name}"
    if clue:
        found = f"The development set of the track {public.name} tells of the labels of"
        fix = f"Give it other items, or {remove}."
        yield Problem(f"{found} {secret.name}. {clue}", fix)
    elif public.competition.evaluation.start <= (secret.competition.practice.end or UNKNOWN):
        yield Problem(
            f"The track {public.name} gives out its development labels with its test set, while "
            f"the Practice of {secret.name} still scores the same items.",
            f"End that Practice before {public.name}'s Evaluation starts, or {remove}.",
        )


def _of_test_sets(
    public: Track, secret: Track, clue: str, *, is_mutual: bool
) -> Iterator[Problem | Hold]:
    """What follows from the first track's having some of the second's test items."""
    deadline = secret.competition.deadline
    reason = f"It shares test texts with the track {secret.name}, which must have closed first."
    yield Hold(Release.LABELS, secret.name, deadline, reason)

    if secret.competition.gold_stays_private and not public.competition.gold_stays_private:
        yield Problem(
            f"The track {public.name} would publish its gold for test texts of {secret.name}, "
            "whose labels are to stay private.",
            "Give the last phase of both `private_labels`, or of neither.",
        )
    if clue and public.competition.evaluation.start > deadline:
        reason = f"Its test set tells of the labels of {secret.name}, which must have closed first."
        yield Hold(Release.TEST, secret.name, deadline, reason)
    elif clue:
        found = f"The test set of the track {public.name} tells of the labels of {secret.name}."
        start = secret.competition.when(deadline)
        fix = f"Give {public.name} `phases` of its own, in which Evaluation starts after {start}."
        if is_mutual:
            fix = "Each tells of the other, so no dates help. Give both the same items, or none."
        yield Problem(f"{found} {clue}", fix)
