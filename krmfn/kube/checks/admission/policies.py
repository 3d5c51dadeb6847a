"""Checks a ValidatingAdmissionPolicy."""

import re

from krmfn.kube import names
from krmfn.kube.cel.admission import AUDIT_VALUE, MESSAGE, VALIDATION, VARIABLE, Scope
from krmfn.kube.checks.admission.expressions import compile_field, match_conditions, texts_of
from krmfn.kube.checks.admission.match_rules import PREFIX, choice
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import OMITTED, Findings, duplicates, invalid, required, unmet
from krmfn.kube.resource import Field, Resource

_MAX_AUDIT_ANNOTATIONS = 20
_MAX_AUDIT_EXPRESSION_BYTES = 5 * 1024
_RESERVED = (
    "as break const continue else false for function if import in let loop namespace null "
    "package return true var void while"
)
_UNSPECIFIED = "expression is not specified"


def _policy(policy: Field, context: Context) -> Findings:
    spec, old = policy["spec"], (context.old or Resource({})).at("spec")
    constraints = spec["matchConstraints"]
    if not constraints["resourceRules"]:
        yield required(constraints["resourceRules"] if constraints.is_set else constraints)
    scope = Scope(context.api.minor, spec["paramKind"].is_set, () if spec["variables"] else None)
    yield from match_conditions(spec["matchConditions"], scope, texts_of(old["matchConditions"]))
    # The server looks for a stored variable among the stored validations, not among the variables.
    stored = texts_of(old["validations"])
    for variable in spec["variables"]:
        yield from _variable_name(variable["name"])
        if variable["expression"].text.strip():
            program = yield from compile_field(variable["expression"], VARIABLE, scope, stored)
            scope = scope.with_variable(variable["name"].text, program)
        else:
            yield required(variable["expression"], _UNSPECIFIED)
    if not (spec["validations"] or spec["auditAnnotations"]):
        detail = "validations or auditAnnotations must contain at least one item"
        yield from (required(spec[key], detail) for key in ("validations", "auditAnnotations"))
    for validation in spec["validations"]:
        yield from _validation(validation, scope, old["validations"])
    yield from _audit_annotations(spec["auditAnnotations"], scope, old["auditAnnotations"])


def _variable_name(name: Field) -> Findings:
    if not name.text.strip():
        yield required(name, "name is not specified")
    elif not re.fullmatch("[_a-zA-Z][_a-zA-Z0-9]*", name.text) or name.text in _RESERVED.split():
        yield invalid(name, "must be a valid CEL identifier")


def _validation(validation: Field, scope: Scope, old: Field) -> Findings:
    expression, message = validation["expression"], validation["message"]
    if expression.text.strip():
        yield from compile_field(expression, VALIDATION, scope, texts_of(old))
    else:
        yield required(expression, _UNSPECIFIED)
    if (computed := validation["messageExpression"]).text.strip():
        yield from compile_field(computed, MESSAGE, scope, texts_of(old, computed.key))
    elif computed:
        yield invalid(computed, "must be non-empty if specified")
    if message and not message.text.strip():
        yield invalid(message, "must be non-empty if specified")
    elif re.search("[\r\n]", message.text.strip()):
        yield invalid(message, "must not contain line breaks")
    yield from choice(validation["reason"], "Forbidden", "Invalid", "RequestEntityTooLarge")


def _audit_annotations(annotations: Field, scope: Scope, old: Field) -> Findings:
    if len(annotations.value or ()) > _MAX_AUDIT_ANNOTATIONS:
        detail = f"must not have more than {_MAX_AUDIT_ANNOTATIONS} auditAnnotations"
        yield invalid(annotations, detail, OMITTED)
    policy = annotations.resource
    prefix = policy.name or policy.at("metadata", "generateName").text + "xxxxx"
    for annotation in annotations:
        key, value = annotation["key"], annotation["valueExpression"]
        full_key = f"{prefix}/{key.text}"
        yield from unmet(key, names.qualified_name(full_key), full_key)
        size = len(value.text.strip().encode(errors="replace"))
        if not size:
            yield required(value, "valueExpression is not specified")
        elif size > _MAX_AUDIT_EXPRESSION_BYTES:
            yield required(value, f"must not exceed {_MAX_AUDIT_EXPRESSION_BYTES} bytes in length")
        else:
            stored = {text.strip() for text in texts_of(old, value.key) & {value.text}}
            yield from compile_field(value, AUDIT_VALUE, scope, stored, trims=True)
    yield from duplicates(annotation["key"] for annotation in annotations)


def _param_kind(param_kind: Field) -> Findings:
    api_version, kind = param_kind["apiVersion"], param_kind["kind"]
    group, _, version = api_version.text.rpartition("/")
    if "/" in group:
        yield invalid(api_version, f"unexpected GroupVersion string: {api_version.text}")
    elif api_version:
        if group and (problem := names.dns_subdomain(group)):
            yield invalid(api_version, ",".join(problem.causes), group)
        if not version:
            yield invalid(api_version, "version must be specified")
        elif problem := names.dns_1035_label(version):
            yield invalid(api_version, ",".join(problem.causes), version)
    if kind and (problem := names.dns_1035_label(kind.text.lower())):
        causes = ",".join(problem.causes)
        yield invalid(kind, f"may have mixed case, but should otherwise match: {causes}")


CHECKS = Checks(
    structs={PREFIX + "ParamKind": _param_kind},
    contextual={PREFIX + "ValidatingAdmissionPolicy": _policy},
    also_required={"ParamKind": "apiVersion kind"},
    by_hand=("AuditAnnotation", "MatchCondition", "Validation", "Variable"),
)
