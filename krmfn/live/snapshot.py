"""Reads what offline work needs from a cluster, and nothing that is secret or changes by itself."""

from collections.abc import Iterator

from krmfn.core.data import Data, put
from krmfn.kube import openapi, pods, selectors
from krmfn.kube.admission.matching import GROUP
from krmfn.kube.checks.metadata import LAST_APPLIED
from krmfn.kube.resource import Field, Resource
from krmfn.kube.state import CLASSES, LOCAL_KINDS
from krmfn.live.client import Client
from krmfn.live.connection import ignore_status

# What admission reads of each kind. A StorageClass's parameters can hold a password.
_KEPT = {
    "Namespace": ("spec",),
    "LimitRange": ("spec",),
    "ResourceQuota": ("spec",),
    "ServiceAccount": (),
    "PriorityClass": ("value", "globalDefault", "preemptionPolicy"),
    "RuntimeClass": ("handler", "overhead", "scheduling"),
    "StorageClass": ("provisioner", "allowVolumeExpansion", "reclaimPolicy", "volumeBindingMode"),
}


class Snapshot:
    """`spec` is that of a ClusterSnapshot. `forbidden` has what the user may not read."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.forbidden: list[str] = []
        self._withheld: set[str] = set()
        crds = client.all_of("apiextensions.k8s.io/v1", "CustomResourceDefinition")
        services = client.all_of("apiregistration.k8s.io/v1", "APIService")
        aggregated = [service for service in services if service.at("spec", "service")]
        not_built_in = {item.at("spec", "group").text for item in (*crds, *aggregated)}
        schema = openapi.snapshot(client.get, not_built_in)
        objects = {Resource(data).identity: data for data in (*self._admission(), *map(_crd, crds))}
        nodes = list(filter(_takes_pods, self._list("v1", "Node")))
        self.spec: Data = {
            "kubernetes": schema.pop("version"),
            "nodes": {"count": len(nodes), "allocatable": _sorted_totals(nodes)},
            "unknown": sorted({*self.forbidden, *self._withheld}),
            "featureGates": self._gates(),
            "objects": [objects[identity] for identity in sorted(objects)],
            "schema": schema,
        }

    def _admission(self) -> Iterator[Data]:
        policies, bindings = (
            self._list(f"{GROUP}/v1", f"ValidatingAdmissionPolicy{end}") for end in ("", "Binding")
        )
        reads_namespaces = any("namespaceObject" in str(item.data["spec"]) for item in policies)
        for kind, version in (dict.fromkeys(LOCAL_KINDS, "v1") | CLASSES).items():
            for item in self._list(version, kind):
                annotations = _annotations(item) if kind == "Namespace" and reads_namespaces else {}
                marks = {key: text for key, text in item.annotations.items() if _is_default(key)}
                yield _trimmed(item, _KEPT[kind], annotations | marks)
        yield from (_trimmed(item, ("spec",), {}) for item in (*policies, *bindings))
        for policy in policies:
            own = (item for item in bindings if item.at("spec", "policyName").text == policy.name)
            references = [item.at("spec", "paramRef") for item in own]
            for item in self._params(policy.at("spec", "paramKind"), references):
                yield _trimmed(item, tuple(item.data), _annotations(item))

    def _params(self, kind: Field, references: list[Field]) -> list[Resource]:
        if not (kind and any(references)):
            return []
        if (kind["apiVersion"].text, kind["kind"].text) == ("v1", "Secret"):
            self._withheld.add("Secret")
            return []
        candidates = self._list(kind["apiVersion"].text, kind["kind"].text)
        return [item for item in candidates if any(_selects(ref, item) for ref in references)]

    def _gates(self) -> dict[str, bool]:
        """Few users may read the metrics. The gates are then taken to be the defaults."""
        with ignore_status(403):
            return dict(sorted(openapi.feature_gates(self._client.text("metrics")).items()))
        return {}

    def _list(self, api_version: str, kind: str) -> list[Resource]:
        with ignore_status(403):
            return self._client.all_of(api_version, kind)
        self.forbidden.append(kind)
        return []


def _selects(reference: Field, item: Resource) -> bool:
    return bool(
        reference
        and reference["namespace"].text in ("", item.namespace)
        and reference["name"].text in ("", item.name)
        and selectors.from_field(reference["selector"]).selects(item.labels)
    )


def _takes_pods(node: Resource) -> bool:
    """Whether a member's pods can run there: it is not cordoned, and not tainted."""
    return not node.at("spec", "unschedulable") and not any(
        taint["effect"].text != "PreferNoSchedule"
        and not taint["key"].text.startswith("node.kubernetes.io/")
        for taint in node.at("spec", "taints")
    )


def _sorted_totals(nodes: list[Resource]) -> Data:
    total = pods.added(*(pods.amounts(node.at("status", "allocatable")) for node in nodes))
    return {name: str(amount) for name, amount in sorted(total.items()) if amount.nanos}


def _annotations(item: Resource) -> Data:
    return {key: text for key, text in item.annotations.items() if key != LAST_APPLIED}


def _is_default(annotation: str) -> bool:
    return annotation.endswith("kubernetes.io/is-default-class")


def _trimmed(item: Resource, keys: tuple[str, ...], annotations: Data) -> Data:
    metadata: Data = {"name": item.name, "namespace": item.namespace}
    metadata |= {"labels": item.labels, "annotations": annotations}
    head: Data = {"apiVersion": item.api_version, "kind": item.kind}
    head["metadata"] = {key: value for key, value in metadata.items() if value}
    return head | {key: item.data[key] for key in keys if key in item.data and key not in head}


def _crd(item: Resource) -> Data:
    """A conversion webhook's certificate rotates, and descriptions are most of a CRD's size."""
    spec = {key: value for key, value in item.data["spec"].items() if key != "conversion"}
    spec["versions"] = [
        put(entry.mapping, ("schema", "openAPIV3Schema"), _without_prose(schema.mapping))
        for entry in item.at("spec", "versions")
        for schema in [entry["schema"]["openAPIV3Schema"]]
    ]
    return _trimmed(item, (), {}) | {"spec": spec}


def _without_prose(schema: Data) -> Data:
    kept = {key: value for key, value in schema.items() if key not in ("description", "example")}
    for key, value in kept.items():
        if key == "properties":
            kept[key] = {name: _without_prose(inner) for name, inner in value.items()}
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            kept[key] = _without_prose(value)
    return kept
