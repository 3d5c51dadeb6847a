"""Whether a repo has members and a Platform, and whether its deployers can take the members."""

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.discovery.argocd import written_sources
from krmfn.discovery.inventory import Inventory
from krmfn.files.snapshot import Snapshot, join, parent
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.kube.resource import Field
from krmfn.render.source import Directory
from krmfn.render.unit import Deployer
from krmfn.tenancy import layout


def platform_file(snapshot: Snapshot, root: str) -> str | None:
    """Another tool's file of the same name does not count, unless it lies beside members."""
    for path in (join(root, name) for name in layout.PLATFORM_FILES):
        if path in snapshot.links or (snapshot.is_file(path) and "krmfn" in snapshot.text(path)):
            return path
    return None


def has_members(snapshot: Snapshot, root: str) -> bool:
    """Tells a platform repo from any other that has a folder of the same name as the members'."""
    members = layout.members_path(root)
    folder = snapshot.resolve(members) or members
    if not (snapshot.is_folder(folder) or members in snapshot.blobs):
        return False
    marks = (*layout.MEMBER_FILES, *KUSTOMIZATION_FILES)
    return (
        any(join(root, name) in snapshot.blobs for name in layout.PLATFORM_FILES)
        or snapshot.is_folder(join(root, layout.TEMPLATES))
        or any(
            (path.rpartition("/")[2] in marks and parent(parent(path)) == folder)
            or (snapshot.is_file(path) and b"krmfn.dev/" in snapshot.read(path))
            for path in snapshot.below(folder)
        )
    )


def stock_deployers(inventory: Inventory) -> dict[str, list[Deployer]]:
    """Returns, by folder, the Applications that hand its files to an Argo CD with no plugin."""
    found: dict[str, list[Deployer]] = {}
    for unit in inventory.units:
        if unit.deployer and unit.deployer.is_argo:
            written = written_sources(unit.deployer.resource)
            paths = {join(source["path"].text) for source in written}
            if any(isinstance(source, Directory) for source in unit.sources):
                paths.update(
                    name for file in inventory.reads([unit]) for name in (file, parent(file))
                )
            for path in () if any(source["plugin"].is_set for source in written) else paths:
                found.setdefault(path, []).append(unit.deployer)
    return found


def cannot_expand(deployer: Deployer, path: str, field: Field) -> Finding:
    owner = deployer.generator or deployer.resource
    message = (
        f"the {owner.kind} {owner.name} ({deployer.place.file}) hands "
        f"{layout.members_path('', path.rpartition('/')[2])} to stock Argo CD, "
        "which cannot expand a Member"
    )
    return field.breaks(rules.STOCK_ARGO_CANNOT_EXPAND, message)
