"""Fills a template's placeholders for one namespace.

It works on parsed values in one pass, so a member's value is never read as YAML, as a pattern or as
another placeholder. Each value keeps the Member's line, for the findings about it.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from krmfn.config import parameters
from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, format_path, put, same, show, type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.limits import CopyBudget
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.krm_annotations import LOCAL_CONFIG
from krmfn.kube.patches import engine
from krmfn.kube.patches.strategic import DIRECTIVES
from krmfn.kube.resource import Cause, Field, Resource
from krmfn.tenancy import labels
from krmfn.tenancy.kustomization import Verbatim
from krmfn.tenancy.placeholders import PARAMS, PATTERN, START, body_of
from krmfn.tenancy.request import Request

# A key that starts so steers a patch, a guard or krmfn, so only the template may write it.
_RESERVED = (
    *DIRECTIVES,
    *(labels.PREFIX, POD_SECURITY, LOCAL_CONFIG),
    *("argocd.argoproj.io/hook", labels.SYNC_OPTIONS, "helm.sh/hook"),
)
# Anywhere else, such as in a selector or a quota, leaving an entry out could open a hole.
_OPTIONAL = ("labels", "annotations")
_OPTIONAL_AT_TOP = ("data", "stringData")
_NOTHING: Any = object()


class _Filled(NamedTuple):
    path: Path
    origin: Field  # In the Member.
    value: Any
    is_key: bool


class Filling(Verbatim):
    """Raises InputError if the request's `params` do not fit `schema`, or a placeholder."""

    def __init__(self, request: Request, schema: Data, template: str) -> None:
        self._request = request
        try:
            self._values = parameters.values(request.spec["params"], schema, template)
        except InputError as error:
            raise InputError(*map(self._for_namespace, error.findings)) from None
        self._filled: list[_Filled] = []

    def manifest(self, item: Resource) -> Resource:
        self._filled = []
        if (data := self._value(item.at(), ())) is item.data:
            return item
        return _credited(item, item.edited(data), self._filled)

    def entry(self, entry: Field) -> Field:
        kustomization = entry.resource
        for field in filter(lambda field: START in field.text, entry["target"]):
            quote = str if field.key.endswith("Selector") else re.escape
            text = self._text(field.text, field, (), quote)
            kustomization = kustomization.put(field.path, text)
        return kustomization.at(*entry.path)

    def patched(
        self,
        objects: list[Resource],
        patch: engine.Patch,
        namespace: str = "",
        budget: CopyBudget | None = None,
    ) -> list[Resource]:
        self._filled = []
        if isinstance(patch.body, dict | list):
            patch = patch._replace(body=self._value(body_of(patch), ()))
        earlier = {item.original: item for item in objects}
        results = []
        for item in engine.apply(objects, patch, namespace, budget):
            before = earlier[item.original]
            landed = [
                filled._replace(path=path)
                for filled in self._filled
                for path in _landings(filled, before.data, item.data, ())
            ]
            results.append(_credited(before, item, landed))
        return results

    def _value(self, field: Field, at: Path) -> Any:
        """Returns the same object if it has no placeholder. `at` is its path once filled."""
        value = field.value
        if isinstance(value, str):
            return self._string(field, at) if START in value else value
        if isinstance(value, dict):
            filled: Any = self._mapping(field, at)
        elif isinstance(value, list):
            filled = [self._value(entry, (*at, entry.path[-1])) for entry in field]
        else:
            return value
        return value if same(filled, value) else filled

    def _mapping(self, field: Field, at: Path) -> Data:
        filled: Data = {}
        for entry in field:
            key = entry.key
            if START in key:
                key = self._key(entry, at)
                if key in filled or (key in field.mapping and key != entry.key):
                    raise self._error(entry, entry.key, f"makes a second key {show(key)}")
            if (value := self._value(entry, (*at, key))) is not _NOTHING:
                filled[key] = value
        return filled

    def _key(self, entry: Field, at: Path) -> str:
        count = len(self._filled)
        key = self._text(entry.key, entry, at)
        made = [filled._replace(path=(*at, key), is_key=True) for filled in self._filled[count:]]
        self._filled[count:] = made
        if made and not entry.key.startswith(_RESERVED):
            self._refuse_reserved(key, entry, entry.key)
        return key

    def _string(self, field: Field, at: Path) -> Any:
        if len(at) == 2 and isinstance(at[0], int) and at[1] in ("path", "from"):
            return self._pointer(field, at)
        if not ((whole := PATTERN.fullmatch(field.text)) and whole[1]):
            return self._text(field.text, field, at)
        value, origin = self._lookup(whole[1])
        if value is _NOTHING and _is_optional(at):
            return value
        self._require(value, whole[1], field)
        for key in _keys(origin.value):
            self._refuse_reserved(key, field, field.text)
        self._filled += [_Filled(at, origin, value, False)] if origin.is_set else []
        return value

    def _pointer(self, field: Field, at: Path) -> str:
        """In the path of a JSON patch, a value stays within one step."""
        count = len(self._filled)
        text = self._text(field.text, field, at, _as_step)
        made = self._filled[count:]
        del self._filled[count:]
        for written, step in zip(field.text.split("/"), text.split("/"), strict=True):
            key = step.replace("~1", "/").replace("~0", "~")
            if made and step != written and not written.replace("~1", "/").startswith(_RESERVED):
                self._refuse_reserved(key, field, written)
                self._filled.append(made[0]._replace(path=(key,), is_key=True))
        return text

    def _text(self, text: str, field: Field, at: Path, quote: Callable[[str], str] = str) -> str:
        origins: list[Field] = []

        def replace(match: re.Match[str]) -> str:
            if match[1] is None:
                return START
            value, origin = self._lookup(match[1])
            self._require(value, match[1], field)
            if isinstance(value, dict | list | None):
                raise self._error(
                    field, match[0], f"is {type_name(value)}, and must be part of a text"
                )
            spot = origin.spot if origin.is_set and not isinstance(value, str) else None
            if spot and re.fullmatch(r"0\d+", spot.text):
                problem = f"is the number {value}, not {spot.text}"
                raise self._error(field, match[0], problem, f'quote it: "{spot.text}"')
            origins.extend([origin] if origin.is_set else [])
            return quote(value if isinstance(value, str) else json.dumps(value))

        filled = PATTERN.sub(replace, text)
        # Of several, a parameter is more likely to be wrong than a name.
        chosen = sorted(origins, key=lambda origin: PARAMS not in origin.path)[:1]
        self._filled += (_Filled(at, origin, filled, False) for origin in chosen)
        return filled

    def _lookup(self, name: str) -> tuple[Any, Field]:
        """Returns the value, and its field in the Member, which is not set for a default."""
        request, steps = self._request, name.split(".")
        if steps[0] != PARAMS:
            origin = (
                request.member.at("metadata", "name") if name == "member" else request.namespace
            )
            return origin.text, origin
        holder = dig(self._values, *steps[1:-1])
        value = holder.get(steps[-1], _NOTHING) if isinstance(holder, dict) else _NOTHING
        return value, request.member.at("spec", *steps)

    def _require(self, value: Any, name: str, field: Field) -> None:
        if value is _NOTHING:
            fix = "set it, or give it a default in template.yaml"
            raise self._error(field, f"${{{name}}}", "is missing", fix)

    def _refuse_reserved(self, key: str, field: Field, text: str) -> None:
        if key.startswith(_RESERVED):
            raise self._error(field, text, f"makes the key {key}, which only the template may set")

    def _error(self, field: Field, text: str, problem: str, fix: str = "") -> InputError:
        """Blames the parameter in `text`, or else the name in it."""
        names = sorted(filter(None, PATTERN.findall(text)), key=lambda name: "." not in name)
        origin = self._lookup(names[0])[1] if names else field
        used = field.resource.place(*field.path)
        message = f"{format_path(origin.path)} {problem}; the template uses it at {used}"
        return InputError(self._for_namespace(origin.breaks(rules.INVALID_PARAMETER, message, fix)))

    def _for_namespace(self, finding: Finding) -> Finding:
        """A missing value has no line, so this gives that of the entry that lacks it."""
        request = self._request
        if request.entry is None or request.member.at(*finding.field).is_set:
            return finding
        message = f"for {request.namespace.text}, {finding.message}"
        return finding._replace(
            message=message, place=request.entry.resource.place(*request.entry.path)
        )


