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

_MAX_ITEMS_TO_ISOLATE = 200


def kcl_run(resource_list: ResourceList) -> ResourceList:
    items, source = resource_list.items, resource_list.spec["source"]
    matched = [item for item in items if _matches(resource_list.spec, item)]
    if resource_list.context.admission and items and not matched:
        return resource_list  # A request that does not match must not wait for it, or fail with it.
    program = _load_program(resource_list)
    outcome = program.run(_numbered(matched))
    findings = list(program.warnings)
    if printed := outcome.printed.strip():
        findings.append(source.breaks(rules.KCL_PRINTED, printed))
    if outcome.error:
        findings += _errors_by_item(outcome.error, program, matched)
    elif resource_list.mode != "validate" and outcome.documents not in ([], [{}]):
        results = _objects(outcome.documents, source)
        if program.reads_items or any(map(_is_copy, results)):
            items = _merged(items, matched, results, source.cause())
        else:
            items = placement.with_generated(resource_list, results)
    return resource_list.answer(items, findings)


def _load_program(resource_list: ResourceList) -> Program:
    config, context = resource_list.spec.resource, resource_list.context
    if context.settings.is_untrusted:
        message = "a KCLRun in a member's folder is never run"
        raise InputError(config.at("kind").breaks(rules.FUNCTION_IN_MEMBER, message))
    folders = list(map(context.tree.on_disk, (os.path.dirname(config.file), context.folder)))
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


def _errors_by_item(error: Finding, program: Program, items: list[Resource]) -> Iterator[Finding]:
    """KCL stops at the first failure and names no object. Running each item alone finds them all.

    That is done only for an assertion that passes with no items, and that one item alone fails.
    """
    can_isolate = error.rule is rules.KCL_ASSERTION and len(items) <= _MAX_ITEMS_TO_ISOLATE
    alone = {}
    if can_isolate and not program.run([]).error:
        alone = {item: program.run(_numbered([item])).error for item in items}
    if error not in alone.values():
        yield error
        return
    for item, failure in alone.items():
        if failure and failure.rule is rules.KCL_ASSERTION:
            # It must fail among the valid items too, or else it failed only for being alone.
            group = [other for other in alone if other is item or not alone[other]]
            if len(group) == 1 or program.run(_numbered(group)).error == failure:
                fix = f"change the object, or the assertion at {failure.place}"
                yield item.at().breaks(failure.rule, failure.message, fix)


def _objects(documents: list[Any], source: Field) -> list[Resource]:
    if len(documents) == 1 and isinstance(documents[0], dict) and "items" in documents[0]:
        documents = [documents[0]["items"] or []]
    lists = (document if isinstance(document, list) else [document] for document in documents)
    values = [value for entries in lists for value in entries if value is not None]
    for value in values:
        if not (isinstance(value, dict) and "kind" in value):
            what = "a mapping with no kind" if isinstance(value, dict) else type_name(value)
            message, fix = f"the program returns {what}", "put the objects in a list named `items`"
            raise InputError(source.breaks(rules.KCL_FAILED, message, fix))
    return [Resource(value) for value in values]


def _merged(
    items: list[Resource], matched: list[Resource], results: list[Resource], cause: Cause
) -> list[Resource]:
    """An item that comes back keeps its place and its text. New objects go last."""
    pending = {str(index): item for index, item in enumerate(matched)}
    by_identity = {item.identity: index for index, item in pending.items()}
    returned: dict[Resource, Resource] = {}
    new = []
    # Those that kept their name go first, so that a copy cannot take the original's place.
    for result in sorted(results, key=lambda result: result.identity not in by_identity):
        index = krm_annotations.annotation(result, krm_annotations.INDEX)
        if index not in pending or pending[index].kind != result.kind:
            index = by_identity.get(result.identity, "")
        if original := pending.pop(index, None):
            data = _unnumbered(result, original)
            is_same = same(data, original.data)
            returned[original] = original if is_same else original.edited(data, cause)
        else:
            new.append(krm_annotations.stripped(result) if _is_copy(result) else result)
    dropped = set(pending.values())
    return [*(returned.get(item, item) for item in items if item not in dropped), *new]


def _is_copy(item: Resource) -> bool:
    return bool(krm_annotations.annotation(item, krm_annotations.INDEX))


def _unnumbered(result: Resource, original: Resource) -> Data:
    annotations = krm_annotations.of(original) | {
        key: text for key, text in result.annotations.items() if key not in krm_annotations.INDEX
    }
    data: Data = result.data
    if not isinstance(data.get("metadata"), dict):
        return data
    if annotations or "annotations" in original.at("metadata").mapping:
        blank: Data | None = None if dig(original.data, *ANNOTATIONS) is None else {}
        data = put(data, ANNOTATIONS, annotations or blank)
    elif "annotations" in data["metadata"]:
        data = drop(data, ANNOTATIONS)
    return data if data["metadata"] or "metadata" in original.data else drop(data, ("metadata",))
