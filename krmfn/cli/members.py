"""`krmfn member add` and `krmfn member convert`."""

import os
import re
from collections.abc import Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.core import transaction
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.files.tree import DiskTree
from krmfn.report.model import Report
from krmfn.scaffold import new_member
from krmfn.scaffold.conversion import plan
from krmfn.scaffold.conversion.report import report
from krmfn.tenancy import layout
from krmfn.tenancy.platform_repo import PlatformRepo

_SUBJECTS = {"group": "Group", "user": "User", "serviceaccount": "ServiceAccount"}


class MemberOptions(Output):
    name: str = ""
    dir: str | None = None


class ConvertOptions(MemberOptions):
    all: bool = False
    dry_run: bool = False
    keep_paths: bool = False
    allow_breaches: bool = False


class AddOptions(MemberOptions):
    description: str | None = None
    template: str | None = None
    tier: str | None = None
    quota: Sequence[str] = ()
    owner: Sequence[str] = ()
    param: Sequence[str] = ()
    addon: Sequence[str] = ()
    namespace: Sequence[str] = ()
    expires: str | None = None


def add(options: AddOptions) -> int:
    quota = (text for value in options.quota for text in value.split(","))
    spec = {
        "description": options.description,
        "tier": options.tier,
        "addons": [name.strip() for value in options.addon for name in value.split(",")],
        "params": {},
        "quota": dict(_entry(text, "--quota", "requests.cpu=2") for text in quota),
        "owners": list(map(_owner, options.owner)),
        "expires": options.expires,
        "namespaces": list(map(_namespace, options.namespace)),
    }
    params = [_entry(text, "--param", "centre=0815") for text in options.param]
    path, findings = new_member.add(
        _repo(options.dir), options.name, options.template, spec, params
    )
    console.print_report(options, Report(findings, {"path": path}))
    console.note(f"wrote {printable(path)}")
    return 0


def convert(options: ConvertOptions) -> int:
    if options.all == bool(options.name):
        raise UsageError("name one member's folder, or pass --all")
    if options.name and (options.keep_paths or options.allow_breaches):
        raise UsageError("--keep-paths and --allow-breaches are for --all")
    progress = console.progress_bar()
    if options.all:
        repo = _any_repo(options.dir)
        done = plan.convert_all(
            repo, progress, keeps_paths=options.keep_paths, allows_breaches=options.allow_breaches
        )
    else:
        name = os.path.basename(os.path.normpath(options.name))
        done = plan.convert_one(_repo(options.dir), name, progress)
    told = report(done)
    if not options.all:
        told = told._replace(data={"path": done.members[0].file} | told.data)
    if done.changes and not options.dry_run:
        transaction.apply(done.changes, done.root)
    console.print_report(options, told)
    written, removed = (pluralize(len(told.data[key]), "file") for key in ("written", "removed"))
    if options.dry_run:
        console.note(f"dry run: would write {written} and remove {removed}")
    else:
        console.note(f"wrote {written} and removed {removed}" if done.changes else "wrote nothing")
    return 0


def _any_repo(folder: str | None) -> PlatformRepo:
    """A folder that is in no platform repo becomes the root of one."""
    tree, folder = DiskTree(), os.path.normpath(folder or ".")
    if not tree.is_folder(folder):
        raise UsageError(f"there is no folder {folder}")
    return PlatformRepo(tree, layout.find_root(tree, folder) or folder, inputs.settings())


def _repo(folder: str | None) -> PlatformRepo:
    tree = DiskTree()
    if (root := layout.find_root(tree, folder or ".")) is None:
        raise UsageError(f"{folder or 'this'} is no platform repo; start one with `krmfn init`")
    return PlatformRepo(tree, root, inputs.settings())


def _entry(text: str, flag: str, example: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise UsageError(f"{flag} takes KEY=VALUE, such as {example}, not {text!r}")
    return key.strip(), value.strip()


def _namespace(text: str) -> Data:
    name, equals, listed = text.partition("=")
    clusters = [cluster.strip() for cluster in listed.split(",")]
    if "," in name or (equals and not all(clusters)):
        raise UsageError(
            f"--namespace takes NAME or NAME=CLUSTER,..., such as velo=dev, not {text!r}"
        )
    return {"name": name.strip()} | ({"clusters": clusters} if equals else {})


def _owner(text: str) -> Data:
    """A name may hold a colon of its own, as `oidc:devs` does."""
    kind, *name = re.split("[:/=]", text, maxsplit=1)
    if name and kind.lower() in _SUBJECTS:
        return {"kind": _SUBJECTS[kind.lower()], "name": name[0]}
    return {"kind": "Group", "name": text}
