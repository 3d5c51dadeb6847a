"""What an update may change in claims, volumes and their classes."""

from krmfn.core import rules
from krmfn.kube.checks.wording import Findings
from krmfn.kube.quantity import Quantity
from krmfn.kube.updates.change import Change

_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"
_SIZE = "resources.requests.storage"
_CANNOT_GROW = (
    "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc "
    "must support resize"
)
_BETA_LABELS = {
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
}


def claim(item: Change) -> Findings:
    """The messages are those for a claim that is not bound."""
    spec, annotation = item.at("spec"), item.at("metadata", "annotations", _CLASS_ANNOTATION)
    name, size = spec.at("storageClassName"), spec.at(*_SIZE.split("."))
    old_size, new_size = (Quantity.parse(side.value) or Quantity() for side in size.sides)
    conditions = {"volumeAttributesClassName": "if the claim is bound"}
    if old_size < new_size:
        conditions[_SIZE] = "if the claim is bound and its StorageClass allows expansion"
    if not spec.old["volumeName"]:
        conditions["volumeName"] = "if the claim is not bound yet, or to the volume that it has"
    if not (name.old.is_set or annotation.old.is_set):
        conditions["storageClassName"] = "if the cluster has not given it another default class"
    # The class may move from the annotation to the field.
    moves = not name.old.is_set and annotation.old.is_set and name.new.value == annotation.old.value
    if not (moves and annotation.new.value in (None, annotation.old.value)):
        yield from _class_annotation(annotation)
    what = "resources.requests and volumeAttributesClassName"
    detail = f"spec is immutable after creation except {what} for bound claims"
    refusals = list(spec.forbidden(detail, *conditions, *["storageClassName"] * moves))
    if old_size < new_size and _cannot_grow(item):
        refusals.append(size.refusal(size.new.breaks(rules.UPDATE_REFUSED, _CANNOT_GROW)))
    yield from refusals
    yield from spec.immutable("volumeMode", path="volumeMode")
    yield from _attributes_class(spec, is_certain=item.api.minor < 34)
    for key, condition in () if refusals else conditions.items():
        yield from spec.at(*key.split(".")).depends_on(condition)


def _class_annotation(annotation: Change) -> Findings:
    if annotation.old.text != annotation.new.text:
        yield from annotation.invalid(
            "field is immutable", path=f"metadata.annotations.{_CLASS_ANNOTATION}"
        )


def _cannot_grow(item: Change) -> bool:
    """The cluster's classes are known only from a snapshot."""
    name = item.old["metadata"]["annotations"][_CLASS_ANNOTATION]
    name = name if name.is_set else item.old["spec"]["storageClassName"]
    known = item.api.state.around(()) if item.api.state else ()
    classes = (one for one in known if (one.kind, one.name) == ("StorageClass", name.value))
    return any(not one.at("allowVolumeExpansion") for one in classes)


def _attributes_class(spec: Change, *, is_certain: bool) -> Findings:
    name = spec.at("volumeAttributesClassName")
    if is_certain and name.old.is_set and not name.new.is_set:
        yield from name.forbidden("update from non-nil value to nil is forbidden")


def volume(item: Change) -> Findings:
    spec = item.at("spec")
    fields = item.api.schema.structs[spec.kind]
    mutable = [key for key, kind in fields.items() if not kind.endswith("VolumeSource")]
    if not spec.old["csi"]["controllerExpandSecretRef"].is_set:
        mutable.append("csi.controllerExpandSecretRef")
    path = "spec.persistentvolumesource"
    yield from spec.forbidden(f"{path} is immutable after creation", *mutable, path=path)
    yield from spec.immutable("volumeMode", path="volumeMode")
    yield from _attributes_class(spec, is_certain=True)
    affinity = spec.at("nodeAffinity")
    if affinity.old.is_set and not _only_leaves_beta(affinity):
        detail = "field is immutable, except for updating from beta label to GA"
        yield from affinity.invalid(detail, path="nodeAffinity")


def _only_leaves_beta(affinity: Change) -> bool:
    if affinity.difference("required.nodeSelectorTerms.matchExpressions.key"):
        return False
    return all(
        key.new.text in (key.old.text, _BETA_LABELS.get(key.old.text))
        for term in affinity.at("required", "nodeSelectorTerms").entries()
        for key in (entry.at("key") for entry in term.at("matchExpressions").entries())
    )


def storage_class(item: Change) -> Findings:
    for key in ("parameters", "provisioner", "reclaimPolicy"):
        yield from item.at(key).exactly().forbidden(f"updates to {key} are forbidden.")
    yield from item.immutable("volumeBindingMode")


def attributes_class(item: Change) -> Findings:
    for key in ("driverName", "parameters"):
        yield from item.at(key).forbidden(f"updates to {key} are forbidden.")


def driver(item: Change) -> Findings:
    yield from item.immutable("spec.attachRequired", path="spec.attachedRequired")
    yield from item.immutable("spec.volumeLifecycleModes")


def node_drivers(item: Change) -> Findings:
    drivers = item.at("spec", "drivers")
    for old in drivers.old:
        for new in (entry for entry in drivers.new if entry["name"].text == old["name"].text):
            change = Change(old, new, drivers.kind[2:], item.api)
            yield from change.invalid("field is immutable", path="CSINodeDriver")
