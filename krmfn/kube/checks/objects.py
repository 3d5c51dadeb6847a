"""Runs every check on an object."""

import os
from collections.abc import Iterable, Iterator

from krmfn.core import rules
from krmfn.core.data import Path, format_path
from krmfn.core.findings import Finding, deduplicate, has_errors
from krmfn.core.suggest import did_you_mean
from krmfn.kube import gates
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.checks import families, fields, list_keys, metadata, screening, serving
from krmfn.kube.checks.node_ports import PORT_ALLOCATED, explicit_node_ports
from krmfn.kube.checks.types import Decoder, Part, mistyped
from krmfn.kube.checks.wording import invalid
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import OBJECT_META
from krmfn.yaml.scalars import is_ambiguous

# These checks accept values of any type. The others run only on what the server could decode.
_TOLERANT = (OBJECT_META, "core.v1.LimitRangeSpec", "core.v1.ResourceQuotaSpec")


def check(
    resource: Resource,
    api: KubeAPI = BUNDLED_API,
    known_valid: Resource | None = None,
    *,
    old: Resource | None = None,
) -> list[Finding]:
    """Returns what `api` would refuse in the object, and what is likely a mistake.

    `known_valid` is an object that has no findings with the same `api`. If the two share a spec,
    that spec is not checked again. In an update, `old` is the stored object, and `resource` is what
    the patch and the defaults have made of it.
    """
    if not (resource.api_version and resource.kind):
        return [_untyped(resource)]
    schema, context = api.schema, fields.Context(api, old)
    struct, checks = schema.type_of(resource), families.checks_of(resource.group, resource.kind)
    is_alike = known_valid is not None and schema.type_of(known_valid) == struct
    valid_spec = known_valid.data.get("spec") if known_valid and is_alike else None
    parts = screening.parts_of(resource, struct, schema, checks, valid_spec) if struct else None
    findings: list[Finding] = []
    undecodable = None
    if parts is None:
        decoder = Decoder(resource, schema, valid_spec)
        findings, parts, undecodable = decoder.findings, decoder.parts, decoder.undecodable
        if struct:
            decoder.visit(resource.data, struct, ())
        else:
            findings += _of_other_kind(resource, context)
            decoder.visit(resource.data.get("metadata"), OBJECT_META, ("metadata",))
    if struct and (dropped := list(gates.disabled(parts, api))):
        findings += (_dropped(field, gate, api) for field, gate in dropped)
        rest = gates.without(resource, (field for field, _ in dropped))
        return deduplicate([*findings, *check(rest, api, old=old)])
    if struct and (deprecation := serving.deprecation(resource, api)):
        findings.append(deprecation)
    findings += metadata.identity(resource, api)
    findings += _of_structs(parts, undecodable, context, checks)
    findings += list_keys.duplicates(parts, schema, findings)
    if resource.spot and resource.spot.document.has_ambiguous_scalars:
        reported = {finding.field for finding in findings}
        findings += (finding for finding in _ambiguous(resource) if finding.field not in reported)
    if old and struct and has_errors(findings):
        from krmfn.kube.checks import leniency

        return leniency.without_forgiven(findings, resource, old, check(old, api), api)
    return findings


def _of_other_kind(resource: Resource, context: fields.Context) -> Iterator[Finding]:
    if custom_kind := context.api.custom_kind(resource):
        from krmfn.kube.checks import custom

        yield from custom.check(resource, custom_kind, context)
    else:
        yield serving.unknown_kind(resource, context.api)
    if "items" in resource.data:  # A patch may also have added it.
        message = f"kubectl and Argo CD take {resource.ref} for a list, and never apply it"
        yield resource.at("items").breaks(rules.TAKEN_FOR_A_LIST, message)


def _of_structs(
    parts: list[Part], undecodable: set[Path] | None, context: fields.Context, checks: fields.Checks
) -> list[Finding]:
    """`undecodable` is None if every single field has passed the screening."""
    findings: list[Finding] = []
    structs, contextual = checks.structs, checks.contextual
    for kind, part in parts:
        if undecodable is None:
            found = []
        elif part.path not in undecodable:
            found = fields.check(kind, part, context, checks)
        elif kind in _TOLERANT:
            found = []
        else:
            continue
        if kind in structs:
            found += structs[kind](part)
        elif kind in contextual:
            found += contextual[kind](part, context)
        if found:
            findings += fields.revised(found, part, context, checks)
    if context.api.has("StrictIPCIDRValidation"):
        from krmfn.kube.checks import strict_addresses

        findings += strict_addresses.check(parts, context)
    return findings


def duplicates(resources: Iterable[Resource], *, by_folder: bool = False) -> Iterator[Finding]:
    """Reports each object that has the identity of an earlier one.

    `by_folder` compares only within a folder, for input that is not applied as a whole.
    """
    first_with: dict[tuple[str, ...], Resource] = {}
    for resource in resources:
        key = (*resource.identity, os.path.dirname(resource.file) if by_folder else "")
        if resource.name and (first := first_with.setdefault(key, resource)) is not resource:
            message = f"{resource.ref} is defined twice; the first is at {first.place()}"
            yield resource.at().breaks(rules.DUPLICATE_OBJECT, message)._replace(cause="duplicate")


def node_port_conflicts(resources: Iterable[Resource]) -> Iterator[Finding]:
    """Reports each nodePort that Services of different namespaces set, on every such Service.

    Node ports are cluster-wide, so a simulation of one namespace cannot see these conflicts.
    """
    by_port: dict[int, dict[str, list[Field]]] = {}
    for resource in resources:
        for field in explicit_node_ports(resource):
            by_namespace = by_port.setdefault(field.number, {})
            by_namespace.setdefault(resource.namespace or "default", []).append(field)
    for port, by_namespace in by_port.items():
        if len(by_namespace) == 1:
            continue
        first, second = sorted(by_namespace)[:2]
        for namespace, node_ports in by_namespace.items():
            other = by_namespace[second if namespace == first else first][0].resource
            for field in node_ports:
                yield invalid(field, f"{PORT_ALLOCATED} to {other.ref}")._replace(
                    rule=rules.NOT_ADMITTED,
                    fix="choose another nodePort, or leave it out",
                    cause="node port",
                    excess=(f"node port {port}", len(by_namespace) - 1),
                )


def _untyped(resource: Resource) -> Finding:
    field = resource.at("kind" if resource.api_version else "apiVersion")
    if field.value not in (None, ""):
        return field.breaks(rules.FIELD_TYPE, *mistyped(field, "a string"))
    near = did_you_mean(field.key, resource.data).replace("did you mean", "should it replace")
    return field.breaks(rules.NOT_AN_OBJECT, f"{field.key} is missing{near}")


def _dropped(field: Field, gate: str, api: KubeAPI) -> Finding:
    message = f"Kubernetes {api.version} drops {format_path(field.path)}: "
    return field.breaks(rules.FIELD_DROPPED, f"{message}the feature gate {gate} is off")


def _ambiguous(resource: Resource) -> Iterator[Finding]:
    for path, spot in resource.spot.leaves() if resource.spot else ():
        if is_ambiguous(spot.text) and not (field := resource.at(*path)).is_edited:
            reading = "a timestamp" if field.text else "a string"
            message = f"kustomize makes {reading} of the unquoted {spot.text}, and kubectl does not"
            yield field.breaks(rules.YAML_AMBIGUOUS, message)
