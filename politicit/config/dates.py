"""Dates as organizers type them. A text that is not understood in full is refused."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from politicit.config.reader import Section
from politicit.wording import did_you_mean, quote

FORMAT = "Write it like 2027-05-31, 2027-05-31 18:00, 31 May 2027 AoE or 2027-05-31 18:00 +02:00."
NAMED_ZONES = {"UTC": UTC, "GMT": UTC, "Z": UTC, "AOE": timezone(timedelta(hours=-12), "AoE")}
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"

_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4})"
DAYS = [
    rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_YEAR}",
    rf"{_DAY}[ -](?P<month>[a-z]+)[.,]?[ -]{_YEAR}",
    rf"(?P<month>[a-z]+)\.? {_DAY},? {_YEAR}",
]
_HALF = r" ?[ap]\.?m\b"  # Without am or pm, neither "11" nor "11.59" is a time.
TIME = (
    rf"(?P<hour>\d\d?)(?:(?={_HALF})|(?::|\.(?=\d\d{_HALF}))(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:\.\d+)?)?)"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
)
# Without a time, the zone needs a space before it: 2027-05-19-12:00 might be meant as noon.
REST = rf"(?:(?:T|,? |,? at ){TIME}(?!\d)|(?= |$)) ?(?P<zone>[a-z(+-].*)?"
FORMS = [re.compile(rf"(?:(?P<weekday>[a-z]+),? )??{day}{REST}", re.I | re.A) for day in DAYS]
OFFSET = re.compile(r"(?:(?:UTC|GMT) ?([+-]) ?|([+-]))(\d\d|\d(?!\d))(?::?([0-5]\d))?", re.I | re.A)


def parse_zone(section: Section, key: str) -> tzinfo:
    """The time zone that a key names. UTC if it names none, or after a complaint."""
    name = section.text(key, "UTC")
    try:
        return _fixed_zone(name) or ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        fix = f"{did_you_mean(name, available_timezones())}Use a name like Europe/Rome, UTC or AoE."
        section.complain(key, f"{quote(name)} is not a time zone.", fix)
        return UTC


def parse_time(section: Section, key: str, zone: tzinfo, *, is_end: bool) -> datetime | None:
    """The time in UTC, or None after a complaint. An end without a time is the day's end."""
    typed = section.text(key)
    if not typed:
        return None
    try:
        return read_time(typed, zone, is_end=is_end)
    except ValueError as error:
        section.complain(key, f"{quote(typed)} {error}.", FORMAT)
        return None


def read_time(typed: str, zone: tzinfo, *, is_end: bool) -> datetime:
    """A typed date as a time in UTC. `zone` applies unless the text names another.

    Raises ValueError, whose message completes a sentence that starts with the text.
    """
    parts = _parts(typed)
    if "zone" in parts:
        zone = _zone_in_text(parts["zone"])
    local = datetime.combine(_day(parts), _time_of_day(parts, is_end), zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise ValueError("falls in a change of daylight saving time, so it needs an offset")
    return local.astimezone(UTC)


def _parts(typed: str) -> dict[str, str]:
    """The named groups that the text fills, in the first of the forms that it fits."""
    text = " ".join(typed.replace("\N{MINUS SIGN}", "-").split())
    for form in FORMS:
        match = form.fullmatch(text)
        if match:
            return {name: value for name, value in match.groupdict().items() if value}
    raise ValueError("is not a date with a day, a month, a four-digit year and a readable time")


def _day(parts: dict[str, str]) -> date:
    if "first" in parts:
        # Such a date is clear only if its numbers are equal, or one is too large for a month.
        month, number = sorted(map(int, (parts["first"], parts["other"])))
        if month < number <= 12:
            raise ValueError("could be day first or month first")
    else:
        number = int(parts["day"])
        typed = parts["month"]
        month = int(typed) if typed.isdecimal() else _position(typed, MONTHS)
    try:
        day = date(int(parts["year"]), month, number)
    except ValueError:
        raise ValueError("is not a date in the calendar") from None
    if not 1970 <= day.year < 3000:
        raise ValueError("is too far from today")
    if "weekday" in parts and _position(parts["weekday"], WEEKDAYS) != day.isoweekday():
        raise ValueError(f"is a {WEEKDAYS.split()[day.weekday()].title()}")
    return day


def _position(typed: str, names: str) -> int:
    """Which month or weekday this is, counted from 1. Three letters of a name are enough."""
    for position, name in enumerate(names.split(), 1):
        if len(typed) > 2 and name.startswith(typed.lower()):
            return position
    raise ValueError(f"has {quote(typed)}, which is no month or weekday in English")


def _time_of_day(parts: dict[str, str], is_end: bool) -> time:
    if "hour" not in parts:
        return time(23, 59, 59) if is_end else time()
    hour, minute, second = (int(parts.get(unit, 0)) for unit in ("hour", "minute", "second"))
    hours = range(1, 13) if "half" in parts else range(24)
    if hour not in hours or max(minute, second) > 59:
        raise ValueError("has no time of day that a clock shows")
    if "half" in parts:
        hour %= 12
        if parts["half"].lower() == "p":
            hour += 12
    return time(hour, minute, second)


def _zone_in_text(typed: str) -> tzinfo:
    name = typed[1:-1] if typed.startswith("(") and typed.endswith(")") else typed
    zone = _fixed_zone(name)
    if zone:
        return zone
    # Etc/GMT+1 lies west of Greenwich, which few people mean.
    if "/" in name and not name.startswith("Etc/") and name in available_timezones():
        return ZoneInfo(name)
    raise ValueError(
        f"ends in {quote(typed)}, which is no clear time zone (an abbreviation may mean several)"
    )


def _fixed_zone(name: str) -> tzinfo | None:
    """The zone of an offset like +02:00, or of a name like AoE. None for any other text."""
    match = OFFSET.fullmatch(name)
    if not match:
        return NAMED_ZONES.get(name.upper())
    sign_after_utc, sign_alone, hours, minutes = match.groups()
    offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
    if offset > timedelta(hours=14):
        return None
    return timezone(-offset if "-" in (sign_after_utc, sign_alone) else offset)
