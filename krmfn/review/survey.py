"""What a review must know of each member of the base to leave it out. It is kept in the cache."""

import json
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from typing import NamedTuple

from krmfn.core import cache, processes, rules
from krmfn.core.errors import InputError
from krmfn.core.findings import has_errors
from krmfn.core.settings import Settings
from krmfn.discovery.deployers import key_of
from krmfn.discovery.inventory import Inventory, Setting
from krmfn.engine import footprints
from krmfn.engine.cluster import Cluster
from krmfn.engine.footprints import Footprint, Measure
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, join, parent
from krmfn.functions.clusters import Clusters, crds_of
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render import capabilities, kustomization, programs
from krmfn.render.helm import CHART_FILE
from krmfn.render.renderers import render, render_neighbours
from krmfn.render.unit import Rendered, Unit
from krmfn.review.checkout import needed_for_members
from krmfn.review.member_files import MemberFiles, owner_at, owner_of
from krmfn.review.revision import check_out
from krmfn.sources import address
from krmfn.sources.failure import SourceError
from krmfn.tenancy import layout

_BATCH = 500  # So many members are in memory at once.
_UNKNOWN_TEMPLATE = (rules.TEMPLATE_NOT_FOUND, rules.TEMPLATE_NOT_ALLOWED)


class Entry(NamedTuple):
    """One member. It depends on that member's files, and on those of no member."""

    footprint: Footprint
    words: str  # All that its files have between spaces, each once.
    # How it is rendered and deployed. Empty if it must be in every review.
    shape: str
    is_tied: bool  # It may read another member's files, so no entry can be relied on.


def entries(
    files: MemberFiles, setting: Setting, cluster: Cluster, settings: Settings
) -> dict[str, Entry] | None:
    """Returns one for each member, or None if the deployers fail."""
    key = _key(files, setting, cluster) if setting.cache else None
    results = setting.cache if key else cache.NO_RESULTS
    stored = json.loads(results.get(key) or "{}")
    ids = {name: files.digest(name) for name in files.members}
    if missing := [name for name, known in ids.items() if known not in stored]:
        if (found := _survey_all(missing, files, setting, cluster, settings)) is None:
            return None
        stored |= {ids[name]: entry for name, entry in found.items()}
        results.put(key, json.dumps({one: stored[one] for one in ids.values()}).encode())
    rows = ((name, stored[known]) for name, known in ids.items())
    return {name: Entry(Footprint(*row[0]), *row[1:]) for name, row in rows}


def _key(files: MemberFiles, setting: Setting, cluster: Cluster) -> object:
    """Returns None if an entry may depend on what a server has today."""
    if setting.fetcher or not all(map(_is_fixed, setting.platform.templates)):
        return None
    outside, folder = files.only(()), join(setting.root, layout.TEMPLATES)
    paths = [path for path in files.blobs if path.endswith((*KUSTOMIZATION_FILES, CHART_FILE))]
    names = {path.rpartition("/")[2] for path in paths if not path.startswith(f"{folder}/")}
    versions = programs.versions("kustomize", "kubectl") if names else ()
    return [
        ["members", setting.root, setting.cluster, list(outside.blobs.items())],
        setting.origin.as_far_as_named(_texts(outside, outside.blobs)),
        [versions, programs.versions("helm") if CHART_FILE in names else ()],
        [cluster.is_given, bool(cluster.api.state), capabilities.of_api(cluster.api)],
    ]


def _is_fixed(template: str) -> bool:
    with suppress(SourceError):
        return not address.is_remote(template) or address.parse(template).is_pinned
    return False


def _survey_all(
    names: Sequence[str], files: MemberFiles, setting: Setting, cluster: Cluster, settings: Settings
) -> dict[str, Entry] | None:
    progress = setting.progress or (lambda *_: None)

    def batch(start: int) -> dict[str, Entry] | None:
        progress(start, len(names))
        snapshot = files.only(names[start : start + _BATCH], is_brief=True)
        return _survey(snapshot, setting, cluster, settings)

    starts = range(0, len(names), _BATCH)
    batches = list(chain(*processes.map_shares(lambda some: list(map(batch, some)), starts, 1)))
    progress(len(names), len(names))
    entries = (entry for found in batches if found for entry in found.items())
    return None if None in batches else dict(entries)


