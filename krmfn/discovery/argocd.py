"""The unit of an Argo CD Application: its sources, with their options."""

import re
from collections.abc import Iterator
from typing import Any

from krmfn.core import settings
from krmfn.core.data import Data, dig_map, merged
from krmfn.core.errors import InputError
from krmfn.discovery.context import Context
from krmfn.discovery.generators import cluster_secrets
from krmfn.files.snapshot import join
from krmfn.kube import secrets
from krmfn.kube.resource import Field, Resource
from krmfn.render import kustomization
from krmfn.render.helm import CHART_FILE
from krmfn.render.remote import is_remote
from krmfn.render.source import (
    Capabilities,
    Chart,
    Directory,
    Elsewhere,
    Helm,
    Kustomize,
    Source,
    Unread,
    ValueFile,
    renderer_of,
)
from krmfn.render.unit import IN_CLUSTER, IN_CLUSTER_SERVER, Deployer, Unit
from krmfn.sources.address import without_password
from krmfn.yaml import lenient
from krmfn.yaml.source import Source as Text

OVERRIDES = ".argocd-source"

_FIXED = ("repoURL", "path", "chart", "targetRevision")
_HELM_SWITCHES = {"skipTests": "--skip-tests", "skipSchemaValidation": "--skip-schema-validation"}
_UNREAD = {
    "kustomize": (
        "version",
        "commonAnnotationsEnvsubst",
        "forceCommonLabels",
        "forceCommonAnnotations",
    ),
    "directory": ("jsonnet",),
}


def unit(deployer: Deployer, context: Context) -> Unit:
    application = _Application(deployer.resource, context)
    sources = list(application.sources())
    name, destination = deployer.resource.name, deployer.resource.at("spec", "destination")
    cluster = destination["name"].text or _cluster_name(destination["server"].text, context)
    first = next((source for source in sources if source.path), sources[0] if sources else None)
    return Unit(
        name,
        first.path if first else "",
        renderer_of(first),
        is_member=False,
        sources=sources,
        cluster=deployer.cluster if cluster in ("", IN_CLUSTER, IN_CLUSTER_SERVER) else cluster,
        built_for=_plugins_cluster(deployer.resource),
        namespace=destination["namespace"].text,
        deployer=deployer,
        plugins=tuple(application.plugins),
        unread=application.unread,
    )


def _plugins_cluster(application: Resource) -> str:
    """Returns the cluster that the Application tells krmfn, as its plugin, to build for."""
    entries = (
        entry for source in written_sources(application) for entry in source["plugin"]["env"]
    )
    return next((one["value"].text for one in entries if one["name"].text == settings.CLUSTER), "")


def _cluster_name(server: str, context: Context) -> str:
    """A destination names its cluster or its server, and the Platform or a Secret has both."""
    if server != IN_CLUSTER_SERVER and (name := context.cluster_names.get(server.rstrip("/"))):
        return name
    known = (
        item for _, item in cluster_secrets(context) if secrets.text_of(item, "server") == server
    )
    names = (secrets.text_of(item, "name") for item in known if server != IN_CLUSTER_SERVER)
    return next(names, "") or without_password(server)


def written_sources(application: Resource) -> list[Field]:
    spec = application.at("spec")
    single = spec["source"] or spec["sourceHydrator"]["drySource"]
    return list(spec["sources"]) or ([single] if single else [])


