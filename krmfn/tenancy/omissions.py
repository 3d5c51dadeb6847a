"""What a repo holds that seems to count and does not. These are warnings, and change no object."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.files.manifests import (
    MANIFEST_ENDINGS,
    kustomization_in,
)
from krmfn.files.tree import Tree, is_inside
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.sources.address import is_remote, without_password
from krmfn.tenancy import entries, layout, unread
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.template_loader import BUILT_IN, BUILT_INS

# Each folder at the top, with a word by which its files are known.
_FOLDERS = {layout.MEMBERS: r"\bMember\b|components|resources", layout.TEMPLATES: r"\bNamespace\b"}


def in_repo(repo: PlatformRepo, near: Resource | None = None) -> list[Finding]:
    """What concerns every member. Outside a repo, a Platform is looked for beside `near`."""
    findings = [*entries.of_platform(repo.platform.spec), *_idle_templates(repo)]
    findings += _in_policies(repo)
    top = repo.root
    if top is None and near and repo.tree.is_file(near.file):
        top = os.path.dirname(near.file)
    if top is not None and repo.tree.is_folder(top):
        findings += unread.not_ignored(repo.tree, dict(_other_platforms(repo, top)))
        folders = _misnamed_folders(repo, top) if repo.root is not None else ()
        findings += unread.not_ignored(repo.tree, dict(folders))
    return findings


def in_whole_repo(repo: PlatformRepo) -> list[Finding]:
    """Also what no member has asked for yet."""
    findings = in_repo(repo)
    members = layout.members_path(repo.root or "")
    if repo.tree.is_folder(members):
        findings += unread.below(repo.tree, members, deep=False)
    for location in _templates_in_repo(repo):
        with suppress(InputError):  # A member that uses the template is told why.
            findings += repo.templates.load(location, repo.platform.spec).all_warnings()
    return deduplicate(findings)


def among(findings: Iterable[Finding]) -> list[Finding]:
    """For a command that judges nothing, but whose answer lacks what was left out."""
    own = (
        rules.FILE_NOT_READ,
        rules.EMPTY_FILE,
        rules.EMPTY_TEMPLATE_FILE,
        rules.ENTRY_MATCHES_NOTHING,
    )
    return [found for found in findings if found.rule in own]


def in_member(tree: Tree, folder: str) -> list[Finding]:
    paths = list(unread.walk(tree, folder, deep=True))
    has_any = any(path.endswith(krm_annotations.KUSTOMIZATION_FILES) for path in paths)
    is_kustomized = has_any and kustomization_in(tree, folder)
    findings = unread.among(tree, folder, paths)
    if is_kustomized:
        findings += unread.unlisted(tree, folder, ("Member",))
    for path in paths:
        if os.path.basename(path) in krm_annotations.KUSTOMIZATION_FILES:
            findings += () if is_kustomized else _idle_kustomization(tree, path)
        # A member may well comment a manifest out, so only a blank file is suspect.
        elif (
            path.lower().endswith(MANIFEST_ENDINGS)
            and unread.is_empty(tree, path)
            and "#" not in tree.head(path)
        ):
            message = "this file is empty, so nothing is deployed from it"
            findings.append(rules.EMPTY_FILE.found(message, Place(path)))
    return findings


def _idle_kustomization(tree: Tree, path: str) -> Iterator[Finding]:
    """One that only lists its manifests changes nothing, for they are all read anyway."""
    with suppress(InputError):
        keys = (key for value, _ in tree.read(path) if isinstance(value, dict) for key in value)
        if idle := [key for key in keys if key not in ("apiVersion", "kind", "resources")]:
            message = f"a kustomization below a Member is not built, so {show(idle[0])} is ignored"
            fix = "write its changes into the manifests, or use the plain kustomize form"
            yield rules.FILE_NOT_READ.found(message, Place(path), fix)


def _other_platforms(repo: PlatformRepo, top: str) -> Iterator[tuple[str, Finding]]:
    tree, platform = repo.tree, repo.platform
    chosen, wanted = layout.platform_file(tree, top), layout.PLATFORM_FILES[0]
    if platform.is_given and not (
        chosen and tree.real(chosen) == tree.real(platform.spec.resource.file)
    ):
        return  # The caller has named one, so the others are there to choose from.
    paths = list(unread.walk(tree, top, deep=False))
    for path in (one for one in paths if one != chosen and _holds_a_platform(tree, one)):
        if not chosen:
            message = "this Platform is not read, so none of its rules hold"
            fix = f"rename it to {wanted}, or pass it with --platform"
        elif os.path.basename(path) not in unread.names_in_use(tree, paths):
            message = f"this Platform is not read, because {chosen} is the repo's"
            fix = f"move its rules into {chosen}, or pass it with --platform"
        else:
            continue
        yield path, rules.FILE_NOT_READ.found(message, Place(path), fix)


def _holds_a_platform(tree: Tree, path: str) -> bool:
    head = tree.head(path)
    if "Platform" not in head or "krmfn" not in head or unread.is_aside(tree, path):
        return False
    if items := unread.manifests_in(tree, path):
        return any(
            item.kind == "Platform" and krm_annotations.is_krmfn_kind(item) for item in items
        )
    is_named = unread.is_near(os.path.basename(path).partition(".")[0], "platform")
    return is_named and bool(re.search(r"(?m)^kind\W+Platform", head))  # It cannot be parsed.


def _misnamed_folders(repo: PlatformRepo, top: str) -> Iterator[tuple[str, Finding]]:
    tree = repo.tree
    for name in tree.entries(top):
        path = os.path.normpath(os.path.join(top, name))
        for wanted, sign in _FOLDERS.items():
            if name == wanted or not (unread.is_near(name, wanted) and tree.is_folder(path)):
                continue
            is_listed = any(is_inside(one, path) for one in _templates_in_repo(repo))
            inside = unread.walk(tree, path, deep=True)
            if not is_listed and any(re.search(sign, tree.head(one)) for one in inside):
                message = f"this folder is passed over: a repo's {wanted} are in {wanted}/"
                yield path, rules.FILE_NOT_READ.found(message, Place(path), f"move it to {wanted}/")


def _templates_in_repo(repo: PlatformRepo) -> list[str]:
    patterns = filter(_stays_in_repo, repo.platform.templates)
    return [location for pattern in patterns for location in repo.templates.matching(pattern)]


def _stays_in_repo(pattern: str) -> bool:
    """In a review the Platform may be a request's, and must not make krmfn look elsewhere."""
    return is_inside(os.path.normpath(pattern), ".")


