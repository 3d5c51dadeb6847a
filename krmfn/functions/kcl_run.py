"""KCLRun: a KCL program on the items, as krm-kcl runs it."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data, dig, drop, put, same, type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.functions import placement
from krmfn.functions.resource_list import ResourceList
from krmfn.kcl.program import Program
from krmfn.kube import krm_annotations
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.resource import Cause, Field, Resource

_MOST_TO_BLAME = 200


def kcl_run(resource_list: ResourceList) -> ResourceList:
    chosen = [item for item in resource_list.items if _matches(resource_list.spec, item)]
    if resource_list.context.admission and resource_list.items and not chosen:
        return (
            resource_list  # A request that it does not match must not wait for it, or fail with it.
        )
    program = program_of(resource_list)
    outcome = program.run(_numbered(chosen))
    notes = list(program.warnings)
    if outcome.printed.strip():
        notes.append(
            resource_list.spec["source"].breaks(rules.KCL_PRINTED, outcome.printed.strip())
        )
    if outcome.fault:
        return resource_list.answer(
            resource_list.items, [*notes, *_blamed(outcome.fault, program, chosen)]
        )
    if resource_list.mode == "validate" or outcome.documents in ([], [{}]):
        return resource_list.answer(resource_list.items, notes)
    made = _objects(outcome.documents, resource_list.spec["source"])
    if not (program.reads_items or any(map(_is_copy, made))):
        return resource_list.answer(placement.with_generated(resource_list, made), notes)
    return resource_list.answer(
        _merged(resource_list.items, chosen, made, resource_list.spec["source"].cause()), notes
    )


def program_of(resource_list: ResourceList) -> Program:
    config, context = resource_list.spec.resource, resource_list.context
    if context.settings.is_untrusted:
        message = "a KCLRun in a member's folder is never run"
        raise InputError(config.at("kind").breaks(rules.FUNCTION_IN_MEMBER, message))
    folders = [
        context.tree.on_disk(path) for path in (os.path.dirname(config.file), context.folder)
    ]
    return Program(config, folders, context.settings, confined=context.confines_kcl)


def _matches(spec: Field, item: Resource) -> bool:
    if item.group in ("krm.kcl.dev", "kpt.dev") or krm_annotations.is_kustomization(item):
        return False
    wanted = {"apiVersions": item.api_version, "kinds": item.kind}
    resource_rules = spec["matchConstraints"]["resourceRules"]
    return not resource_rules or any(
        all(not rule[key] or {"*", value} & set(rule[key].texts) for key, value in wanted.items())
        for rule in resource_rules
    )


def _numbered(items: Sequence[Resource]) -> list[Data]:
    """Programs expect the annotations of kyaml's reader. They also tell which item came back."""
    return [
        krm_annotations.annotated(item, dict.fromkeys(krm_annotations.INDEX, str(index))).data
        if isinstance(item.data.get("metadata"), dict | None)
        else item.data
        for index, item in enumerate(items)
    ]


def _blamed(fault: Finding, program: Program, items: list[Resource]) -> Iterator[Finding]:
    """KCL stops at the first failure and names no object. Trying each item alone finds them all.

    That is done only for a fault that needs an item, and that one item alone gives too.
    """
    if (
        fault.rule is rules.KCL_ASSERTION
        and len(items) <= _MOST_TO_BLAME
        and not program.run([]).fault
    ):
        alone = {item: program.run(_numbered([item])).fault for item in items}
        if fault in alone.values():
            for item, own in alone.items():
                if own and own.rule is rules.KCL_ASSERTION and _needs(program, item, own, alone):
                    fix = f"change the object, or the assertion at {own.place}"
                    yield item.at().breaks(own.rule, own.message, fix)
            return
    yield fault


def _needs(
    program: Program, item: Resource, fault: Finding, alone: dict[Resource, Finding | None]
) -> bool:
    """It also fails among the sound items, so its fault is not just that it was alone."""
    company = [other for other, own in alone.items() if other is item or not own]
    return len(company) == 1 or program.run(_numbered(company)).fault == fault


def _objects(documents: list[Any], source: Field) -> list[Resource]:
    if len(documents) == 1 and isinstance(documents[0], dict) and "items" in documents[0]:
        documents = [documents[0]["items"] or []]
    values = [one for each in documents for one in (each if isinstance(each, list) else [each])]
    for value in (value for value in values if value is not None):
        if not (isinstance(value, dict) and "kind" in value):
            what = "a mapping with no kind" if isinstance(value, dict) else type_name(value)
            message, fix = f"the program gives {what}", "put the objects in a list named `items`"
            raise InputError(source.breaks(rules.KCL_FAILED, message, fix))
    return [Resource(value) for value in values if value is not None]


def _merged(
    items: list[Resource], chosen: list[Resource], made: list[Resource], cause: Cause
) -> list[Resource]:
    """An item that comes back keeps its place and its text. New objects go last."""
    waiting = {str(index): item for index, item in enumerate(chosen)}
    by_identity = {item.identity: index for index, item in waiting.items()}
    returned: dict[Resource, Resource] = {}
    new = []
    # Those that kept their name go first, so that a copy cannot take the original's place.
    for result in sorted(made, key=lambda result: result.identity not in by_identity):
        index = krm_annotations.annotation(result, krm_annotations.INDEX)
        if index not in waiting or waiting[index].kind != result.kind:
            index = by_identity.get(result.identity, "")
        if original := waiting.pop(index, None):
            data = _unnumbered(result, original)
            returned[original] = (
                original if same(data, original.data) else original.edited(data, cause)
            )
        else:
            new.append(krm_annotations.stripped(result) if _is_copy(result) else result)
    gone = set(waiting.values())
    return [*(returned.get(item, item) for item in items if item not in gone), *new]


def _is_copy(item: Resource) -> bool:
    return bool(krm_annotations.annotation(item, krm_annotations.INDEX))


def _unnumbered(result: Resource, original: Resource) -> Data:
    own = {
        key: text for key, text in result.annotations.items() if key not in krm_annotations.INDEX
    }
    annotations = krm_annotations.of(original) | own
    data: Data = result.data
    if not isinstance(data.get("metadata"), dict):
        return data
    if annotations or "annotations" in original.at("metadata").mapping:
        blank: Data | None = None if dig(original.data, *ANNOTATIONS) is None else {}
        data = put(data, ANNOTATIONS, annotations or blank)
    elif "annotations" in data["metadata"]:
        data = drop(data, ANNOTATIONS)
    return data if data["metadata"] or "metadata" in original.data else drop(data, ("metadata",))
