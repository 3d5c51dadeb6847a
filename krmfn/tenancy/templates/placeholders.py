"""The placeholders of a template: how they are written, and which ones exist."""

import re
from collections.abc import Iterator
from typing import Any

from krmfn.config import parameter_schema
from krmfn.core import rules
from krmfn.core.data import Data, dig, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Rule
from krmfn.core.limits import CopyBudget
from krmfn.core.suggest import did_you_mean
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.templates.kustomization import Verbatim

START = "${"
# It also matches `$${`, and a `${` that is never closed. Those have no name.
PATTERN = re.compile(r"\$\$\{|\$\{(?:([^{}\s]*)\})?")
NAMES = ("member", "namespace")
PARAMS = "params"


class Survey(Verbatim):
    """Checks every placeholder of what is read. It fills none, and so applies no patch."""

    def __init__(self, params: Data) -> None:
        self._params = params
        self._declared: dict[tuple[str, ...], Data] = {}  # The properties below each parameter.
        self.first: Field | None = None

    def manifest(self, item: Resource) -> Resource:
        self._check(item.at())
        return item

    def entry(self, entry: Field) -> Field:
        self._check(entry["target"])
        return entry.resource.put((*entry.path, "target"), None).at(*entry.path)

    def patched(
        self,
        objects: list[Resource],
        patch: engine.Patch,
        namespace: str = "",
        budget: CopyBudget | None = None,
    ) -> list[Resource]:
        self._check(body_of(patch))
        return objects

    def _check(self, root: Field) -> None:
        findings = []
        for field, text, is_key in texts_in(root):
            self.first = field if self.first is None else self.first
            for match in PATTERN.finditer(text):
                is_whole = match[0] == text and not is_key
                if match[0] != "$${" and (problem := self._problem(match[1], is_whole=is_whole)):
                    findings.append(at_template(field, rules.INVALID_PLACEHOLDER, problem))
        if findings:
            raise InputError(*findings)

    def _problem(self, name: str | None, *, is_whole: bool) -> str:
        if name is None:
            return "this ${ starts no placeholder: a name and a closing brace must follow"
        first, *steps = name.split(".")
        written = f"${{{name}}}"
        if name in NAMES:
            return ""
        if first != PARAMS or not steps:
            known = [f"{PARAMS}.{key}" for key in parameter_schema.properties(self._params)]
            meant = f"{PARAMS}.{name}" if f"{PARAMS}.{name}" in known else name
            hint = f'; did you mean "{meant}"?' if meant != name else ""
            return f"{written} names nothing{hint or did_you_mean(name, [*NAMES, *known])}"
        schema: Any = self._params
        for depth, step in enumerate(steps):
            if (above := tuple(steps[:depth])) not in self._declared:
                self._declared[above] = parameter_schema.properties(schema)
            declared = self._declared[above]
            is_free = depth and not declared and dig(schema, "type") in (None, "object")
            if step not in declared and not (is_free or parameter_schema.takes_any_name(schema)):
                hint = did_you_mean(step, declared)
                return f"{written} names nothing: template.yaml declares no {show(step)}{hint}"
            schema = declared.get(step)
        if not is_whole and (kind := dig(schema, "type")) in ("array", "object"):
            return f"{written} is an {kind}, so it can only be a whole value"
        return ""


def texts_in(field: Field) -> Iterator[tuple[Field, str, bool]]:
    """Yields each text below that has a `${`, and whether it is the field's key."""
    if START in field.text:
        yield field, field.text, False
    for entry in field:
        if START in entry.key:
            yield entry, entry.key, True
        yield from texts_in(entry)


def body_of(patch: engine.Patch) -> Field:
    holder = Resource(patch.body if isinstance(patch.body, dict) else {}, patch.spot)
    return Field(holder, (), patch.body)


def at_template(field: Field, rule: Rule, message: str) -> Finding:
    """The template's object has no name yet, so only its line is given."""
    return field.breaks(rule, message)._replace(resource=None, field=())
