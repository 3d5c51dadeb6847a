"""Finds the files that hold manifests and are not read, mostly because of a typo in the name."""

import os
import re
from collections.abc import Container, Iterator
from functools import lru_cache

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import closest
from krmfn.files.manifests import MANIFEST_ENDINGS, kustomization_in, objects_in
from krmfn.files.tree import Tree, is_inside, paths_in
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout

# Documentation, and files whose name says that they are not to be used as they are.
_ON_PURPOSE = (
    r"^(readme|notes?|todo|changelog)\b|^#|~$|\.(md|rst|adoc|html|sw[op]|rej|patch|diff|example"
    r"|sample|dist|in|tpl|tmpl|gotmpl|template|j2|jinja2?|disabled|off|enc|age|gpg)$"
)
_KUSTOMIZATION_KEY = r"(?m)^\W?(resources|bases|components|patches|generators|namespace|images)\W?:"
_BACKUP = r"\.(bak|backup|old|orig|save|tmp)$"
_ENDING = r"[.,]\s*(ya?ml|json)\b.*|\.[^.]*$"


def is_near(name: str, wanted: str) -> bool:
    """Tells whether two names differ only in case, outer spaces or one typo."""
    name = name.strip().lower()
    if abs(len(name) - len(wanted)) > 1:
        return False
    # A letter that is added, lost, changed or swapped: without it, the two are the same.
    return not _deletions(name).isdisjoint(_deletions(wanted))


def _deletions(text: str) -> set[str]:
    return {text, *(text[:index] + text[index + 1 :] for index in range(len(text)))}


def below(tree: Tree, folder: str, *, deep: bool = True) -> list[Finding]:
    return misnamed_files(tree, folder, list(walk(tree, folder, deep=deep)))


def misnamed_files(tree: Tree, folder: str, paths: list[str]) -> list[Finding]:
    """Reports the misnamed files among `paths`, except those that a kustomization refers to."""
    suspects = [path for path in paths if not _is_known(os.path.basename(path))]
    if not suspects:
        return []
    named, real_folder, findings = names_in_use(tree, paths), tree.real(folder), {}
    for path in suspects:
        is_unused = os.path.basename(path) not in named and is_inside(tree.real(path), real_folder)
        if is_unused and (finding := _misnamed(tree, path)):
            findings[path] = finding
    return not_ignored(tree, findings)


def unlisted(tree: Tree, folder: str, kinds: Container[str]) -> list[Finding]:
    """Reports objects of these kinds whose file the folder's kustomization does not list."""
    paths = list(walk(tree, folder, deep=False))
    named, findings = names_in_use(tree, paths), {}
    for path in paths:
        name = os.path.basename(path)
        if name.lower().endswith(MANIFEST_ENDINGS) and name not in named and not _is_index(path):
            items = [item for item in manifests_in(tree, path) if item.kind in kinds]
            for item in items[:1]:
                message = f"{item.ref} is left out: the kustomization does not list {name}"
                fix = "list the file, or remove it"
                findings[path] = rules.FILE_NOT_READ.found(message, Place(tree.label(path)), fix)
    return not_ignored(tree, findings)


def walk(tree: Tree, folder: str, *, deep: bool) -> Iterator[str]:
    """Yields the files. It follows no link to a folder, and skips test cases."""
    try:
        entries = paths_in(tree, folder)
    except UsageError:
        return  # The code that needs the folder reports it.
    for name, path in entries:
        if tree.is_file(path):
            yield path
        elif deep and tree.is_folder(path) and not layout.is_test_case(tree, path):
            is_link = tree.real(path) != os.path.normpath(os.path.join(tree.real(folder), name))
            yield from () if is_link else walk(tree, path, deep=True)


def manifests_in(tree: Tree, path: str) -> list[Resource]:
    """Returns a file's objects, or nothing if it holds anything else."""
    try:
        items = objects_in(tree, path) if "kind" in tree.head(path) else []
    except InputError:
        return []
    return items if all(item.kind and (item.api_version or item.name) for item in items) else []


def is_empty(tree: Tree, path: str) -> bool:
    """Tells whether a file holds only comments and document separators."""
    return not re.search(r"(?m)^[-. \t]*[^-.#\s]", tree.head(path).replace("\r", "\n"))


def names_in_use(tree: Tree, paths: list[str]) -> set[str]:
    """Returns the file names that the kustomizations and Kptfiles among `paths` refer to."""
    texts = (tree.head(path) for path in paths if _is_index(path))
    return {word for text in texts for word in re.split(r"""[\s/=,'"\[\]{}]+""", text)}


def is_aside(tree: Tree, path: str) -> bool:
    """Tells whether a file is meant to be skipped. A backup is, if its original exists."""
    original = re.sub(f"(?i){_BACKUP}", "", path)
    is_backup = original != path and tree.is_file(original)
    return is_backup or bool(re.search(f"(?i){_ON_PURPOSE}", os.path.basename(path)))


def not_ignored(tree: Tree, findings: dict[str, Finding]) -> list[Finding]:
    """Drops the findings about paths that Git ignores."""
    if not findings:
        return []
    from krmfn.files.gitignore import ignored_by_git

    ignored = ignored_by_git(list(map(tree.on_disk, findings)))
    return [finding for path, finding in findings.items() if tree.on_disk(path) not in ignored]


def _misnamed(tree: Tree, path: str) -> Finding | None:
    folder, name = os.path.split(path)
    if is_aside(tree, path) or not _is_nearly_a_manifest(name):
        return None
    items, head = manifests_in(tree, path), tree.head(path)
    # By its content too, because Flux has a Kustomization that is an ordinary object.
    if _is_nearly_a_kustomization(name) and (
        krm_annotations.is_kustomization(items[0]) if items else re.search(_KUSTOMIZATION_KEY, head)
    ):
        message = "neither krmfn nor kustomize recognizes a file of this name as a kustomization"
        new_name = krm_annotations.KUSTOMIZATION_FILES[0]
    elif name.lower().endswith(MANIFEST_ENDINGS):
        return None
    elif items or (re.search(r"(?i)\.ya?ml\b", name) and re.search(r"(?m)^apiVersion:", head)):
        what = items[0].ref if items else "this manifest"
        message = f"{what} is left out: only .yaml, .yml and .json files are read"
        new_name = re.sub(f"(?i){_ENDING}", "", name).strip() + ".yaml"
    else:
        return None
    fix = _rename_fix(tree, folder, new_name)
    return rules.FILE_NOT_READ.found(message, Place(tree.label(path)), fix)


def _is_index(path: str) -> bool:
    return os.path.basename(path) in (*krm_annotations.KUSTOMIZATION_FILES, "Kptfile")


@lru_cache(maxsize=256)
def _is_known(name: str) -> bool:
    is_manifest = name.lower().endswith(MANIFEST_ENDINGS)
    return _is_index(name) or (is_manifest and not _is_nearly_a_kustomization(name))


def _is_nearly_a_kustomization(name: str) -> bool:
    return is_near(name.partition(".")[0], "kustomization")


def _is_nearly_a_manifest(name: str) -> bool:
    endings = [part.strip() for part in name.lower().split(".")[1:]]
    known = [ending[1:] for ending in MANIFEST_ENDINGS]
    return endings[-1:] in ([], [""], ["txt"]) or any(closest(part, known) for part in endings)


def _rename_fix(tree: Tree, folder: str, name: str) -> str:
    if tree.is_file(os.path.join(folder, name)):
        return f"move what is needed into {name}, and remove this file"
    listing = ", and list it in the kustomization" if kustomization_in(tree, folder) else ""
    return f"rename it to {name}{listing}"
