"""The checks of a pod and its parts."""

from krmfn.kube.checks.fields import Checks, combined
from krmfn.kube.checks.pods import (
    containers,
    environment,
    resources,
    scheduling,
    security,
    spec,
    spelling,
    volumes,
)

_PARTS = (containers, environment, resources, scheduling, security, spec, volumes)

CHECKS: Checks = combined([part.CHECKS for part in _PARTS])._replace(revisions=[spelling.respell])
