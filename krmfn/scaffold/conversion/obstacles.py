"""What would stop a conversion part-way, or lose its files. A dry run finds it too."""

import os
from collections.abc import Container

from krmfn.core.errors import UsageError
from krmfn.core.transaction import Changes
from krmfn.files.gitignore import ignored_by_git


def check(changes: Changes, replaced: Container[str], root: str) -> None:
    """Only the files in `replaced` may exist. Raises UsageError."""
    top = os.path.realpath(root)
    for folder in sorted({os.path.dirname(path) or "." for path in changes}):
        meant = os.path.normpath(os.path.join(top, os.path.relpath(folder, root)))
        if os.path.realpath(folder) != meant:
            raise UsageError(f"nothing is written, since a link leads {folder} elsewhere")
    written = [path for path, content in changes.items() if content is not None]
    for path in (path for path in written if path not in replaced):
        nearest = path
        while nearest and not os.path.lexists(nearest):
            nearest = os.path.dirname(nearest)
        if nearest == path or not os.path.isdir(nearest or "."):
            raise UsageError(f"nothing is written, since {nearest} is in the way")
    if ignored := ignored_by_git(written):
        raise UsageError(f"nothing is written, since Git would ignore {min(ignored)}")
