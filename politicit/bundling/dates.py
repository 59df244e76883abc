"""Dates as organizers type them, to exact moments. An ambiguous one is never guessed."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from politicit.scoring.config import Section
from politicit.scoring.wording import did_you_mean, quote

NAMED_ZONES = {"UTC": UTC, "AOE": timezone(timedelta(hours=-12), "AoE")}
FORMAT = "Write it like 2027-05-31, 2027-05-31 18:00 or 2027-05-31 18:00 +02:00."


def parse_zone(section: Section, key: str) -> tzinfo:
    name = section.text(key, "UTC")
    try:
        return NAMED_ZONES.get(name.upper()) or ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        fix = f"{did_you_mean(name, available_timezones())}Use a name like Europe/Rome, UTC or AoE."
        section.complain(key, f"{quote(name)} is not a time zone.", fix)
        return UTC


def parse_moment(section: Section, key: str, zone: tzinfo, *, is_end: bool) -> datetime | None:
    """The moment in UTC, or None after a complaint. A bare end date is that day's last second."""
    if not (typed := section.text(key)):
        return None
    try:
        return _moment(typed, zone, is_end).astimezone(UTC)
    except (parser.ParserError, OverflowError):
        section.complain(key, f"{quote(typed)} is not a date.", FORMAT)
    except ValueError as error:
        section.complain(key, f"{quote(typed)} {error}.", FORMAT)
    return None


def _moment(typed: str, zone: tzinfo, is_end: bool) -> datetime:
    # dateutil reads "UTC+2" as two hours behind, as POSIX does and nobody else.
    text = re.sub(r"(UTC|GMT)\s*(?=[+-]\d)", " ", typed.upper())
    year_first = bool(re.match(r"\d{4}", text))

    def read(default: datetime, day_first: bool = False) -> datetime:
        return parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone_in_text)

    # Whatever the text leaves out differs between two defaults.
    early, late = datetime(2000, 1, 1), datetime(2004, 3, 3, 23, 59, 59)
    moment, other = read(early), read(late)
    if moment.date() != other.date() or not re.search(r"\d{4}", text):
        raise ValueError("needs a four-digit year, a month and a day")
    if not year_first and read(early, day_first=True) != moment:
        raise ValueError("could be day first or month first")
    if is_end and moment.hour != other.hour:
        moment = other
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError("falls in a change of daylight saving time, so it needs an offset")
    return moment.replace(microsecond=0)


def _zone_in_text(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in NAMED_ZONES:
        raise ValueError("names its zone by an abbreviation, which may mean several")
    return NAMED_ZONES[name] if name else None
