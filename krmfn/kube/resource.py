"""An object as plain data, with enough of its history to say which line made each value."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from krmfn.core.data import Data, Path, dig, put, same
from krmfn.core.findings import Finding, ObjectRef, Place, Rule
from krmfn.core.suggest import stray_character
from krmfn.yaml.document import NodeRef

# A run makes millions of Fields, so the busiest places fill one in without calling `__init__`.
_new = object.__new__


class Cause(NamedTuple):
    """The source text that caused a change. `mirrors` is the field whose structure it repeats."""

    spot: NodeRef | None
    mirrors: Path | None = None


class _Edit:
    """An edit that has a cause. It keeps only the part of the object that it changed."""

    __slots__ = ("_at", "_cause", "_new", "_old", "earlier")

    def __init__(self, resource: "Resource", data: Data, cause: Cause, at: Path) -> None:
        self.earlier: _Edit | _Credits | None = resource._last_edit
        self._cause, self._at = cause, at
        self._old, self._new = dig(resource.data, *at), dig(data, *at)

    def cause_of(self, path: Path) -> Cause | None:
        """Returns the cause, if the edit changed the field."""
        if not _overlap(path, self._at):
            return None
        inner = path[len(self._at) :]
        return None if same(dig(self._old, *inner), dig(self._new, *inner)) else self._cause


class _Credits:
    __slots__ = ("_causes", "_new", "_old", "earlier")

    def __init__(self, resource: "Resource", old: Data, causes: dict[Path, Cause]) -> None:
        self.earlier: _Edit | _Credits | None = resource._last_edit
        self._old, self._new, self._causes = old, resource.data, causes

    def cause_of(self, path: Path) -> Cause | None:
        for own in (own for own in reversed(self._causes) if _overlap(own, path)):
            inner = max(own, path, key=len)
            if not same(dig(self._old, *inner), dig(self._new, *inner)):
                return self._causes[own]
        return None


class Resource:
    """A Kubernetes object. It is immutable: an edit returns a new Resource."""

    __slots__ = (
        "_annotations",
        "_last_edit",
        "_original",
        "api_version",
        "data",
        "group",
        "kind",
        "name",
        "namespace",
        "spot",
    )

    def __init__(self, data: Data, spot: NodeRef | None = None) -> None:
        self.data = data
        self.spot = spot
        self._original: Resource | None = None
        self._last_edit: _Edit | _Credits | None = None
        metadata = data.get("metadata")
        metadata = metadata if type(metadata) is dict else {}
        version, kind = data.get("apiVersion"), data.get("kind")
        name, namespace = metadata.get("name"), metadata.get("namespace")
        annotations = metadata.get("annotations")
        self.api_version = version if type(version) is str else ""
        self.group = _group_of(self.api_version)
        self.kind = kind if type(kind) is str else ""
        self.name = name if type(name) is str else ""
        self.namespace = namespace if type(namespace) is str else ""
        self._annotations: Data | None = annotations if type(annotations) is dict else None

    def __repr__(self) -> str:
        return f"<{self.ref}>"

    @property
    def ref(self) -> ObjectRef:
        return ObjectRef(self.api_version, self.kind, self.name, self.namespace)

    @property
    def identity(self) -> tuple[str, str, str, str]:
        """The group, kind, namespace and name, which identify an object in a cluster."""
        return (self.group, self.kind, self.namespace, self.name)

    @property
    def annotations(self) -> Data:
        return {} if self._annotations is None else self._annotations

    @property
    def labels(self) -> Data:
        metadata = self.data.get("metadata")
        labels = metadata.get("labels") if type(metadata) is dict else None
        return labels if type(labels) is dict else {}

    @property
    def file(self) -> str:
        if self.spot is None:
            return ""
        return self.spot.file.file if self.spot.file else self.spot.document.source.name

    @property
    def original(self) -> "Resource":
        """This object before any edit."""
        return self._original or self

    def is_a(self, kind: str, group: str = "") -> bool:
        return self.kind == kind and self.group == group

    def at(self, *path: str | int) -> "Field":
        value: Any = self.data
        for step in path:
            value = value.get(step) if type(value) is dict else dig(value, step)
        field = _new(Field)
        field.resource, field.path, field.value = self, path, value
        return field

    def edited(self, data: Data, cause: Cause | None = None, at: Path = ()) -> "Resource":
        """If only one value differs in `data`, naming it with `at` saves memory."""
        resource = Resource(data, self.spot)
        resource._original = self._original or self
        resource._last_edit = _Edit(self, data, cause, at) if cause else self._last_edit
        return resource

    def put(self, path: Path, value: Any, cause: Cause | None = None) -> "Resource":
        """Returns it with `value` at `path`. Each parent must be a container, null or missing."""
        if value is not None and same(dig(self.data, *path), value):
            return self
        return self.edited(put(self.data, path, value), cause)

    def locate(self, *path: str | int) -> NodeRef | None:
        """Returns the text that set the field: in a Member, a patch or the object itself."""
        edit = self._last_edit
        while path and edit:
            if (cause := edit.cause_of(path)) and (spot := cause.spot):
                mirrors = cause.mirrors
                is_mirrored = mirrors is not None and path[: len(mirrors)] == mirrors
                return spot.at(*path[len(mirrors or ()) :]) if is_mirrored else spot
            edit = edit.earlier
        return self.spot.at(*path) if self.spot else None

    def place(self, *path: str | int) -> Place | None:
        spot = self.locate(*path)
        return spot.place if spot else None


class Credited(Resource):
    """An object whose changes since `earlier` have a cause for each path. The last one counts."""

    __slots__ = ()

    def __init__(self, resource: Resource, earlier: Data, causes: dict[Path, Cause]) -> None:
        super().__init__(resource.data, resource.spot)
        self._original, self._last_edit = resource.original, _Credits(resource, earlier, causes)


class Field:
    """A value in a resource. Access never fails: a missing or mistyped value reads as empty."""

    __slots__ = ("path", "resource", "value")

    def __init__(self, resource: Resource, path: Path, value: Any) -> None:
        self.resource = resource
        self.path = path
        self.value = value

    def __getitem__(self, key: str) -> "Field":
        value, field = self.value, _new(Field)
        field.resource = self.resource
        field.path = self.path + (key,)  # noqa: RUF005
        field.value = value.get(key) if type(value) is dict else None
        return field

    def __iter__(self) -> Iterator["Field"]:
        """The entries of a mapping or a list."""
        value = self.value
        if value and (type(value) is dict or type(value) is list):
            resource, path = self.resource, self.path
            for key, item in value.items() if type(value) is dict else enumerate(value):
                field = _new(Field)
                field.resource, field.path, field.value = resource, path + (key,), item  # noqa: RUF005
                yield field

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def text(self) -> str:
        value = self.value
        return value if type(value) is str else ""

    @property
    def number(self) -> int:
        return self.value if type(self.value) is int else 0

    def number_or(self, default: int) -> int:
        return self.number if self.is_set else default

    @property
    def is_set(self) -> bool:
        """True for `{}`, `0` and `false` too."""
        return self.value is not None

    @property
    def texts(self) -> list[str]:
        value = self.value
        return [item if type(item) is str else "" for item in value] if type(value) is list else []

    @property
    def mapping(self) -> Data:
        return self.value if type(self.value) is dict else {}

    @property
    def is_edited(self) -> bool:
        return not same(dig(self.resource.original.data, *self.path), self.value)

    @property
    def spot(self) -> NodeRef | None:
        return self.resource.locate(*self.path)

    def cause(self, mirrors: Path | None = None) -> Cause:
        return Cause(self.spot, mirrors)

    def breaks(self, rule: Rule, message: str, fix: str = "") -> Finding:
        """Returns a finding at this field, with the values of Secrets redacted."""
        resource, path, text = self.resource, self.path, self.text
        written = f"{path[-1]} {text}" if path and len(text) < 100 else ""
        fix, place = stray_character(written) or fix or rule.fix, resource.place(*path)
        finding = Finding(rule, rule.severity, message, fix, place, resource.ref, path)
        if not (values := _secret_values(resource)):
            return finding
        from krmfn.kube.secrets import without

        return without([finding], values)[0]


def last_changed(first: Field, second: Field) -> Field:
    """Of two conflicting fields, returns the one that a Member or a patch changed."""
    return second if second.is_edited and not first.is_edited else first


def _overlap(first: Path, second: Path) -> bool:
    """Whether one field is inside the other."""
    return first[: len(second)] == second[: len(first)]


@lru_cache(maxsize=16)  # An object may have many findings.
def _secret_values(resource: Resource) -> frozenset[str]:
    from krmfn.kube.secrets import values_in

    return frozenset(values_in([resource.data]))


@lru_cache(maxsize=256)  # So all objects of a group share one string.
def _group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]
