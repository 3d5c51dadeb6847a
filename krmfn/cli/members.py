"""`krmfn member add` and `krmfn member convert`."""

import os
import re
from collections.abc import Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.core import atomic
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.files.tree import DiskTree
from krmfn.report.model import Report
from krmfn.scaffold import conversion, new_member
from krmfn.tenancy import layout
from krmfn.tenancy.platform_repo import PlatformRepo

_SUBJECTS = {"group": "Group", "user": "User", "serviceaccount": "ServiceAccount"}


class MemberOptions(Output):
    name: str = ""
    dir: str | None = None


class AddOptions(MemberOptions):
    description: str | None = None
    template: str | None = None
    tier: str | None = None
    quota: Sequence[str] = ()
    owner: Sequence[str] = ()


def add(options: AddOptions) -> int:
    spec = {
        "description": options.description,
        "tier": options.tier,
        "quota": dict(_entry(text) for value in options.quota for text in value.split(",")),
        "owners": list(map(_owner, options.owner)),
    }
    path, findings = new_member.add(_repo(options.dir), options.name, options.template, spec)
    console.print_report(options, Report(findings, {"path": path}))
    console.note(f"wrote {printable(path)}")
    return 0


def convert(options: MemberOptions) -> int:
    repo, name = _repo(options.dir), os.path.basename(os.path.normpath(options.name))
    done = conversion.convert(repo, name)
    atomic.create({done.path: done.text})
    for path in done.obsolete:
        os.remove(path)
    data = {"path": done.path, "removed": list(done.obsolete)}
    console.print_report(options, Report(new_member.argo_warnings(repo, name, done.tenant), data))
    console.note(printable(f"wrote {done.path} in place of {', '.join(done.obsolete)}"))
    objects = pluralize(len(done.tenant.deployed), "object")
    console.note(
        f"its {objects} equal those of kustomize, apart from krmfn's labels and annotations"
    )
    return 0


def _repo(folder: str | None) -> PlatformRepo:
    tree = DiskTree()
    if (root := layout.find_root(tree, folder or ".")) is None:
        raise UsageError(f"{folder or 'this'} is no platform repo; start one with `krmfn init`")
    return PlatformRepo(tree, root, inputs.settings())


def _entry(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--quota takes KEY=VALUE, such as requests.cpu=2, not {text!r}")
    return key.strip(), value.strip()


def _owner(text: str) -> Data:
    """A name may hold a colon of its own, as `oidc:devs` does."""
    kind, *name = re.split("[:/=]", text, maxsplit=1)
    if name and kind.lower() in _SUBJECTS:
        return {"kind": _SUBJECTS[kind.lower()], "name": name[0]}
    return {"kind": "Group", "name": text}
