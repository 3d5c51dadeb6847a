"""Gathers the units that share a cluster with the changed ones, and that these may affect."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from krmfn.core.processes import map_shares
from krmfn.render.unit import Unit
from krmfn.review.afterwards import scope
from krmfn.review.afterwards.scene import Scene
from krmfn.review.afterwards.scope import Area
from krmfn.review.afterwards.share import Share
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step

_Clusters = dict[str | None, list[Share]]
_LEAST_STEPS = 2000  # For a process. Fewer take less time than it does to fork.


def shares(steps: Sequence[Step], pairing: Pairing) -> list[Share]:
    """Returns one for each deployed unit. None is rendered before it is asked for its objects."""
    by_unit: dict[object, list[Step]] = {}
    for step in steps:
        by_unit.setdefault(_key(step.unit), []).append(step)
    found, bystanders = [], set(map(id, pairing.bystanders))
    for old, new in (pair for pair in pairing.pairs if id(pair) not in bystanders):
        moves = old and new and old.cluster != new.cluster
        for units in [(old, None), (None, new)] if moves else [(old, new)]:
            own = [step for unit in units if unit for step in by_unit.pop(_key(unit), ())]
            found.append(Share(*units, own, pairing))
    return found


def scenes(every: Sequence[Share], pairing: Pairing) -> Iterator[Scene]:
    """A unit whose cluster the repo does not name may be in any."""
    by_cluster: _Clusters = {None: []}
    for share in every:
        by_cluster.setdefault(share.unit.cluster, []).append(share)
    areas = {cluster: _areas(own) for cluster, own in by_cluster.items()}
    for cluster, own in by_cluster.items():
        if not (wanted := areas[cluster] | areas[None]):
            continue
        nearby = own if cluster is None else [*own, *by_cluster[None]]
        found = _loaded(nearby, wanted, pairing)
        if all(share.unit.cluster != cluster for share in found):
            continue
        # Whether a call gets through also depends on the namespace at its other end.
        inside = (item for share in found for item in share.after if Area(item.namespace) in wanted)
        if called := scope.called_from(inside) - wanted:
            wanted |= called
            found = _loaded(nearby, wanted, pairing)
        for layer in _layers(found, cluster):
            if any(share.steps for share in layer):
                yield Scene(cluster, layer, {area.namespace for area in wanted if not area.name})


def _areas(own: Sequence[Share]) -> set[Area]:
    def of(steps: Sequence[Step]) -> set[Area]:
        return {area for step in steps for area in scope.areas(step)}

    steps = [step for share in own for step in share.steps]
    return set().union(*map_shares(of, steps, _LEAST_STEPS))


def _key(unit: Unit) -> object:
    return unit.name, unit.path, unit.cluster


def _loaded(nearby: Sequence[Share], wanted: Collection[Area], pairing: Pairing) -> list[Share]:
    resting = [share.unit for share in nearby if share.is_deployed and not share.steps]
    units = scope.units_in(resting, wanted, pairing.merge)
    pairing.merge.render(units)
    chosen = set(map(id, units))
    return [share for share in nearby if share.steps or id(share.unit) in chosen]


def _layers(found: Sequence[Share], cluster: str | None) -> list[list[Share]]:
    """Units with no deployer that have the same object are overlays for different clusters."""
    held = {
        share: {
            *(("before", item.identity) for item in share.before),
            *(("after", item.identity) for item in share.after),
        }
        for share in found
    }
    counts = Counter(key for keys in held.values() for key in keys)
    common, layers = [], list[list[Share]]()
    taken: dict[object, int] = {}  # For an object, the first layer above all that have it.
    for share in sorted(found, key=lambda share: share.unit.path):
        if share.unit.deployer or all(counts[key] == 1 for key in held[share]):
            common.append(share)
        elif share.unit.cluster == cluster:
            index = max(taken.get(key, 0) for key in held[share])
            taken |= dict.fromkeys(held[share], index + 1)
            layers += [[]] if index == len(layers) else []
            layers[index].append(share)
    return [[*layer, *common] for layer in layers] or [common]
