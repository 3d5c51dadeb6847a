"""Checks Ingresses and IngressClasses."""

import re

from krmfn.core.data import format_path
from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.metadata import service_name
from krmfn.kube.checks.wording import (
    NULL,
    Findings,
    forbidden,
    invalid,
    required,
    too_long,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

_CLASS = "kubernetes.io/ingress.class"
_PATH_TYPES = ("Exact", "ImplementationSpecific", "Prefix")
_URL_PATH = r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+"


def ingress(item: Field, context: Context) -> Findings:
    spec = item["spec"]
    if not (spec["rules"] or spec["defaultBackend"].is_set):
        yield invalid(spec, "either `defaultBackend` or `rules` must be specified", NULL)
    annotations, class_name = item["metadata"]["annotations"], spec["ingressClassName"]
    has_both = _CLASS in annotations.mapping and class_name.is_set
    if has_both and annotations[_CLASS].text != class_name.text and context.old is None:
        detail = "must match `ingressClassName` when both are specified"
        yield invalid(
            annotations[_CLASS], detail, annotations[_CLASS].text, f"annotations.{_CLASS}"
        )
    for host in (rule["host"] for rule in spec["rules"]):
        if host and not must.ip_address(host.text):
            yield invalid(host, "must be a DNS name, not an IP address")


def http_path(field: Field) -> Findings:
    path, kind = field["path"], field["pathType"]
    if not field["backend"].is_set:
        yield from backend(field["backend"])
    if not kind.is_set:
        yield required(kind, "pathType must be specified")
    elif kind.text not in _PATH_TYPES:
        yield unsupported(kind, _PATH_TYPES)
    elif kind.text == "ImplementationSpecific":
        yield from unmet(path, path.text and must.absolute_path(path.text))
    else:
        yield from unmet(path, must.absolute_path(path.text), path.text)
        for part in ("//", "/./", "/../", "%2f", "%2F"):
            if part in path.text:
                yield invalid(path, f"must not contain '{part}'")
        for end in ("/..", "/."):
            if path.text.endswith(end):
                yield invalid(path, f"cannot end with '{end}'")


def backend(field: Field) -> Findings:
    service, port = field["service"], field["service"]["port"]
    if service.is_set and field["resource"].is_set:
        yield invalid(field, "cannot set both resource and service backends", "")
    elif field["resource"].is_set:
        yield from _reference(field["resource"])
    elif not service.is_set:
        yield invalid(field, "resource or service backend is required", "")
    elif port["name"] and port["number"]:
        yield invalid(port, "cannot set both port name & port number", "", format_path(field.path))
    elif not (port["name"] or port["number"]):
        yield required(port, "port name or number is required", format_path(field.path))
    elif port["number"]:
        yield from unmet(port["number"], must.port_number(port["number"].number))


def backend_service(service: Field, context: Context) -> Findings:
    name = service["name"]
    yield from unmet(name, name.text and service_name(context.api)(name.text))


def _reference(field: Field) -> Findings:
    if field["apiGroup"].is_set:
        yield from unmet(field["apiGroup"], names.dns_subdomain(field["apiGroup"].text))
    for key in ("kind", "name"):
        if not field[key]:
            yield required(field[key])
        yield from unmet(field[key], names.path_segment(field[key].text))


def ingress_class(item: Field) -> Findings:
    yield from _controller(item["spec"]["controller"])
    if not (parameters := item["spec"]["parameters"]).is_set:
        return
    yield from _reference(parameters)
    scope, namespace = parameters["scope"], parameters["namespace"]
    if scope.value not in (None, "Cluster", "Namespace"):
        yield unsupported(scope, ("Cluster", "Namespace"))
    elif scope.text != "Namespace":
        if namespace.is_set:
            yield forbidden(namespace, "`parameters.scope` is set to 'Cluster'")
    elif not namespace.is_set:
        yield required(namespace, "`parameters.scope` is set to 'Namespace'")
    else:
        yield from unmet(namespace, names.dns_label(namespace.text))


def _controller(field: Field) -> Findings:
    domain, _, path = field.text.partition("/")
    if len(field.text) > 250:
        yield too_long(field, 250)
    if not field:
        yield required(field)
    elif not (domain and path):
        yield invalid(field, 'must be a domain-prefixed path (such as "acme.io/foo")')
    else:
        yield from unmet(field, names.dns_subdomain(domain), domain)
        if not re.fullmatch(_URL_PATH, path):
            yield invalid(field, f"Invalid path (regex used for validation is '{_URL_PATH}')", path)


CHECKS = Checks(
    structs={
        "networking.v1.HTTPIngressPath": http_path,
        "networking.v1.IngressBackend": backend,
        "networking.v1.IngressClass": ingress_class,
    },
    contextual={
        "networking.v1.Ingress": ingress,
        "networking.v1.IngressServiceBackend": backend_service,
    },
    constraints=[
        ("IngressSpec", "ingressClassName", names.dns_subdomain),
        ("IngressRule IngressTLS", "host hosts", must.host),
        ("IngressTLS", "secretName", names.dns_subdomain),
        ("ServiceBackendPort", "name", names.port_name),
    ],
    by_hand=("HTTPIngressPath", "TypedLocalObjectReference", "IngressClassParametersReference"),
    never_empty="ingressClassName",
)
