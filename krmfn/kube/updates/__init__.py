"""An update as the API server judges it: the merge, the defaults, and then validation."""

from typing import NamedTuple

from krmfn.core.data import merged
from krmfn.core.findings import Finding
from krmfn.kube import defaults
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource


class Update(NamedTuple):
    """`old` is the stored object, and `new` is what validating admission sees."""

    old: Resource
    new: Resource
    findings: list[Finding]


def apply(item: Resource, before: Resource, api: KubeAPI, *, server_side: bool = False) -> Update:
    """Applies `item` over `before`. The findings take the place of those of `objects.check`."""
    old = before.edited(defaults.stored(Resource(defaults.created(before, api)), api))
    patched = Resource(merged(old.data, item.data, null_removes=True))
    return Update(old, item.edited(defaults.defaulted(patched, api)), objects.check(item, api))
