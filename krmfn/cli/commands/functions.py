"""The filter, and the commands that run a function."""

from krmfn.cli.commands.flags import (
    BEFORE,
    CONFIG,
    FILTER_FORMAT,
    FILTERING,
    LIVE,
    OBJECT_FORMAT,
    PATHS,
    PRUNE,
    Command,
    flag,
)

FILTER = Command(
    "function.run",
    """\
Expands Members into namespaces from a template, patches and validates them.

With no command, krmfn filters stdin. A ResourceList from kustomize or kpt is
processed by its functionConfig. In plain YAML each Member is expanded, and the
result is validated.""",
    (CONFIG, *FILTERING, FILTER_FORMAT),
    "krmfn < member.yaml                   expand one Member",
    "krmfn build --out rendered            render and validate a platform repo",
    "krmfn review --base origin/main       what merging this branch would do",
    "kustomize build . | krmfn validate    check objects before they are applied",
    "krmfn explain Member.spec.quota       describe a field or a rule",
    "",
    "exit codes: 0 done, 1 the input is rejected, 2 usage or environment error",
)

RESULTS = flag("--results", "also write the findings to this file, since helm hides stderr", "FILE")
COMMANDS = {
    "generate": Command(
        "function.run",
        "expand each Member, and validate it against the nearest platform.yaml",
        (PATHS, CONFIG, *FILTERING, OBJECT_FORMAT),
        "krmfn generate members/velo/member.yaml",
        "krmfn generate --platform platform.yaml < member.yaml",
    ),
    "mutate": Command(
        "function.run",
        "change objects with a function config",
        (PATHS, CONFIG, *FILTERING, OBJECT_FORMAT),
        "krmfn mutate --config set-labels.yaml manifests/",
        "kustomize build . | krmfn mutate --config member.yaml",
    ),
    "validate": Command(
        "function.run",
        "report what the API server or the Platform would reject",
        (PATHS, CONFIG, *FILTERING, *BEFORE, PRUNE, *LIVE, FILTER_FORMAT),
        "krmfn validate manifests/ --strict",
        "krmfn validate new.yaml --before old.yaml --kubernetes 1.32",
        "kustomize build . | krmfn validate | kubectl apply -f -",
    ),
    "post-render": Command(
        "plugin.post_render",
        "filter what helm has rendered",
        (CONFIG, RESULTS, *FILTERING, FILTER_FORMAT),
        "krmfn post-render --config rules.yaml < rendered.yaml",
        "helm template shop ./chart --post-renderer krmfn \\",
        "  --post-renderer-args=--config=rules.yaml --post-renderer-args=--results=findings.txt",
    ),
}
