"""Checks a definition's schema. Each stage runs only on what has passed the one before."""

from collections.abc import Sequence

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.definitions import defaults, expressions, keywords, structure
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.types import Decoder
from krmfn.kube.checks.wording import OMITTED
from krmfn.kube.custom.faults import Faults, Site
from krmfn.kube.custom.node import KEEPS_UNKNOWN, RULES, Node
from krmfn.kube.resource import Field, Resource

_SCHEMA = "apiextensions.v1.JSONSchemaProps"
_BESIDE_STATUS = (
    "Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength "
    "MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties "
    "ExternalDocs Example XPreserveUnknownFields XValidations"
)


def faults(versions: Sequence[Field], site: Site, context: Context) -> Faults:
    """The versions have one schema."""
    schema, api = versions[0]["schema"]["openAPIV3Schema"], context.api
    if not schema.is_set:
        return
    root = Node(schema.value, site)
    nodes = list(root.walk())
    if undecodable := list(_undecodable(nodes, schema.resource, api)):
        yield from undecodable
        return
    has_status = any(entry["subresources"]["status"].is_set for entry in versions)
    yield from (of_root := list(_beside_status(root)) if has_status else [])
    of_keywords = [fault for node in nodes for fault in keywords.faults(node, api.minor)]
    yield from of_keywords
    if unreadable := next(filter(keywords.is_unreadable, nodes), None):
        if not (of_root or of_keywords):  # The only such keyword that has no message of its own.
            at_root = Site((*unreadable.site.path, "$schema"), site.name)
            yield at_root.invalid("", "OpenAPIV3Schema 'schema' is not supported")
        return
    if of_structure := list(structure.faults(root)) or list(defaults.faults(root, api)):
        yield from of_structure
    elif root.has_rules:
        earlier = context.old.at("spec", "versions") if context.old else ()
        stored = {one["name"].text: one["schema"]["openAPIV3Schema"].value for one in earlier}
        is_unchanged = same(stored.get(versions[0]["name"].text), schema.value)
        compiling = expressions.Compiling(stored.values(), api.minor)
        yield from compiling.faults(root, of_keywords, limits_each=not is_unchanged)


def _undecodable(nodes: list[Node], crd: Resource, api: KubeAPI) -> Faults:
    """The server reads `items` and `additionalProperties` apart, ignoring unknown fields."""
    decoder = Decoder(crd, api.schema)
    for node in nodes:
        for child in filter(None, (node.items, node.additional)):
            decoder.visit(child.written, _SCHEMA, child.site.path)
        others = node.written.get("additionalProperties")
        if others is not None and "additionalProperties" not in node.keywords:
            yield node.site.child("additionalProperties").invalid(
                others, "boolean or JSON schema expected"
            )
    for finding in decoder.findings:
        if finding.rule != rules.UNKNOWN_FIELD:
            yield Site.of(crd.at(*finding.field[:-1])).invalid(OMITTED, finding.message)


def _beside_status(root: Node) -> Faults:
    condition = "at the root of the schema if the status subresource is enabled"
    allowed = {*_BESIDE_STATUS.lower().split(), KEEPS_UNKNOWN, RULES}
    if root.type not in ("", "object"):
        detail = f'only "object" is allowed as the type {condition}'
        yield root.site.child("type").invalid(root.type, detail)
    elif others := [keyword for keyword in root.keywords if keyword.lower() not in allowed]:
        site = Site((*root.site.path, others[0]), root.site.name)
        yield site.invalid(OMITTED, f"only [{_BESIDE_STATUS}] fields are allowed {condition}")
