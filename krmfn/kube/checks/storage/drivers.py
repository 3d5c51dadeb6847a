"""Checks the kinds of storage.k8s.io: classes, and what CSI drivers publish."""

from krmfn.core.data import format_path
from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.storage import sources
from krmfn.kube.checks.wording import (
    Findings,
    duplicate,
    duplicates,
    forbidden,
    invalid,
    required,
    too_long,
    too_many,
    unmet,
    unsupported,
)
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_MOST_PARAMETERS = 512
_MOST_PARAMETER_BYTES = 256 * 1024
_LONGEST_NODE_ID = 256


def _storage_class(storage_class: Field) -> Findings:
    yield from _parameters(storage_class["parameters"])
    if (policy := storage_class["reclaimPolicy"]) and policy.text not in ("Delete", "Retain"):
        yield unsupported(policy, ("Delete", "Retain"))
    seen: list[object] = [{}]  # The server takes an empty term for a repeated one.
    for term in storage_class["allowedTopologies"]:
        expressions = term["matchLabelExpressions"]
        yield from duplicates(expression["key"] for expression in expressions)
        for expression in expressions:
            yield from _repeated(list(expression["values"]))
        wanted = {part["key"].text: set(part["values"].texts) for part in expressions}
        if wanted in seen:
            yield duplicate(expressions, "")
        seen.append(wanted)


def _repeated(fields: list[Field]) -> Findings:
    """Unlike a name, an empty value counts."""
    yield from duplicates(fields)
    yield from [duplicate(field, "") for field in fields if not field][1:]


def _attributes_class(attributes: Field) -> Findings:
    if not attributes["parameters"]:
        yield required(attributes["parameters"], "must contain at least one key/value pair")
    yield from _parameters(attributes["parameters"])


def _parameters(parameters: Field) -> Findings:
    if len(parameters.mapping) > _MOST_PARAMETERS:
        yield too_many(parameters, _MOST_PARAMETERS)
    if "" in parameters.mapping:
        yield invalid(parameters, "field can not be empty.", "")
    size = sum(len(f"{entry.key}{entry.text}".encode(errors="replace")) for entry in parameters)
    if size > _MOST_PARAMETER_BYTES:
        yield too_long(parameters, _MOST_PARAMETER_BYTES)


def _driver(spec: Field) -> Findings:
    yield from _repeated([request["audience"] for request in spec["tokenRequests"]])


def _node(spec: Field) -> Findings:
    yield from duplicates(driver["name"] for driver in spec["drivers"])
    for driver in spec["drivers"]:
        if len(driver["nodeID"].text) > _LONGEST_NODE_ID:
            yield invalid(driver["nodeID"], f"must be {_LONGEST_NODE_ID} characters or less")
        path, seen = format_path(driver.path), set()
        for key in driver["topologyKeys"]:
            if key.text in seen:
                yield duplicate(key, key.text, path)
            seen.add(key.text)
            yield from unmet(key, names.qualified_name(key.text), key.text, path)


def _capacity(published: Field) -> Findings:
    capacity = published["capacity"]
    if (amount := Quantity.parse(capacity.value)) and amount.nanos < 0:
        yield invalid(capacity, "must be greater than or equal to 0", str(amount))


def _attachment_source(source: Field) -> Findings:
    inline, name = source["inlineVolumeSpec"], source["persistentVolumeName"]
    detail = "must specify exactly one of inlineVolumeSpec and persistentVolumeName"
    if inline.is_set == name.is_set:
        yield forbidden(source, detail) if name.is_set else required(source, detail)
    elif name.value == "":
        yield required(name, "must specify non empty persistentVolumeName")


def _provisioner(name: str) -> str | None:
    return names.qualified_name(name.lower())


CHECKS = Checks(
    structs={
        "storage.v1.StorageClass": _storage_class,
        "storage.v1.VolumeAttributesClass": _attributes_class,
        "storage.v1.CSIDriverSpec": _driver,
        "storage.v1.CSINodeSpec": _node,
        "storage.v1.CSIStorageCapacity": _capacity,
        "storage.v1.VolumeAttachmentSource": _attachment_source,
    },
    constraints=[
        ("StorageClass", "provisioner", _provisioner),
        ("VolumeAttributesClass", "driverName", _provisioner),
        ("TopologySelectorLabelRequirement", "key", names.qualified_name),
        ("CSIDriverSpec", "nodeAllocatableUpdatePeriodSeconds", must.at_least(10)),
        ("TokenRequest", "expirationSeconds", sources.token_lifetime),
        ("CSINodeDriver", "name", sources.driver_name),
        ("VolumeNodeResources", "count", must.not_negative),
        ("CSIStorageCapacity", "storageClassName", names.dns_subdomain),
        ("VolumeAttachmentSpec", "attacher", sources.driver_name),
        ("VolumeAttachmentSpec", "nodeName", names.dns_subdomain),
        ("VolumeAttachmentSource", "persistentVolumeName", names.dns_subdomain),
    ],
    choices=[
        ("StorageClass", "reclaimPolicy", ""),
        ("CSIDriverSpec", "fsGroupPolicy", "File None ReadWriteOnceWithFSType"),
        ("CSIDriverSpec", "volumeLifecycleModes", "Persistent Ephemeral"),
    ],
    not_required={
        "CSIDriver": "spec",
        "CSINode": "spec",
        "CSINodeSpec": "drivers",
        "TokenRequest": "audience",
    },
    zero_if_missing={
        "CSIStorageCapacity": "storageClassName",
        "TopologySelectorLabelRequirement": "key",
        "VolumeAttachmentSpec": "nodeName",
    },
    never_empty="fsGroupPolicy volumeBindingMode",
)
