"""Checks the annotations that mean something on a pod."""

import json
import re
from typing import Any

from krmfn.core.data import format_path
from krmfn.kube import pods
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.pods import scheduling
from krmfn.kube.checks.wording import Findings, forbidden, invalid, quoted, unmet
from krmfn.kube.resource import Field

_POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_TOLERATIONS = "scheduler.alpha.kubernetes.io/tolerations"
_TOLERATION_TYPES = {
    **dict.fromkeys(("key", "operator", "value", "effect"), str),
    "tolerationSeconds": int,
}
# For each type of profile, how an annotation can name it.
_PROFILE_NAMES = {
    "RuntimeDefault": ("runtime/default", "docker/default"),
    "Unconfined": ("unconfined",),
}
_LOCAL = "localhost/"


def check(template: Field, context: Context) -> Findings:
    """Checks a Pod, or the template of one."""
    annotations, pod = template["metadata"]["annotations"], template["spec"]
    # The server leaves `metadata` out of the path in a template.
    base = format_path((*template.path, "annotations") if template.path else annotations.path)
    containers = (*pods.container_fields(pod), *pod["ephemeralContainers"])
    container_names = {container["name"].text for container in containers}
    for note in annotations:
        key, path = note.key, f"{base}[{note.key}]"
        if key.startswith(pods.APPARMOR_ANNOTATION):
            yield from _app_armor(note, container_names, path)
        elif key == _POD_SECCOMP or key.startswith(_SECCOMP):
            yield from _seccomp(note, f"{base}.{key}")
        elif key == _DELETION_COST and not _is_cost(note.text):
            yield invalid(note, "must be a 32bit integer", note.text, path)
        elif key == pods.MIRROR_ANNOTATION and not pod["nodeName"]:
            detail = "must set spec.nodeName if mirror pod annotation is set"
            yield invalid(note, detail, note.text, path)
        elif key == _TOLERATIONS and note:
            yield from _tolerations(note, base)
    has_profiles = any(key.startswith(pods.PROFILE_ANNOTATIONS) for key in annotations.mapping)
    if has_profiles and not (template.resource.kind == "StatefulSet" and context.api.minor < 34):
        yield from _agreement(annotations, pod, context)


def _is_cost(text: str) -> bool:
    return (
        bool(re.fullmatch(r"0|(-0*|(?=[1-9]))[0-9]{1,10}", text)) and -(2**31) <= int(text) < 2**31
    )


def _app_armor(note: Field, container_names: set[str], path: str) -> Findings:
    name = note.key.removeprefix(pods.APPARMOR_ANNOTATION)
    if name not in container_names:
        yield invalid(note, "container not found", name, path)
    if not (note.text in ("", "runtime/default", "unconfined") or note.text.startswith(_LOCAL)):
        finding = invalid(note, f"invalid AppArmor profile name: {quoted(note.text)}", path=path)
        yield finding._replace(fix="write runtime/default, unconfined or localhost/NAME")


def _seccomp(note: Field, path: str) -> Findings:
    if note.text.startswith(_LOCAL):
        file = note.text.removeprefix(_LOCAL)
        yield from unmet(note, must.relative_path(file), file, path)
    elif not any(note.text in names for names in _PROFILE_NAMES.values()):
        yield invalid(note, "must be a valid seccomp profile", note.text, path)


def _agreement(annotations: Field, pod: Field, context: Context) -> Findings:
    """A profile that both an annotation and a field name must be the same."""
    is_new_pod = pods.is_of_pod(pod) and not context.old
    if pods.is_of_pod(pod) and not is_new_pod:
        return
    yield from _same_profile(annotations[_POD_SECCOMP], pod["securityContext"]["seccompProfile"])
    for container in pods.container_fields(pod):
        name, security = container["name"].text, container["securityContext"]
        yield from _same_profile(annotations[_SECCOMP + name], security["seccompProfile"])
        note, profile = annotations[pods.APPARMOR_ANNOTATION + name], security["appArmorProfile"]
        # A new Pod's container takes its profile from the annotation, if that names one.
        if not profile.is_set and not (is_new_pod and _names_profile(note.text)):
            profile = pod["securityContext"]["appArmorProfile"]
        if pod["os"]["name"].text != "windows":
            yield from _same_profile(note, profile, security["appArmorProfile"])


def _names_profile(text: str) -> bool:
    file = text.removeprefix(_LOCAL)
    return text in ("runtime/default", "unconfined") or (text != file == file.strip() != "")


def _same_profile(note: Field, profile: Field, shown: Field | None = None) -> Findings:
    if note.key not in note.resource.at(*note.path[:-1]).mapping:
        return
    kind, what = profile["type"].text, profile.key.removesuffix("Profile").lower()
    shown = profile if shown is None else shown
    is_local = kind == "Localhost" and note.text.startswith(_LOCAL)
    if is_local and note.text.removeprefix(_LOCAL) != profile["localhostProfile"].value:
        detail = f"{what} profile in annotation and field must match"
        yield forbidden(shown["localhostProfile"], detail)
    elif not is_local and note.text not in _PROFILE_NAMES.get(kind, ()) and kind:
        yield forbidden(shown["type"], f"{what} type in annotation and field must match")


def _tolerations(note: Field, base: str) -> Findings:
    try:
        entries = json.loads(note.text)
        if type(entries) is not list and entries is not None:
            raise TypeError
        tolerations = [_toleration(entry) for entry in entries or ()]
    except (ValueError, TypeError, RecursionError):
        yield invalid(note, "must be a JSON list of tolerations", note.key, base)
        return
    written = format_path(note.path)
    for entry in Field(note.resource, note.path, tolerations):
        for finding in scheduling.toleration(entry):
            message = finding.message.replace(written, f"{base}.{note.key}", 1)
            yield finding._replace(message=message, field=note.path)


def _toleration(entry: Any) -> dict[str, Any]:
    """Reads one as Go does, which takes keys in any case. Raises TypeError."""
    if type(entry) is not dict and entry is not None:
        raise TypeError
    lowered = {key.lower(): value for key, value in (entry or {}).items()}
    values = {key: lowered.get(key.lower()) for key in _TOLERATION_TYPES}
    if any(type(values[key]) not in (kind, type(None)) for key, kind in _TOLERATION_TYPES.items()):
        raise TypeError
    return values
