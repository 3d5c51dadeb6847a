"""Validates objects that are no member's: as the API server would, and configs by their schema."""

from collections.abc import Iterable, Sequence
from itertools import chain

from krmfn.config import schemas
from krmfn.core.findings import Finding, has_errors
from krmfn.core.processes import map_shares
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource

_SHARE = 400  # Objects. Fewer are checked in less time than it takes to fork.


def validate(
    items: Sequence[Resource], api: KubeAPI, before: Before | None = None
) -> list[Finding]:
    checked = _checked(deployable(items), api, before)
    return [
        *(finding for item in items if _has_schema(item) for finding in schemas.check(item)),
        *(finding for findings in checked.values() for finding in findings),
        *objects.duplicates(checked, by_folder=True),
        *admitted(checked, api, before, with_pods=True),
    ]


def _checked(
    items: list[Resource], api: KubeAPI, before: Before | None
) -> dict[Resource, list[Finding]]:
    if before:  # It keeps the updates that it makes, which a child could not hand on.
        return {item: before.check(item, api) for item in items}
    shares = map_shares(lambda share: [objects.check(item, api) for item in share], items, _SHARE)
    return dict(zip(items, chain.from_iterable(shares), strict=True))


def admitted(
    checked: dict[Resource, list[Finding]], api: KubeAPI, before: Before | None, *, with_pods: bool
) -> Iterable[Finding]:
    """Returns what the cluster's own policies and guards say to those that are valid."""
    if api.state is None:
        return ()
    from krmfn.engine import admission

    valid = [item for item, findings in checked.items() if not has_errors(findings)]
    return admission.admit(valid, api, before, with_pods=with_pods)


def deployable(items: Sequence[Resource]) -> list[Resource]:
    """Leaves out configs, kustomizations, and the patches that those list."""
    patches = krm_annotations.patch_files(items)
    return [
        item for item in items if krm_annotations.is_deployable(item) and item.file not in patches
    ]


def _has_schema(item: Resource) -> bool:
    return krm_annotations.is_krmfn_kind(item) or item.is_a("KCLRun", "krm.kcl.dev")
