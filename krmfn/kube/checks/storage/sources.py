"""Checks the sources of storage that pods and PersistentVolumes name."""

import re

from krmfn.core.data import format_path
from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, forbidden, invalid, required, unmet, unsupported
from krmfn.kube.resource import Field

_MISSPELT = {"cephfs": "cephFS", "downwardAPI": "downwarAPI"}
_ISCSI_NAMES = {
    "iqn": r"iqn\.[0-9]{4}-[0-9]{2}\.[-.A-Za-z0-9]+:[^,;*&$|\s]+\Z",
    "eui": r"^eui.[A-Za-z0-9]{16}\Z",
    "naa": r"^naa.[A-Za-z0-9]{32}\Z",
}
_MANAGED_DISK = (
    "/subscriptions/{sub-id}/resourcegroups/{group-name}"
    "/providers/microsoft.compute/disks/{disk-id}"
)
_BLOB_DISK = "https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd"
_HOST_AND_PORT = r"(\[[^][]*\]|[^][:]*):[^][:]*"
_REGISTRY = "must be a host:port pair or multiple pairs separated by commas"
_CHECKED_SECRETS = ("controllerExpand", "controllerPublish", "nodeExpand", "nodePublish")


def at_most_one(volume: Field, sources: str) -> Findings:
    for key in [key for key in sources.split() if volume[key].is_set][1:]:
        if key == "flexVolume" and not _is_of_pod(volume[key]):
            continue  # The server overlooks it.
        path = format_path((*volume.path, _MISSPELT.get(key, key)))
        yield forbidden(volume[key], "may not specify more than 1 volume type", path)


def driver_name(name: str) -> str | None:
    """Checks the name of a CSI driver."""
    return names.dns_subdomain(name.lower(), 63)


def token_lifetime(seconds: int) -> str | None:
    if seconds < 600:
        return "may not specify a duration less than 10 minutes"
    return "may not specify a duration larger than 2^32 seconds" if seconds > 2**32 else None


def _secret(source: Field, key: str = "secretRef") -> Findings:
    """A volume of a pod names a Secret in the pod's namespace. Any other names the namespace."""
    needed = ("name",) if _is_of_pod(source) else ("name", "namespace")
    if source[key].is_set:
        yield from (required(source[key][part]) for part in needed if not source[key][part])


def _is_of_pod(source: Field) -> bool:
    return type(source.path[-2]) is int


def _csi(source: Field) -> Findings:
    for key in (f"{use}SecretRef" for use in _CHECKED_SECRETS):
        yield from _secret(source, key)
        if name := source[key]["name"]:
            yield from unmet(name, names.dns_subdomain(name.text))
        if namespace := source[key]["namespace"]:
            yield from unmet(namespace, names.dns_label(namespace.text))


def _iscsi(source: Field) -> Findings:
    secret, initiator = source["secretRef"], source["initiatorName"]
    if source["iqn"]:
        yield from _iscsi_name(source["iqn"])
    if initiator.is_set:
        yield from _iscsi_name(initiator)
        owner = source.resource.at(*source.path[:-1])["name"].text
        name = owner if _is_of_pod(source) else source.resource.name
        if len(f"{name}:{source['targetPortal'].text}".encode(errors="replace")) > 64:
            detail = "Total length of <volume name>:<iscsi.targetPortal> must be under 64 "
            detail += "characters if iscsi.initiatorName is specified."
            path = (
                (*source.path[:-1], "name")
                if _is_of_pod(source)
                else (*source.path, "targetportal")
            )
            shown = name if _is_of_pod(source) else source["targetPortal"].text
            yield invalid(source["targetPortal"], detail, shown, format_path(path))
    if (source["chapAuthDiscovery"] or source["chapAuthSession"]) and not secret.is_set:
        yield required(secret)
    elif secret.is_set and not (secret["name"] or _is_of_pod(source)):
        yield required(secret["name"])


def _iscsi_name(name: Field) -> Findings:
    pattern, path = _ISCSI_NAMES.get(name.text[:3]), (*name.path[:-1], name.key.lower())
    if not (pattern and re.search(pattern, name.text, re.ASCII)):
        is_explained = not pattern and len(name.path) > 3
        detail = "must be valid format" + " starting with iqn, eui, or naa" * is_explained
        yield invalid(name, detail, path=format_path(path))


