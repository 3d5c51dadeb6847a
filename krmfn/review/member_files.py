"""A revision's files by the member that they belong to, so that members can be left out."""

from collections.abc import Collection

from krmfn.core import cache
from krmfn.files.snapshot import Blobs, Snapshot, Store
from krmfn.tenancy import layout


def owner_of(path: str, root: str) -> str:
    """Returns the member whose folder has the file, or whose output it is, if any."""
    below = path if root == "." else path.removeprefix(f"{root}/")
    top, _, rest = below.partition("/")
    if top == layout.MEMBERS and (root == "." or below != path):
        name, slash, _ = rest.partition("/")
        return name if slash else ""
    return (top == layout.RENDERED and layout.rendered_for(below)) or ""


def owner_at(path: str, root: str) -> str:
    """As `owner_of`, for a path that may be a folder."""
    return owner_of(path, root) or owner_of(f"{path}/{layout.RENDERED_FILE}", root)


class MemberFiles:
    """`members` has the paths of each, in the order in which they are rendered."""

    def __init__(self, blobs: Blobs, store: Store, root: str) -> None:
        self.blobs, self._store = blobs, store
        owned: dict[str, list[str]] = {}
        for path in blobs:
            owned.setdefault(owner_of(path, root), []).append(path)
        self._shared = owned.pop("", [])
        self.members = {name: owned[name] for name in sorted(owned)}

    def only(self, names: Collection[str], *, is_brief: bool = False) -> Snapshot:
        """Returns the revision without the other members. What a brief one reads goes with it."""
        paths = [*self._shared, *(path for name in names for path in self.members.get(name, ()))]
        store = self._store.copy() if is_brief else self._store
        return Snapshot({path: self.blobs[path] for path in sorted(paths)}, store)

    def digest(self, name: str) -> str:
        """Covers the names, kinds and contents of the member's files."""
        files = [(path, *self.blobs[path]) for path in self.members[name]]
        return cache.digest(ascii(files).encode())
