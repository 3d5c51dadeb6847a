"""Runs a team's test cases: folders with an input, a config or both, and the expected output."""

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
from krmfn.files.manifests import objects_in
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
    failures: list[str]
    is_updated: bool = False


def find(tree: Tree, folder: str) -> Iterator[str]:
    """Yields the cases. A lone config.yaml is one only below tests/, as the name is common."""
    names = tree.entries(folder)
    is_below_tests = "tests" in os.path.normpath(folder).split(os.sep)
    if {INPUT, OBJECTS, FINDINGS} & set(names) or (CONFIG in names and is_below_tests):
        yield os.path.normpath(folder)
        return
    for path in (os.path.join(folder, name) for name in names):
        is_searched = tree.is_folder(path) and not layout.holds_members(tree, path)
        # A virtual environment holds krmfn's own examples.
        is_venv = os.path.isfile(os.path.join(path, "pyvenv.cfg"))
        if is_searched and not (os.path.islink(path) or is_venv):
            yield from find(tree, path)


def run(case: str, settings: Settings, *, update: bool) -> Outcome:
    """Runs one case. With `update`, a failing case's output becomes its expected output."""
    tree = DiskTree(case)
    try:
        objects, findings = _result(tree, settings)
    except UsageError as error:
        return Outcome(case, [str(error)])
    try:
        failures = _compare(tree, objects, findings)
    except InputError as error:  # The expectation itself cannot be read.
        failures = [f"{finding.place}: {finding.message}" for finding in error.findings]
    if not (failures and update):
        return Outcome(case, failures)
    _record(tree, objects, findings)
    return Outcome(case, [], is_updated=True)


def _result(tree: Tree, settings: Settings) -> tuple[list[Resource], list[Finding]]:
    """Runs `krmfn --config config.yaml` on the input, with the nearest Platform."""
    if not (tree.is_file(INPUT) or tree.is_file(CONFIG)):
        raise UsageError(f"the case has neither {INPUT} nor {CONFIG}")
    try:
        configs = []
        if tree.is_file(CONFIG):
            configs = registry.config_first(objects_in(tree, CONFIG), CONFIG)
        items = read_paths(tree, filter(tree.is_file, [INPUT]))
        config, context = next(iter(configs), None), RunContext("files", tree, settings)
        answer = registry.run(ResourceList(items, config, context=context, beside=configs[1:]))
    except InputError as error:
        return [], list(error.findings)
    kept = [] if has_errors(answer.results) else filter(krm_annotations.is_deployable, answer.items)
    return list(kept), list(answer.results)


def _compare(tree: Tree, objects: list[Resource], findings: list[Finding]) -> list[str]:
    if not layout.is_test_case(tree, "."):
        return [f"there is no {OBJECTS} or {FINDINGS}; --update writes them"]
    failures = list(_compare_findings(tree, findings))
    if tree.is_file(OBJECTS):
        expected = sorted(objects_in(tree, OBJECTS), key=lambda item: item.identity)
        actual = sorted(objects, key=lambda item: item.identity)
        if not same([item.data for item in expected], [item.data for item in actual]):
            old, new = _redacted_lines(expected, []), _redacted_lines(actual, expected)
            failures += difflib.unified_diff(old, new, OBJECTS, "actual", lineterm="", n=2)
    return failures


def _compare_findings(tree: Tree, findings: Sequence[Finding]) -> Iterator[str]:
    """Each line matches one finding. Findings of severity info need not be listed."""
    text = source.from_file(tree.on_disk(FINDINGS), FINDINGS).text if tree.is_file(FINDINGS) else ""
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    unmatched = [_line(finding) for finding in findings]
    for line in sorted(lines, key=len, reverse=True):  # The most specific line matches first.
        if not (parts := _EXPECTATION.fullmatch(line)):
            yield f"{FINDINGS}: write `error RULE` or `warning RULE: words of the message`: {line}"
            continue
        head, words = f"{parts[1]} {parts[2]}:", parts[3] or ""
        matches = [actual for actual in unmatched if actual.startswith(head) and words in actual]
        if matches:
            unmatched.remove(matches[0])
        else:
            yield f"missing: {line}"
    yield from (f"not expected: {line}" for line in unmatched if not line.startswith("info "))


def _record(tree: Tree, objects: list[Resource], findings: list[Finding]) -> None:
    lines = "".join(f"{_line(finding)}\n" for finding in findings if finding.severity != "info")
    manifests = None if has_errors(findings) else stream.write(objects)
    for name, text in {OBJECTS: manifests, FINDINGS: lines or None}.items():
        if text is not None:
            atomic.write(tree.on_disk(name), text)
        else:
            with suppress(FileNotFoundError):
                os.remove(tree.on_disk(name))


def _line(finding: Finding) -> str:
    return f"{finding.severity} {finding.rule.id}: {' '.join(finding.message.split())}"


def _redacted_lines(items: list[Resource], earlier: list[Resource]) -> list[str]:
    before = {item.identity: item.data for item in earlier}
    hidden = (redacted(item.data, before.get(item.identity)) for item in items)
    return writer.join(writer.write(data, None) for data in hidden).splitlines()
