"""Custom kinds that take any content, for a cluster that lacks the programs that define them."""

from support import thing


def define(cluster, api_version, kind):
    group, version = api_version.split("/")
    plural = f"{kind.lower()}s".replace("ys", "ies")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": kind, "plural": plural},
        "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
    }
    head = ("CustomResourceDefinition", f"{plural}.{group}", None, "apiextensions.k8s.io/v1")
    assert cluster.create(thing(*head, spec=spec))[0]
    cluster.wait_for(lambda: cluster.collection(thing(kind, api_version=api_version)))
