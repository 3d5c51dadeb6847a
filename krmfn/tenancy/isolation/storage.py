"""Claims and pods that choose storage which may be another member's."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import dig_map
from krmfn.kube import pod_specs
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

# The node mounts these with its own rights and address. Pod Security's baseline allows them.
_DISKS_AND_SHARES = (
    *("awsElasticBlockStore", "azureDisk", "cephfs", "cinder", "fc", "flexVolume", "flocker"),
    *("gcePersistentDisk", "glusterfs", "iscsi", "nfs", "photonPersistentDisk", "portworxVolume"),
    *("quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume"),
)


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    specs = [spec for spec in pod_specs.of(item) if spec.mapping.get("volumes")]
    has_claims = "volumeClaimTemplates" in dig_map(item.data, "spec")
    if not (specs or has_claims or item.kind == "PersistentVolumeClaim"):
        return
    for claim in pod_specs.claims(item):
        yield from _claim(claim["spec"], boundary)
    if boundary.pod_security in ("restricted", "privileged"):  # Refused, or the platform's wish.
        return
    for volume in (volume for spec in specs for volume in spec["volumes"]):
        for source in volume:
            if source.key in _DISKS_AND_SHARES and source.is_set:
                name = volume["name"].text
                message = (
                    f"the volume {name} has the node mount {source.key} storage, with no claim"
                )
                yield Reach(source, rules.FOREIGN_VOLUME, message)


def _claim(spec: Field, boundary: Boundary) -> Iterator[Reach]:
    name, source = spec["volumeName"], spec["dataSourceRef"]["namespace"]
    if name.text and name.text not in boundary.volumes:
        message = f"the claim takes the existing volume {name.text}, whoever's data it holds"
        yield Reach(name, rules.FOREIGN_VOLUME, message)
    if spec["selector"] and not boundary.volumes:
        message = "the claim's selector takes an existing volume, whoever's data it holds"
        yield Reach(spec["selector"], rules.FOREIGN_VOLUME, message)
    if boundary.is_foreign(source.text):
        message = f"the claim copies data from the namespace {source.text}"
        yield Reach(source, rules.FOREIGN_VOLUME, message)
