"""Decides whether a URL and a revision mean the repo and the branch under review."""

import re
from collections.abc import Collection, Iterable

from krmfn.render.remote import normalized
from krmfn.sources.address import without_password

_DEFAULT_BRANCHES = ("", "HEAD", "main", "master")


class Origin:
    """A clone's remotes may be a fork or a mirror, so the paths that a URL comes with count too."""

    def __init__(self, remotes: Iterable[str] = (), branches: Iterable[str] = ()) -> None:
        self._remotes = set(map(normalized, remotes))
        self._branches = {*_DEFAULT_BRANCHES, *branches}
        self.assumed: dict[str, str] = {}  # Each URL that is taken for this repo, and why.
        self._named: set[str] = set()
        self._is_settled = False

    def expect(self, urls: Collection[str]) -> None:
        """Takes every repo that the deployers name."""
        self._named = set(map(normalized, urls))

    def settle(self) -> None:
        """From now on, a new URL is another repo. A change could otherwise point at a fork."""
        self._is_settled = bool(self.assumed or self._named & self._remotes)

    def is_this_repo(self, url: str, path: str, exists: bool) -> bool:
        """`exists` says whether the repo has the `path` that the URL is named with."""
        key = normalized(url)
        if key not in self._remotes and key not in self.assumed:
            if exists and self._could_be(key, path):
                shown = without_password(url) or "a source with no URL"
                self.assumed[key] = f"{shown} is this repo, which has its path {path}"
            else:
                return False
        return True

    def tracks(self, revision: str) -> bool:
        return revision.removeprefix("refs/heads/") in self._branches or is_placeholder(revision)

    def as_far_as_named(self, texts: Collection[str]) -> list[list[str]]:
        """Returns its remotes, and the branches that the texts have. No other is asked about."""
        named = (name for name in self._branches if any(name in text for text in texts))
        return [sorted(self._remotes), sorted(named)]

    def _could_be(self, url: str, path: str) -> bool:
        if self._is_settled:
            return False
        if is_placeholder(url) or not url:
            return True
        names = {remote.rpartition("/")[2] for remote in self._remotes}
        if url.rpartition("/")[2] in names:
            return True
        # Every repo has the path ".".
        return not self._named & self._remotes and (path != "." or self._named <= {url})


def is_placeholder(text: str) -> bool:
    return bool(re.search(r"\$\{|\{\{|\$[A-Z_]{3}|<[\w -]+>", text))
