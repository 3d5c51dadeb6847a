"""What `init` adds to a folder whose Platform lists `clusters`. No edit of the user's is lost."""

import os

from krmfn.core.settings import Settings
from krmfn.files.tree import DiskTree
from krmfn.scaffold import application_set, new_repo
from krmfn.tenancy import editor_schema, layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo, read_platform
from krmfn.yaml import source

PROPOSAL = f"{application_set.PATH}.new"  # No tool takes it for a manifest.


def with_clusters(top: str) -> Platform | None:
    """Returns the folder's Platform if it lists clusters. Raises InputError."""
    path = layout.platform_file(DiskTree(), top)
    text = source.from_file(path).text if path else ""
    if not (path and "krmfn" in text and "clusters" in text):  # It may be another tool's file.
        return None
    platform = Platform(read_platform(DiskTree(), path))
    return platform if platform.clusters else None


def missing_files(top: str, platform: Platform, choices: new_repo.Choices) -> dict[str, str]:
    """A repo with members has made its own choice of the rest, and gets only what deploys them.

    The ApplicationSet is renewed in its place if nobody has edited it, and else beside it.
    """

    def has(path: str) -> bool:
        return os.path.lexists(os.path.join(top, path))

    files = new_repo.files(choices, platform)
    if has(layout.MEMBERS):
        wanted = {application_set.PATH, *new_repo.renderer_files(choices), *new_repo.KPT_FILES}
        files = {path: text for path, text in files.items() if path in wanted}
    elif has(layout.TEMPLATES):
        repo = PlatformRepo(DiskTree(), os.path.normpath(top), Settings(offline=True), platform)
        files |= new_repo.schema_file(editor_schema.of_repo(repo))
    # A file more in a template would be an object more in each namespace.
    own = (*layout.PLATFORM_FILES, *([layout.TEMPLATES] if has(layout.TEMPLATES) else []))
    missing = {
        path: text for path, text in files.items() if not (has(path) or path.startswith(own))
    }
    proposed, present = files[application_set.PATH], [application_set.PATH, PROPOSAL]
    texts = [source.from_file(os.path.join(top, path)).text for path in filter(has, present)]
    is_other = has(application_set.PATH) and proposed not in texts
    target = application_set.PATH if application_set.is_unedited(top, platform) else PROPOSAL
    return missing | ({target: proposed} if is_other else {})
