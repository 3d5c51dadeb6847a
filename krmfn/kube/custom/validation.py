"""Validates a custom resource that has been pruned and defaulted."""

from krmfn.core.data import Data
from krmfn.kube.api import KubeAPI
from krmfn.kube.custom.extensions import embedded_faults, list_faults
from krmfn.kube.custom.faults import Fault, Site
from krmfn.kube.custom.past import Past
from krmfn.kube.custom.scale import scale_faults
from krmfn.kube.custom.validator import Validator
from krmfn.kube.custom.version import Version

_RULES_SKIPPED = (
    "some validation rules were not checked because the object was invalid; "
    "correct the existing errors to complete validation"
)


def validate(new: Data, old: Data | None, version: Version, api: KubeAPI) -> list[Fault]:
    """`old` is the stored object, in an update."""
    root = version.root
    past = None if old is None else Past(new, old, root)
    validator = Validator(api.minor)
    validator.check(new, root, Site(), past)
    faults = validator.faults
    faults += scale_faults(new, version.entry["subresources"]["scale"])
    faults += embedded_faults(new, root, api)
    if not any(list_faults(old, root)):  # One stored duplicate excuses them all.
        faults += list_faults(new, root)
    if not root.has_rules:
        return faults
    if any(fault.stops_rules for fault in faults):
        return [*faults, Site().invalid(None, _RULES_SKIPPED)]
    from krmfn.kube.custom.rules.runner import Runner

    return [*faults, *Runner(version.compiler(api.minor)).run(new, root, past)]
