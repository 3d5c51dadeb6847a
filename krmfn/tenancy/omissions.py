"""Warns of files and list entries that look as if they had an effect, and have none."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress

from krmfn.config.kinds import TEMPLATE
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.files.manifests import MANIFEST_ENDINGS, kustomization_in
from krmfn.files.tree import Tree, is_inside
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.sources.address import is_remote, without_password
from krmfn.tenancy import entries, layout, unread
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.templates.loader import BUILT_IN, BUILT_INS

# Each top-level folder, with a pattern that its files contain.
_FOLDERS = {layout.MEMBERS: r"\bMember\b|components|resources", layout.TEMPLATES: r"\bNamespace\b"}


def in_repo(repo: PlatformRepo, near: Resource | None = None) -> list[Finding]:
    """Returns the warnings that concern every member. With no repo, it looks next to `near`."""
    findings = [*entries.of_platform(repo.platform.spec), *_unmatched_templates(repo)]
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
    """Like `in_repo`, and also covers the templates and tiers that no member uses yet."""
    findings = in_repo(repo)
    members = layout.members_path(repo.root or "")
    if repo.tree.is_folder(members):
        findings += unread.below(repo.tree, members, deep=False)
    for location in _templates_in_repo(repo):
        try:
            found = repo.templates.load(location, repo.platform.spec).all_findings()
        except InputError as error:
            found = list(filter(_is_in_definition, error.findings))
        # Of any other error, a member that uses the template is told.
        findings += (one for one in found if one.severity != "error" or _is_in_definition(one))
    return deduplicate(findings)


def _is_in_definition(finding: Finding) -> bool:
    is_about_template = finding.resource is not None and finding.resource.kind == TEMPLATE
    return is_about_template or finding.rule is rules.INVALID_PLACEHOLDER


def only_omissions(findings: Iterable[Finding]) -> list[Finding]:
    """Keeps only the warnings about skipped input, for a command that does not validate."""
    empty = (rules.EMPTY_FILE, rules.EMPTY_TEMPLATE_FILE)
    kept = (*empty, rules.FILE_NOT_READ, rules.ENTRY_MATCHES_NOTHING, rules.UNCLEAR_ADDON)
    return [finding for finding in findings if finding.rule in kept]


def in_member(tree: Tree, folder: str, with_objects: Container[str] = ()) -> list[Finding]:
    """The files in `with_objects` are known not to be empty."""
    paths = list(unread.walk(tree, folder, deep=True))
    indexes = {path for path in paths if path.endswith(krm_annotations.KUSTOMIZATION_FILES)}
    is_kustomized = indexes and kustomization_in(tree, folder)
    findings = unread.misnamed_files(tree, folder, paths)
    if is_kustomized:
        findings += unread.unlisted(tree, folder, ("Member",))
    for path in paths:
        may_be_empty = path not in with_objects and path.lower().endswith(MANIFEST_ENDINGS)
        if path in indexes and os.path.basename(path) in krm_annotations.KUSTOMIZATION_FILES:
            findings += () if is_kustomized else _unbuilt_kustomization(tree, path)
        # A member may comment a manifest out on purpose, so only a blank file is reported.
        elif may_be_empty and unread.is_empty(tree, path) and "#" not in tree.head(path):
            message = "this file is empty, so nothing is deployed from it"
            findings.append(rules.EMPTY_FILE.found(message, Place(path)))
    return findings


def _unbuilt_kustomization(tree: Tree, path: str) -> Iterator[Finding]:
    """One that only lists manifests is not reported, because they are all read anyway."""
    with suppress(InputError):
        keys = (key for value, _ in tree.read(path) if isinstance(value, dict) for key in value)
        if ignored := [key for key in keys if key not in ("apiVersion", "kind", "resources")]:
            key = show(ignored[0])
            message = f"a kustomization below a Member is not built, so {key} is ignored"
            fix = "write its changes into the manifests, or use the kustomize form"
            yield rules.FILE_NOT_READ.found(message, Place(path), fix)


def _other_platforms(repo: PlatformRepo, top: str) -> Iterator[tuple[str, Finding]]:
    tree, platform = repo.tree, repo.platform
    chosen, wanted = layout.platform_file(tree, top), layout.PLATFORM_FILES[0]
    is_default = chosen and tree.real(chosen) == tree.real(platform.spec.resource.file)
    if platform.has_config and not is_default:
        return  # The caller chose a Platform, so the others are alternatives.
    paths = list(unread.walk(tree, top, deep=False))
    others = [path for path in paths if path != chosen and _holds_a_platform(tree, path)]
    in_use = unread.names_in_use(tree, paths) if others and chosen else ()
    for path in others:
        if not chosen:
            message = "this Platform is not read, so none of its rules apply"
            fix = f"rename it to {wanted}, or pass it with --platform"
        elif os.path.basename(path) not in in_use:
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
        platforms = (item for item in items if item.kind == "Platform")
        return any(map(krm_annotations.is_krmfn_kind, platforms))
    is_named = unread.is_near(os.path.basename(path).partition(".")[0], "platform")
    return is_named and bool(re.search(r"(?m)^kind\W+Platform", head))  # It cannot be parsed.


def _misnamed_folders(repo: PlatformRepo, top: str) -> Iterator[tuple[str, Finding]]:
    tree = repo.tree
    for name in tree.entries(top):
        path = os.path.normpath(os.path.join(top, name))
        for wanted, keyword in _FOLDERS.items():
            if name == wanted or not (unread.is_near(name, wanted) and tree.is_folder(path)):
                continue
            is_listed = any(is_inside(folder, path) for folder in _templates_in_repo(repo))
            inside = unread.walk(tree, path, deep=True)
            if not is_listed and any(re.search(keyword, tree.head(file)) for file in inside):
                message = f"this folder is not read: a repo's {wanted} are in {wanted}/"
                yield path, rules.FILE_NOT_READ.found(message, Place(path), f"move it to {wanted}/")


def _templates_in_repo(repo: PlatformRepo) -> list[str]:
    patterns = filter(_stays_in_repo, repo.platform.templates)
    return [location for pattern in patterns for location in repo.templates.matching(pattern)]


def _stays_in_repo(pattern: str) -> bool:
    """In a review the Platform may be untrusted, and must not make krmfn read outside the repo."""
    return is_inside(os.path.normpath(pattern), ".")


def _unmatched_templates(repo: PlatformRepo) -> Iterator[Finding]:
    """If no entry matches, the built-in templates are allowed, so a typo here loosens the rules."""
    for entry in repo.platform.spec["templates"]:
        text, hint = without_password(entry.text), ""
        if not _stays_in_repo(text) or repo.templates.matching(entry.text):
            continue
        if os.path.normpath(text) == f"{layout.TEMPLATES}/*":
            continue  # The default is fine in a repo that has no template yet.
        if text.startswith(BUILT_IN):
            hint = did_you_mean(text, BUILT_INS)
        elif (is_remote(text) or repo.root is None) and not re.search(r"\s|,", text):
            continue
        message = f"no template matches {show(text)}{hint}"
        fix = entries.suggest_fix(entry.text) or "give a glob for folders, from the repo's root"
        yield entry.breaks(rules.ENTRY_MATCHES_NOTHING, message, fix)


def _in_policies(repo: PlatformRepo) -> Iterator[Finding]:
    """An entry with no policy at all is reported as an error when the policies are loaded."""
    tree = repo.tree
    for entry in (text for text in repo.platform.spec["policies"].texts if not is_remote(text)):
        path = repo.policy_path(entry)
        if repo.templates.is_outside_repo(path):
            continue
        if tree.is_folder(path):
            paths = list(unread.walk(tree, path, deep=True))
            yield from unread.misnamed_files(tree, path, paths)
            yield from (finding for file in paths for finding in _unused_policy(tree, file))
        elif path.endswith(".k") and tree.is_file(path):
            yield from _unused_policy(tree, path)


def _unused_policy(tree: Tree, path: str) -> Iterator[Finding]:
    if path.endswith(".k") or path.lower().endswith(MANIFEST_ENDINGS):
        if unread.is_empty(tree, path):
            yield rules.EMPTY_FILE.found("this policy is empty, and checks nothing", Place(path))
    elif re.search(r"(?i)\.k(cl)?\b", os.path.basename(path)) and not unread.is_aside(tree, path):
        message = "this program is not run: KCL is read from .k files"
        yield from unread.not_ignored(tree, {path: rules.FILE_NOT_READ.found(message, Place(path))})
