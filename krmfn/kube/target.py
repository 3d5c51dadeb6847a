"""kustomize's `target`: which objects a change is for."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from krmfn.core import patterns, rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.kube import krm_annotations, selectors
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.resource import Field, Resource

_PATTERNS = ("group", "version", "kind", "name", "namespace")


class Condition(NamedTuple):
    """One of the object's `values_of` the attribute is among the values."""

    attribute: str
    values: Collection[str]


class Target:
    """Selects objects. Group, version, kind, name and namespace are anchored regexes."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._patterns = {key: _pattern(field[key]) for key in _PATTERNS if field[key]}
        self._labels = _selector(field["labelSelector"])
        self._annotations = _selector(field["annotationSelector"])

    def selects(self, resource: Resource) -> bool:
        return (
            all(self._matches(key, resource) for key in self._patterns)
            and self._labels.selects(resource.labels)
            and self._annotations.selects(resource.annotations)
            # Only a target that names their kind reaches configs, Kptfiles and kustomizations.
            and ("kind" in self._patterns or krm_annotations.is_deployable(resource))
        )

    def conditions(self) -> list[Condition]:
        """Returns what each selected object meets, and an index can look up."""
        names = ((key, self._field[key].text.split("|")) for key in self._patterns)
        found = [Condition(key, texts) for key, texts in names if all(map(_is_plain, texts))]
        for prefix, selector in (("labels/", self._labels), ("annotations/", self._annotations)):
            terms = (term for term in selector.requirements if term.operator == "In")
            found += (Condition(prefix + term.key, term.values) for term in terms)
        return found

    def no_match(self, resources: Sequence[Resource], what: str = "object") -> Finding:
        wanted = ", ".join(f"{entry.key} {show(entry.value)}" for entry in self._field if entry)
        message = f"no {what} matches the target ({wanted})" if wanted else f"there is no {what}"
        for key in ("kind", "name", "namespace", "group", "version"):
            if key not in self._patterns or not resources:
                continue
            matching = [resource for resource in resources if self._matches(key, resource)]
            if not matching:
                present = {value for resource in resources for value in values_of(key, resource)}
                hint = did_you_mean(self._field[key].text, present)
                return self._field[key].breaks(rules.NO_MATCH, message + hint)
            resources = matching
        return self._field.breaks(rules.NO_MATCH, message)

    def _matches(self, key: str, resource: Resource) -> bool:
        return any(map(self._patterns[key], values_of(key, resource)))


def values_of(key: str, resource: Resource) -> tuple[str, ...]:
    """As in kustomize, an object also matches by its original name and namespace."""
    if key == "name":
        return (resource.name, resource.original.name)
    if key == "namespace":
        blank = "" if BUNDLED_API.is_namespaced(resource) is False else "default"
        return (resource.namespace or blank, resource.original.namespace or blank)
    if key == "version":
        return (resource.api_version.rpartition("/")[2],)
    where, is_entry, name = key.partition("/")
    if is_entry:
        value = (resource.labels if where == "labels" else resource.annotations).get(name)
        return (value,) if isinstance(value, str) else ()
    return (resource.group if key == "group" else resource.kind,)


def _is_plain(pattern: str) -> bool:
    return re.fullmatch(r"[\w:/-]*", pattern) is not None


def _pattern(field: Field) -> Callable[[str], object]:
    try:
        return patterns.full_matcher(field.text)
    except ValueError as error:
        message = f"{show(field.text)} is not a regular expression: {error}"
        fix = "write .* for any text"
        raise InputError(field.breaks(rules.INVALID_PATCH, message, fix)) from None


def _selector(field: Field) -> selectors.Selector:
    try:
        return selectors.from_text(field.text)
    except ValueError as error:
        fix = "write it like `app=shop,tier in (web, api),!legacy`"
        message = f"{field.key} is not a selector: {error}"
        raise InputError(field.breaks(rules.INVALID_PATCH, message, fix)) from None
