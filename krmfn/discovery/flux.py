"""The unit of a Flux Kustomization or HelmRelease."""

import re
from collections.abc import Iterator, Sequence

from krmfn.core.data import Data, dig_map
from krmfn.core.errors import InputError
from krmfn.discovery import flux_artifacts, flux_options
from krmfn.discovery.context import Context
from krmfn.discovery.templating import flattened
from krmfn.files.snapshot import join, parent
from krmfn.kube import secrets
from krmfn.kube.resource import Field, Resource
from krmfn.render.source import (
    Chart,
    Elsewhere,
    Helm,
    Kustomize,
    Source,
    Unread,
    ValueFile,
    renderer_of,
)
from krmfn.render.unit import Deployer, Unit
from krmfn.sources.address import without_password
from krmfn.yaml import lenient
from krmfn.yaml.source import Source as Text

KUSTOMIZE_GROUP, HELM_GROUP = "kustomize.toolkit.fluxcd.io", "helm.toolkit.fluxcd.io"
SYSTEM = "flux-system"
_ARTIFACT, _INSTANCE = "ExternalArtifact", "FluxInstance"
_FILTERS = ("ignore", "include", "sparseCheckout", "recurseSubmodules")  # Of a GitRepository.
_LONGEST_FLAG = 30_000  # Characters. Linux takes 128 kB in one argument.


def unit(
    deployer: Deployer, siblings: Sequence[Resource], context: Context, fetches: bool
) -> Unit | None:
    """Returns None for a HelmRelease whose chart is remote and is not to be fetched."""
    item, reader = deployer.resource, _Reader(deployer, siblings, context)
    spec, is_release = item.at("spec"), item.kind == "HelmRelease"
    source = reader.release(fetches) if is_release else reader.kustomization()
    if source is None:
        return None
    remote = spec["kubeConfig"]["secretRef"] or spec["kubeConfig"]["configMapRef"]
    return Unit(
        item.name,
        source.path,
        renderer_of(source),
        is_member=False,
        sources=[source],
        cluster=remote["name"].text or deployer.cluster,
        namespace=source.namespace if isinstance(source, Helm) else "",
        deployer=deployer,
        unread=reader.unread,
        consulted=reader.consulted,
    )


def content(item: Resource | None) -> Data | None:
    """Returns what a deployer takes from a ConfigMap, a Secret or a source."""
    if item is None:
        return None
    if item.kind in ("ConfigMap", "Secret"):
        return {key: secrets.text_of(item, key) for key in sorted(_keys(item))}
    return {key: item.at("spec", key).value for key in ("url", "ref", *_FILTERS)}


def bootstraps(context: Context) -> Iterator[tuple[str, Resource]]:
    """Yields the first Kustomization of each cluster that has none in a file, with its evidence."""
    files = context.snapshot
    for path in context.manifests:
        if path.endswith(f"{SYSTEM}/gotk-sync.yaml") and KUSTOMIZE_GROUP not in files.text(path):
            yield path, _first_kustomization(parent(parent(path)))
    for path, instance in context.written(_INSTANCE, _INSTANCE):
        if folder := instance.at("spec", "sync", "path").text:
            yield path, _first_kustomization(folder)


def _first_kustomization(path: str) -> Resource:
    spec = {"path": path, "prune": True, "sourceRef": {"kind": "GitRepository", "name": SYSTEM}}
    header = {"apiVersion": f"{KUSTOMIZE_GROUP}/v1", "kind": "Kustomization"}
    return Resource({**header, "metadata": {"name": SYSTEM, "namespace": SYSTEM}, "spec": spec})


