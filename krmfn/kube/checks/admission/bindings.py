"""Checks a ValidatingAdmissionPolicyBinding."""

from krmfn.kube import names
from krmfn.kube.checks.admission.match_rules import PREFIX, choice, repeats
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import (
    Findings,
    duplicate,
    forbidden,
    invalid,
    required,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

_ACTIONS = ("Audit", "Deny", "Warn")


def _binding(binding: Field) -> Findings:
    name, actions = binding["spec"]["policyName"], binding["spec"]["validationActions"]
    yield from unmet(name, names.dns_subdomain(name.text)) if name else [required(name)]
    if not actions:
        yield required(actions, "at least one validation action is required")
    yield from (unsupported(action, _ACTIONS) for action in actions if action.text not in _ACTIONS)
    yield from (duplicate(action, action.text) for action in repeats(actions))
    if {"Deny", "Warn"} <= set(actions.texts):
        why = "repeating the same validation failure information in the API response and headers"
        yield invalid(actions, f"must not contain both Deny and Warn ({why} serves no purpose)")


def _param_ref(reference: Field) -> Findings:
    name, selector = reference["name"], reference["selector"]
    yield from unmet(name, names.path_segment(name.text))
    if name and selector.is_set:
        for field in (name, selector):
            yield forbidden(field, "name and selector are mutually exclusive")
    elif not (name or selector.is_set):
        yield required(reference, "one of name or selector must be specified")
    action = reference["parameterNotFoundAction"]
    yield from choice(action, "Deny", "Allow") if action else [required(action)]


CHECKS = Checks(
    structs={
        PREFIX + "ValidatingAdmissionPolicyBinding": _binding,
        PREFIX + "ParamRef": _param_ref,
    },
    by_hand=("ValidatingAdmissionPolicyBindingSpec", "ParamRef"),
)