def _is_optional(at: Path) -> bool:
    in_metadata = any(at[-depth:][:2] == ("metadata", key) for key in _OPTIONAL for depth in (2, 3))
    return in_metadata or (len(at) == 2 and at[0] in _OPTIONAL_AT_TOP)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        yield from value if isinstance(value, dict) else ()
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _keys(inner)


def _as_step(text: str) -> str:
    return text.replace("~", "~0").replace("/", "~1")


def _landings(filled: _Filled, before: Any, after: Any, at: Path) -> Iterator[Path]:
    """Yields the paths at which a patch has put what was filled into it."""
    if before is after:
        return
    has_key = at[-1:] == filled.path[-1:]
    is_merged = isinstance(after, dict) and isinstance(filled.value, dict) and has_key
    if has_key if filled.is_key else is_merged or same(after, filled.value):
        yield at
    elif isinstance(after, dict | list):
        for step, inner in after.items() if isinstance(after, dict) else enumerate(after):
            yield from _landings(filled, dig(before, step), inner, (*at, step))


def _credited(before: Resource, after: Resource, filled: list[_Filled]) -> Resource:
    """Takes each value back and sets it again, this time with the Member's line as its cause."""
    data = after.data
    for path, origin, _, is_key in filled:
        if path and dig(data, *path) is not None:
            without = after.edited(put(data, path, dig(before.data, *path)))
            after = without.edited(data, Cause(origin.spot, None if is_key else path))
    return after