def _fibre_channel(source: Field) -> Findings:
    targets, lun = source["targetWWNs"], source["lun"]
    if not (targets or source["wwids"]):
        yield required(targets, "must specify either targetWWNs or wwids, but not both")
    elif targets and source["wwids"]:
        yield invalid(targets, "targetWWNs and wwids can not be specified simultaneously")
    if targets and not lun.is_set:
        yield required(lun, "lun is required if targetWWNs is specified")
    elif targets:
        yield from unmet(lun, must.between(0, 255)(lun.number))


def _flex_volume(source: Field) -> Findings:
    for option in source["options"]:
        if f".{option.key.partition('/')[0].lower()}".endswith((".kubernetes.io", ".k8s.io")):
            detail = "kubernetes.io and k8s.io namespaces are reserved"
            yield invalid(option, detail, option.key)


def _flocker(source: Field) -> Findings:
    name, uid = source["datasetName"], source["datasetUUID"]
    if not (name or uid):
        yield required(source, "one of datasetName and datasetUUID is required")
    elif name and uid:
        detail = "datasetName and datasetUUID can not be specified simultaneously"
        yield invalid(source, detail, "resource")
    if "/" in name.text:
        yield invalid(name, "must not contain '/'")


def _azure_disk(source: Field) -> Findings:
    uri, is_managed = source["diskURI"], source["kind"].text == "Managed"
    if uri and not uri.text.startswith("/subscriptions/" if is_managed else "https://"):
        yield unsupported(uri, [_MANAGED_DISK if is_managed else _BLOB_DISK])


def _azure_file(source: Field) -> Findings:
    if source["secretNamespace"].value == "":
        yield required(source["secretNamespace"])


def _endpoints_namespace(name: str) -> str | None:
    if not name:
        return "if the endpointnamespace is set, it must be a valid namespace name"
    return names.dns_label(name)


def _partition(number: int) -> str | None:
    return must.between(1, 255)(number) if number else None


def _registry(pairs: str) -> str | None:
    return (
        None if all(re.fullmatch(_HOST_AND_PORT, pair) for pair in pairs.split(",")) else _REGISTRY
    )


def _tenant(name: str) -> str | None:
    return "must be a UUID and may not exceed a length of 64 characters" if len(name) > 64 else None


def _both(name: str) -> tuple[str, str]:
    """Returns the structs of a source in a pod and in a PersistentVolume."""
    return f"{name}VolumeSource", f"{name}PersistentVolumeSource"


_OF_BOTH = {
    "CSI": _csi,
    "Cinder": _secret,
    "Flex": _flex_volume,
    "ISCSI": _iscsi,
    "StorageOS": _secret,
}

CHECKS = Checks(
    structs={
        **{
            f"core.v1.{struct}": check for name, check in _OF_BOTH.items() for struct in _both(name)
        },
        "core.v1.AzureDiskVolumeSource": _azure_disk,
        "core.v1.AzureFilePersistentVolumeSource": _azure_file,
        "core.v1.FCVolumeSource": _fibre_channel,
        "core.v1.FlockerVolumeSource": _flocker,
    },
    constraints=[
        ("AWSElasticBlockStoreVolumeSource GCEPersistentDiskVolumeSource", "partition", _partition),
        (" ".join(_both("CSI")), "driver", driver_name),
        ("GlusterfsPersistentVolumeSource", "endpointsNamespace", _endpoints_namespace),
        ("HostPathVolumeSource LocalVolumeSource", "path", must.no_backsteps),
        (" ".join(_both("ISCSI")), "lun", must.between(0, 255)),
        ("NFSVolumeSource", "path", must.absolute_path),
        ("QuobyteVolumeSource", "registry", _registry),
        ("QuobyteVolumeSource", "tenant", _tenant),
        (" ".join(_both("StorageOS")), "volumeName volumeNamespace", names.dns_label),
    ],
    also_required=dict.fromkeys((*_both("ScaleIO"), *_both("StorageOS")), "volumeName"),
    not_required=dict.fromkeys(_both("ScaleIO"), "secretRef"),
    why_required={"QuobyteVolumeSource.registry": _REGISTRY},
    never_empty="cachingMode AzureDiskVolumeSource.kind endpointsNamespace",
)
