"""Checks a PersistentVolumeClaim, and the templates of one."""

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.checks import amounts
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, forbidden, invalid, required, unmet, unsupported
from krmfn.kube.resource import Field
from krmfn.kube.volumes import CLAIM, DATA_SOURCES

_ACCESS_MODES = ("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod")
_VOLUME_MODES = ("Block", "Filesystem")


def modes_and_classes(spec: Field) -> Findings:
    """Checks the fields that a claim and a volume have in common."""
    modes, volume_mode = spec["accessModes"], spec["volumeMode"]
    for mode in modes:
        if mode.text not in _ACCESS_MODES:
            yield unsupported(mode, _ACCESS_MODES, path=format_path(modes.path))
    if "ReadWriteOncePod" in modes.texts and set(modes.texts) & set(_ACCESS_MODES[:3]):
        yield forbidden(modes, "may not use ReadWriteOncePod with other access modes")
    if volume_mode.is_set and volume_mode.text not in _VOLUME_MODES:
        yield unsupported(volume_mode, _VOLUME_MODES)
    if name := spec["storageClassName"]:
        yield from unmet(name, names.dns_subdomain(name.text))


def _claim(spec: Field, context: Context) -> Findings:
    if not spec["accessModes"]:
        yield required(spec["accessModes"], "at least 1 access mode is required")
    yield from modes_and_classes(spec)
    requests, path = spec["resources"]["requests"], f"{format_path(spec.path)}.resources[storage]"
    size = pods.amounts(requests).get("storage")
    if size is None:
        yield required(requests["storage"], path=path)
    elif size.nanos <= 0:
        yield invalid(requests["storage"], "must be greater than zero", str(size), path)
    else:
        yield from amounts.amount(requests["storage"])
    if (name := spec["volumeAttributesClassName"]) and context.api.has("VolumeAttributesClass"):
        yield from unmet(name, names.dns_subdomain(name.text))
    yield from _data_sources(spec, context)


def _data_sources(spec: Field, context: Context) -> Findings:
    source, reference = spec["dataSource"], spec["dataSourceRef"]
    is_built_in = (source["apiGroup"].text, source["kind"].text) in DATA_SOURCES
    was_set = context.old and context.old.at(*source.path).is_set
    if spec.resource.kind == CLAIM and not (is_built_in or reference.is_set or was_set):
        return  # The server drops such a dataSource.
    for field in (source, reference):
        if field.is_set:
            yield from _data_source(field, context)
    path = format_path(spec.path)
    if namespace := reference["namespace"]:
        yield from unmet(namespace, names.dns_label(namespace.text))
        if source.is_set:
            detail = "may not be specified when dataSourceRef.namespace is specified"
            yield invalid(source, detail, {}, path)
    elif source.is_set and reference.is_set and _target(source) != _target(reference):
        yield invalid(source, "must match dataSourceRef", {}, path)


def _data_source(source: Field, context: Context) -> Findings:
    group, kind = source["apiGroup"], source["kind"]
    yield from (required(source[key]) for key in ("name", "kind") if not source[key])
    if not group and kind.text != CLAIM:
        yield invalid(source, f"must be '{CLAIM}' when referencing the default apiGroup", kind.text)
    elif group and not context.is_unchanged(group):
        yield from unmet(group, names.dns_subdomain(group.text))


def _target(source: Field) -> tuple[object, str, str]:
    return source["apiGroup"].value, source["kind"].text, source["name"].text


CHECKS = Checks(
    contextual={"core.v1.PersistentVolumeClaimSpec": _claim},
    also_required={CLAIM: "spec"},
    by_hand=("PersistentVolumeClaimSpec", "TypedLocalObjectReference", "TypedObjectReference"),
)
