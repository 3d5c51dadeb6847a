"""The commands that talk to a cluster, or run inside one."""

from krmfn.cli.commands.flags import (
    CONFIGS,
    CONNECTION,
    DIR,
    FILTER_FORMAT,
    OFFLINE,
    PLANNING,
    PLATFORM,
    REPORTING,
    SERVER_CONFIG,
    TARGET,
    TRUST,
    TRUST_KCL,
    WRITING,
    Command,
    count,
    flag,
    namespace,
    repo,
)

_CLUSTER = flag(
    "--cluster",
    "which of the Platform's `clusters` it is (default: $KRMFN_CLUSTER, or else by its server)",
    "NAME",
)

COMMANDS = {
    "diff": Command(
        "live.diff",
        "show what apply would change in the cluster",
        (*TARGET, *PLANNING),
        "krmfn diff .                          a platform repo",
        "krmfn diff app.yaml -n velo --prune",
        "",
        "exits with 1 if there is a difference",
    ),
    "apply": Command(
        "live.apply",
        "validate everything, then apply it with server-side apply",
        (
            *TARGET,
            *PLANNING,
            flag("--force-conflicts", "take over fields that another manager owns"),
            *WRITING,
            flag("-y --yes", "with --prune: delete objects that hold data without asking"),
        ),
        "krmfn apply members/velo --wait",
        "krmfn apply app.yaml -n shop --create-namespace",
    ),
    "delete": Command(
        "live.delete",
        "remove what krmfn applied",
        (
            *TARGET,
            PLATFORM,
            _CLUSTER,
            *WRITING,
            flag("-y --yes", "delete a namespace or data without asking"),
        ),
        "krmfn delete members/gemeinde",
        "krmfn delete members/velo -n velo-dev --cluster dev",
        "krmfn delete app.yaml -n shop --yes --wait",
    ),
    "check": Command(
        "check.run",
        "check that each member is deployed, in sync, and limited by its quota",
        (DIR, PLATFORM, _CLUSTER, *CONNECTION, *REPORTING),
        "krmfn check",
    ),
    "snapshot": Command(
        "snapshot.run",
        "print what --snapshot needs to stand in for the cluster",
        CONNECTION,
        "krmfn snapshot --context prod > clusters/prod.yaml",
    ),
}

IN_CLUSTER = {
    "crds": Command(
        "operate.crds",
        "print the CRDs of Member and KCLRun",
        (),
        "krmfn crds | kubectl apply --server-side -f -",
    ),
    "manifests": Command(
        "operate.manifests",
        "print the manifests of the controller and the webhook",
        (
            flag("--image", "an image of krmfn", "IMAGE", required=True),
            namespace("default: krmfn-system"),
            repo("include this repo's Platform, templates and policies"),
            flag("--cluster", "which of the Platform's `clusters` they are for", "NAME"),
            CONFIGS,
            TRUST,
            TRUST_KCL,
            flag("--ca-bundle", "the CA of your own certificate (default: cert-manager)", "FILE"),
            FILTER_FORMAT,
        ),
        "krmfn manifests --image registry.example/krmfn:0.2.0 --repo . | krmfn apply --wait",
    ),
    "controller": Command(
        "operate.controller",
        "reconcile each Member's objects in the cluster",
        (
            *SERVER_CONFIG,
            _CLUSTER,
            namespace("the namespace of the Lease (default: the controller's)"),
            flag("--workers", "default: 4", "N", type=count),
            *CONNECTION,
            OFFLINE,
        ),
        "krmfn controller --repo /platform",
    ),
    "serve": Command(
        "operate.serve",
        "run the admission webhook",
        (
            flag("--tls-cert", "the certificate; reloaded when it changes", "FILE", required=True),
            flag("--tls-key", "the certificate's private key", "FILE", required=True),
            flag("--listen", "default: 127.0.0.1:8443", "HOST:PORT"),
            CONFIGS,
            TRUST,
            TRUST_KCL,
            *SERVER_CONFIG,
            _CLUSTER,
            namespace("the webhook's namespace, which it skips"),
            *CONNECTION,
            OFFLINE,
        ),
        "krmfn serve --tls-cert tls.crt --tls-key tls.key --listen :8443 --config sidecar.yaml",
    ),
}
