"""The unit of a Flux Kustomization or HelmRelease."""

from collections.abc import Iterator, Sequence

from krmfn.core.data import Data, dig_map
from krmfn.core.errors import InputError
from krmfn.discovery import flux_artifacts
from krmfn.discovery.context import Context
from krmfn.discovery.templating import flattened
from krmfn.files.snapshot import join, parent
from krmfn.kube import secrets
from krmfn.kube.resource import Field, Resource
from krmfn.render.job import as_text
from krmfn.render.source import Chart, Elsewhere, Helm, Kustomize, Source, ValueFile, renderer_of
from krmfn.render.unit import Deployer, Unit
from krmfn.sources.address import without_password
from krmfn.yaml import lenient
from krmfn.yaml.source import Source as Text

KUSTOMIZE_GROUP, HELM_GROUP = "kustomize.toolkit.fluxcd.io", "helm.toolkit.fluxcd.io"
SYSTEM = "flux-system"
_ARTIFACT = "ExternalArtifact"


def unit(
    deployer: Deployer, siblings: Sequence[Resource], context: Context, fetches: bool
) -> Unit | None:
    """Returns None for a HelmRelease whose chart is remote and is not to be fetched."""
    item, reader = deployer.resource, _Reader(deployer, siblings, context)
    spec, is_release = item.at("spec"), item.kind == "HelmRelease"
    source = reader.release(fetches) if is_release else reader.kustomization()
    if source is None:
        return None
    return Unit(
        item.name,
        source.path,
        renderer_of(source),
        is_member=False,
        sources=[source],
        cluster=spec["kubeConfig"]["secretRef"]["name"].text or deployer.cluster,
        namespace=source.namespace if isinstance(source, Helm) else "",
        deployer=deployer,
    )


def bootstraps(context: Context) -> Iterator[tuple[str, Resource]]:
    """Yields the first Kustomization of each cluster that has none in a file, with its evidence."""
    files = context.snapshot
    for path in context.manifests:
        if path.endswith(f"{SYSTEM}/gotk-sync.yaml") and KUSTOMIZE_GROUP not in files.text(path):
            yield path, _first_kustomization(parent(parent(path)))
    for path, instance in context.written("FluxInstance", "FluxInstance"):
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

    def kustomization(self) -> Source:
        spec = self._spec
        reference, path = spec["sourceRef"], join(spec["path"].text.lstrip("/"))
        if reference["kind"].text == _ARTIFACT:
            copy = flux_artifacts.original(
                reference["name"].text, path, self._siblings, self._context
            )
            reference, path = copy or (reference, path)
        if what := self._elsewhere(reference, path):
            source = self._find(reference)
            return Elsewhere(what, spec.mapping | {"source": source and source.data.get("spec")})
        keys = ("namePrefix", "nameSuffix", "components", "images", "patches")
        edits = {key: spec[key].value for key in keys} | {"namespace": spec["targetNamespace"].text}
        edits["patchesStrategicMerge"] = [
            as_text(patch.value) for patch in spec["patchesStrategicMerge"]
        ]
        edits["patchesJson6902"] = [
            {"target": patch["target"].value, "patch": as_text(patch["patch"].value)}
            for patch in spec["patchesJson6902"]
        ]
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
        if spec["postRenderers"]:
            self._assume(f"the postRenderers of the HelmRelease {self._item.name} change nothing")
        target = spec["targetNamespace"].text
        files = [] if chart else template["valuesFiles"].texts
        values: list[ValueFile | Data] = [ValueFile(join(file)) for file in files]
        values += [*self._values_from(), spec["values"].mapping]
        release = spec["releaseName"].text or "-".join(filter(None, (target, self._item.name)))
        flags = ["--skip-tests", "--include-crds"]
        return Helm(path, release, target or self._item.namespace, values, flags, chart=chart)

    def _chart(self, reference: Field, template: Field) -> Chart | None:
        source = self._find(reference)
        if source is None or source.kind not in ("HelmRepository", "OCIRepository"):
            return None
        url, pin = source.at("spec", "url").text, source.at("spec", "ref")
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
            return ""
        url, pin = source.at("spec", "url").text, source.at("spec", "ref")
        if not context.origin.is_this_repo(url, path, exists):
            return f"{path} in the repo {without_password(url)}"
        revisions = (pin[key].text for key in ("commit", "name", "semver", "tag", "branch"))
        revision = next(filter(None, revisions), "")
        return "" if context.origin.tracks(revision) else f"{path} at the revision {revision}"

    def _variables(self) -> tuple[dict[str, str], bool]:
        """Returns the variables that the repo shows, and whether the cluster has more."""
        variables, lacks_some = dict[str, str](), False
        for reference in self._spec["postBuild"]["substituteFrom"]:
            holder = self._find(reference)
            texts = {key: secrets.text_of(holder, key) for key in _keys(holder)} if holder else {}
            plain = {key: text for key, text in texts.items() if not text.startswith("ENC[")}
            if holder is None or plain != texts:
                lacks_some = True
                what = f"{reference['kind'].text} {reference['name'].text}"
                self._assume(f"the variables of the {what}, which cannot be read, are valid")
            variables |= plain
            if holder and holder.kind == "Secret":
                self._context.secrets.update(plain.values())
        variables |= {entry.key: entry.text for entry in self._spec["postBuild"]["substitute"]}
        return {key: text.replace("\n", "") for key, text in variables.items()}, lacks_some

    def _values_from(self) -> Iterator[Data]:
        for reference in self._spec["valuesFrom"]:
            holder, key = self._find(reference), reference["valuesKey"].text or "values.yaml"
            text = secrets.text_of(holder, key) if holder else ""
            if not text or text.startswith("ENC[") or reference["targetPath"]:
                what = f"{reference['kind'].text} {reference['name'].text}"
                self._assume(f"the values in the {what}, which are not read, change nothing")
                continue
            try:
                for values in (dig_map(one.data) for one in lenient.documents(Text(text, key))):
                    if reference["kind"].text == "Secret":
                        self._context.secrets.update(flattened(values).values())
                    yield values
            except InputError as error:
                self._context.findings += (
                    one._replace(place=self._place) for one in error.findings
                )

    def _find(self, reference: Field) -> Resource | None:
        kind, name = reference["kind"].text, reference["name"].text
        for item in self._siblings:
            if (item.kind, item.name) == (kind, name):
                return item
        if not (name and (found := self._context.nearest(kind, name, self._place))):
            return None
        self._context.reads.add(found[0])
        return found[1]

    def _assume(self, text: str) -> None:
        self._context.assumptions[text] = None


def _keys(holder: Resource) -> list[str]:
    return [*holder.at("data").mapping, *holder.at("stringData").mapping]
