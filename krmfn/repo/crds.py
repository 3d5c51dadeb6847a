"""The CRDs that a Platform lists."""

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.files.manifests import manifests_below, read_files
from krmfn.kube.api import KubeAPI
from krmfn.tenancy.platform_repo import PlatformRepo


def of_platform(api: KubeAPI, repo: PlatformRepo) -> tuple[KubeAPI, list[Finding]]:
    """Returns `api` with them, and the errors in reading them. Those that it has already win."""
    tree, paths, missing = repo.tree, list[str](), []
    for entry in repo.platform.spec["crds"]:
        path = repo.policy_path(entry.text)
        if tree.is_folder(path) or tree.is_file(path):
            paths += manifests_below(tree, path) if tree.is_folder(path) else [path]
        else:
            message = f"there is no file or folder {entry.text}"
            missing.append(entry.breaks(rules.INVALID_PLATFORM, message, "correct the path"))
    items, errors = read_files(tree, paths)
    return api.with_crds([*items, *api.crds]) if items else api, missing + errors
