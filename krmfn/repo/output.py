"""The output folder of `build --out`: one file for each member. Other files are not touched."""

import contextlib
import os
from collections.abc import Sequence

from krmfn.core import atomic, rules
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding, Place
from krmfn.kube import stream
from krmfn.repo.build import Build
from krmfn.tenancy import layout


def changes(built: Build, findings: Sequence[Finding], out: str) -> dict[str, str | None]:
    """Returns the new text of each outdated file, or None for a file to delete.

    A member with an error keeps its file. An error that belongs to no member keeps them all.
    """
    if os.path.exists(out) and not os.path.isdir(out):
        raise UsageError(f"{out} is not a folder")
    failing = {finding.member for finding in findings if finding.severity == "error"}
    if "" in failing:
        return {}
    present = sorted(os.listdir(out)) if os.path.isdir(out) else []
    # A broken folder with no output of its own name may be the source of any other file.
    broken = {unit.name for unit, tenants, *_ in built.units if not tenants} & failing
    wanted: dict[str, str | None] = {}
    if built.is_whole_repo and broken.issubset(present):
        kept = {one.unit.name for one in built.units if one.tenants and one.member in failing}
        wanted = {_file(out, name): None for name in present if name not in kept | failing}
    for rendered in built.units:
        if rendered.tenants and rendered.member not in failing:
            wanted[_file(out, rendered.member)] = stream.write(rendered.deployed())
    return {path: text for path, text in wanted.items() if _read(path) != (text and text.encode())}


def apply(pending: dict[str, str | None]) -> None:
    for path, text in pending.items():
        if text is not None:
            atomic.write(path, text)
            continue
        os.remove(path)
        with contextlib.suppress(OSError):  # It stays if someone else has files in it.
            os.rmdir(os.path.dirname(path))


def stale_findings(pending: dict[str, str | None]) -> list[Finding]:
    findings = []
    for path, text in pending.items():
        state = "is out of date" if os.path.exists(path) else "is missing"
        message = "this file's member is gone" if text is None else f"this file {state}"
        findings.append(rules.STALE_OUTPUT.found(message, Place(path)))
    return findings


def _file(out: str, member: str) -> str:
    return os.path.join(out, member, layout.RENDERED_FILE)


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
