"""Finds the data that ships with the package.

`importlib.resources` would work, but importing it costs more than expanding a Member.
"""

import os

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def _folder(in_wheel: str, in_checkout: str) -> str:
    installed = os.path.join(PACKAGE, in_wheel)
    if os.path.isdir(installed):
        return installed
    return os.path.join(os.path.dirname(PACKAGE), in_checkout)


CATALOG = _folder("catalog", "functions")
TEMPLATES = _folder("templates", "templates")
