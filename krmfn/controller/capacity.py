"""Allocates the Platform's capacity to Members, first come, first served."""

import threading

from krmfn.core.findings import Finding, has_errors
from krmfn.engine import severities
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import ZERO
from krmfn.tenancy import budget
from krmfn.tenancy.platform import Platform


class CapacityAllocator:
    def __init__(self, granted: dict[str, Amounts]) -> None:
        self._granted = granted
        self._lock = threading.Lock()

    def reserve(self, name: str, wanted: Amounts, platform: Platform) -> list[Finding]:
        """Reserves the quota, unless the findings about the capacity have an error.

        Only an increase can be refused, so lowering the capacity takes nothing from anyone.
        """
        with self._lock:
            held = self._granted.get(name, {})
            raised = {key for key, amount in wanted.items() if amount > held.get(key, ZERO)}
            findings = []
            if raised and platform.spec["capacity"]:
                for finding in budget.check_capacity({**self._granted, name: wanted}, platform):
                    if finding.excess and finding.excess[0] in raised:
                        findings += severities.apply([finding], platform)
            if not has_errors(findings):
                self._granted[name] = wanted
            return findings

    def release(self, name: str) -> None:
        with self._lock:
            self._granted.pop(name, None)