class _Application:
    def __init__(self, resource: Resource, context: Context) -> None:
        self._name, self._context = resource.name, context
        self._namespace = resource.at("spec", "destination", "namespace").text
        self._written = written_sources(resource)
        self._references = {source["ref"].text: source for source in self._written}
        self.plugins: list[Data] = []
        self.unread: list[Unread] = []

    def sources(self) -> Iterator[Source]:
        for written in self._written:
            url, path = written["repoURL"].text, join(written["path"].text)
            revision = written["targetRevision"].text
            if written["chart"] or url.startswith("oci://"):
                self._leave_unread(written, "path", "kustomize", "directory", "plugin")
                yield self._helm(written, "", Chart(url, written["chart"].text, revision))
            elif written["path"] or not written["ref"]:
                what = self._elsewhere(written, path, self._context.has_folder(path))
                yield Elsewhere(what, written.mapping) if what else self._local(written, path)

    def _elsewhere(self, source: Field, path: str, exists: bool) -> str:
        """Describes a source that is not this revision of this repo."""
        context, url, revision = (
            self._context,
            source["repoURL"].text,
            source["targetRevision"].text,
        )
        if not context.origin.is_this_repo(url, path, exists):
            return f"{path} in the repo {without_password(url)}"
        is_tracked = context.origin.tracks(revision) or path in context.published
        return "" if is_tracked else f"{path} at the revision {revision}"

    def _local(self, written: Field, path: str) -> Source:
        files = self._context.snapshot
        source, folder = self._overridden(written, path), files.resolve(path) or path
        chosen = [key for key in ("kustomize", "helm", "directory") if source[key]]
        if source["plugin"].is_set and source["plugin"]["name"].text != "krmfn":
            plugin = source["plugin"]["name"].text or "of the Application " + self._name
            self._context.assumptions[f"the Argo CD plugin {plugin} changes nothing"] = None
            self.plugins.append(source["plugin"].mapping)
        for key, names in _UNREAD.items():
            self._leave_unread(source[key], *names)
        if chosen == ["kustomize"] or (not chosen and kustomization.file_in(files, folder)):
            options = source["kustomize"]
            is_lenient = bool(options["ignoreMissingComponents"])
            return Kustomize(path, _edits(options), is_lenient, capabilities=_capabilities(options))
        if chosen == ["helm"] or (not chosen and join(folder, CHART_FILE) in files.blobs):
            return self._helm(source, path, None)
        options = source["directory"]
        include, exclude = options["include"].text, options["exclude"].text
        return Directory(path, bool(options["recurse"]), include, exclude)

    def _leave_unread(self, options: Field, *keys: str) -> None:
        what = f"of the Application {self._name}"
        self.unread += (
            Unread(f"`{key}` {what}", options[key].value) for key in keys if options[key]
        )

    def _overridden(self, source: Field, path: str) -> Field:
        """Files in the source's folder override the Application's options."""
        context, data = self._context, source.mapping
        for name in (f"{OVERRIDES}.yaml", f"{OVERRIDES}-{self._name}.yaml"):
            file = context.snapshot.resolve(join(path, name), context.reads) or ""
            if context.snapshot.is_file(file):
                context.reads.add(file)
                try:
                    patches = [dig_map(value.data) for value in context.snapshot.documents(file)]
                except InputError as error:
                    context.findings += error.findings
                    continue
                fixed = {key: data[key] for key in _FIXED if key in data}
                data = merged(data, patches[0] if patches else {}, null_removes=True) | fixed
        return Resource(data).at()

    def _helm(self, source: Field, path: str, chart: Chart | None) -> Source:
        options, values = source["helm"], list[ValueFile | Data]()
        for name in options["valueFiles"].texts:
            file = self._file(name, source, path)
            if file is None or (chart and not name.startswith("$") and not is_remote(name)):
                return self._with_file_elsewhere(name, source)
            values.append(ValueFile(file, bool(options["ignoreMissingValueFiles"])))
        if inline := options["valuesObject"].mapping or self._parsed(options["values"].text):
            values.append(inline)
        parameters = []
        for entry in options["fileParameters"]:
            if (file := self._file(entry["path"].text, source, path)) is None:
                return self._with_file_elsewhere(entry["path"].text, source)
            parameters.append((entry["name"].text, file))
        return Helm(
            path,
            options["releaseName"].text or self._name,
            options["namespace"].text or self._namespace,
            values,
            list(self._helm_flags(source)),
            parameters,
            chart,
            _capabilities(options),
        )

    def _with_file_elsewhere(self, name: str, source: Field) -> Elsewhere:
        references = [other.mapping for other in self._written if other["ref"]]
        return Elsewhere(f"the values file {name}", source.mapping | {"references": references})

    def _parsed(self, text: str) -> Data:
        try:
            documents = lenient.documents(Text(text, f"the values of the Application {self._name}"))
            return next((dig_map(value.data) for value in documents), {})
        except InputError as error:
            self._context.findings += error.findings
            return {}

    def _file(self, name: str, source: Field, path: str) -> str | None:
        """Returns a path from the top of the repo, or None for a file of another source."""
        name, files = self._expanded(name, source), self._context.snapshot
        reference, _, rest = name.partition("/")
        if reference[:1] == "$" and (other := self._references.get(reference[1:])):
            return None if self._elsewhere(other, rest, join(rest) in files.blobs) else join(rest)
        return name if is_remote(name) else join(name[1:] if name[:1] == "/" else f"{path}/{name}")

    def _helm_flags(self, source: Field) -> Iterator[str]:
        options = source["helm"]
        for entry in options["parameters"]:
            value = self._expanded(entry["value"].text, source)
            if not (value.startswith("{") and value.endswith("}")):
                value = re.sub(r"(?<!\\),", r"\\,", value)
            yield f"--set{'-string' if entry['forceString'] else ''}={entry['name'].text}={value}"
        yield from (flag for key, flag in _HELM_SWITCHES.items() if options[key])
        if not options["skipCrds"]:
            yield "--include-crds"

    def _expanded(self, text: str, source: Field) -> str:
        """Fills in the part of Argo CD's build environment that no commit changes."""
        known = {
            "NAME": self._name,
            "NAMESPACE": self._namespace,
            "SOURCE_PATH": source["path"].text,
            "SOURCE_REPO_URL": source["repoURL"].text,
            "SOURCE_TARGET_REVISION": source["targetRevision"].text,
        }
        pattern = r"\$\{ARGOCD_APP_(\w+)\}|\$ARGOCD_APP_(\w+)"
        return re.sub(pattern, lambda match: known.get(match[1] or match[2], match[0]), text)


def _capabilities(options: Field) -> Capabilities:
    return Capabilities(options["kubeVersion"].text, tuple(options["apiVersions"].texts))


def _edits(options: Field) -> Data:
    same = ("namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches", "components")
    edits: Data = {key: options[key].value for key in same}
    edits["images"] = list(map(_image, options["images"].texts))
    edits["replicas"] = [
        {"name": entry["name"].text, "count": _count(entry["count"].value)}
        for entry in options["replicas"]
    ]
    if (labels := options["commonLabels"].mapping) and options["labelWithoutSelector"]:
        edits["labels"] = [
            {"pairs": labels, "includeTemplates": bool(options["labelIncludeTemplates"])}
        ]
    else:
        edits["commonLabels"] = labels
    return {key: value for key, value in edits.items() if value}


def _count(value: Any) -> Any:
    return int(value) if isinstance(value, str) and value.isdecimal() else value


def _image(text: str) -> Data:
    """Parses `[name=]image[:tag][@digest]`, as `kustomize edit set image` does."""
    name, _, image = text.rpartition("=")
    image, _, digest = image.partition("@")
    tagged = re.fullmatch(r"(.*):([^/]*)", image)
    image, tag = tagged.groups() if tagged else (image, "")
    fields = {"name": name or image, "newName": name and image, "newTag": tag, "digest": digest}
    return {key: value for key, value in fields.items() if value}
