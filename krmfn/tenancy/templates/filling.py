"""Fills a template's placeholders for one namespace.

It works on parsed values in one pass, so a member's value is never read as YAML, as a pattern or as
another placeholder.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from krmfn.config import parameters
from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, format_path, same, show, type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.limits import CopyBudget
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.krm_annotations import LOCAL_CONFIG
from krmfn.kube.patches import engine
from krmfn.kube.patches.strategic import DIRECTIVES
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import labels
from krmfn.tenancy.request import NamespaceRequest
from krmfn.tenancy.templates.kustomization import Verbatim
from krmfn.tenancy.templates.origins import Filled, credited, credited_through_patch
from krmfn.tenancy.templates.placeholders import PARAMS, PATTERN, START, body_of

# A key that starts so steers a patch, a guard or krmfn, so only the template may write it.
_RESERVED = (
    *DIRECTIVES,
    *(labels.PREFIX, POD_SECURITY, LOCAL_CONFIG),
    *("argocd.argoproj.io/hook", labels.SYNC_OPTIONS, "helm.sh/hook"),
)
_NOTHING: Any = object()


class Filling(Verbatim):
    """Raises InputError if the request's `params` do not fit `schema`, or a placeholder."""

    def __init__(self, request: NamespaceRequest, schema: Data, template: str) -> None:
        self._request = request
        self._filled: list[Filled] = []  # In the manifest or patch that is being read.
        try:
            self._values = parameters.values(request.spec["params"], schema, template)
        except InputError as error:
            raise InputError(*map(self._for_namespace, error.findings)) from None

    def manifest(self, item: Resource) -> Resource:
        data = self._document(item.at())
        return item if data is item.data else credited(item, item.edited(data), self._filled)

    def entry(self, entry: Field) -> Field:
        kustomization = entry.resource
        for field in filter(lambda field: START in field.text, entry["target"]):
            quote = str if field.key.endswith("Selector") else re.escape
            kustomization = kustomization.put(field.path, self._text(field.text, field, quote))
        return kustomization.at(*entry.path)

    def patched(
        self,
        objects: list[Resource],
        patch: engine.Patch,
        namespace: str = "",
        budget: CopyBudget | None = None,
    ) -> list[Resource]:
        patch = patch._replace(body=self._document(body_of(patch)))
        earlier = {item.original: item for item in objects}
        return [
            credited_through_patch(earlier[item.original], item, self._filled)
            for item in engine.apply(objects, patch, namespace, budget)
        ]

    def _document(self, root: Field) -> Any:
        """A placeholder cannot stand for a whole patch. Most documents have none."""
        self._filled = []
        has_any = isinstance(root.value, dict | list) and START in repr(root.value)
        return self._value(root, ()) if has_any else root.value

    def _value(self, field: Field, at: Path) -> Any:
        """Returns the same object if it has no placeholder. `at` is its path once filled."""
        value = field.value
        if isinstance(value, dict):
            filled: Any = self._mapping(field, at)
        elif isinstance(value, list):
            filled = [self._value(entry, (*at, entry.path[-1])) for entry in field]
        else:
            return self._string(field, at) if START in field.text else value
        return value if same(filled, value) else filled

    def _mapping(self, field: Field, at: Path) -> Data:
        filled: Data = {}
        for entry in field:
            key = self._key(entry.key, entry, at)
            if key != entry.key and (key in filled or key in field.mapping):
                raise self._error(entry, entry.key, f"makes a second key {show(key)}")
            if (value := self._value(entry, (*at, key))) is not _NOTHING:
                filled[key] = value
        return filled

    def _key(self, written: str, field: Field, parent: Path) -> str:
        if START not in written:
            return written
        key = self._text(written, field)
        if (origin := self._origin(written)) is not None and origin.is_set:
            self._filled.append(Filled((*parent, key), origin))
            self._refuse_reserved([] if written.startswith(_RESERVED) else [key], field, written)
        return key

    def _string(self, field: Field, at: Path) -> Any:
        if len(at) == 2 and isinstance(at[0], int) and at[1] in ("path", "from"):
            return self._pointer(field)
        origin = self._origin(field.text)
        if (whole := PATTERN.fullmatch(field.text)) and whole[1] and origin is not None:
            if (value := self._lookup(whole[1], field, is_optional=_is_optional(at))) is _NOTHING:
                return value
            self._refuse_reserved(list(_keys(origin.value)), field, field.text)
        else:
            value = self._text(field.text, field)
        if origin is not None and origin.is_set:
            self._filled.append(Filled(at, origin, value))
        return value

    def _pointer(self, field: Field) -> str:
        """In the path of a JSON patch, a value stays within one step."""
        steps = re.split(r"/(?![^{}]*\})", field.text)
        keys = (self._key(step.replace("~1", "/").replace("~0", "~"), field, ()) for step in steps)
        return "/".join(key.replace("~", "~0").replace("/", "~1") for key in keys)

    def _text(self, text: str, field: Field, quote: Callable[[str], str] = str) -> str:
        def replace(match: re.Match[str]) -> str:
            if match[1] is None:
                return START
            value = self._lookup(match[1], field)
            if isinstance(value, str):
                return quote(value)
            if isinstance(value, dict | list | None):
                problem = f"is {type_name(value)}, and must be part of a text"
                raise self._error(field, match[0], problem)
            if (spot := self._written(match[1]).spot) and re.fullmatch(r"0\d+", spot.text):
                problem = f"is the number {value}, not {spot.text}"
                raise self._error(field, match[0], problem, f'quote it: "{spot.text}"')
            return quote(json.dumps(value))

        return PATTERN.sub(replace, text)

    def _lookup(self, name: str, field: Field, *, is_optional: bool = False) -> Any:
        first, *steps = name.split(".")
        if first != PARAMS:
            return self._written(name).text
        holder = dig(self._values, *steps[:-1])
        value = holder.get(steps[-1], _NOTHING) if isinstance(holder, dict) else _NOTHING
        if value is _NOTHING and not is_optional:
            fix = "set it, or give it a default in template.yaml"
            raise self._error(field, f"${{{name}}}", "is missing", fix)
        return value

    def _written(self, name: str) -> Field:
        """Returns a placeholder's field in the Member, which is not set for a default."""
        if name == "namespace":
            return self._request.namespace
        path = ("metadata", "name") if name == "member" else ("spec", *name.split("."))
        return self._request.member.at(*path)

    def _origin(self, text: str) -> Field | None:
        """Of several, a parameter that the Member sets is the likeliest to be wrong."""
        fields = [self._written(name) for name in PATTERN.findall(text) if name]
        return max(fields, key=lambda field: (field.is_set, PARAMS in field.path), default=None)

    def _refuse_reserved(self, keys: list[str], field: Field, text: str) -> None:
        for key in (key for key in keys if key.startswith(_RESERVED)):
            raise self._error(field, text, f"makes the key {key}, which only the template may set")

    def _error(self, field: Field, text: str, problem: str, fix: str = "") -> InputError:
        origin = found if (found := self._origin(text)) is not None else field
        used = field.resource.place(*field.path)
        message = f"{format_path(origin.path)} {problem}; the template uses it at {used}"
        return InputError(self._for_namespace(origin.breaks(rules.INVALID_PARAMETER, message, fix)))

    def _for_namespace(self, finding: Finding) -> Finding:
        """A missing value has no line, so this gives that of the entry that lacks it."""
        request, entry = self._request, self._request.entry
        if entry is None or request.member.at(*finding.field).is_set:
            return finding
        message = f"for {request.namespace.text}, {finding.message}"
        return finding._replace(message=message, place=entry.resource.place(*entry.path))


def _is_optional(at: Path) -> bool:
    """Anywhere else, such as in a selector or a quota, leaving an entry out could open a hole."""
    maps = (("metadata", "labels"), ("metadata", "annotations"))
    is_entry = at[-3:-1] in maps or at[:-1] in (("data",), ("stringData",))
    return at[-2:] in maps or (is_entry and not str(at[-1]).startswith(_RESERVED))


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        yield from value if isinstance(value, dict) else ()
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _keys(inner)
