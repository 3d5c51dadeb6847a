"""Explains why libyaml cannot parse a text."""

import re
from typing import Any

from krmfn.core import limits, rules
from krmfn.core.errors import InputError
from krmfn.yaml.source import Source


def explain(source: Source, error: Any) -> InputError:
    offset = min(error.problem_mark.index, max(len(source.text) - 1, 0))
    message = error.problem
    if "nesting depth" in message:  # libyaml looks ahead, and hits its own limit first.
        return limits.DEPTH.exceeded("the data is nested", source.place(offset))
    if error.context:
        line = source.place(error.context_mark.index).line if error.context_mark else None
        message += f" {error.context}" + (f" that starts on line {line}" if line else "")
    fix = _likely_fix(source.text, offset)
    if message.endswith("<document start>"):
        fix = fix or "put a line `---` above it: kubectl ignores what follows a document's end"
    return InputError(rules.YAML_SYNTAX.found(message, source.place(offset), fix))


def control_character(source: Source, parsed: str, error: Any) -> InputError:
    offset = len(parsed.encode()[: error.position].decode(errors="ignore"))
    message = f"the control character U+{error.character:04X} is not allowed"
    fix = "remove it, or write it as an escape in double quotes"
    return InputError(rules.YAML_SYNTAX.found(message, source.place(offset), fix))


def _likely_fix(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
    if re.search(r"(?m)^(<{7}|>{7}) ", text):
        return "resolve the merge conflict whose markers are in the file"
    if re.match(r" *\t", line):
        return "indent with spaces, not tabs"
    if line.startswith("```"):
        return "remove the Markdown code fence"
    if re.search("(?m)(^ *|[:-])\u00a0", text[: offset + len(line)]):
        return "replace the no-break spaces on or above this line with ordinary ones"
    return ""
