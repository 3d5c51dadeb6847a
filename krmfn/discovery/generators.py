"""The generators of an ApplicationSet. Each gives one set of parameters per Application."""

import posixpath
from collections.abc import Iterator
from typing import Any

from krmfn.core import globs
from krmfn.core.data import Data, dig, dig_list, dig_map, dig_text, merged
from krmfn.core.findings import Place
from krmfn.discovery.context import Context
from krmfn.discovery.templating import Templating, flattened
from krmfn.files.snapshot import ancestors, join, parent
from krmfn.gotemplate.functions import normalize
from krmfn.gotemplate.values import TemplateError, UnsupportedError
from krmfn.kube import secrets, selectors
from krmfn.kube.resource import Resource
from krmfn.render.job import as_text
from krmfn.render.unit import IN_CLUSTER, IN_CLUSTER_SERVER
from krmfn.sources.address import without_password
from krmfn.tenancy import layout
from krmfn.yaml import lenient
from krmfn.yaml.source import Source

_SECRET_TYPE = "argocd.argoproj.io/secret-type"
_MAKERS = ("SealedSecret", "ExternalSecret", "SopsSecret")


def kind_of(generator: Any) -> str:
    return next((key for key in dig_map(generator) if key != "selector"), "")


def cluster_secrets(context: Context) -> list[tuple[str, Resource]]:
    found = context.written("Secret", _SECRET_TYPE)
    return [(path, item) for path, item in found if item.labels.get(_SECRET_TYPE) == "cluster"]


def _secret_makers(context: Context) -> list[tuple[str, Resource]]:
    """Returns the objects of which an operator makes the Secret of a cluster."""
    found = (one for kind in _MAKERS for one in context.written(kind, _SECRET_TYPE))
    return [one for one in found if f'"{_SECRET_TYPE}": "cluster"' in as_text(one[1].data)]


