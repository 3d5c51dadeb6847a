"""Checks a ResourceQuota: its keys, amounts and scopes."""

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.suggest import did_you_mean
from krmfn.kube import names, quota
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.checks import amounts
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.metadata import operator_error
from krmfn.kube.checks.wording import Findings
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, last_changed

_POD_KEYS = (
    "pods",
    *(side + name for side in ("", "requests.", "limits.") for name in ("cpu", "memory")),
)
_TRACKED = {
    "BestEffort": ("pods",),
    **dict.fromkeys(("NotBestEffort", "Terminating", "NotTerminating"), _POD_KEYS),
    **dict.fromkeys(("CrossNamespacePodAffinity", "PriorityClass"), _POD_KEYS),
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}
# Prefixes of two keys for one resource. The first amount has no effect above the second.
_ORDERED = (("requests.", "limits."), ("", "limits."), ("requests.", ""), ("", "requests."))
_MUST_NOT_EXCEED = [(high + name, low + name) for name in quota.COMPUTE for high, low in _ORDERED]
_MAX_CACHED_ENTRIES = 4096
_SCOPES_WITH_VALUES = ("PriorityClass", "VolumeAttributesClass")


def spec(field: Field, context: Context) -> Findings:
    hard = field["hard"]
    yield from entries(hard, context.api)
    yield from _unreachable_amounts(hard)
    if len(field.mapping) == 1 and hard:
        return
    expressions = list(field["scopeSelector"]["matchExpressions"])
    yield from _scopes(list(field["scopes"]), hard, context.api)
    yield from _scopes([entry["scopeName"] for entry in expressions], hard, context.api)
    for expression in expressions:
        scope, operator = expression["scopeName"].text, expression["operator"]
        error = operator_error(expression)
        if scope not in _SCOPES_WITH_VALUES and operator.text != "Exists":
            error = f"the scope {scope} takes only the operator Exists"
        if error:
            fix = "correct the operator or its values"
            yield operator.breaks(rules.INVALID_QUOTA_SCOPE, error, fix)


def entries(hard: Field, api: KubeAPI = BUNDLED_API) -> Findings:
    """Checks a mapping from quota keys to amounts."""
    # Most entries come from a template, and are the same for every member.
    valid = api.schema.valid_quota_entries
    for name, value in hard.mapping.items():
        if type(value) is not str:
            yield from _entry(hard[name], api)
        elif (name, value) not in valid:
            findings = list(_entry(hard[name], api))
            if not findings and len(valid) < _MAX_CACHED_ENTRIES:
                valid.add((name, value))
            yield from findings


def _entry(entry: Field, api: KubeAPI) -> Findings:
    yield from key(entry, entry.key, api)
    yield from amounts.amount(entry)
    if entry.key in quota.COUNTED or quota.is_extended(entry.key):
        count = Quantity.parse(entry.value)
        if count is not None and not count.stored().is_whole:
            message = f"{entry.key} counts whole things, so it cannot be {entry.value}"
            yield entry.breaks(rules.FRACTIONAL_COUNT, message)


def key(field: Field, text: str, api: KubeAPI = BUNDLED_API) -> Findings:
    """Checks the quota key `text`, and reports at `field`."""
    if error := names.qualified_name(text):
        message = f"the quota key {show(text)} {error}{_hint(text, api)}"
        yield field.breaks(rules.INVALID_QUOTA_KEY, message)
    elif "/" not in text and not quota.is_standard(text):
        message = f"{show(text)} is not a quota key{_hint(text, api)}"
        yield field.breaks(rules.INVALID_QUOTA_KEY, message)
    elif not quota.limits_something(text, api):
        message = f"the quota key {show(text)} limits nothing{_hint(text, api)}"
        yield field.breaks(rules.QUOTA_KEY_LIMITS_NOTHING, message)


def _hint(text: str, api: KubeAPI) -> str:
    resources = sorted(api.schema.namespaced_resources)
    counts = {name.partition(".")[0]: f"count/{name}" for name in resources}
    plural = text.lower().removeprefix("count/").partition(".")[0].removesuffix("s") + "s"
    if plural in counts and (plural not in quota.STANDARD or "/" in text):
        return f'; did you mean "{counts[plural]}"?'
    device = text.removeprefix("limits.")
    if quota.is_extended(device) and "." in device.partition("/")[0] and "k8s.io/" not in text:
        return f'; did you mean "requests.{device}"?'
    return did_you_mean(text, counts.values() if "/" in text else quota.STANDARD)


def _unreachable_amounts(hard: Field) -> Findings:
    written = hard.mapping
    for high, low in _MUST_NOT_EXCEED:
        if high in written and low in written:
            wanted, bound = Quantity.parse(written[high]), Quantity.parse(written[low])
            if wanted is not None and bound is not None and wanted > bound and bound.nanos >= 0:
                why = "no request is above its limit" if "limits" in low else "both limit the same"
                message = f"{high} is {wanted} but {low} is {bound}, and {why}"
                fix = f"raise {low}, or lower {high}"
                field = last_changed(hard[high], hard[low])
                yield field.breaks(rules.QUOTA_OUT_OF_REACH, message, fix)


def _scopes(scopes: list[Field], hard: Field, api: KubeAPI) -> Findings:
    named = {scope.text for scope in scopes}
    for scope in scopes:
        tracked = _TRACKED.get(scope.text)
        if tracked is None:
            message = f"unknown scope {show(scope.value)}{did_you_mean(scope.text, _TRACKED)}"
            fix = f"use one of {', '.join(_TRACKED)}"
            yield scope.breaks(rules.INVALID_QUOTA_SCOPE, message, fix)
            continue
        if scope.text == "VolumeAttributesClass" and api.minor < 33:
            message = f"Kubernetes {api.version} does not know the scope {scope.text}"
            yield scope.breaks(rules.INVALID_QUOTA_SCOPE, message, "it needs 1.33 or later")
        standard = filter(quota.is_standard, hard.mapping)
        if untracked := [name for name in standard if name not in tracked]:
            message = f"the scope {scope.text} does not track {', '.join(untracked)}"
            yield scope.breaks(rules.INVALID_QUOTA_SCOPE, message)
        if f"Not{scope.text}" in named:
            message = f"the scopes {scope.text} and Not{scope.text} exclude each other"
            yield scope.breaks(rules.INVALID_QUOTA_SCOPE, message, "keep one of the two")


CHECKS = Checks(
    contextual={
        "core.v1.ResourceQuotaSpec": spec,
    },
    by_hand=(
        "ResourceQuotaSpec",
        "ScopedResourceSelectorRequirement",
    ),
)
