"""Checks workloads, autoscalers and disruption budgets."""

from krmfn.kube.checks.fields import Checks, combined
from krmfn.kube.checks.workloads import apps, autoscalers, jobs, unchecked

CHECKS: Checks = combined([apps.CHECKS, autoscalers.CHECKS, jobs.CHECKS])._replace(
    revisions=[unchecked.excuse]
)
