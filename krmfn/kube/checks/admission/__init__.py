"""Checks admission policies, their bindings, and webhook configurations."""

from krmfn.kube.checks.admission import bindings, match_rules, policies, webhooks
from krmfn.kube.checks.fields import combined

CHECKS = combined([module.CHECKS for module in (bindings, match_rules, policies, webhooks)])
