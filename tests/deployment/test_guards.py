"""What `deploy` leaves alone once the results are out, and what `status` advises."""

import pytest
from organizer import CODE, in_hours
from support import write

pytestmark = pytest.mark.parametrize("organizer", ["newer"], indirect=True)


def test_code_is_not_rerun_once_the_results_are_out(organizer):
    organizer.open()
    organizer.send("ada", 0.2)
    organizer.server.hold = "Cancelled"
    organizer.server.send("bea", organizer.phase(1), CODE)
    organizer.server.hold = False
    organizer.close()
    teams = write(organizer.folder / "teams.csv", "account,excluded\nbea,yes\n")
    organizer.on_site(1)["end"] = in_hours(-0.5)
    ranking = organizer.rank("--teams", teams)
    organizer.deploy("--ranking", ranking, "--overwrite").ok()
    ranking.unlink()
    organizer.changes_nothing().ok()


def test_status_before_the_start_counts_practice_and_says_to_publish(organizer):
    organizer.deploy().ok()
    organizer.server.send("ada", organizer.phase(0), {"results.csv": "broken"})
    status = organizer.status()
    assert (status["phase"], list(status["accounts"])) == ("Practice", ["ada"])
    assert "`politicit deploy --public`" in status["next"]