def _survey(
    snapshot: Snapshot, setting: Setting, cluster: Cluster, settings: Settings
) -> dict[str, Entry] | None:
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:
        paths = needed_for_members(snapshot, setting.root, has_members=True)
        revision = check_out(snapshot, paths, scratch, setting.root, settings)
        api_of = Clusters(revision.repo, cluster, crds_of(revision.repo)[0]).api_of
        own = setting._replace(origin=deepcopy(setting.origin), progress=None, api_of=api_of)
        inventory = Inventory(snapshot, own, revision.units)
        if inventory.context.findings:  # One member may make an ApplicationSet fail for all.
            return None
        rendered = [render(one, revision.repo) for one in revision.units if _is_request(one)]
        others = [unit for unit in revision.units if not _is_request(unit)]
        rendered += render_neighbours(others, revision.repo)
        return describe(rendered, inventory, Measure(setting.platform))


def _is_request(unit: Unit) -> bool:
    return unit.renderer == "member"


def describe(
    rendered: Sequence[Rendered], inventory: Inventory, measure: Measure
) -> dict[str, Entry]:
    """Returns an entry for each member that has files in the inventory's revision."""
    snapshot, root = inventory.snapshot, inventory.root
    paths = MemberFiles(snapshot.blobs, snapshot.store, root).members
    deployed: dict[str, list[Unit]] = {}
    for unit in inventory.units:
        deployed.setdefault(unit.path, []).append(unit)
    every_unit = (*inventory.units, *inventory.bootstrap, *inventory.unreferenced)
    read = {owner_of(path, root) for path in inventory.reads(every_unit)}
    folders = {layout.members_path(root, name): name for name in paths}
    members = {folders[one.unit.path]: one for one in rendered if one.unit.path in folders}
    loose = [measure.footprint(one.tenants) for one in rendered if one.unit.path not in folders]

    def entry(name: str) -> Entry:
        member = members.get(name) or Rendered(Unit(name, "", "member"))
        units, footprint = deployed.get(member.unit.path, []), measure.footprint(member.tenants)
        named = list(references(snapshot, paths[name]))
        names = [tenant.name for tenant in member.tenants]
        words = " ".join((*names, *named, *_texts(snapshot, paths[name]))).split()
        is_plain = member.tenants and not (has_errors(member.findings) or name in read)
        is_plain = is_plain and not (loose and footprints.rivals({name: footprint}, loose))
        return Entry(
            _with_deployers(footprint, units, names),
            " ".join(dict.fromkeys(words)),
            _shape(member.unit, units, names) if is_plain else "",
            any(finding.rule in _UNKNOWN_TEMPLATE for finding in member.findings)
            or any(owner_at(path, root) not in ("", name) for path in named),
        )

    return {name: entry(name) for name in paths}


def references(snapshot: Snapshot, paths: Collection[str]) -> Iterator[str]:
    """Yields each path that the kustomizations among `paths` name."""
    for path in (path for path in paths if path.endswith(KUSTOMIZATION_FILES)):
        with suppress(InputError):
            data = snapshot.parse(path, kustomization.read).data if snapshot.is_file(path) else {}
            yield from (join(parent(path), one.path) for one in kustomization.references(data))


def _texts(snapshot: Snapshot, paths: Collection[str]) -> list[str]:
    manifests = [path for path in paths if is_manifest(path) and snapshot.is_file(path)]
    snapshot.store.preload(snapshot.blobs[path] for path in manifests)
    return list(map(snapshot.text, manifests))


def _with_deployers(footprint: Footprint, units: Sequence[Unit], own: Sequence[str]) -> Footprint:
    keys = (f"deployer {key_of(unit)}" for unit in units if unit.deployer)
    homes = {footprints.namespace(unit.namespace) for unit in units if unit.namespace not in own}
    return footprint._replace(
        claims=[*footprint.claims, *keys], contacts=[*footprint.contacts, *homes]
    )


def _shape(member: Unit, units: Sequence[Unit], own: Sequence[str]) -> str:
    """Members of one shape give the same answer to any question about the repo as a whole."""

    def of(unit: Unit) -> object:
        maker = unit.deployer and (unit.deployer.generator or unit.deployer.resource).identity
        home = unit.namespace not in own and unit.namespace
        return unit.cluster, unit.built_for, bool(unit.output), unit.on_removal, maker, home

    return cache.digest(ascii([member.renderer, *map(of, units)]).encode())[:16]
