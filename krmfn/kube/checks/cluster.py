"""Checks the kinds that configure a cluster."""

from krmfn.kube import names
from krmfn.kube.checks.fields import Checks

CHECKS = Checks(
    constraints=[
        ("RuntimeClass", "handler", names.dns_label),
    ],
    never_empty="preemptionPolicy",
)
