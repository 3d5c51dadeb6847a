"""The units that a repo's files suggest: top kustomizations, charts and folders of manifests."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from krmfn.core.data import dig, dig_list, dig_text
from krmfn.core.errors import InputError
from krmfn.discovery.context import Context
from krmfn.discovery.scope import Scope
from krmfn.files.snapshot import Snapshot, ancestors, join, parent
from krmfn.files.tree import is_inside
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render import kustomization
from krmfn.render.directory import OBJECT_KEYS, is_encrypted
from krmfn.render.helm import CHART_FILE
from krmfn.render.source import Directory, Helm, Kustomize, Source, renderer_of
from krmfn.render.unit import Unit

_KEY = re.compile(r"""(?m)^(?:\{?\s{0,4}"|'|)(apiVersion|kind|metadata)["']?[ \t]*:[ \t]*(.*)""")
# Files of these tools have an apiVersion and a kind, and no cluster takes them.
_TOOL = re.compile(
    r"""["']?(?:skaffold/|builtin|v1alpha1\b|(?:krmfn\.dev|kpt\.dev|backstage\.io|k3d\.io|eksctl\.io|"""
    r"kind\.x-k8s\.io|kuttl\.dev|(?:cli|chainsaw)\.kyverno\.io|viaduct\.ai|[\w.]*config\.k8s\.io|"
    r"kubeadm\.k8s\.io|audit\.k8s\.io|k0sctl\.k0sproject\.io)/)"
)
_CLUSTERS = ("clusters", "overlays", "environments", "envs")


def is_object_file(snapshot: Snapshot, path: str) -> bool:
    """Two of the three keys are enough, so that a mistyped one is reported and hides nothing."""
    if is_encrypted(snapshot.read(path)):
        return True
    if path.startswith(".") and "/" not in path:  # Where tools keep their settings.
        return False
    text = snapshot.text(path).lstrip("\ufeff")
    # The pattern is quick and also sees into broken files. Only a parser knows every layout.
    if _claim_an_object(_KEY.findall(text)):
        return True
    has_the_words = sum(key in text for key in OBJECT_KEYS) > 1
    return has_the_words and _claim_an_object(_top_keys(snapshot, path))


def _claim_an_object(keys: Sequence[tuple[str, str]]) -> bool:
    versions = [value for key, value in keys if key == "apiVersion"]
    return len(dict(keys)) > 1 and not (versions and all(map(_TOOL.match, versions)))


def _top_keys(snapshot: Snapshot, path: str) -> list[tuple[str, str]]:
    try:
        documents = snapshot.documents(path)
    except InputError:
        return []
    return [(key, top[key].text) for top in documents for key in OBJECT_KEYS if top[key]]


class Inference:
    """Looks below `context.root`. `loose` are the manifests that no kustomization reads."""

    def __init__(self, context: Context, scope: Scope) -> None:
        self._files, self._scope = context.snapshot, scope
        self._included: set[str] = set()  # Files and folders that a kustomization or chart uses.
        self.kustomized: set[str] = set()
        named = (path for path in self._files.blobs if path.endswith(KUSTOMIZATION_FILES))
        paths = sorted({*context.manifests, *named})
        paths = [path for path in paths if is_inside(path, context.root) or scope.is_own(path)]
        paths = [path for path in paths if not scope.is_never_deployed(path)]
        self._charts = {parent(path) for path in paths if f"/{path}".endswith(f"/{CHART_FILE}")}
        if self._charts:
            paths = [path for path in paths if self._charts.isdisjoint(ancestors(path))]
        self._visit_charts()
        for path in paths:
            if path.rpartition("/")[2] in KUSTOMIZATION_FILES:
                self._visit_kustomization(path)
        self.loose = [
            path
            for path in filter(self._files.is_file, paths)
            if not (path in self._included or scope.is_own(path))
            and self._files.parse(path, is_object_file)
        ]

    def sources(self) -> list[Source]:
        used = {parent(path) for path in self._included if path in self._files.blobs}
        folders: dict[str, list[str]] = {}
        for path in self.loose:
            folders.setdefault(parent(path), []).append(path)
        charts = (path for path in self._charts if self._charts.isdisjoint(ancestors(path)))
        found: list[Source] = [
            *(Kustomize(path) for path in self.kustomized - self._included),
            *(chart_source(path) for path in charts if path not in self._included),
            *(Directory(path, files=names) for path, names in folders.items() if path not in used),
        ]
        found = [source for source in found if not self._scope.is_own(source.path)]
        return sorted(found, key=lambda source: source.path)

    def _visit_kustomization(self, path: str) -> None:
        files, folder = self._files, parent(path)
        self.kustomized.add(folder)
        self._included.add(path)
        try:
            real = files.resolve(path) or ""
            data = files.parse(real, kustomization.read).data if files.is_file(real) else {}
        except InputError:
            return
        if data.get("kind") == "Component":
            self._included.add(folder)
        names = [reference.path for reference in kustomization.references(data)]
        home = dig_text(data, "helmGlobals", "chartHome") or "charts"
        for chart in dig_list(data, "helmCharts"):
            name = dig_text(chart, "name")
            names += (f"{home}/{name}", f"{home}/{name}-{dig(chart, 'version')}/{name}")
        self._include(folder, names)

    def _visit_charts(self) -> None:
        for folder in self._charts:
            try:
                documents = self._files.documents(join(folder, CHART_FILE))
            except InputError:
                continue
            for chart in documents:
                if chart["type"].text == "library":
                    self._included.add(folder)
                urls = (entry["repository"].text for entry in chart["dependencies"])
                self._include(folder, (url[7:] for url in urls if url.startswith("file://")))

    def _include(self, folder: str, names: Iterable[str]) -> None:
        paths = (self._files.resolve(f"{folder}/{name}") for name in names)
        self._included.update(path for path in paths if path and path != folder)


def chart_source(path: str) -> Helm:
    name = re.sub("[^a-z0-9]+", "-", path.rpartition("/")[2].lower()).strip("-")[:53]
    return Helm(path, name or "release", flags=["--include-crds", "--skip-tests"])


def units(sources: Sequence[Source]) -> list[Unit]:
    """A unit is named after its folder, or by its whole path where folders share a name."""
    names = [source.path.rpartition("/")[2] for source in sources]
    counts, clusters = Counter(names), _parallel_folders(sources)
    return [
        Unit(
            name if counts[name] == 1 else source.path,
            source.path,
            renderer_of(source),
            is_member=False,
            sources=[source],
            cluster=cluster_in(source.path) or clusters.get(parent(source.path)),
        )
        for name, source in zip(names, sources, strict=True)
    ]


def cluster_in(path: str) -> str | None:
    """Returns `prod` for a path such as `clusters/prod/apps` or `shop/overlays/prod`."""
    steps = pairwise(path.split("/"))
    return next((name for above, name in steps if above in _CLUSTERS), None)


def _parallel_folders(sources: Sequence[Source]) -> dict[str, str]:
    """Sibling folders that are named like hosts, each with plain units, are clusters."""
    parents = {parent(source.path) for source in sources if isinstance(source, Directory)}
    names = {path: path.rpartition("/")[2] for path in parents}
    return {path: name for path, name in names.items() if name.count(".") > 1}
