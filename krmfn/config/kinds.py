"""The kinds of config, and the modes that each can run in."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource

API_VERSION = "krmfn.dev/v1alpha1"
SNAPSHOT = "ClusterSnapshot"  # Of that version too, but no config.
TEMPLATE = "Template"  # Likewise.

Mode = Literal["generate", "mutate", "validate"]
MODES: tuple[Mode, ...] = ("generate", "mutate", "validate")


class Kind(NamedTuple):
    folder: str  # In the catalogue.
    modes: tuple[Mode, ...]  # The first is the default.
    main_map: str = ""  # In the ConfigMap form, keys that are not fields go into this map.
    api_version: str = API_VERSION


KINDS = {
    "Member": Kind("member", MODES),
    "Platform": Kind("platform", ("generate", "validate")),
    "WebService": Kind("web-service", ("generate",)),
    "Patch": Kind("patch", ("mutate",)),
    "SetQuota": Kind("set-quota", ("mutate",), "hard"),
    "SetNamespace": Kind("set-namespace", ("mutate",)),
    "SetLabels": Kind("set-labels", ("mutate",), "labels"),
    "SetAnnotations": Kind("set-annotations", ("mutate",), "annotations"),
    "InjectSidecar": Kind("inject-sidecar", ("mutate",)),
    "Validate": Kind("validate", ("validate",)),
    "Rules": Kind("rules", ("validate",)),
    "Pipeline": Kind("pipeline", MODES),
    "KCLRun": Kind("kcl-run", ("mutate", "generate", "validate"), "params", "krm.kcl.dev/v1alpha1"),
    "ValidatingAdmissionPolicy": Kind(
        "validating-admission-policy", ("validate",), api_version="admissionregistration.k8s.io/v1"
    ),
}
WITH_SCHEMA = (*KINDS, TEMPLATE)


def is_a(resource: Resource, kind: str) -> bool:
    """Returns whether the resource has this built-in kind and its apiVersion."""
    return resource.kind == kind and resource.api_version == api_version_of(kind)


def is_built_in(config: Resource) -> bool:
    """Returns whether the kind is built in, whatever its version. The schema checks that."""
    kind = KINDS.get(config.kind)
    return kind is not None and (
        krm_annotations.is_krmfn_kind(config) or config.group == kind.api_version.partition("/")[0]
    )


def api_version_of(kind: str) -> str:
    """Returns the apiVersion that a config of this kind has."""
    if kind == "ConfigMap":
        return "v1"
    return KINDS[kind].api_version if kind in KINDS else API_VERSION


def find_kind(word: str, known: Iterable[str] = KINDS) -> str | None:
    """Finds a kind regardless of case and hyphens: `SetLabels` for `set-labels`."""
    return next((kind for kind in known if kind.lower() == word.lower().replace("-", "")), None)


def is_snapshot(text: str) -> bool:
    """Tells by its first lines whether a file is what `krmfn snapshot` prints."""
    head = text[:300]
    return SNAPSHOT in head and {f"apiVersion: {API_VERSION}", f"kind: {SNAPSHOT}"} <= set(
        head.splitlines()
    )
