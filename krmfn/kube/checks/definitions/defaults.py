"""Checks the defaults in a schema, each as a value of its own field."""

from typing import Any

from krmfn.core.data import Path
from krmfn.kube.api import KubeAPI
from krmfn.kube.custom.decoding import Pruner
from krmfn.kube.custom.extensions import embedded_faults, resource_faults
from krmfn.kube.custom.faults import Fault, Faults, Site
from krmfn.kube.custom.node import ENVELOPE, Node
from krmfn.kube.custom.past import Past
from krmfn.kube.custom.rules.compiler import Compiler
from krmfn.kube.custom.rules.runner import Runner
from krmfn.kube.custom.validator import Validator

_ANY_RESOURCE = {"apiVersion": "validation/v1", "kind": "Validation"}


def faults(root: Node, api: KubeAPI) -> Faults:
    return _visit(root, (), api, Compiler(api.minor, is_stored=True))


def _visit(node: Node, in_envelope: Path, api: KubeAPI, compiler: Compiler) -> Faults:
    """`in_envelope` leads from a resource to a part of its metadata. The server skips maps."""
    in_envelope = () if node.is_embedded else in_envelope
    if node.default is not None:
        found = _of_metadata(node, in_envelope, api) if in_envelope else _of_field(node, api)
        found = found or _of_schema(node, api.minor) or _of_rules(node, compiler)
        # The rules' own check reports one that does not compile.
        yield from (one.under(node.site.child("default")) for one in found if not one.is_unchecked)
    if node.items:
        yield from _visit(node.items, in_envelope and (*in_envelope, 0), api, compiler)
    for key, child in node.properties.items():
        is_inside = in_envelope or (node.is_resource and key in ENVELOPE)
        yield from _visit(child, (*in_envelope, key) if is_inside else (), api, compiler)


def _of_metadata(node: Node, path: Path, api: KubeAPI) -> list[Fault]:
    value: Any = node.default
    for step in reversed(path):
        value = [value] if step == 0 else {step: value}
    return [
        Site().invalid(node.default, f"must result in valid metadata: {fault.text(api.minor)}")
        for fault in resource_faults(_ANY_RESOURCE | value, api)
    ]


def _of_field(node: Node, api: KubeAPI) -> list[Fault]:
    pruner = Pruner(api)
    pruner.decode(node.default, node)
    if pruner.unknown:
        return [Site().invalid(node.default, "must not have unknown fields")]
    value, is_root = node.default, node.parent is None and not node.is_embedded
    of_root = resource_faults(value, api) if is_root and type(value) is dict else ()
    return [*of_root, *embedded_faults(value, node, api)]


def _of_schema(node: Node, minor: int) -> list[Fault]:
    validator = Validator(minor, is_for_default=True)
    validator.check(node.default, node, Site())
    return [fault.dotted() for fault in validator.faults]


def _of_rules(node: Node, compiler: Compiler) -> list[Fault]:
    """A default must pass both as an unchanged value and as a new one."""
    value = node.default
    kept = Runner(compiler, forgives=False).run(value, node, Past(value, value, node))
    return list(kept) or list(Runner(compiler).run(value, node, None))
