"""The file that `krmfn snapshot` prints: what offline work needs to know of a cluster."""

from collections.abc import Iterator

from krmfn.config import schemas
from krmfn.config.kinds import API_VERSION, SNAPSHOT
from krmfn.core import rules
from krmfn.core.data import Data, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.kube import openapi, pods, versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.types import LEAVES
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import OBJECT_META, Schema
from krmfn.kube.state import ClusterState
from krmfn.yaml import emitter

_FIX = "make it anew with `krmfn snapshot`"


def _map_of(entry: Data) -> Data:
    return {"type": "object", "additionalProperties": entry}


def _record(**fields: Data) -> Data:
    """A later release may add fields, so unknown ones are allowed."""
    return {"type": "object", "properties": fields, "required": list(fields)}


_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_KEYS_OR_WORD = {"type": ["array", "string"], "items": _TEXT}
_SPEC = _record(
    kubernetes={"type": "string", "pattern": r"^1\.[0-9]{1,3}(\.|$)"},
    nodes=_record(count={"type": "integer", "minimum": 0}, allocatable=_map_of(_TEXT)),
    unknown=_TEXTS,
    featureGates=_map_of({"type": "boolean"}),
    objects={"type": "array", "items": _record(apiVersion=_TEXT, kind=_TEXT)},
    schema=_record(
        defaults=_map_of({"type": "object"}),
        enums=_map_of(_map_of(_TEXTS)),
        kinds=_map_of(_record(plural=_TEXT, namespaced={"type": "boolean"}))
        | {"propertyNames": {"pattern": r"^\S+ \S+$"}},
        merges=_map_of(_map_of(_KEYS_OR_WORD)),
        required=_map_of(_TEXTS),
        retains=_map_of(_TEXTS),
        topology=_map_of(_map_of(_KEYS_OR_WORD)),
        types=_map_of(_map_of(_TEXT)),
    ),
)


def as_text(spec: Data) -> str:
    """Each entry of the schema takes one line, and the objects are in block style, for diffs."""
    head = {key: value for key, value in spec.items() if key != "schema"}
    document = {"apiVersion": API_VERSION, "kind": SNAPSHOT, "spec": head}
    lines = [emitter.Blocks().document(document), "  schema:\n"]
    for name in openapi.SECTIONS:
        entries = sorted(spec["schema"][name].items())
        lines.append(f"    {name}:{'' if entries else ' {}'}\n")
        lines += (f"      {emitter.flow_key(key)}{emitter.flow(entry)}\n" for key, entry in entries)
    return "".join(lines)


def read(items: list[Resource], file: str) -> KubeAPI:
    """`items` are the objects in the file. Raises InputError unless they are one snapshot."""
    if len(items) != 1 or items[0].kind != SNAPSHOT:
        held = ", ".join(str(item.ref) for item in items[:3]) or "nothing"
        message = f"the file must hold one {SNAPSHOT}, and holds {held}"
        raise InputError(rules.INVALID_SNAPSHOT.found(message, Place(file), _FIX))
    (snapshot,) = items
    if snapshot.api_version != API_VERSION:
        message = f"this krmfn reads the format {API_VERSION}, not {show(snapshot.api_version)}"
        fix = f"upgrade krmfn, or {_FIX}"
        raise InputError(snapshot.at("apiVersion").breaks(rules.INVALID_SNAPSHOT, message, fix))
    spec = snapshot.at("spec")
    if errors := schemas.check_spec(snapshot, _SPEC) or list(_gaps(spec["schema"])):
        raise InputError(
            *(error._replace(rule=rules.INVALID_SNAPSHOT, fix=_FIX) for error in errors[:5])
        )
    return api_of(spec)


def api_of(spec: Field) -> KubeAPI:
    """A gate that the cluster did not report is as in the nearest bundled version."""
    version = spec["kubernetes"].text
    gates = versions.load(versions.nearest(version))["gates"] | spec["featureGates"].mapping
    schema = Schema({**spec["schema"].mapping, "version": version, "gates": gates})
    objects = [Resource(entry.mapping, entry.spot) for entry in spec["objects"]]
    api, nodes = KubeAPI(objects, schema), spec["nodes"]
    rest = (item for item in objects if item.kind != "CustomResourceDefinition")
    allocatable = pods.amounts(nodes["allocatable"])
    return api.with_state(
        ClusterState(rest, spec["unknown"].texts, nodes["count"].number, allocatable)
    )


def _gaps(schema: Field) -> Iterator[Finding]:
    """A file that was cut short, or merged badly, names types that it lacks."""
    types = schema["types"]
    known = {*types.mapping, *LEAVES}
    if OBJECT_META not in known:
        yield types.breaks(rules.INVALID_SNAPSHOT, f"the type {OBJECT_META} is missing")
    uses = [kind["type"] for kind in schema["kinds"] if kind["type"].is_set]
    for use in (*uses, *(field for struct in types for field in struct)):
        if (name := use.text.lstrip("[]{}")) not in known:
            yield use.breaks(rules.INVALID_SNAPSHOT, f"the type {show(name)} is missing")
    for section in ("enums", "topology"):
        for field in (field for struct in schema[section] for field in struct):
            if not types[str(field.path[-2])][field.key]:
                yield field.breaks(rules.INVALID_SNAPSHOT, f"the field {field.key} has no type")
