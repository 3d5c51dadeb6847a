"""Rules that are enabled by name: the built-in ones, and those of installed packages."""

from collections.abc import Iterable, Sequence

from krmfn.config import extensions
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.functions import custom
from krmfn.functions.builtin_rules import BUILTIN_RULES, Check, only_warns
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import entries


def run_rules(resource_list: ResourceList) -> ResourceList:
    items = list(filter(krm_annotations.is_deployable, resource_list.items))
    violations = findings(enabled(resource_list.spec), items)
    warnings = entries.of_rules(resource_list.spec)
    return resource_list.answer(resource_list.items, [*warnings, *violations])


def enabled(settings: Field) -> list[tuple[Check, Field]]:
    """Returns the enabled rules with their settings. Raises InputError for an unknown name."""
    chosen = []
    for entry in settings:
        if (check := named(entry.key)) is None:
            message = f"there is no rule {show(entry.key)}{did_you_mean(entry.key, names())}"
            raise InputError(entry.breaks(rules.INVALID_CONFIG, message, "see `krmfn functions`"))
        if entry.value is not False:
            chosen.append((check, entry))
    return chosen


def findings(chosen: Iterable[tuple[Check, Field]], items: Sequence[Resource]) -> list[Finding]:
    result: list[Finding] = []
    for check, settings in chosen:
        with custom.contained(check.rule.id):
            for field, message in check.find(items, settings):
                finding = field.breaks(check.rule, message)
                is_warning = only_warns(check.rule, field)
                result.append(finding._replace(severity="warning") if is_warning else finding)
    return result


def names() -> list[str]:
    return [*BUILTIN_RULES, *extensions.names(extensions.RULES)]


def named(name: str) -> Check | None:
    if name in BUILTIN_RULES or name not in names():
        return BUILTIN_RULES.get(name)
    check = extensions.load(extensions.RULES, name)
    if not (isinstance(check, Check) and check.rule.id == name):
        raise UsageError(f"the entry point {name} must be a krmfn.Check whose rule has that id")
    return check
