"""Codabench, as of version 1.25 and with the compute worker as changed in May 2026."""

from functools import partial

from politicit.platforms.codabench import export, manifest, upload_rules, worker
from politicit.platforms.platform import Platform

CODABENCH = Platform(
    name="codabench",
    shows_reference_to_code=False,
    check_limits=manifest.check_limits,
    manifest=manifest.manifest,
    upload_faults=upload_rules.faults,
    host=upload_rules.host,
    workers={
        "worker of version 1.25": partial(worker.submit, since_may_2026=False),
        "worker since May 2026": partial(worker.submit, since_may_2026=True),
    },
    exported=export.entry_for,
)
