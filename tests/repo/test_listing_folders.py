"""A tree answers from its listings as the system would, and a build asks the system little."""

import os
import random
from collections import Counter
from itertools import product

import pytest

from krmfn.core.settings import Settings
from krmfn.files.tree import DiskTree, folders_around, is_inside, paths_in
from krmfn.repo.build import build
from support import member, thing, write


def make_files(rng):
    folders, paths = ["top"], []
    os.mkdir("top")
    for number in range(40):
        path = f"{rng.choice(folders)}/{rng.choice(['', '', '.'])}n{number}"
        match rng.choice(["file", "folder", "folder", "link", "pipe"]):
            case "file":
                write(path, "a")
            case "folder":
                os.mkdir(path)
                folders.append(path)
            case "link":
                target = rng.choice([*paths, *folders, "nothing", path])
                os.symlink(os.path.relpath(target, os.path.dirname(path)), path)
            case "pipe":
                os.mkfifo(path)
        paths.append(path)
    return paths


@pytest.mark.parametrize("seed", range(5))
def test_listings_do_not_change_an_answer(seed):
    paths, tree = make_files(random.Random(seed)), DiskTree()
    starts = ["", ".", "top/", *paths, *(f"{path}/.." for path in paths), os.path.abspath("top")]
    for folder in (start for start in starts if os.path.isdir(start or ".")):
        names = sorted(name for name in os.listdir(folder or ".") if name[0] != ".")
        joined = [os.path.join(folder, name) for name in names]
        normal = list(map(os.path.normpath, joined))
        assert paths_in(tree, folder) == list(zip(names, normal, strict=True))
        paths += (*joined, *normal)
    for path in (*paths, "top/missing", "top/\0"):
        assert tree.is_file(path) == os.path.isfile(path), path
        assert tree.is_folder(path) == os.path.isdir(path), path
        assert tree.is_link(path) == os.path.islink(path), path
    assert list(map(tree.real, paths)) == list(map(os.path.realpath, paths))


def test_the_folders_around_a_path_are_those_that_it_is_inside():
    steps = product(["", "/"], *[["a", "ab", "..", "."]] * 3)
    paths = {os.path.normpath(top + "/".join(names)) for top, *names in steps}
    for path in paths:
        assert set(folders_around(path)) == {one for one in paths if is_inside(path, one)}, path


def test_a_members_folder_is_listed_once_and_no_file_is_looked_up(repo, monkeypatch):
    for name in ("velo", "tram"):
        write(f"members/{name}/member.yaml", member(name, template="../../templates/member"))
        write(f"members/{name}/notes.yaml", thing("ConfigMap"))
    calls = Counter()

    def counting(call):
        def counted(path, *arguments, **options):
            calls[call.__name__] += "members/" in str(path)
            return call(path, *arguments, **options)

        return counted

    for name in ("stat", "lstat", "listdir", "scandir"):
        monkeypatch.setattr(os, name, counting(getattr(os, name)))
    assert len(build(DiskTree(), ".", Settings()).tenants) == 2
    assert +calls == {"scandir": 2}


def test_a_tree_that_forgets_its_listings_sees_a_file_go():
    tree = DiskTree()
    write("top/platform.yaml", "a")
    assert tree.entries("top") == ["platform.yaml"]
    os.remove("top/platform.yaml")
    tree.forget_listings()
    assert (tree.entries("top"), tree.is_file("top/platform.yaml")) == ([], False)
