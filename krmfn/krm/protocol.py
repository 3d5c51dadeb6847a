"""Reads a ResourceList and writes the response, by editing the text that came in."""

import os
import re
from collections.abc import Sequence
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data, dig, dig_list, dig_map, show, type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, has_errors
from krmfn.core.suggest import did_you_mean
from krmfn.core.text import escape_ci_commands, printable
from krmfn.files.tree import DiskTree, PackageTree
from krmfn.functions.context import Route, RunContext
from krmfn.krm.results import as_result
from krmfn.kube import krm_annotations, stream
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.krm_annotations import FUNCTION, INDEX, PACKAGE_PATH, PATH, annotation
from krmfn.kube.resource import Resource
from krmfn.yaml import reader, writer
from krmfn.yaml.document import Document
from krmfn.yaml.source import Source

VERSIONS = tuple(f"config.kubernetes.io/{name}" for name in ("v1", "v1beta1", "v1alpha1"))
IMAGE_MOUNT = "/platform"
MOUNT_VARIABLE = "KRMFN_PLATFORM_DIR"

_FIELDS = ("apiVersion", "kind", "metadata", "items", "functionConfig", "results")


def is_resource_list(documents: Sequence[Document]) -> bool:
    return any(dig(document.value, "kind") == "ResourceList" for document in documents)


def mount() -> str | None:
    """Returns where the platform repo is mounted. Only the container image sets this."""
    return os.environ.get(MOUNT_VARIABLE) or None


class Request:
    """One ResourceList from an orchestrator."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._list = stream.as_resource(documents[0].value, documents[0].spot)
        if len(documents) > 1:
            message = "a ResourceList must be the only document of the input"
            raise InputError(rules.INVALID_RESOURCE_LIST.found(message, documents[1].spot.place))
        _check(self._list)
        self.items = [stream.as_resource(item.value, item.spot) for item in self._list.at("items")]
        config = self._list.at("functionConfig")
        self.config = stream.as_resource(config.value, config.spot) if config else None
        self.context = self._detect_route()

    def answer(self, items: Sequence[Resource], findings: Sequence[Finding]) -> str:
        """On errors, returns the items unchanged: an empty response would delete them."""
        if has_errors(findings):
            items = self.items
        answer = {**self._list.data, "items": [item.data for item in items]}
        if findings:
            answer["results"] = [*dig_list(answer, "results"), *map(_escaped_result, findings)]
        parts = {id(item.data): item.spot for item in items if item.spot}
        return writer.write(answer, self._list.spot, parts)

    def _detect_route(self) -> RunContext:
        """The protocol does not name the caller, so this infers it from the annotations."""
        function = annotation(self.config, FUNCTION) if self.config else ""
        has_ids = any(krm_annotations.KUSTOMIZE_ID in item.annotations for item in self.items)
        has_paths = any(annotation(item, PATH) for item in self.items)
        # Under kustomize, the paths that some items have are made up.
        if has_paths and not has_ids:
            self._restore_files()
            return RunContext("kpt", PackageTree(self.items))
        in_image = mount() or (IMAGE_MOUNT if "container" in _runtimes(function) else None)
        route: Route = "kustomize" if function or has_ids else "pipe"
        return RunContext(route, DiskTree(), mount=in_image)

    def _restore_files(self) -> None:
        """Lets findings name the package's files. Lines of stdin would mean nothing there."""
        packages = [item.at(*ANNOTATIONS, PACKAGE_PATH).text for item in self.items]
        top = min(filter(None, packages), key=len, default="")
        self.items = [_in_file(item, top) for item in self.items]
        if config := self.config:
            twin = next((item for item in self.items if item.identity == config.identity), None)
            self.config = _in_file(config, top)
            if twin and twin.spot and config.spot and self.config is config:
                self.config = Resource(config.data, config.spot._replace(file=twin.spot.file))


def _escaped_result(finding: Finding) -> Data:
    """kpt prints a result verbatim, so control characters and CI commands are escaped."""

    def safe(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: safe(item) for key, item in value.items()}
        return escape_ci_commands(printable(value)) if isinstance(value, str) else value

    return {key: safe(value) for key, value in as_result(finding).items()}


def _check(resource_list: Resource) -> None:
    findings = []
    if resource_list.api_version not in VERSIONS:
        version = resource_list.at("apiVersion")
        message = f"a ResourceList of apiVersion {show(version.value)} is not supported"
        findings.append(version.breaks(rules.INVALID_RESOURCE_LIST, message))
    for field in resource_list.at():
        if field.key not in _FIELDS:
            message = f'unknown field "{field.key}"{did_you_mean(field.key, _FIELDS)}'
            findings.append(field.breaks(rules.INVALID_RESOURCE_LIST, message))
        elif field.key == "items" and not isinstance(field.value, list | None):
            message = f"items must be a list, not {type_name(field.value)}"
            findings.append(field.breaks(rules.INVALID_RESOURCE_LIST, message))
    if findings:
        raise InputError(*findings)


def _in_file(item: Resource, top_package: str) -> Resource:
    path = annotation(item, PATH)
    if not (path and item.spot):
        return item
    # In a subpackage, the path starts at the subpackage.
    package = item.at(*ANNOTATIONS, PACKAGE_PATH).text
    if package and top_package:
        path = os.path.join(os.path.relpath(package, top_package), path)
    index = annotation(item, INDEX)
    document = int(index) if re.fullmatch("[0-9]{1,9}", index) else 0
    place = Place(os.path.normpath(path), None, document)
    return Resource(item.data, item.spot._replace(file=place))


def _runtimes(function: str) -> list[str]:
    """Returns the keys of a function annotation, such as `container` or `exec`."""
    if not function:
        return []
    try:
        documents = reader.read(Source(function, "the function annotation", None))
    except InputError:
        return []
    return [key for document in documents for key in dig_map(document.value)]
