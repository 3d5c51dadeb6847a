"""Checks the group, the names and the scope of a definition."""

import re

from krmfn.kube import names
from krmfn.kube.custom.extensions import kind_faults
from krmfn.kube.custom.faults import Faults, Site
from krmfn.kube.resource import Field, Resource

_SCOPES = ("Cluster", "Namespaced")
_APPROVAL = "api-approved.kubernetes.io"


def faults(crd: Field, old: Resource | None) -> Faults:
    spec, name = crd["spec"], crd["metadata"]["name"]
    group, scope = spec["group"], spec["scope"]
    if not old and name.text != f"{spec['names']['plural'].text}.{group.text}":
        yield Site.of(name).invalid(name.text, 'must be spec.names.plural+"."+spec.group')
    if not group:
        yield Site.of(group).required()
    elif problem := names.dns_subdomain(group.text):
        yield Site.of(group).invalid(group.text, ",".join(problem.causes))
    elif "." not in group.text:
        yield Site.of(group).invalid(group.text, "should be a domain with at least one dot")
    if scope.text not in _SCOPES:
        yield (
            Site.of(scope).unsupported(scope.text, _SCOPES) if scope else Site.of(scope).required()
        )
    yield from _names(spec["names"])
    if re.search(r"(^|\.)(k8s|kubernetes)\.io$", group.text):
        yield from _approval(crd["metadata"]["annotations"], old)


def label_faults(field: Field) -> Faults:
    if problem := names.dns_1035_label(field.text):
        yield Site.of(field).invalid(field.text, ",".join(problem.causes))


def _names(listed: Field) -> Faults:
    """`singular` and `listKind` default to forms of the kind, and their faults are the kind's."""
    kind, list_kind = listed["kind"], listed["listKind"]
    yield from (Site.of(listed[key]).required() for key in ("plural", "kind") if not listed[key])
    for field in filter(None, (listed["plural"], listed["singular"])):
        yield from label_faults(field)
    for field in (*listed["shortNames"], *listed["categories"]):
        yield from label_faults(field)
    of_kind = list(kind_faults(kind.text, Site.of(kind))) if kind else []
    yield from of_kind
    if list_kind or not of_kind:
        yield from kind_faults(list_kind.text or f"{kind.text}List", Site.of(list_kind))
    if kind and kind.text == list_kind.text:
        yield Site.of(list_kind).invalid(kind.text, "kind and listKind may not be the same")


def _approval(annotations: Field, old: Resource | None) -> Faults:
    """An update may keep the fault that the stored definition has."""
    text, site = annotations[_APPROVAL].text, Site.of(annotations).entry(_APPROVAL)
    state = _approval_state(text)
    if state == "valid" or (old and state == _approval_state(old.at(*site.path).text)):
        return
    demand = f'protected groups must have approval annotation "{_APPROVAL}"'
    source = "see https://github.com/kubernetes/enhancements/pull/1111"
    form = 'with either a URL or a reason starting with "unapproved"'
    yield (
        site.invalid(text, f"{demand} {form}, {source}")
        if text
        else site.required(f"{demand}, {source}")
    )


def _approval_state(text: str) -> str:
    from krmfn.kube.cel.libraries.urls import explain_url

    is_url = re.match(r"[^:/?]+://([^/?]*@)?[^/?@]+([/?]|$)", text) and not explain_url(text)
    return "valid" if is_url or text.startswith("unapproved") else "invalid" if text else "missing"