class Generators:
    """Raises TemplateError where Argo CD fails, and UnsupportedError where krmfn cannot follow."""

    def __init__(self, context: Context, templating: Templating) -> None:
        self._context, self._templating = context, templating
        self._is_go = templating.is_go

    def parameters(self, generator: Any) -> list[Data]:
        kind = kind_of(generator)
        known = {
            "list": self._list,
            "git": self._git,
            "clusters": self._clusters,
            "matrix": self._matrix,
            "merge": self._merge,
        }
        if not kind:
            raise TemplateError("a generator is empty")
        if kind not in known:
            raise UnsupportedError(f"its {kind} generator needs the network")
        results = known[kind](dig_map(generator, kind))
        selector = _selector(dig(generator, "selector"))
        return [entry for entry in results if selector.selects(flattened(entry))]

    def _list(self, spec: Data) -> list[Data]:
        results = []
        for element in dig_list(spec, "elements"):
            if not isinstance(element, dict):
                raise TemplateError("an element of the list is not a mapping")
            values = {f"values.{key}": value for key, value in dig_map(element, "values").items()}
            flat = {key: value for key, value in element.items() if key != "values"} | values
            if not (self._is_go or all(isinstance(value, str) for value in flat.values())):
                raise TemplateError("without goTemplate, each value in a list must be a string")
            results.append(element if self._is_go else flat)
        text = Source(dig_text(spec, "elementsYaml"), "elementsYaml")
        return results + [
            dig_map(entry.data) for value in lenient.documents(text) for entry in value
        ]

    def _git(self, spec: Data) -> list[Data]:
        context, url = self._context, dig_text(spec, "repoURL")
        is_tracked = context.origin.tracks(dig_text(spec, "revision"))
        files = [f"{folder}/{layout.RENDERED_FILE}" for folder in context.published]
        if is_tracked:
            stale = (f"{layout.RENDERED}/", f"{context.root}/{layout.RENDERED}/")
            kept = context.snapshot.below(".")
            files += (path for path in kept if not (context.members and path.startswith(stale)))
        if entries := dig_list(spec, "directories"):
            folders = {folder for path in files for folder in ancestors(path)} - {"."}
            visible = [folder for folder in folders if "/." not in f"/{folder}"]
            paths = _selected(visible, entries, globs.go_path)
        else:
            paths = _selected(files, dig_list(spec, "files"), globs.git_pathspec)
        # With no match, the fixed start of a pattern still shows whose paths these are.
        first = dig_text(entries or dig_list(spec, "files"), 0, "path").partition("*")[0]
        evidence = paths[0] if paths else parent(first)
        is_published = first.removeprefix(f"{context.root}/").startswith(f"{layout.RENDERED}/")
        exists = bool(paths) or is_published or (evidence != "." and context.has_folder(evidence))
        if not context.origin.is_this_repo(url, evidence, exists):
            raise UnsupportedError(f"its git generator reads the repo {without_password(url)}")
        if not (is_tracked or is_published):
            raise UnsupportedError(f"its git generator reads the revision {spec['revision']}")
        prefix = dig_text(spec, "pathParamPrefix")
        if entries:
            results = [self._path(path, None, prefix) for path in paths]
        else:
            results = [
                content | self._path(parent(path), posixpath.basename(path), prefix)
                for path in paths
                for content in self._contents(path)
            ]
        return [self._with_values(entry, spec) for entry in results]

    def _contents(self, path: str) -> list[Data]:
        snapshot = self._context.snapshot
        real = snapshot.resolve(path, self._context.reads) or ""
        if not snapshot.is_file(real):
            return [{}]
        self._context.reads.add(real)
        first: Any = next((value.data for value in snapshot.documents(real)), {})
        entries = first if isinstance(first, list) else [first]
        if not all(isinstance(entry, dict) for entry in entries):
            raise TemplateError(f"{path} holds neither a mapping nor a list of mappings")
        return entries if self._is_go else list(map(flattened, entries))

    def _path(self, folder: str, file: str | None, prefix: str) -> Data:
        names = {"basename": posixpath.basename(folder)} | ({"filename": file} if file else {})
        names |= {f"{key}Normalized": normalize(name) for key, name in names.items()}
        segments = folder.split("/")
        if self._is_go:
            nested = {"path": {"path": folder, "segments": segments, **names}}
            return {prefix: nested} if prefix else nested
        key = f"{prefix}.path" if prefix else "path"
        return {
            key: folder,
            **{f"{key}.{name}": value for name, value in names.items()},
            **{f"{key}[{index}]": segment for index, segment in enumerate(segments)},
        }

    def _clusters(self, spec: Data) -> list[Data]:
        """Argo CD finds its clusters in Secrets, and not all of those need be in the repo."""
        context, selector = self._context, _selector(spec.get("selector"))
        known = cluster_secrets(context)
        for path, item in _secret_makers(context):
            place = item.place() or Place(context.snapshot.label(path))
            context.gap(f"the cluster in the {item.kind} {item.name}", place, item.data)
        if selector.requirements and not known:
            raise UnsupportedError(
                "its clusters generator selects clusters that are not in the repo"
            )
        context.reads.update(path for path, _ in known)
        context.assumptions["Argo CD knows only the clusters whose Secrets are in the repo"] = None
        results = [self._cluster(item) for _, item in known if selector.selects(item.labels)]
        servers = [entry["server"] for entry in results]
        if not selector.requirements and IN_CLUSTER_SERVER not in servers:
            names = {"name": IN_CLUSTER, "nameNormalized": IN_CLUSTER}
            results.append({**names, "server": IN_CLUSTER_SERVER, "project": ""})
        results = [self._with_values(entry, spec) for entry in results]
        return [{"clusters": results}] if spec.get("flatList") else results

    def _cluster(self, secret: Resource) -> Data:
        fields = {key: secrets.text_of(secret, key) for key in ("name", "server", "project")}
        if any(value.startswith("ENC[") for value in fields.values()):
            raise UnsupportedError(f"the Secret of the cluster {secret.name} is encrypted")
        metadata = {"labels": secret.labels, "annotations": secret.annotations}
        nested = {"metadata": {key: value for key, value in metadata.items() if value}}
        fields["nameNormalized"] = normalize(fields["name"])
        return fields | (nested if self._is_go else flattened(nested))

    def _with_values(self, parameters: Data, spec: Data) -> Data:
        values = self._templating.fill(dig_map(spec, "values"), parameters)
        if not values:
            return parameters
        return parameters | ({"values": values} if self._is_go else flattened({"values": values}))

    def _matrix(self, spec: Data) -> list[Data]:
        if len(generators := dig_list(spec, "generators")) != 2:
            raise TemplateError("a matrix takes exactly two generators")
        return [
            self._combined(left, right)
            for left in self.parameters(generators[0])
            for right in self.parameters(self._interpolated(generators[1], left))
        ]

    def _interpolated(self, generator: Any, parameters: Data) -> Any:
        """A generator's `values` are filled in later, with its own parameters."""
        kind, generator = kind_of(generator), dig_map(generator)
        spec = dig_map(generator, kind)
        later = {key: spec[key] for key in ("values", "template") if key in spec}
        now = {key: value for key, value in spec.items() if key not in later}
        filled = self._templating.fill(now, parameters) | self._templating.fill_known(
            later, parameters
        )
        return {
            kind: filled,
            "selector": self._templating.fill(generator.get("selector"), parameters),
        }

    def _combined(self, left: Data, right: Data) -> Data:
        if self._is_go:
            return dict(merged(right, left))
        if clashes := [key for key in left if right.get(key, left[key]) != left[key]]:
            raise TemplateError(f"the generators of a matrix give {clashes[0]} different values")
        return left | right

    def _merge(self, spec: Data) -> list[Data]:
        generators, keys = dig_list(spec, "generators"), dig_list(spec, "mergeKeys")
        if len(generators) < 2 or not keys:
            raise TemplateError("a merge takes mergeKeys and at least two generators")
        base, *overrides = (dict(self._by_keys(generator, keys)) for generator in generators)
        for override in overrides:
            base = {key: merged(entry, override.get(key, {})) for key, entry in base.items()}
        return list(base.values())

    def _by_keys(self, generator: Any, keys: list[Any]) -> Iterator[tuple[str, Data]]:
        seen = set()
        for entry in self.parameters(generator):
            if (key := as_text([entry.get(str(name)) for name in keys])) in seen:
                raise TemplateError(f"two results of a merged generator have the keys {key}")
            seen.add(key)
            yield key, entry


def _selected(paths: list[str], entries: list[Any], dialect: Any) -> list[str]:
    """An exclusion wins, wherever it stands."""
    included, excluded = (
        [
            dialect(dig_text(entry, "path"))
            for entry in entries
            if bool(dig(entry, "exclude")) is side
        ]
        for side in (False, True)
    )
    return sorted(
        join(path)
        for path in set(paths)
        if any(matches(path) for matches in included)
        and not any(matches(path) for matches in excluded)
    )


def _selector(data: Any) -> selectors.Selector:
    return selectors.from_field(Resource({"selector": data or {}}).at("selector"))
