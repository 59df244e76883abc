"""Sending the kit's sample submissions through the real worker, and removing them again."""

from collections.abc import Iterator

from politicit.bundling.kit import SAMPLE_CODE_ZIP, SAMPLE_ZIP
from politicit.deployment.submit import reason
from politicit.deployment.target import Target
from politicit.errors import CheckError
from politicit.platforms.codabench.api import FINISHED, Api, Hosted, Json
from politicit.platforms.upload import contents
from politicit.wording import printable

PREFIX = "politicit_"  # By this, in the owner's submissions, `fetch` knows to leave one out.


def is_sample(submission: Json, hosted: Hosted) -> bool:
    ours = str(submission.get("filename")).startswith(f"{PREFIX}sample_")
    return ours and submission["owner"] == hosted.data["created_by"]


def try_samples(api: Api, hosted: Hosted, target: Target) -> Iterator[str]:
    """A line for each. Raises CheckError, once all are removed, if one failed."""
    tried, failures = False, []
    for index, phase in enumerate(hosted.phases):
        # Those of a run that was cut off.
        for own in api.submissions(phase["id"]):
            if is_sample(own, hosted):
                api.outcome(own["id"], 0)
                api.delete(phase["id"], own["id"])
        kit = target.parts(index).get("starting_kit")
        files = contents(kit) if kit and phase["status"] == "Current" else {}
        for name in filter(files.__contains__, (SAMPLE_ZIP, SAMPLE_CODE_ZIP)):
            number, tried = api.submit(phase["id"], PREFIX + name, files[name].read()), True
            ended = api.outcome(number, len(hosted.columns))
            scores = {score["column_key"]: score["score"] for score in ended["scores"]}
            key = hosted.columns[0]["key"]
            if ended["status"] == FINISHED and key in scores:
                yield f"{name} in {phase['name']}: {key} {scores[key]}"
            else:
                failures.append(f"{name} failed in {phase['name']}: {reason(api, ended)}")
            api.delete(phase["id"], number)
    if failures:
        lines = [printable(line, 400) for line in "\n".join(failures).splitlines()[:60]]
        raise CheckError("\n".join([*lines, "Mend that, and deploy again."]))
    if not tried:
        yield "No phase with files is open, so the sample submissions were not tried."
