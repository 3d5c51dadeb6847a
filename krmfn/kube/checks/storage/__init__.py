"""Checks volumes, claims, storage classes and what CSI drivers publish."""

from krmfn.kube.checks.fields import combined
from krmfn.kube.checks.storage import claims, drivers, persistent_volumes, sources

CHECKS = combined([part.CHECKS for part in (claims, drivers, persistent_volumes, sources)])
