"""Checks a pod's volumes. The sources that a PersistentVolume can have too are in `storage`."""

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.storage import sources
from krmfn.kube.checks.wording import Findings, duplicates, forbidden, invalid
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

# In the order in which the server looks for them.
_SOURCES = (
    "emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs "
    "flocker persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap "
    "azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk storageos projected "
    "scaleIO csi ephemeral image"
)


def of_pod(pod: Field) -> Findings:
    """Checks what must hold between the volumes."""
    if len(pod.value.get("volumes") or ()) > 1:
        yield from duplicates(volume["name"] for volume in pod["volumes"])
    if not (pods.is_of_pod(pod) and pod.resource.name):
        return
    generated = set()
    for name in (volume["name"] for volume in pod["volumes"] if volume["ephemeral"].is_set):
        generated.add(claim := f"{pod.resource.name}-{name.text}")
        for cause in problem.causes if (problem := names.dns_subdomain(claim)) else ():
            yield invalid(name, f'PVC name "{claim}": {cause}', name.text)
    for name in (volume["persistentVolumeClaim"]["claimName"] for volume in pod["volumes"]):
        if name.text in generated:
            yield invalid(
                name, "must not reference a PVC that gets created for an ephemeral volume"
            )


def _volume(volume: Field) -> Findings:
    """One with no source is an emptyDir, which is valid."""
    if len(volume.value.keys() - {"name"}) > 1:
        yield from sources.at_most_one(volume, _SOURCES)


def _empty_dir(source: Field) -> Findings:
    if (size := Quantity.parse(source["sizeLimit"].value)) and size.nanos < 0:
        yield forbidden(source["sizeLimit"], "SizeLimit field must be a valid resource quantity")


def _claim_template(template: Field) -> Findings:
    for entry in template["metadata"]:
        is_set = entry or entry.value == [] or (entry.key.startswith("deletion") and entry.is_set)
        if is_set and entry.key not in ("labels", "annotations"):
            yield forbidden(entry, "cannot be set")


def _projected(projected: Field) -> Findings:
    paths = set()
    for source in projected["sources"]:
        if sum(part.is_set for part in source) > 1:
            yield forbidden(source, "may not specify more than 1 volume type per source")
        for part in source:
            for path in (item["path"] for item in part["items"] if item["path"]):
                if path.text in paths:
                    shown = path.text if part.key == "downwardAPI" else part["name"].text
                    where = format_path(projected.path)
                    yield invalid(path, "conflicting duplicate paths", shown, where)
                paths.add(path.text)


CHECKS = Checks(
    structs={
        "core.v1.Volume": _volume,
        "core.v1.EmptyDirVolumeSource": _empty_dir,
        "core.v1.PersistentVolumeClaimTemplate": _claim_template,
        "core.v1.ProjectedVolumeSource": _projected,
    },
    constraints=[
        ("Volume", "name", names.dns_label),
        ("VolumeMount", "subPath subPathExpr", must.relative_path),
        ("GitRepoVolumeSource", "directory", must.relative_path),
        ("KeyToPath DownwardAPIVolumeFile ServiceAccountTokenProjection", "path", must.volume_file),
        ("KeyToPath DownwardAPIVolumeFile", "mode", must.file_mode),
        ("ConfigMapVolumeSource SecretVolumeSource", "defaultMode", must.file_mode),
        ("DownwardAPIVolumeSource ProjectedVolumeSource", "defaultMode", must.file_mode),
        ("ServiceAccountTokenProjection", "expirationSeconds", sources.token_lifetime),
    ],
    choices=[("VolumeMount", "recursiveReadOnly", "Disabled Enabled IfPossible")],
    also_required={
        **dict.fromkeys(("ConfigMapProjection", "ConfigMapVolumeSource"), "name"),
        "EphemeralVolumeSource": "volumeClaimTemplate",
        "SecretProjection": "name",
        "SecretVolumeSource": "secretName",
    },
    never_empty="mountPropagation recursiveReadOnly",
)
