"""Rules about building a repo, and about folders in the kustomize form."""

from krmfn.core.findings import Rule, info_rule, warning_rule

KUSTOMIZE_FAILED = Rule(
    "kustomize-failed",
    "A folder with a kustomization is built with kustomize, because that output is what gets "
    "deployed.",
    "run `kustomize build` on the folder, and correct what it reports",
)
RENDER_FAILED = Rule(
    "render-failed",
    "A unit that cannot be rendered is not deployed: the cluster keeps what it has, and no later "
    "change to the unit reaches it.",
    "correct the path, or what kustomize or helm reports",
)
LOAD_RESTRICTED = warning_rule(
    "load-restricted",
    "By default kustomize refuses to read a file outside the kustomization's folder.",
    "move the file into the folder, or include a folder with a kustomization of its own",
)
NOT_RENDERED = info_rule(
    "not-rendered",
    "krmfn runs no code from the repo, and uses no network unless asked to. A part that needs "
    "either is left out, and the rest is rendered.",
    "review a change to that part by hand",
)
OUTSIDE_REPO = Rule(
    "outside-repo",
    "A remote base or a symlink out of the repo can change without review, or expose a file on "
    "the build machine.",
    "copy the files into the repo",
)
STALE_OUTPUT = Rule(
    "stale-output",
    "The rendered folder is what gets deployed, so it must match what the Members produce now.",
    "run the same command without --check, and commit the result",
)
OLD_OUTPUT_LAYOUT = warning_rule(
    "old-output-layout",
    "With `clusters` in the Platform, `build --out` writes CLUSTER/MEMBER, and without, MEMBER. "
    "The files of the other layout stay as they are, so that a deployer that still reads them "
    "deletes nothing. It gets no updates either.",
    "have the deployer read the new folders (`krmfn init` writes an ApplicationSet for the "
    "Platform's clusters), and then delete the old files",
)
STOCK_ARGO_CANNOT_EXPAND = Rule(
    "stock-argo-cannot-expand",
    "Without a plugin, Argo CD applies a folder's files as they are. It would send the Member to "
    "the cluster, create no namespace, and prune the existing one.",
    "deploy the output of `krmfn build --out`, or give the ApplicationSet the krmfn plugin "
    "(`krmfn init` writes either); or keep the folder in the kustomize form",
)
NOT_CONVERTIBLE = Rule(
    "not-convertible",
    "A Member's workloads are deployed as written, with no generator, prefix or patch. If a "
    "conversion would change an object, no file is changed.",
    "write kustomize's changes into the workloads' files, or keep the kustomize form",
)
