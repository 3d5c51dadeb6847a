"""`krmfn snapshot`."""

from krmfn.cli import console, inputs
from krmfn.cli.options import ClusterOptions
from krmfn.config import cluster_snapshot
from krmfn.core.errors import UsageError
from krmfn.core.words import format_list


class SnapshotOptions(ClusterOptions):
    """All of its flags are shared ones."""


def run(options: SnapshotOptions) -> int:
    client = inputs.connect(options)
    from krmfn.live.snapshot import Snapshot

    snapshot = Snapshot(client)
    if snapshot.forbidden:
        kinds = format_list(snapshot.forbidden, 20)
        raise UsageError(f"a snapshot needs permission to list, in the whole cluster: {kinds}")
    if not snapshot.spec["featureGates"]:
        console.note("you may not read /metrics, so the feature gates are taken to be the defaults")
    if snapshot.spec["unknown"]:
        console.note("Secrets are left out, so a policy whose params are one gives a warning")
    console.write(cluster_snapshot.as_text(snapshot.spec))
    return 0
