"""Checks admission policies, their bindings, and webhook configurations."""

from krmfn.kube.checks.fields import Checks

CHECKS = Checks()
