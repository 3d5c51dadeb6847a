"""CustomResourceDefinitions, from the same schemas that check the files."""

from krmfn.config import kinds, schemas
from krmfn.core.data import Data

_TEXT = {"type": "string"}
_STATUS = {
    "description": "What the controller last found.",
    "type": "object",
    "properties": {
        "observedGeneration": {"type": "integer", "description": "The generation that it judged."},
        "template": {**_TEXT, "description": "The template in force."},
        "quota": {
            "type": "object",
            "additionalProperties": _TEXT,
            "description": "The quota in force.",
        },
        "kinds": {"type": "array", "items": _TEXT, "description": "The kinds of its objects."},
        "accepted": {
            "type": "object",
            "x-kubernetes-preserve-unknown-fields": True,
            "description": "The spec in force.",
        },
        "conditions": {
            "description": "Ready says whether the objects are as asked for, and else why not.",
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
        {"name": "Message", "type": "string", "jsonPath": f"{_READY}.message", "priority": 1},
    ]
    reported = {"subresources": {"status": {}}, "additionalPrinterColumns": columns}
    return [_definition("Member", {"status": _STATUS}, reported), _definition("KCLRun", {}, {})]


def _definition(kind: str, fields: Data, more: Data) -> Data:
    """Cluster-scoped, so that only those with rights on the whole cluster can write one."""
    group, version = kinds.api_version_of(kind).split("/")
    whole, plural = schemas.schema_of(kind), f"{kind.lower()}s"
    schema = {
        "description": whole["description"],
        "type": "object",
        "properties": {"spec": _structural(whole["properties"]["spec"]), **fields},
        **({"required": ["spec"]} if "spec" in whole["required"] else {}),
    }
    served = {
        "name": version,
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": schema},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural, "singular": kind.lower()},
            "versions": [served | more],
        },
    }


def _structural(part: Data) -> Data:
    """A field of several types is left open here, and the webhook and the controller check it."""
    part = schemas.resolve_ref(part)
    stated = part.get("type", "string")
    types = [name for name in ([stated] if isinstance(stated, str) else stated) if name != "null"]
    kept = {key: part[key] for key in _KEPT if key in part}
    if len(types) > 1:
        is_simple = set(types) == {"integer", "string"}
        opened = (
            "x-kubernetes-int-or-string" if is_simple else "x-kubernetes-preserve-unknown-fields"
        )
        return {opened: True} | {key: kept[key] for key in kept.keys() & {"description"}}
    if "properties" in part:
        kept["properties"] = {key: _structural(one) for key, one in part["properties"].items()}
    elif isinstance(values := part.get("additionalProperties"), dict):
        kept["additionalProperties"] = _structural(values)
    elif "items" in part:
        kept["items"] = _structural(part["items"])
    elif types == ["object"]:
        kept["x-kubernetes-preserve-unknown-fields"] = True
    return {"type": types[0], **kept}
