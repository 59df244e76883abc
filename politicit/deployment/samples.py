"""Sending the kit's sample submissions through the real worker, and removing them again."""

from politicit.bundling.kit import SAMPLE_CODE_ZIP, SAMPLE_ZIP
from politicit.deployment.holdings import read_holdings
from politicit.deployment.site import Site
from politicit.deployment.step import Step
from politicit.deployment.submit import reason
from politicit.deployment.target import Target
from politicit.errors import CheckError
from politicit.platforms.codabench.api import FINISHED, scores_of
from politicit.platforms.codabench.hosted import Hosted, Json
from politicit.platforms.upload import contents
from politicit.wording import printable

PREFIX = "politicit_"  # By this, in the owner's submissions, `fetch` knows to leave one out.


def is_sample(submission: Json, hosted: Hosted) -> bool:
    ours = str(submission.get("filename")).startswith(f"{PREFIX}sample_")
    return ours and submission["owner"] == hosted.data["created_by"]


class TrySamples(Step):
    """Shows, once for a new competition, that its worker can score a file and run code."""

    def __init__(self, site: Site, target: Target) -> None:
        self._site, self._target = site, target

    def description(self) -> str:
        if self._site.exists and not self._site.record.samples_due:
            return ""
        return "Send the sample submissions to any open phase, and remove them"

    def make(self) -> list[str]:
        """A line for each. Raises CheckError, once all are removed, if one failed."""
        api, hosted = self._site.api, self._site.hosted
        holdings, key = read_holdings(self._site), hosted.columns[0]["key"]
        lines, failures = [], []
        for index, phase in enumerate(hosted.phases):
            self._remove_leftovers(phase["id"])
            kit = self._target.parts(index).get("starting_kit")
            if not kit or phase["status"] != "Current" or holdings.phases[index].is_empty:
                continue
            files = contents(kit)
            for name in filter(files.__contains__, (SAMPLE_ZIP, SAMPLE_CODE_ZIP)):
                number = api.submit(phase["id"], PREFIX + name, files[name].read())
                ended = api.outcome(number, len(hosted.columns))
                if ended["status"] == FINISHED and key in scores_of(ended):
                    lines.append(f"{name} in {phase['name']}: {key} {scores_of(ended)[key]:.10f}")
                else:
                    failures.append(f"{name} failed in {phase['name']}: {reason(api, ended)}")
                api.delete(phase["id"], number)
        if failures:
            shown = [printable(line, 400) for line in "\n".join(failures).splitlines()[:60]]
            raise CheckError("\n".join([*shown, "Mend that, and deploy again."]))
        self._site.record.samples_due = False
        return lines or ["No phase with files is open, so the sample submissions were not tried."]

    def _remove_leftovers(self, phase: int) -> None:
        """Those of a deployment that was cut off."""
        api = self._site.api
        for submission in api.submissions(phase):
            if is_sample(submission, self._site.hosted):
                api.outcome(submission["id"], 0)
                api.delete(phase, submission["id"])
