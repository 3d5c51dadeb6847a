"""Checks a PersistentVolume, and the spec of one that a VolumeAttachment holds."""

from posixpath import normpath

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.checks import amounts
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.storage import claims, sources
from krmfn.kube.checks.wording import (
    Findings,
    forbidden,
    invalid,
    required,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

# In the order in which the server looks for them.
_SOURCES = (
    "hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte cephfs "
    "iscsi cinder fc flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume "
    "azureDisk scaleIO local storageos csi"
)
_WITHOUT_MOUNT_OPTIONS = (
    "hostPath flocker fc flexVolume photonPersistentDisk portworxVolume scaleIO local storageos csi"
)
_INLINE = "in the context of inline volumes"


def _spec(spec: Field, context: Context) -> Findings:
    yield from claims.modes_and_classes(spec)
    yield from _inline(spec) if spec.key == "inlineVolumeSpec" else _standalone(spec)
    yield from sources.at_most_one(spec, _SOURCES)
    if not any(spec[key].is_set for key in _SOURCES.split()):
        yield required(spec, "must specify a volume type")
    if spec["local"].is_set and not spec["nodeAffinity"].is_set:
        yield required(spec["nodeAffinity"], "Local volume requires node affinity")
    policy, host_path = spec["persistentVolumeReclaimPolicy"], spec["hostPath"]["path"].text
    if policy.text == "Recycle" and not normpath(host_path).strip("/"):
        yield forbidden(policy, "may not be 'recycle' for a hostPath mount of '/'")
    name = spec["volumeAttributesClassName"]
    is_in_use = context.old is not None and context.old.at(*name.path).is_set
    if name.is_set and (is_in_use or context.api.has("VolumeAttributesClass")):
        if not name:
            yield required(name, "an empty string is disallowed")
        else:
            yield from unmet(name, names.dns_subdomain(name.text))
        if not spec["csi"].is_set:
            yield required(spec["csi"], "has to be specified when using volumeAttributesClassName")


def _standalone(spec: Field) -> Findings:
    capacity = spec["capacity"]
    sizes = pods.amounts(capacity)
    if not sizes:
        yield required(capacity)
    elif list(sizes) != ["storage"]:
        yield unsupported(capacity, ["storage"], dict(sorted(pods.as_strings(sizes).items())))
    elif (size := sizes["storage"]).nanos <= 0:
        path = f"{format_path(capacity.path)}[storage]"
        yield invalid(capacity["storage"], "must be greater than zero", str(size), path)
    else:
        yield from amounts.amount(capacity["storage"])
    options = spec.resource.at("metadata", "annotations")["volume.beta.kubernetes.io/mount-options"]
    if options and any(spec[key].is_set for key in _WITHOUT_MOUNT_OPTIONS.split()):
        detail = "may not specify mount options for this volume type"
        yield forbidden(options, detail, f"metadata.annotations.{options.key}")


def _inline(spec: Field) -> Findings:
    for field in (
        spec["claimRef"],
        spec["nodeAffinity"],
        spec["capacity"],
        spec["storageClassName"],
    ):
        if field or (field.is_set and field.key in ("claimRef", "nodeAffinity")):
            yield forbidden(field, f"may not be specified {_INLINE}")
    if not spec["csi"].is_set:
        yield required(spec["csi"], f"has to be specified {_INLINE}")
    if (policy := spec["persistentVolumeReclaimPolicy"]) and policy.text != "Retain":
        yield forbidden(policy, f"may only be Retain {_INLINE}")
    if (mode := spec["volumeMode"]).is_set and mode.text != "Filesystem":
        yield forbidden(mode, f"may not specify volumeMode other than Filesystem {_INLINE}")


CHECKS = Checks(
    contextual={"core.v1.PersistentVolumeSpec": _spec},
    choices=[("PersistentVolumeSpec", "accessModes volumeMode", "")],
    also_required={
        "PersistentVolume": "spec",
        "PersistentVolumeSpec": "accessModes",
        "VolumeNodeAffinity": "required",
    },
    why_required={"VolumeNodeAffinity.required": "must specify required node constraints"},
)
