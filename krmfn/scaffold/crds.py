"""CustomResourceDefinitions, from the same schemas that check the files."""

from krmfn.config import kinds, schemas
from krmfn.core.data import Data

_TEXT = {"type": "string"}
_OPEN = "x-kubernetes-preserve-unknown-fields"
_QUOTA = {"type": "object", "additionalProperties": _TEXT}
_NAMESPACE = {
    "type": "object",
    "required": ["name"],
    "properties": {
        "name": {**_TEXT, "description": "The namespace's name."},
        "template": {**_TEXT, "description": "Its template."},
        "quota": {**_QUOTA, "description": "Its quota."},
        "deletionPolicy": {**_TEXT, "description": "What happens to it if its entry is removed."},
    },
}
_STATUS = {
    "description": "The state that the controller last observed.",
    "type": "object",
    "properties": {
        "observedGeneration": {"type": "integer", "description": "The last generation reconciled."},
        "template": {**_TEXT, "description": "The applied template."},
        "quota": {**_QUOTA, "description": "The sum of its quotas in this cluster."},
        "cluster": {**_TEXT, "description": "This cluster's name in the Platform, if it has one."},
        "namespaces": {
            "type": "array",
            "items": _NAMESPACE,
            "description": "Those in this cluster.",
        },
        "kept": {
            "description": "The namespaces that it no longer asks for, and that were not deleted.",
            "type": "array",
            "items": _TEXT,
        },
        "kinds": {"type": "array", "items": _TEXT, "description": "The kinds of its objects."},
        "accepted": {"type": "object", _OPEN: True, "description": "The last accepted spec."},
        "conditions": {
            "description": "Ready says whether the objects match the spec, and if not, why.",
            "type": "array",
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["type"],
            "items": {
                "type": "object",
                "required": ["type", "status"],
                "properties": {
                    **dict.fromkeys(("type", "status", "reason", "message"), _TEXT),
                    "lastTransitionTime": {**_TEXT, "format": "date-time"},
                    "observedGeneration": {"type": "integer"},
                },
            },
        },
    },
}
_READY = '.status.conditions[?(@.type=="Ready")]'
_COLUMNS = {
    "Ready": f"{_READY}.status",
    "Reason": f"{_READY}.reason",
    "Template": ".status.template",
    "Tier": ".spec.tier",
    "CPU": r".status.quota.requests\.cpu",
    "Memory": r".status.quota.requests\.memory",
    "Pods": ".status.quota.pods",
}
_KEPT = ("description", "enum", "required", "minimum", "maximum", "minLength", "minItems")


def definitions() -> list[Data]:
    columns: list[Data] = [
        {"name": name, "type": "string", "jsonPath": path} for name, path in _COLUMNS.items()
    ]
    columns += [
        {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
        {"name": "Expires", "type": "string", "jsonPath": ".spec.expires", "priority": 1},
        {"name": "Message", "type": "string", "jsonPath": f"{_READY}.message", "priority": 1},
    ]
    status = {"subresources": {"status": {}}, "additionalPrinterColumns": columns}
    return [_crd("Member", {"status": _STATUS}, status), _crd("KCLRun", {}, {})]


def _crd(kind: str, fields: Data, version_fields: Data) -> Data:
    """The kind is cluster-scoped, so that writing one takes cluster-wide rights."""
    group, version = kinds.api_version_of(kind).split("/")
    whole, plural = schemas.schema_of(kind), f"{kind.lower()}s"
    schema = {
        "description": whole["description"],
        "type": "object",
        "properties": {"spec": _structural(whole["properties"]["spec"]), **fields},
        **({"required": ["spec"]} if "spec" in whole["required"] else {}),
    }
    served = {"name": version, "served": True, "storage": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural, "singular": kind.lower()},
            "versions": [{**served, "schema": {"openAPIV3Schema": schema}, **version_fields}],
        },
    }


def _structural(part: Data) -> Data:
    """Converts to a structural schema. The webhook and the controller check multi-type fields."""
    part = schemas.resolve_ref(part)
    stated = part.get("type", "string")
    types = [name for name in ([stated] if isinstance(stated, str) else stated) if name != "null"]
    kept = {key: part[key] for key in _KEPT if key in part}
    if len(types) > 1:
        key = "x-kubernetes-int-or-string" if set(types) == {"integer", "string"} else _OPEN
        return {key: True} | {name: kept[name] for name in kept.keys() & {"description"}}
    if "properties" in part:
        kept["properties"] = {key: _structural(sub) for key, sub in part["properties"].items()}
    elif isinstance(values := part.get("additionalProperties"), dict):
        kept["additionalProperties"] = _structural(values)
    elif "items" in part:
        kept["items"] = _structural(part["items"])
    elif types == ["object"]:
        kept[_OPEN] = True
    return {"type": types[0], **kept}
