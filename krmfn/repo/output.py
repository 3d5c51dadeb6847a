"""The folder that `build --out` keeps: one file for each member, and nothing else is touched."""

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
    """The new text of each file that is not up to date; None for one that has to go.

    A member with an error keeps its file. An error of no single member keeps them all.
    """
    if os.path.exists(out) and not os.path.isdir(out):
        raise UsageError(f"{out} is not a folder")
    failing = {found.member for found in findings if found.severity == "error"}
    if "" in failing:
        return {}
    present = sorted(os.listdir(out)) if os.path.isdir(out) else []
    # A folder that cannot be read and has no file of its name may be behind any other file.
    is_clear = all(
        tenant or unit.name in present or unit.name not in failing
        for unit, tenant, *_ in built.units
    )
    kept = failing | {
        unit.name for unit, tenant, *_ in built.units if tenant and tenant.name in failing
    }
    wanted: dict[str, str | None] = {
        _file(out, name): None
        for name in present
        if built.is_whole_repo and is_clear and name not in kept
    }
    for member in built.tenants:
        if member.name not in failing:
            wanted[_file(out, member.name)] = stream.write(member.deployed)
    return {
        path: text for path, text in wanted.items() if _current(path) != (text and text.encode())
    }


def apply(pending: dict[str, str | None]) -> None:
    for path, text in pending.items():
        if text is not None:
            atomic.write(path, text)
            continue
        os.remove(path)
        with contextlib.suppress(OSError):  # It stays if someone else has files in it.
            os.rmdir(os.path.dirname(path))


def staleness(pending: dict[str, str | None]) -> list[Finding]:
    findings = []
    for path, text in pending.items():
        state = "is out of date" if os.path.exists(path) else "is missing"
        message = "this file's member is gone" if text is None else f"this file {state}"
        findings.append(rules.STALE_OUTPUT.found(message, Place(path)))
    return findings


def _file(out: str, member: str) -> str:
    return os.path.join(out, member, layout.RENDERED_FILE)


def _current(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
