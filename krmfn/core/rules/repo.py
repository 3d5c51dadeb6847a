"""Rules about folders in the plain kustomize form."""

from krmfn.core.findings import Rule

KUSTOMIZE_FAILED = Rule(
    "kustomize-failed",
    "A folder with a kustomization is built by kustomize, since its output is what gets deployed.",
    "run `kustomize build` on the folder, and correct what it reports",
)
OUTSIDE_REPO = Rule(
    "outside-repo",
    "A remote base or a link out of the repo can change with no review, or expose a file of the "
    "machine that builds.",
    "copy the files into the repo",
)
STALE_OUTPUT = Rule(
    "stale-output",
    "What is deployed is the rendered folder, so it must be what the requests give today.",
    "run the same command without --check, and commit the result",
)
STOCK_ARGO_CANNOT_EXPAND = Rule(
    "stock-argo-cannot-expand",
    "With no plugin, Argo CD applies a folder's files as they are. It would send the Member to "
    "the cluster, make no namespace, and prune the one that is there.",
    "deploy the output of `krmfn build --out`, or give the ApplicationSet the krmfn plugin "
    "(`krmfn init` writes either); or keep the folder in the plain kustomize form",
)
NOT_CONVERTIBLE = Rule(
    "not-convertible",
    "A Member's workloads are deployed as they are written, with no generator, prefix or patch. "
    "A conversion that would change an object changes no file.",
    "write kustomize's changes into the workloads' files, or keep the plain form",
)
