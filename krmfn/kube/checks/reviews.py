"""Checks the kinds that ask the server a question, and are not stored."""

from krmfn.kube import names
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import NULL, Findings, forbidden, invalid, required, unmet
from krmfn.kube.resource import Field
from krmfn.kube.schema import OBJECT_META


def access_review(item: Field) -> Findings:
    spec, metadata = item["spec"], item["metadata"]
    resource, other = spec["resourceAttributes"], spec["nonResourceAttributes"]
    is_local = item.resource.kind == "LocalSubjectAccessReview"
    if resource.is_set and other.is_set:
        yield invalid(other, "cannot be specified in combination with resourceAttributes")
    elif not (resource.is_set or other.is_set):
        detail = "exactly one of nonResourceAttributes or resourceAttributes must be specified"
        yield invalid(resource, detail, NULL)
    if item.resource.kind != "SelfSubjectAccessReview" and not (spec["user"] or spec["groups"]):
        yield invalid(spec["user"], "at least one of user or group must be specified", "")
    if any(_counts(entry) for entry in metadata):
        yield invalid(
            metadata, "must be empty except for namespace" if is_local else "must be empty"
        )
    if not is_local:
        return
    namespace, asked = item.resource.namespace, resource["namespace"]
    if resource.is_set and asked.text != namespace and (namespace or not asked):
        yield invalid(asked, "must match metadata.namespace", asked.text)
    if other.is_set:
        yield invalid(other, "disallowed on this kind of request")


def _counts(entry: Field) -> bool:
    """The server clears these entries of the metadata before it looks."""
    cleared = "namespace managedFields uid selfLink creationTimestamp deletionTimestamp"
    return bool(entry) and entry.key not in (*cleared.split(), "deletionGracePeriodSeconds")


def selector(field: Field) -> Findings:
    raw, requirements = field["rawSelector"], field["requirements"]
    if raw and requirements:
        yield invalid(raw, "may not specified at the same time as requirements")
    elif not (raw or requirements):
        detail = f"when spec.resourceAttributes.{field.key} is specified, "
        yield required(requirements, f"{detail}requirements or rawSelector is required")
    for requirement in requirements:
        key, operator, values = (requirement[name] for name in ("key", "operator", "values"))
        # An unknown operator passes, since a newer client may know more of them.
        if operator.text in ("In", "NotIn") and not values:
            yield required(values, "must be specified when `operator` is 'In' or 'NotIn'")
        elif operator.text in ("Exists", "DoesNotExist") and values:
            detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
            yield forbidden(values, detail)
        if field.key == "labelSelector":
            yield from unmet(key, names.qualified_name(key.text), key.text)
            for value in values:
                yield from unmet(value, names.label_value(value.text))
        elif not key:
            yield required(key, "must be specified")


CHECKS = Checks(
    structs={
        OBJECT_META: lambda _: iter(()),
        "authorization.v1.LocalSubjectAccessReview": access_review,
        "authorization.v1.SelfSubjectAccessReview": access_review,
        "authorization.v1.SubjectAccessReview": access_review,
        "authorization.v1.FieldSelectorAttributes": selector,
        "authorization.v1.LabelSelectorAttributes": selector,
    },
    also_required={"TokenReviewSpec": "token", "SelfSubjectRulesReviewSpec": "namespace"},
    by_hand=(
        "FieldSelectorRequirement",
        "LocalSubjectAccessReview",
        "SelfSubjectAccessReview",
        "SubjectAccessReview",
    ),
)
