"""Changes to a deployer's inputs that leave its unit's job as it was, or that the job lacks."""

from collections.abc import Callable, Iterator, Sequence

from krmfn.core.data import Data
from krmfn.discovery.flux import content
from krmfn.files.snapshot import ancestors
from krmfn.kube.resource import Resource
from krmfn.render.unit import Deployer, Unit
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step


def spots(
    pairing: Pairing,
    steps: Sequence[Step],
    changed: set[str],
    deployer_files: Callable[[Unit], set[str]],
) -> Iterator[tuple[set[str], str]]:
    """Yields changed files, and why they are unexamined."""
    kept = [(old, new) for old, new in pairing.pairs if old and new]
    for old, new in kept:
        for part in (*old.unread, *new.unread):
            if not (part in old.unread and part in new.unread):
                why = f"it changes {part.what}, which krmfn does not follow"
                yield changed & {part.file} or deployer_files(new), why
    for step, deployer in _missed_by_flux(kept, steps):
        read = pairing.base.jobs.reads([step.unit]) | pairing.merge.jobs.reads([step.unit])
        why = f"krmfn cannot tell what {deployer} makes of the {step.item.kind} {step.item.name}"
        yield changed & read or deployer_files(step.unit), why
    plugins = {one.path: new.name for _, new in kept if new.plugins for one in new.sources}
    for path in changed - pairing.reads if plugins else ():
        names = (plugins[folder] for folder in ancestors(path) if folder in plugins)
        is_inert = path.endswith(".md") or pairing.merge.inventory.scope.is_never_deployed(path)
        if not is_inert and (name := next(names, "")):
            yield {path}, f"the Argo CD plugin of {name} may read it"


def _missed_by_flux(
    kept: Sequence[tuple[Unit, Unit]], steps: Sequence[Step]
) -> Iterator[tuple[Step, Deployer]]:
    """Flux reads the cluster's object, which another unit may patch, or an operator may make."""
    unchanged: dict[tuple[str, str], list[tuple[str, Deployer]]] = {}
    for old, new in kept:
        for (kind, namespace, name), seen in new.consulted.items():
            if new.deployer and old.consulted.get((kind, namespace, name), ()) == seen:
                unchanged.setdefault((kind, name), []).append((namespace, new.deployer))
    for step in steps if unchanged else ():
        readers = unchanged.get(_made_by(step.item), ())
        for namespace, deployer in readers if readers and _changes_content(step) else ():
            is_same_cluster = step.unit.cluster in (None, deployer.cluster)
            if is_same_cluster and namespace in ("", step.item.namespace):
                yield step, deployer
                break


def _is_maker(item: Resource) -> bool:
    """Such as a SealedSecret or an ExternalSecret."""
    return item.kind.endswith("Secret") and item.kind != "Secret"


def _made_by(item: Resource) -> tuple[str, str]:
    if _is_maker(item):
        return "Secret", item.at("spec", "target", "name").text or item.name
    return item.kind, item.name


def _changes_content(step: Step) -> bool:
    def of(item: Resource | None) -> Data | None:
        return item.at("spec").mapping if item and _is_maker(item) else content(item)

    return step.is_deletion if step.is_removal else of(step.before) != of(step.item)
