"""Checks how containers use a pod's volumes."""

from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.wording import Findings, forbidden, invalid, not_found
from krmfn.kube.resource import Field

_USES = frozenset(("volumeMounts", "volumeDevices"))


def check(pod: Field, all_containers: list[Field]) -> Findings:
    if all(_USES.isdisjoint(container.mapping) for container in all_containers):
        return
    volumes = {volume.get("name"): volume for volume in pod.value.get("volumes") or () if volume}
    if pod.resource.kind == "StatefulSet":
        for claim in pod.resource.at("spec", "volumeClaimTemplates"):
            volumes[claim["metadata"]["name"].text] = {"persistentVolumeClaim": {}}
    for container in all_containers:
        if "volumeMounts" in container.mapping:
            yield from _mounts(container, volumes)
        if "volumeDevices" in container.mapping:
            yield from _devices(container, volumes)


def _mounts(container: Field, volumes: dict[str, Data]) -> Findings:
    paths: set[str | None] = set()
    for mount in container["volumeMounts"]:
        values = mount.mapping
        if (name := values.get("name")) and name not in volumes:
            yield _no_such_volume(mount["name"])
        if (path := values.get("mountPath")) and path in paths:
            yield invalid(mount["mountPath"], "must be unique")
        paths.add(path)
        if values.get("subPath") and values.get("subPathExpr"):
            yield invalid(mount["subPathExpr"], "subPathExpr and subPath are mutually exclusive")
        propagation = values.get("mountPropagation")
        if propagation == "Bidirectional" and not container["securityContext"]["privileged"]:
            detail = "Bidirectional mount propagation is available only to privileged containers"
            yield forbidden(mount["mountPropagation"], detail)
        if values.get("recursiveReadOnly") in ("Enabled", "IfPossible"):
            recursive, head = mount["recursiveReadOnly"], "may only be specified when"
            if not values.get("readOnly"):
                yield forbidden(recursive, f"{head} readOnly is true")
            if propagation not in (None, "None"):
                yield forbidden(recursive, f"{head} mountPropagation is None or not specified")


def _devices(container: Field, volumes: dict[str, Data]) -> Findings:
    mounted = {mount["name"].text: mount["mountPath"].text for mount in container["volumeMounts"]}
    names, paths, mount_paths = set[str](), set[str](), set(mounted.values())
    for device in container["volumeDevices"]:
        name, path = device["name"], device["devicePath"]
        volume = volumes.get(name.text)
        if name and volume is None:
            yield _no_such_volume(name)
        elif volume and all(
            volume.get(key) is None for key in ("persistentVolumeClaim", "ephemeral")
        ):
            types = "PersistentVolumeClaim or Ephemeral"
            yield invalid(name, f"can only use volume source type of {types} for block mode")
        yield from (
            invalid(field, "must be unique")
            for field, seen in ((name, names), (path, paths))
            if field and field.text in seen
        )
        names.add(name.text)
        paths.add(path.text)
        if must.no_backsteps(path.text):
            yield invalid(path, "can not contain backsteps ('..')")
        if name and name.text in mounted:
            yield invalid(name, "must not already exist in volumeMounts")
        if path and path.text in mount_paths:
            yield invalid(path, "must not already exist as a path in volumeMounts")


def _no_such_volume(name: Field) -> Finding:
    return not_found(name)._replace(fix="name one of the pod's volumes")
