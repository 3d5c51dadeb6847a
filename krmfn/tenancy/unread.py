"""Finds the files that hold manifests and are not read, mostly for a name that is nearly right."""

import os
import re
from collections.abc import Container, Iterator

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import closest
from krmfn.files.manifests import (
    MANIFEST_ENDINGS,
    kustomization_in,
    objects_in,
)
from krmfn.files.tree import Tree, is_inside
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout

# Documents, and what says by its name that it is not for use as it stands.
_ON_PURPOSE = (
    r"^(readme|notes?|todo|changelog)\b|^#|~$|\.(md|rst|adoc|html|sw[op]|rej|patch|diff|example"
    r"|sample|dist|in|tpl|tmpl|gotmpl|template|j2|jinja2?|disabled|off|enc|age|gpg)$"
)
_KUSTOMIZATION_KEY = r"(?m)^\W?(resources|bases|components|patches|generators|namespace|images)\W?:"
_BACKUP = r"\.(bak|backup|old|orig|save|tmp)$"
_ENDING = r"[.,]\s*(ya?ml|json)\b.*|\.[^.]*$"


def is_near(name: str, wanted: str) -> bool:
    """The same but for capitals, spaces or one slip of the finger."""
    name = name.strip().lower()
    if abs(len(name) - len(wanted)) > 1:
        return False
    # A letter that is added, lost, changed or swapped: without it, the two are the same.
    one, other = (
        {text, *(text[:at] + text[at + 1 :] for at in range(len(text)))} for text in (name, wanted)
    )
    return not one.isdisjoint(other)


def below(tree: Tree, folder: str, *, deep: bool = True) -> list[Finding]:
    return among(tree, folder, list(walk(tree, folder, deep=deep)))


def among(tree: Tree, folder: str, paths: list[str]) -> list[Finding]:
    """The misnamed files of a folder. One that a kustomization there names is read by that."""
    suspects = [path for path in paths if not _has_known_name(path)]
    if not suspects:
        return []
    named, home = names_in_use(tree, paths), tree.real(folder)
    return not_ignored(
        tree,
        {
            path: found
            for path in suspects
            if os.path.basename(path) not in named
            and is_inside(tree.real(path), home)
            and (found := _misnamed(tree, path))
        },
    )


def unlisted(tree: Tree, folder: str, kinds: Container[str]) -> list[Finding]:
    """Objects of these kinds that lie beside a kustomization which does not name their file."""
    paths = list(walk(tree, folder, deep=False))
    named, findings = names_in_use(tree, paths), {}
    for path in paths:
        name = os.path.basename(path)
        if name.lower().endswith(MANIFEST_ENDINGS) and name not in named and not _is_index(path):
            for item in [one for one in manifests_in(tree, path) if one.kind in kinds][:1]:
                message = f"{item.ref} is left out: the kustomization does not list {name}"
                fix = "list the file, or remove it"
                findings[path] = rules.FILE_NOT_READ.found(message, Place(tree.label(path)), fix)
    return not_ignored(tree, findings)


def walk(tree: Tree, folder: str, *, deep: bool) -> Iterator[str]:
    """The files. No link to a folder is followed, and a test case is left alone."""
    try:
        names = tree.entries(folder)
    except UsageError:
        return  # Whoever needs the folder says that it cannot be read.
    for name in names:
        path = os.path.normpath(os.path.join(folder, name))
        if tree.is_file(path):
            yield path
        elif deep and tree.is_folder(path) and not layout.is_test_case(tree, path):
            is_link = tree.real(path) != os.path.normpath(os.path.join(tree.real(folder), name))
            yield from () if is_link else walk(tree, path, deep=True)


def manifests_in(tree: Tree, path: str) -> list[Resource]:
    """Nothing for a file that holds anything else."""
    try:
        items = objects_in(tree, path) if "kind" in tree.head(path) else []
    except InputError:
        return []
    return items if all(item.kind and (item.api_version or item.name) for item in items) else []


def is_empty(tree: Tree, path: str) -> bool:
    """But for comments, and the marks between documents."""
    return not re.search(r"(?m)^[-. \t]*[^-.#\s]", tree.head(path).replace("\r", "\n"))


def names_in_use(tree: Tree, paths: list[str]) -> set[str]:
    """The file names that the kustomizations and Kptfiles among `paths` refer to."""
    words = (re.split(r"""[\s/=,'"\[\]{}]+""", tree.head(one)) for one in paths if _is_index(one))
    return {word for some in words for word in some}


def is_aside(tree: Tree, path: str) -> bool:
    """A backup is harmless only beside its original."""
    original = re.sub(f"(?i){_BACKUP}", "", path)
    is_backup = original != path and tree.is_file(original)
    return is_backup or bool(re.search(f"(?i){_ON_PURPOSE}", os.path.basename(path)))


def not_ignored(tree: Tree, findings: dict[str, Finding]) -> list[Finding]:
    """Those about paths that Git would let into a commit."""
    if not findings:
        return []
    from krmfn.files.gitignore import ignored_by_git

    ignored = ignored_by_git(list(map(tree.on_disk, findings)))
    return [found for path, found in findings.items() if tree.on_disk(path) not in ignored]


def _misnamed(tree: Tree, path: str) -> Finding | None:
    folder, name = os.path.split(path)
    if is_aside(tree, path) or not _is_nearly_a_manifest(name):
        return None
    held, head = manifests_in(tree, path), tree.head(path)
    # By its content too, because Flux has a Kustomization that is an ordinary object.
    if _is_nearly_a_kustomization(name) and (
        krm_annotations.is_kustomization(held[0]) if held else re.search(_KUSTOMIZATION_KEY, head)
    ):
        message = "neither krmfn nor kustomize takes a file of this name for a kustomization"
        right = krm_annotations.KUSTOMIZATION_FILES[0]
    elif name.lower().endswith(MANIFEST_ENDINGS):
        return None
    elif held or (re.search(r"(?i)\.ya?ml\b", name) and re.search(r"(?m)^apiVersion:", head)):
        what = held[0].ref if held else "this manifest"
        message = f"{what} is left out: only .yaml, .yml and .json files are read"
        right = re.sub(f"(?i){_ENDING}", "", name).strip() + ".yaml"
    else:
        return None
    return rules.FILE_NOT_READ.found(
        message, Place(tree.label(path)), _renaming(tree, folder, right)
    )


def _is_index(path: str) -> bool:
    return os.path.basename(path) in (*krm_annotations.KUSTOMIZATION_FILES, "Kptfile")


def _has_known_name(path: str) -> bool:
    name = os.path.basename(path)
    is_manifest = name.lower().endswith(MANIFEST_ENDINGS)
    return _is_index(path) or (is_manifest and not _is_nearly_a_kustomization(name))


def _is_nearly_a_kustomization(name: str) -> bool:
    return is_near(name.partition(".")[0], "kustomization")


def _is_nearly_a_manifest(name: str) -> bool:
    endings = [part.strip() for part in name.lower().split(".")[1:]]
    known = [ending[1:] for ending in MANIFEST_ENDINGS]
    return endings[-1:] in ([], [""], ["txt"]) or any(closest(one, known) for one in endings)


def _renaming(tree: Tree, folder: str, name: str) -> str:
    if tree.is_file(os.path.join(folder, name)):
        return f"move what is needed into {name}, and remove this file"
    listing = ", and list it in the kustomization" if kustomization_in(tree, folder) else ""
    return f"rename it to {name}{listing}"