def _idle_templates(repo: PlatformRepo) -> Iterator[Finding]:
    """If no entry matches, the built-in templates are allowed, so a slip here opens the gate."""
    for entry in repo.platform.spec["templates"]:
        text, hint = without_password(entry.text), ""
        if not _stays_in_repo(text) or repo.templates.matching(entry.text):
            continue
        if os.path.normpath(text) == "templates/*":
            continue  # The default may wait for the repo's first template.
        if text.startswith(BUILT_IN):
            hint = did_you_mean(text, BUILT_INS)
        elif (is_remote(text) or repo.root is None) and not re.search(r"\s|,", text):
            continue
        message = f"no template matches {show(text)}{hint}"
        fix = entries.way_out(entry.text) or "give a glob for folders, from the repo's root"
        yield entry.breaks(rules.ENTRY_MATCHES_NOTHING, message, fix)


def _in_policies(repo: PlatformRepo) -> Iterator[Finding]:
    """An entry with no policy at all is an error where the policies are loaded."""
    tree = repo.tree
    for entry in (one for one in repo.platform.spec["policies"].texts if not is_remote(one)):
        path = repo.policy_path(entry)
        if repo.templates.is_outside_repo(path):
            continue
        if tree.is_folder(path):
            paths = list(unread.walk(tree, path, deep=True))
            yield from unread.among(tree, path, paths)
            yield from (found for one in paths for found in _idle_policy(tree, one))
        elif path.endswith(".k") and tree.is_file(path):
            yield from _idle_policy(tree, path)


def _idle_policy(tree: Tree, path: str) -> Iterator[Finding]:
    if path.endswith(".k") or path.lower().endswith(MANIFEST_ENDINGS):
        if unread.is_empty(tree, path):
            yield rules.EMPTY_FILE.found("this policy is empty, and checks nothing", Place(path))
    elif re.search(r"(?i)\.k(cl)?\b", os.path.basename(path)) and not unread.is_aside(tree, path):
        message = "this program is not run: KCL is read from .k files"
        yield from unread.not_ignored(tree, {path: rules.FILE_NOT_READ.found(message, Place(path))})
