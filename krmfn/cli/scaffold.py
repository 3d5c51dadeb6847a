"""`krmfn init` and `krmfn member`."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from krmfn.cli import console
from krmfn.cli.options import Output
from krmfn.core import atomic, rules
from krmfn.core.data import Data, show
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, refused
from krmfn.core.text import printable
from krmfn.core.words import counted
from krmfn.kube import names
from krmfn.kube.api import KubeAPI
from krmfn.repo import applications
from krmfn.repo.build import Build, library_of
from krmfn.repo.folders import Folder
from krmfn.repo.inputs import DISK
from krmfn.report.model import Report
from krmfn.scaffold import conversion, new_repo, requests
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.expand import expand
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.tenant import Tenant

_SUBJECTS = {"group": "Group", "user": "User", "serviceaccount": "ServiceAccount"}


class InitOptions(NamedTuple):
    dir: str = "."
    template: str = "member"
    ci: str = "github"
    deploy: str = "branch"
    repo_url: str | None = None
    team: str | None = None
    install_from: str | None = None
    image: str | None = None
    kpt: bool = False


class AddOptions(NamedTuple):
    name: str = ""
    dir: str | None = None
    description: str | None = None
    template: str | None = None
    tier: str | None = None
    quota: Sequence[str] = ()
    owner: Sequence[str] = ()
    output: Output = Output()


class ConvertOptions(NamedTuple):
    name: str = ""
    dir: str | None = None
    output: Output = Output()


def init(options: InitOptions) -> int:
    folder = options.dir
    for value in filter(
        None, (options.repo_url, options.team, options.install_from, options.image)
    ):
        if not value.isprintable() or "${{" in value:
            raise UsageError(f"{value!r} cannot be used in a workflow")
    url = options.repo_url or _origin(folder)
    choices = new_repo.Choices(
        template=options.template,
        ci=options.ci,
        deploy=options.deploy,
        url=url or "https://git.example/platform.git",
        team=options.team or "@platform-team",
        install_from=options.install_from,
        image=options.image,
        sidecar_image=options.image or "localhost/krmfn:dev",
        kpt=options.kpt,
    )
    files = new_repo.files(choices)
    atomic.create(
        {os.path.normpath(os.path.join(folder, path)): text for path, text in files.items()}
    )
    to_do = {
        "set repoURL in apps/members.yaml": not url,
        "name the platform team in CODEOWNERS": not options.team,
        "set the CI variable KRMFN_INSTALL_FROM to a Git URL or wheel of krmfn": not (
            options.install_from or options.image
        ),
        "name krmfn's image in argocd/repo-server.yaml": options.deploy == "plugin"
        and not options.image,
        "protect main: require the review job and the code owners' approval": True,
        "add the first namespace: krmfn member add NAME": True,
    }
    console.note(
        f"wrote {counted(len(files), 'file')} in {printable(os.path.join(folder, ''))}\nnext:"
    )
    console.note("\n".join(f"  - {step}" for step, is_open in to_do.items() if is_open))
    return 0


def add(options: AddOptions) -> int:
    return _add(options, *_folder_of(options.name, options.dir))


def convert(options: ConvertOptions) -> int:
    return _convert(
        options.output, *_folder_of(os.path.basename(os.path.normpath(options.name)), options.dir)
    )


def _folder_of(name: str, repo: str | None) -> tuple[str, TemplateLoader]:
    root = layout.find_root(DISK, repo or ".")
    if root is None:
        raise UsageError(f"{repo or 'this'} is no platform repo; start one with `krmfn init`")
    return os.path.normpath(os.path.join(root, layout.MEMBERS, name)), library_of(root)


def _add(options: AddOptions, folder: str, library: TemplateLoader) -> int:
    if fault := names.dns_label(options.name):
        raise InputError(rules.INVALID_NAME.found(f"the namespace {show(options.name)} {fault}"))
    if os.path.lexists(folder):
        raise UsageError(f"{folder} exists already; edit it, or choose another name")
    spec = {
        "description": options.description,
        "template": requests.template_for(folder, library, options.template),
        "tier": options.tier,
        "quota": dict(_entry(text) for given in options.quota for text in given.split(",")),
        "owners": list(map(_owner, options.owner)),
    }
    path = os.path.join(folder, layout.MEMBER_FILES[0])
    text = requests.text(options.name, spec, library.root or ".")
    expanded, findings = expand(requests.parsed(text, path), library)
    new = [Folder(folder, options.name, expanded, findings)]
    findings = Build(new, library.platform, shared=omissions.in_repo(library)).judged(KubeAPI())
    if expanded is None or refused(findings):
        raise InputError(*(found._replace(place=None) for found in findings))
    atomic.create({path: text})
    findings += _argo_warnings(expanded, folder, library)
    console.print_report(options.output, Report(findings, {"path": path}))
    console.note(f"wrote {printable(path)}")
    return 0


def _convert(output: Output, folder: str, library: TemplateLoader) -> int:
    done = conversion.convert(folder, library)
    atomic.create({done.path: done.text})
    for path in done.obsolete:
        os.remove(path)
    data = {"path": done.path, "removed": list(done.obsolete)}
    console.print_report(output, Report(_argo_warnings(done.member, folder, library), data))
    console.note(printable(f"wrote {done.path} in place of {', '.join(done.obsolete)}"))
    objects = counted(len(done.member.deployed), "object")
    console.note(
        f"its {objects} equal those of kustomize, apart from krmfn's labels and annotations"
    )
    return 0


def _argo_warnings(expanded: Tenant, folder: str, library: TemplateLoader) -> list[Finding]:
    sets, _ = applications.find(library.root or ".", prefix=".")
    found = (one.cannot_expand(os.path.basename(folder), expanded.name_field) for one in sets)
    return [one._replace(severity="warning") for one in found if one]


def _entry(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--quota takes KEY=VALUE, such as requests.cpu=2, not {text!r}")
    return key.strip(), value.strip()


def _owner(text: str) -> Data:
    """A name may hold a colon of its own, as `oidc:devs` does."""
    kind, *name = re.split("[:/=]", text, maxsplit=1)
    is_named = name and kind.lower() in _SUBJECTS
    return (
        {"kind": _SUBJECTS[kind.lower()], "name": name[0]}
        if is_named
        else {"kind": "Group", "name": text}
    )


def _origin(folder: str) -> str | None:
    """Returns the URL of the origin remote, without credentials."""
    if not (shutil.which("git") and os.path.exists(os.path.join(folder, ".git"))):
        return None
    asked = subprocess.run(
        ["git", "-C", folder, "remote", "get-url", "origin"],
        capture_output=True,
        text=True,
        check=False,
    )
    return re.sub(r"^(https?://)[^/]*@", r"\1", asked.stdout.strip()) or None
