"""Checks volumes, claims and storage classes."""

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.checks import amounts
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, forbidden, invalid, required
from krmfn.kube.resource import Field


def claim(spec: Field) -> Findings:
    modes, requests = spec["accessModes"], spec["resources"]["requests"]
    if "ReadWriteOncePod" in modes.texts and len(set(modes.texts)) > 1:
        yield forbidden(modes, "may not use ReadWriteOncePod with other access modes")
    size = pods.amounts(requests).get("storage")
    path = f"{format_path(spec.path)}.resources[storage]"
    if size is None:
        yield required(requests["storage"], path=path)
    elif size.nanos <= 0:
        yield invalid(requests["storage"], "must be greater than zero", str(size), path)
    else:
        yield from amounts.amount(requests["storage"])


CHECKS = Checks(
    structs={
        "core.v1.PersistentVolumeClaimSpec": claim,
    },
    constraints=[
        (
            "PersistentVolumeClaimSpec",
            "storageClassName volumeAttributesClassName",
            names.dns_subdomain,
        ),
    ],
    also_required={
        "PersistentVolumeClaim": "spec",
        "PersistentVolumeClaimSpec": "accessModes",
    },
    not_required={
        "CSIDriver": "spec",
        "CSINodeSpec": "drivers",
    },
    never_empty="volumeMode",
)
