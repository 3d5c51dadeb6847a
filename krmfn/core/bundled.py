"""Finds the bundled data. Importing `importlib.resources` costs more than expanding a Member."""

import os

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def _folder(in_wheel: str, in_checkout: str) -> str:
    installed = os.path.join(PACKAGE, in_wheel)
    checkout = os.path.dirname(PACKAGE)
    return installed if os.path.isdir(installed) else os.path.join(checkout, in_checkout)


CATALOG = _folder("catalog", "functions")
TEMPLATES = _folder("templates", "templates")
