"""The capacity, of which a Member gets its share if it is there when it asks."""

import threading

from krmfn.core.findings import Finding
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import ZERO
from krmfn.tenancy import budget
from krmfn.tenancy.platform import Platform


class Shares:
    def __init__(self, granted: dict[str, Amounts]) -> None:
        self._granted = granted
        self._deciding = threading.Lock()

    def ask(self, name: str, wanted: Amounts, platform: Platform) -> list[Finding]:
        """Only a raise can be refused, so a smaller cluster takes nothing from anyone."""
        with self._deciding:
            held = self._granted.get(name, {})
            raised = {key for key, amount in wanted.items() if amount > held.get(key, ZERO)}
            is_capped = raised and platform.spec["capacity"]
            excesses = (
                budget.excesses({**self._granted, name: wanted}, platform) if is_capped else ()
            )
            findings = [found for found in excesses if found.excess and found.excess[0] in raised]
            if not findings:
                self._granted[name] = wanted
            return findings

    def release(self, name: str) -> None:
        with self._deciding:
            self._granted.pop(name, None)
