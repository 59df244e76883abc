"""CodaLab Competitions 1.5 and 1.6."""

from politicit.platforms.codalab import export, manifest, upload_rules, worker
from politicit.platforms.platform import Platform

CODALAB = Platform(
    name="codalab",
    shows_reference_to_code=True,
    check_limits=lambda competition, config: None,  # Its limits are no tighter than Codabench's.
    manifest=manifest.manifest,
    upload_faults=upload_rules.faults,
    host=upload_rules.host,
    workers={"worker of version 1.6": worker.submit},
    exported=export.entry_for,
)
