"""The ConfigMap form of a config, which kpt builds from `-- key=value` arguments."""

from typing import Any

from krmfn.config import extensions, kinds, schemas
from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, show
from krmfn.core.errors import InputError
from krmfn.core.suggest import did_you_mean
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Field, Resource
from krmfn.yaml import reader
from krmfn.yaml.source import Source


def as_config(config_map: Resource) -> Resource | None:
    """Converts a ConfigMap to the config that it describes. Raises InputError.

    Returns None for one with no settings, which kpt sends when it was given no config.
    """
    data = config_map.at("data")
    settings = [entry for entry in data if entry.key not in ("function", "mode")]
    if data["function"].value is None and not settings:
        return None
    kind = _kind(data["function"])
    type_meta = {"apiVersion": kinds.api_version_of(kind), "kind": kind}
    config = Resource({**type_meta, "metadata": {"name": config_map.name}, "spec": {}}, data.spot)
    for entry in settings:
        path, schema = _destination(entry.key, kind)
        value = _parse_value(entry, schema)
        if isinstance(value, dict) and isinstance(dig(config.data, *path), dict):
            config = with_entries(config, path, value, entry.cause())
        else:
            config = with_entries(config, path[:-1], {str(path[-1]): value}, entry.cause())
    return config


def _kind(function: Field) -> str:
    if kind := kinds.find_kind(function.text):
        return kind
    if function.text in extensions.names(extensions.FUNCTIONS):
        return function.text
    message = "the ConfigMap needs data.function"
    if function.value is not None:
        hint = did_you_mean(function.text, kinds.KINDS)
        message = f"krmfn has no function {show(function.value)}{hint}"
    fix = f"set function to one of {', '.join(kinds.KINDS)}"
    raise InputError(function.breaks(rules.UNKNOWN_FUNCTION, message, fix))


def _destination(key: str, kind: str) -> tuple[Path, Data]:
    """`target.kind` is a nested field, and in `hard.requests.cpu` the rest is one key."""
    if kind not in kinds.KINDS:
        return ("spec", key), {"type": "string"}
    schema = schemas.schema_of(kind)["properties"]["spec"]
    if key == "name" and kind in ("Member", "WebService"):
        return ("metadata", "name"), {"type": "string"}
    main_map = kinds.KINDS[kind].main_map
    if main_map and key.partition(".")[0] not in schema["properties"]:
        key = f"{main_map}.{key}"
    path: Path = ("spec",)
    while key:
        step, _, rest = key.partition(".")
        if step not in schema.get("properties", ()):
            return (*path, key), {"type": "string"}
        path, schema, key = (*path, step), schemas.resolve_ref(schema["properties"][step]), rest
    return path, schema


def _parse_value(entry: Field, schema: Data) -> Any:
    """Every value arrives as a string. It is parsed as YAML if the field is not a string."""
    if not isinstance(entry.value, str) or "string" in schema.get("type", "string"):
        return entry.value
    spot = entry.spot
    documents = reader.read(spot.embedded() if spot else Source(entry.value, entry.key, None))
    if len(documents) > 1:
        return [document.value for document in documents]
    return documents[0].value if documents else None