class _Reader:
    """`siblings` are the objects that were rendered with the deployer."""

    def __init__(self, deployer: Deployer, siblings: Sequence[Resource], context: Context) -> None:
        self._item, self._place = deployer.resource, deployer.place
        self._spec, self._siblings, self._context = self._item.at("spec"), siblings, context
        self.unread: list[Unread] = []
        self.consulted: dict[tuple[str, str, str], object] = {}

    def kustomization(self) -> Source:
        spec = self._spec
        reference, path = spec["sourceRef"], join(spec["path"].text.lstrip("/"))
        if reference["kind"].text == _ARTIFACT:
            copy = flux_artifacts.original(
                reference["name"].text, path, self._siblings, self._context
            )
            reference, path = copy or (reference, path)
        if what := self._elsewhere(reference, path):
            return Elsewhere(what, spec.mapping | {"source": self._behind(reference)})
        self._leave_unread(
            spec["decryption"]["provider"],
            spec["buildMetadata"],
            spec["postBuild"]["substituteStrategy"],
        )
        edits = {key: spec[key].value for key in ("namePrefix", "nameSuffix", "components")}
        edits |= flux_options.patches(spec) | {"namespace": spec["targetNamespace"].text}
        variables, lacks_variables = self._variables()
        return Kustomize(
            path,
            {key: value for key, value in edits.items() if value},
            bool(spec["ignoreMissingComponents"]),
            is_flux=True,
            variables=variables,
            lacks_variables=lacks_variables,
            metadata=spec["commonMetadata"].mapping,
        )

    def release(self, fetches: bool) -> Source | None:
        spec, template = self._spec, self._spec["chart"]["spec"]
        reference, name = spec["chartRef"] or template["sourceRef"], template["chart"].text
        path, chart = join(name.lstrip("/")), None
        if reference["kind"].text != "GitRepository" or self._elsewhere(reference, path):
            if not (fetches and (chart := self._chart(reference, template))):
                return None
            path = ""
        self._leave_unread(spec["upgrade"]["preserveValues"])
        values, flags, unread = self._values()
        listed = template["valuesFiles"].texts or list(filter(None, [template["valuesFile"].text]))
        if chart and listed:
            unread.append(Unread(f"the valuesFiles of the chart {chart.name}", listed))
        is_optional = bool(template["ignoreMissingValuesFiles"])
        files = [ValueFile(join(file), is_optional) for file in listed if not chart]
        target = spec["targetNamespace"].text
        return Helm(
            path,
            spec["releaseName"].text or "-".join(filter(None, (target, self._item.name))),
            target or self._item.namespace,
            [*files, *values],
            [*flags, *flux_options.switches(spec)],
            chart=chart,
            has_defaults=not files,
            unread=unread,
            post_renderers=flux_options.post_renderers(spec),
        )

    def _behind(self, reference: Field) -> object:
        """Returns the other objects that say what a Kustomization makes of a source elsewhere."""
        source, name, makers = self._find(reference), reference["name"].text, []
        if reference["kind"].text == _ARTIFACT:
            makers = flux_artifacts.definitions(name, self._siblings, self._context)
        return [
            source and source.data.get("spec"),
            [(sources.value, artifact.value) for _, sources, artifact in makers],
            [content(self._find(one)) for one in self._spec["postBuild"]["substituteFrom"]],
        ]

    def _chart(self, reference: Field, template: Field) -> Chart | None:
        source = self._find(reference)
        if source is None or source.kind not in ("HelmRepository", "OCIRepository"):
            return None
        url, pin = source.at("spec", "url").text, source.at("spec", "ref")
        self._leave_unread(pin["digest"])
        version = template["version"].text or pin["semver"].text or pin["tag"].text
        return Chart(url, template["chart"].text, version)

    def _elsewhere(self, reference: Field, path: str) -> str:
        """Describes a source that is not this revision of this repo."""
        context, name = self._context, reference["name"].text
        source, exists = self._find(reference), context.has_folder(path)
        kind = reference["kind"].text
        if kind == _ARTIFACT or (kind != "GitRepository" and (source or not exists)):
            return f"{path} in the {kind} {name}"
        if source is None:
            # `flux bootstrap` and the operator make this one, in the cluster.
            if name != SYSTEM and not context.origin.is_this_repo("", path, exists and path != "."):
                return f"{path} in the GitRepository {name}"
            self._assume(f"the {kind} {name}, which no file defines, is this repo")
            if found := context.nearest(context.written(_INSTANCE, _INSTANCE), self._place):
                sync = found[1].at("spec", "sync")
                self._leave_unread(sync["kind"], sync["url"], sync["ref"], file=found[0])
            return ""
        url, pin = source.at("spec", "url").text, source.at("spec", "ref")
        if not context.origin.is_this_repo(url, path, exists):
            return f"{path} in the repo {without_password(url)}"
        self._leave_unread(*(source.at("spec", key) for key in _FILTERS))
        revisions = (pin[key].text for key in ("commit", "name", "semver", "tag", "branch"))
        revision = next(filter(None, revisions), "")
        return "" if context.origin.tracks(revision) else f"{path} at the revision {revision}"

    def _variables(self) -> tuple[dict[str, str], bool]:
        """Returns the variables that the repo shows, and whether the cluster has more."""
        variables, lacks_some = dict[str, str](), False
        for reference in self._spec["postBuild"]["substituteFrom"]:
            holder = self._find(reference)
            texts = content(holder) or {}
            plain = {key: text for key, text in texts.items() if not text.startswith("ENC[")}
            if holder is None or plain != texts:
                lacks_some = True
                what = f"{reference['kind'].text} {reference['name'].text}"
                self._assume(f"the variables of the {what}, which cannot be read, are valid")
                self.unread.append(Unread(f"the variables of the {what}", texts))
            variables |= plain
            if holder and holder.kind == "Secret":
                self._context.secrets.update(plain.values())
        variables |= {entry.key: entry.text for entry in self._spec["postBuild"]["substitute"]}
        return {key: text.replace("\n", "") for key, text in variables.items()}, lacks_some

    def _values(self) -> tuple[list[Data], list[str], list[Unread]]:
        """Returns the values, the flags that set single ones, and those that are left out."""
        values, flags, unread = list[Data](), dict[str, str](), list[Unread]()
        for reference in self._spec["valuesFrom"]:
            texts = content(self._find(reference))
            key = reference["valuesKey"].text or "values.yaml"
            text, path = (texts or {}).get(key), reference["targetPath"].text
            if texts is not None and text is None and reference["optional"]:
                continue
            if text is None or text.startswith("ENC[") or (path and len(text) > _LONGEST_FLAG):
                what = f"the values in the {reference['kind'].text} {reference['name'].text}"
                unread.append(Unread(what, [reference.value, text]))
                continue
            if path:
                flags[path] = flux_options.assignment(path, text, bool(reference["literal"]))
                words = re.split("[,=]", text.strip("'\""))  # As helm's errors quote it.
                shown = [text, *words]
            else:
                parsed = self._parsed(text, key)
                flags = {
                    at: flag
                    for at, flag in flags.items()
                    if flux_options.value_at(parsed, at) is None
                }
                values.append(parsed)
                shown = list(flattened(parsed).values())
            if reference["kind"].text == "Secret":
                self._context.secrets.update(shown)
        inline = self._spec["values"].mapping
        # Flux documents that targetPath wins, but that depends on what else is set.
        unread += (
            Unread(f"the value {path}, which both `values` and a targetPath set", [flag, rival])
            for path, flag in flags.items()
            if (rival := flux_options.value_at(inline, path)) is not None
        )
        return [*values, inline], list(flags.values()), unread

    def _parsed(self, text: str, key: str) -> Data:
        try:
            return next((dig_map(one.data) for one in lenient.documents(Text(text, key))), {})
        except InputError as error:
            self._context.findings += (one._replace(place=self._place) for one in error.findings)
            return {}

    def _find(self, reference: Field) -> Resource | None:
        """A file's namespace is only a hint, as a kustomization may set another."""
        kind, name, context = reference["kind"].text, reference["name"].text, self._context
        namespace = reference["namespace"].text or self._item.namespace

        def is_there(item: Resource) -> bool:
            return not namespace or item.namespace in ("", namespace)

        beside = (item for item in self._siblings if (item.kind, item.name) == (kind, name))
        if (item := next(filter(is_there, beside), None)) is None and name:
            named = [one for one in context.written(kind, name) if one[1].name == name]
            likely = [one for one in named if is_there(one[1])]
            if found := context.nearest(likely or named, self._place):
                context.reads.add(found[0])
                item = found[1]
        self.consulted[kind, namespace, name] = content(item)
        return item

    def _leave_unread(self, *fields: Field, file: str = "") -> None:
        for field in filter(None, fields):
            name, item = ".".join(map(str, field.path[1:])), field.resource
            what = f"`{name}` of the {item.kind} {item.name}"
            self.unread.append(Unread(what, field.value, file))

    def _assume(self, text: str) -> None:
        self._context.assumptions[text] = None


def _keys(holder: Resource) -> list[str]:
    return [*holder.at("data").mapping, *holder.at("stringData").mapping]
