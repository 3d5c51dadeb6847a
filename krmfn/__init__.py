"""A KRM function that expands, patches and checks namespace requests.

The names in `__all__` are for writing functions and rules of your own; docs/write-policies.md
explains them. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from krmfn.cli.main import run
    from krmfn.core.errors import InputError
    from krmfn.core.findings import Finding, Rule
    from krmfn.functions.builtin_rules import Check
    from krmfn.functions.custom import Function
    from krmfn.functions.resource_list import ResourceList
    from krmfn.kube.resource import Field, Resource
    from krmfn.kube.stream import dumps, loads

__all__ = [
    "Check",
    "Field",
    "Finding",
    "Function",
    "InputError",
    "Resource",
    "ResourceList",
    "Rule",
    "__version__",
    "dumps",
    "loads",
    "run",
]
__version__ = "0.2.0"

# Imported when they are asked for, because the command starts here too.
_MODULES = {
    "cli.main": "run",
    "core.errors": "InputError",
    "core.findings": "Finding Rule",
    "functions.custom": "Function",
    "functions.builtin_rules": "Check",
    "functions.resource_list": "ResourceList",
    "kube.resource": "Field Resource",
    "kube.stream": "dumps loads",
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"krmfn.{module}"), name)
    raise AttributeError(f"module 'krmfn' has no attribute {name!r}")
