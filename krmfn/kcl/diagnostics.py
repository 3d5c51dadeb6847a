"""Parses KCL's error output, which is formatted for a terminal."""

import re
from typing import NamedTuple

# With the line's text where KCL can read the file, and else without.
_FRAMED = r"--> (.+?):(\d+)(?::\d+)?\n *\|\n\d+ \|[^\n]*\n *\| *\^* ?(.*?)\n *\|\n"
_BARE = r"---> File (.+?):(\d+)(?::\d+)?:? ?(.*?)\n\n"
_ATTRIBUTE_ERRORS = ("attribute '", "No attribute named", "cannot add member")
_SCHEMA_ERRORS = ("Check failed", "expect ", *_ATTRIBUTE_ERRORS)
_STRINGS_AND_COMMENTS = r'(?s)""".*?(?:"""|$)|"(?:\\.|[^"\\])*"|#[^\n]*'
_PROGRAM_ERRORS = ("invalid value '", "unsupported operand", "list index", "division by")


class Diagnostic(NamedTuple):
    file: str
    line: int
    message: str
    is_run_time: bool

    def is_assertion(self, program: str) -> bool:
        """Returns whether an assertion failed, which KCL reports like any other error.

        `line` is the statement's last line. It belongs to an assertion if one starts above it and
        has not ended yet.
        """
        if not self.is_run_time or self.message.startswith(_PROGRAM_ERRORS):
            return False
        if self.message.startswith(_SCHEMA_ERRORS):
            return True
        above = "\n".join(program.split("\n")[: self.line])
        starts = list(re.finditer(r"(?m)(?:^|:)\s*assert\b", above))
        if not starts:
            return False
        bare = re.sub(_STRINGS_AND_COMMENTS, "", above[starts[-1].end() :])
        depth = 0
        for line in bare.split("\n")[:-1]:
            depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
            if depth <= 0 and not line.rstrip().endswith("\\"):
                return False
        return True


def without_colour(error: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", error)


def parse(error: str) -> Diagnostic | None:
    """Returns the place nearest to the cause: the last at run time, the first at compile time."""
    text = without_colour(error) + "\n\n"
    matches = re.findall(_BARE, text, re.DOTALL) or re.findall(_FRAMED, text, re.DOTALL)
    if not matches:
        return None
    is_run_time = text.lstrip().startswith("EvaluationError")
    file, line, message = matches[-1 if is_run_time else 0]
    return Diagnostic(file, int(line), message.strip(), is_run_time)
