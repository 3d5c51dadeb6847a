"""The commands for offline analysis."""

from krmfn.cli.commands.flags import (
    BEFORE,
    DIR,
    LIVE,
    MODEL,
    NAMESPACE,
    OFFLINE,
    PATHS,
    REPO,
    REPORTING,
    TRUST_KCL,
    Command,
    count,
    flag,
    formats,
    repo,
)

_CLUSTER = flag(
    "--cluster", "only this one of the Platform's `clusters` (default: $KRMFN_CLUSTER)", "NAME"
)

COMMANDS = {
    "member list": Command(
        "member_list.run",
        "list each member's namespaces, owners, budget, exceptions and expiry",
        (REPO, _CLUSTER, OFFLINE, formats("text", "table", "json", "csv", help="table is text")),
        "krmfn member list",
        "krmfn member list --cluster prod --format csv",
    ),
    "simulate": Command(
        "simulate.run",
        "apply objects in order to a model of the API server",
        (
            PATHS,
            flag("--nodes", "the number of nodes, for DaemonSets", "N", type=count),
            NAMESPACE,
            *MODEL,
            *BEFORE,
            *LIVE,
            *REPORTING,
            TRUST_KCL,
        ),
        "krmfn simulate members/velo           a member and its workloads",
        "krmfn simulate member.yaml app.yaml --nodes 3",
        "kustomize build . | krmfn simulate --format json",
    ),
    "capacity": Command(
        "capacity.run",
        "compare the members' quotas with the cluster",
        (
            DIR,
            flag("--platform", "the Platform with the capacity", "FILE"),
            *MODEL,
            *LIVE,
            *REPORTING,
        ),
        "krmfn capacity",
        "krmfn capacity --cluster prod --format json",
    ),
    "reach": Command(
        "reach.run",
        "check whether one namespace or workload may connect to another",
        (
            flag("ends", "NAMESPACE[/WORKLOAD] or an IP address", "FROM TO", nargs="*"),
            flag("--port", "like 80, 53/UDP or http (default: any)", "N"),
            repo("a platform repo, or any manifests"),
            _CLUSTER,
            *REPORTING,
        ),
        "krmfn reach                           who can reach whom",
        "krmfn reach gemeinde velo             on any port",
        "krmfn reach velo/shop velo/db --port 5432",
        "krmfn reach velo 192.0.2.7 --port 53/UDP",
    ),
}
