"""Where in a repo units are looked for, and which folders are a platform repo's own."""

import re

from krmfn.core.globs import double_star
from krmfn.files.snapshot import Snapshot, ancestors, join, parent
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform

_NOT_DEPLOYED = re.compile(r"docs?/|\.git(?:hub|lab|ea)/|\.forgejo/|(?:.*/)?node_modules/")


class Scope:
    def __init__(
        self, snapshot: Snapshot, root: str, platform: Platform, has_members: bool
    ) -> None:
        spec, self._prefix = platform.spec, f"{root}/"
        self._ignored = [double_star(join(root, text)) for text in spec["ignore"].texts]
        names, cases = platform.paths, []
        files = [join(root, name) for name in layout.PLATFORM_FILES]
        is_named = any("krmfn" in snapshot.text(file) for file in filter(snapshot.is_file, files))
        if has_members or is_named or platform.has_config:
            names += (layout.MEMBERS, layout.TEMPLATES, layout.RENDERED, *layout.PLATFORM_FILES)
            names += (pattern.partition("*")[0] for pattern in platform.templates)
            cases = [
                parent(path) for path in snapshot.blobs if path.endswith(layout.EXPECTED_FILES)
            ]
        paths = {join(root, name) for name in names}
        paths |= set(filter(None, map(snapshot.resolve, paths)))
        self._own = tuple(f"{path}/" for path in paths - {root})
        self._cases = tuple(f"{path}/" for path in cases)

    def is_own(self, path: str) -> bool:
        """Whether krmfn itself reads it: the Platform, a template, a policy or a member."""
        return f"{path}/".startswith(self._own)

    def is_never_deployed(self, path: str) -> bool:
        """Docs, pipelines, the cases of `krmfn test`, and what the Platform ignores."""
        return bool(
            _NOT_DEPLOYED.match(path.removeprefix(self._prefix))
            or path.startswith(self._cases)
            or any(matches(name) for matches in self._ignored for name in (path, *ancestors(path)))
        )
