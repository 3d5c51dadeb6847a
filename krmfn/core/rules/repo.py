"""Rules about building a repo, and about folders in the kustomize form."""

from krmfn.core.findings import Rule

KUSTOMIZE_FAILED = Rule(
    "kustomize-failed",
    "A folder with a kustomization is built with kustomize, because that output is what gets "
    "deployed.",
    "run `kustomize build` on the folder, and correct what it reports",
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
