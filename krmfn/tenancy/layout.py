"""The layout of a platform repo. No other module knows the names of its folders."""

import os
from collections.abc import Iterator

from krmfn.files.tree import Tree

PLATFORM_FILES = ("platform.yaml", "platform.yml")
MEMBERS = "members"
TEMPLATES = "templates"
TEMPLATE_FILE = "template.yaml"
TIERS = "tiers"
ADDONS = "addons"
MEMBER_FILES = ("member.yaml", "member.yml", "member.json")
EXPECTED_FILES = ("expected.yaml", "expected.txt")
RENDERED = "rendered"
RENDERED_FILE = "krmfn.yaml"


def platform_file(tree: Tree, folder: str) -> str | None:
    paths = (os.path.normpath(os.path.join(folder, name)) for name in PLATFORM_FILES)
    return next(filter(tree.is_file, paths), None)


def members_path(root: str, *names: str) -> str:
    """Returns the path of the folder that holds the members, or of something in it."""
    return os.path.normpath(os.path.join(root, MEMBERS, *names))


def holds_members(tree: Tree, folder: str) -> bool:
    return os.path.basename(tree.real(folder)) == MEMBERS and not _is_checkout(tree, folder)


def is_member_folder(tree: Tree, folder: str) -> bool:
    parent = os.path.dirname(tree.real(folder))
    return os.path.basename(parent) == MEMBERS and not _is_checkout(tree, folder)


def has_member_file(tree: Tree, folder: str) -> bool:
    return any(tree.is_file(os.path.join(folder, name)) for name in MEMBER_FILES)


def is_platform_repo(tree: Tree, root: str) -> bool:
    """Tells a platform repo from any other that has a folder of the same name as the members'."""
    members = members_path(root)
    return tree.is_folder(members) and bool(
        platform_file(tree, root)
        or tree.is_folder(os.path.join(root, TEMPLATES))
        or any(has_member_file(tree, os.path.join(members, name)) for name in tree.entries(members))
    )


def find_root(tree: Tree, start: str) -> str | None:
    """Returns the nearest folder with a platform.yaml, or else the one with the members.

    The search ends at the top of a Git checkout. A member's own folder is never the root, or a
    member could bring its own rules.
    """
    start = os.path.normpath(start)
    with_members = start if tree.is_folder(members_path(start)) else None
    for folder in _folders_up(tree, start):
        if is_member_folder(tree, folder):
            with_members = with_members or os.path.normpath(os.path.join(folder, "..", ".."))
        elif platform_file(tree, folder):
            return folder
        if _is_checkout(tree, folder):
            break
    return with_members


def is_members_file(tree: Tree, path: str) -> bool:
    """Tells whether a member may have written the file, however it was named to krmfn.

    A member can add a submodule, so only the outermost `.git` file ends the search.
    """
    folders = list(_folders_up(tree, os.path.dirname(path)))
    tops = [index for index, folder in enumerate(folders) if _is_checkout(tree, folder)]
    clones = (index for index in tops if tree.is_folder(os.path.join(folders[index], ".git")))
    inside = folders[: next(clones, tops[-1] if tops else None)]
    names = (os.path.basename(tree.real(folder)) for folder in inside)
    return MEMBERS in names or has_member_file(tree, folders[0])


def rendered_file(member: str, cluster: str = "") -> str:
    return "/".join(filter(None, (RENDERED, cluster, member, RENDERED_FILE)))


def rendered_for(path: str) -> str | None:
    """Returns the member whose generated file this is, with or without a cluster."""
    top, *folders = os.path.dirname(path).split("/")
    is_generated = top == RENDERED and os.path.basename(path) == RENDERED_FILE
    return folders[-1] if is_generated and len(folders) in (1, 2) else None


def is_test_case(tree: Tree, folder: str) -> bool:
    return any(tree.is_file(os.path.join(folder, name)) for name in EXPECTED_FILES)


def _is_checkout(tree: Tree, folder: str) -> bool:
    git = os.path.join(folder, ".git")
    return tree.is_folder(git) or tree.is_file(git)


def _folders_up(tree: Tree, start: str) -> Iterator[str]:
    folder, real = os.path.normpath(start), tree.real(start)
    yield folder
    while (parent := os.path.dirname(real) or ".") != real:
        folder, real = os.path.normpath(os.path.join(folder, "..")), parent
        yield folder
