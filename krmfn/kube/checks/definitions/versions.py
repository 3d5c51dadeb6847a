"""Checks the versions of a definition, with their subresources, columns and selectable fields."""

from collections.abc import Iterator

from krmfn.core.data import same
from krmfn.kube.checks.definitions import schemas
from krmfn.kube.checks.definitions.naming import label_faults
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import OMITTED
from krmfn.kube.custom import field_paths
from krmfn.kube.custom.faults import Faults, Site
from krmfn.kube.custom.node import Node
from krmfn.kube.resource import Field

_COLUMN_CHOICES = {
    "type": "boolean,date,integer,number,string",
    "format": "byte,date,date-time,double,float,int32,int64,password",
}
_SCALE_PARENTS = {
    "specReplicasPath": (".spec",),
    "statusReplicasPath": (".status",),
    "labelSelectorPath": (".spec", ".status"),
}
_MOST_SELECTABLE = 8


def faults(spec: Field, context: Context) -> Faults:
    versions, minor = list(spec["versions"]), context.api.minor
    site, names = Site.of(spec["versions"]), [entry["name"].text for entry in versions]
    if len(set(names)) < len(names):
        yield site.invalid(OMITTED, "must contain unique version names")
    if sum(bool(entry["storage"]) for entry in versions) != 1:
        yield site.invalid(OMITTED, "must have exactly one version marked as storage version")
    for entry in versions:
        yield from label_faults(entry["name"])
        yield from _warning(entry["deprecationWarning"], entry["deprecated"])
        if not (schema := entry["schema"]["openAPIV3Schema"]).is_set:
            yield Site.of(schema).required("schemas are required" if minor < 34 else "")
    for entries, site in _distinct(versions, "schema", "validation"):
        yield from schemas.faults(entries, site.child("openAPIV3Schema"), context)
    for entries, site in _distinct(versions, "subresources"):
        yield from _scale(entries[0]["subresources"]["scale"], site.child("scale"))
    for entries, site in _distinct(versions, "additionalPrinterColumns"):
        for index, column in enumerate(entries[0]["additionalPrinterColumns"]):
            yield from _column(column, site.entry(index))
    yield from _all_selectable(versions, minor)


def _distinct(
    versions: list[Field], key: str, alias: str = ""
) -> Iterator[tuple[list[Field], Site]]:
    """What all versions have alike, the server checks once, and names as a field of the spec."""
    if versions and _are_alike(versions, key):
        yield versions, Site(versions[0][key].path, f"spec.{alias or key}")
    else:
        yield from (([entry], Site.of(entry[key])) for entry in versions)


def _are_alike(versions: list[Field], key: str) -> bool:
    return all(same(entry[key].value or None, versions[0][key].value or None) for entry in versions)


def _warning(warning: Field, deprecated: Field) -> Faults:
    site, text = Site.of(warning), warning.text
    if not warning.is_set:
        return
    if not deprecated:
        yield site.invalid(text, "can only be set for deprecated versions")
    elif not text:
        yield site.invalid(text, "must not be an empty string")
    elif len(text.encode(errors="replace")) > 256:
        yield site.invalid(text, "must be <= 256 characters long")
    elif not text.isprintable():
        index = next(index for index, sign in enumerate(text) if not sign.isprintable())
        found = f"non-printable character found at index {len(text[:index].encode())}"
        yield site.invalid(text, f"must only contain printable UTF-8 characters; {found}")


def _scale(scale: Field, site: Site) -> Faults:
    for key, parents in _SCALE_PARENTS.items() if scale.is_set else ():
        path = scale[key].text
        if not path.startswith("."):
            yield from _path(path, site.child(key)) if path or len(parents) == 1 else ()
        elif not path.startswith(tuple(f"{parent}." for parent in parents)):
            under = f"{'either ' * (len(parents) - 1)}{' or '.join(parents)}"
            yield site.child(key).invalid(path, f"should be a json path under {under}")


def _column(column: Field, site: Site) -> Faults:
    if not column["name"]:
        yield site.child("name").required()
    for key, choices in _COLUMN_CHOICES.items():
        if column[key] and column[key].text not in choices.split(","):
            yield site.child(key).invalid(column[key].text, f"must be one of {choices}")
    if not column["type"]:
        yield site.child("type").required(f"must be one of {_COLUMN_CHOICES['type']}")
    yield from _path(column["jsonPath"].text, site.child("jsonPath", "JSONPath"))


def _path(path: str, site: Site) -> Faults:
    if not path:
        yield site.required()
    elif not path.startswith("."):
        yield site.invalid(path, "must be a simple json path starting with .")


def _all_selectable(versions: list[Field], minor: int) -> Faults:
    """The server finds the schema only if that and the fields are both shared, or neither is."""
    shares_schema = _are_alike(versions, "schema")
    for entries, site in _distinct(versions, "selectableFields"):
        listed, is_shared = entries[0]["selectableFields"], len(entries) == len(versions)
        schema = entries[0]["schema"]["openAPIV3Schema"]
        if listed and is_shared == shares_schema and schema.is_set:
            root = Node(schema.value, Site())
            yield from _selectable(listed, root, site, minor)
        elif listed:
            own = "`version.schema.openAPIV3Schema` is not"
            detail = (
                f"may only be set when {'validations.schema is' if is_shared else own} included"
            )
            older = f"selectableFields {detail.replace('`', '')}"
            yield site.invalid("", detail if minor >= 34 else older)


def _selectable(listed: Field, root: Node, parent: Site, minor: int) -> Faults:
    seen = set()
    for index, entry in enumerate(listed):
        path, site = entry["jsonPath"].text, parent.entry(index).child("jsonPath")
        if not path:
            yield site.required()
            continue
        try:
            field, node = field_paths.follow(path, root, takes_brackets=False)
        except ValueError as error:
            yield site.invalid(path, f"is an invalid path: {error}")
            continue
        if field.path[0] == "metadata":
            yield site.invalid(path, "must not point to fields in metadata")
        if not node or node.type not in ("string", "boolean", "integer"):
            wanted = "must point to a field of type string, boolean or integer"
            allowed = "Enum string fields and strings with formats are allowed."
            yield site.invalid(path, f"{wanted}. {allowed}")
        if field in seen:
            yield site.duplicate(path)
        seen.add(field)
    if len(seen) > _MOST_SELECTABLE:
        yield parent.too_many(len(seen), _MOST_SELECTABLE, minor)
