"""Argo CD skips a whole file that contains this text anywhere, even in a comment or a value."""

import json
import re
from typing import Any

from krmfn.yaml.emitter import as_json

MARKER = "+argocd:skip-file-rendering"


def is_in(value: Any) -> bool:
    return MARKER in json.dumps(value)


def removed(document: str, value: Any) -> str:
    """Returns an equal document without the marker. In a value, it becomes a JSON escape."""
    if is_in(value):
        return as_json(value, 0).replace(MARKER, f"\\u002B{MARKER[1:]}") + "\n"
    return re.sub(rf"\++(?={MARKER[1:]})", "", document)
