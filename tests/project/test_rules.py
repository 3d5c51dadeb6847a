"""Every rule stands once in the registry, under the name of its id."""

import ast
import importlib
import pkgutil
from collections import Counter

from krmfn.core import rules
from krmfn.core.findings import Rule
from support import ROOT

REGISTRY = ROOT / "krmfn" / "core" / "rules"
CONSTRUCTORS = ("Rule", "info_rule", "warning_rule", "waivable_rule", "waivable_warning_rule")
CONSTANTS = [
    (name, value)
    for module in pkgutil.iter_modules(rules.__path__)
    for name, value in vars(importlib.import_module(f"{rules.__name__}.{module.name}")).items()
    if isinstance(value, Rule)
]


def test_each_constant_is_named_after_its_id():
    assert [name for name, rule in CONSTANTS if name != rule.id.upper().replace("-", "_")] == []


def test_ids_are_unique():
    """Counted in the source, where a second definition cannot hide the first."""
    calls = (call for path in REGISTRY.glob("[!_]*.py") for call in rule_calls(path))
    assert Counter(call.args[0].value for call in calls) == dict.fromkeys(rules.BY_ID, 1)


def test_the_registry_exports_every_rule():
    assert {name: getattr(rules, name, None) for name, _ in CONSTANTS} == dict(CONSTANTS)
    assert {rule.id: rule for _, rule in CONSTANTS} == rules.BY_ID


def test_no_rule_is_constructed_outside_the_registry():
    paths = (path for path in (ROOT / "krmfn").rglob("*.py") if path.parent != REGISTRY)
    assert [f"{path}:{call.lineno}" for path in paths for call in rule_calls(path)] == []


def rule_calls(path):
    """The calls of `Rule` in a file, unless the file defines another class of that name."""
    text = path.read_text("utf-8")
    nodes = list(ast.walk(ast.parse(text))) if "rule(" in text.lower() else []
    if any(isinstance(node, ast.ClassDef) and node.name == "Rule" for node in nodes):
        return []
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func).rpartition(".")[2] in CONSTRUCTORS]
