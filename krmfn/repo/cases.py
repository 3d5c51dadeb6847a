"""A team's test cases: a folder with an input, a config or both, and what is expected of them."""

import difflib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from krmfn.core import atomic
from krmfn.core.data import same
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, has_errors
from krmfn.core.settings import Settings
from krmfn.discovery.paths import read_paths
from krmfn.files.manifests import (
    objects_in,
)
from krmfn.files.tree import DiskTree, Tree
from krmfn.functions import registry
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations, stream
from krmfn.kube.resource import Resource
from krmfn.kube.secrets import redacted
from krmfn.tenancy import layout
from krmfn.yaml import source, writer

OBJECTS, FINDINGS = layout.EXPECTED_FILES
INPUT, CONFIG = "input.yaml", "config.yaml"

_EXPECTATION = re.compile(r"(error|warning|info) +([^\s:]+)(?::\s*(.*))?")


class Outcome(NamedTuple):
    case: str
    faults: list[str]
    is_updated: bool = False


def find(tree: Tree, folder: str) -> Iterator[str]:
    """A config.yaml alone makes a case only below tests/, for the name is a common one."""
    names = tree.entries(folder)
    is_below_tests = "tests" in os.path.normpath(folder).split(os.sep)
    if {INPUT, OBJECTS, FINDINGS} & set(names) or (CONFIG in names and is_below_tests):
        yield os.path.normpath(folder)
        return
    for path in (os.path.join(folder, name) for name in names):
        if (
            tree.is_folder(path)
            and not layout.holds_members(tree, path)
            and not os.path.islink(path)
            and not _is_environment(path)
        ):
            yield from find(tree, path)


def run(case: str, settings: Settings, *, update: bool) -> Outcome:
    """With `update`, what a failing case gives is written as what is expected of it."""
    tree = DiskTree(case)
    try:
        objects, findings = _result(tree, settings)
    except UsageError as error:
        return Outcome(case, [str(error)])
    try:
        faults = _compared(tree, objects, findings)
    except InputError as error:  # The expectation itself cannot be read.
        faults = [f"{finding.place}: {finding.message}" for finding in error.findings]
    if not (faults and update):
        return Outcome(case, faults)
    _record(tree, objects, findings)
    return Outcome(case, [], is_updated=True)


def _is_environment(folder: str) -> bool:
    """A virtual environment holds krmfn's own examples."""
    return os.path.isfile(os.path.join(folder, "pyvenv.cfg"))


def _result(tree: Tree, settings: Settings) -> tuple[list[Resource], list[Finding]]:
    """What `krmfn --config config.yaml` makes of the input, with the Platform above in reach."""
    if not (tree.is_file(INPUT) or tree.is_file(CONFIG)):
        raise UsageError(f"the case has neither {INPUT} nor {CONFIG}")
    try:
        own = (
            registry.config_first(objects_in(tree, CONFIG), CONFIG) if tree.is_file(CONFIG) else []
        )
        items = read_paths(tree, filter(tree.is_file, [INPUT]))
        given = ResourceList(
            items,
            next(iter(own), None),
            context=RunContext("files", tree, settings),
            beside=own[1:],
        )
        answer = registry.run(given)
    except InputError as error:
        return [], list(error.findings)
    kept = [] if has_errors(answer.results) else filter(krm_annotations.is_deployable, answer.items)
    return list(kept), list(answer.results)


def _compared(tree: Tree, objects: list[Resource], findings: list[Finding]) -> list[str]:
    if not layout.is_test_case(tree, "."):
        return [f"there is no {OBJECTS} or {FINDINGS}; --update writes them"]
    faults = list(_finding_faults(tree, findings))
    if tree.is_file(OBJECTS):
        expected, actual = (
            sorted(side, key=lambda item: item.identity)
            for side in (objects_in(tree, OBJECTS), objects)
        )
        if not same(*([item.data for item in side] for side in (expected, actual))):
            old, new = _shown(expected, []), _shown(actual, expected)
            faults += difflib.unified_diff(old, new, OBJECTS, "what it gave", lineterm="", n=2)
    return faults


def _finding_faults(tree: Tree, findings: Sequence[Finding]) -> Iterator[str]:
    """Each line takes one finding. Information need not be listed."""
    text = source.from_file(tree.on_disk(FINDINGS), FINDINGS).text if tree.is_file(FINDINGS) else ""
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    left = list(findings)
    for line in sorted(lines, key=len, reverse=True):  # The most exact chooses first.
        if not (parts := _EXPECTATION.fullmatch(line)):
            yield f"{FINDINGS}: write `error RULE` or `warning RULE: words of the message`: {line}"
            continue
        head = f"{parts[1]} {parts[2]}:"
        fitting = (
            one for one in left if _line(one).startswith(head) and (parts[3] or "") in _line(one)
        )
        if found := next(fitting, None):
            left.remove(found)
        else:
            yield f"missing: {line}"
    yield from (f"not expected: {_line(found)}" for found in left if found.severity != "info")


def _record(tree: Tree, objects: list[Resource], findings: list[Finding]) -> None:
    lines = "".join(f"{_line(found)}\n" for found in findings if found.severity != "info")
    texts = {
        OBJECTS: None if has_errors(findings) else stream.write(objects),
        FINDINGS: lines or None,
    }
    for name, text in texts.items():
        if text is not None:
            atomic.write(tree.on_disk(name), text)
        else:
            with suppress(FileNotFoundError):
                os.remove(tree.on_disk(name))


def _line(finding: Finding) -> str:
    return f"{finding.severity} {finding.rule.id}: {' '.join(finding.message.split())}"


def _shown(items: list[Resource], earlier: list[Resource]) -> list[str]:
    before = {item.identity: item.data for item in earlier}
    hidden = [Resource(redacted(item.data, before.get(item.identity))) for item in items]
    return _plain(hidden).splitlines()


def _plain(items: list[Resource]) -> str:
    return writer.join(writer.write(item.data, None) for item in items)
