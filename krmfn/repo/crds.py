"""The CRDs that a Platform lists."""

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.files.manifests import manifests_below, read_files
from krmfn.kube.api import KubeAPI
from krmfn.tenancy.platform_repo import PlatformRepo


def of_platform(api: KubeAPI, repo: PlatformRepo) -> KubeAPI:
    """Returns `api` with them. Those that it has already win. Raises InputError."""
    tree, paths = repo.tree, []
    for entry in repo.platform.spec["crds"]:
        path = repo.policy_path(entry.text)
        if not (tree.is_folder(path) or tree.is_file(path)):
            message = f"there is no file or folder {entry.text}"
            raise InputError(entry.breaks(rules.INVALID_PLATFORM, message, "correct the path"))
        paths += manifests_below(tree, path) if tree.is_folder(path) else [path]
    items, errors = read_files(tree, paths)
    if errors:
        raise InputError(*errors)
    return api.with_crds([*items, *api.crds]) if items else api
