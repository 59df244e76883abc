import random
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from support import configured, politicit

from politicit.config.dates import read_time

ROME = ZoneInfo("Europe/Rome")
DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%A, %d %b %Y", "%d-%b-%Y"]
RISKY_DAYS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%B %Y"]
TIMES = ["", " %H:%M", "T%H:%M:%S", " %I:%M %p", " %I.%M%p", ", %H:%M:%S.000", " at %I:%M %p"]
RISKY_TIMES = [" %H.%M", " %H%M", " %Hh%M", "-%H:%M", " %H", " %H:%M %H:%M"]
ZONES = {
    "": ROME,
    " AoE": -12,
    " (AoE)": -12,
    " UTC-12": -12,
    " UTC+2": 2,
    " GMT +5:30": 5.5,
    " utc": 0,
    " -03:00": -3,
    " +0545": 5.75,
    " America/New_York": ZoneInfo("America/New_York"),
}
RISKY_ZONES = {" CET+1": 1, " EST": -5, " Etc/GMT+3": 3, " IST": 5.5, " UTC+2 CEST": 2, " +130": 13}


@pytest.mark.parametrize("seed", range(4))
def test_any_spelling_gives_the_time_that_was_meant_or_a_refusal(seed):
    draw = random.Random(seed)
    for _ in range(2000):
        day, clock = draw.choice(DAYS * 2 + RISKY_DAYS), draw.choice(TIMES * 2 + RISKY_TIMES)
        suffix, zone = draw.choice([*ZONES.items(), *RISKY_ZONES.items()])
        zone = zone if isinstance(zone, ZoneInfo) else timezone(timedelta(hours=zone))
        meant = datetime(2027, 4, 1, tzinfo=zone) + timedelta(minutes=draw.randrange(200 * 1440))
        is_end = draw.random() < 0.5
        if not clock:
            meant = meant.replace(hour=23 * is_end, minute=59 * is_end, second=59 * is_end)
        typed = meant.strftime(day + clock) + suffix
        try:
            assert read_time(typed, ROME, is_end=is_end) == meant.astimezone(UTC), typed
        except ValueError:
            assert day in RISKY_DAYS or clock in RISKY_TIMES or suffix in RISKY_ZONES, typed


@pytest.mark.parametrize(("last_start", "past"), [("2023-05-20", True), ("2099-01-01", False)])
def test_bundle_prints_the_dates_and_says_when_all_are_past(tmp_path, last_start, past):
    config = configured(tmp_path, lambda c: c["phases"][2].update(start=last_start))
    out = politicit("bundle", "--config", config, "--out", tmp_path / "dist").ok().out
    assert "2023-05-19 23:59:59 Europe/Rome (2023-05-19 21:59:59 UTC)" in out
    assert ("are past" in out) == past
