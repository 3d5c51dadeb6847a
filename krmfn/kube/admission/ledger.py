"""A namespace's quotas: what still fits in them, and who has been charged for what."""

from collections.abc import Collection, Iterable

from krmfn.kube import pods
from krmfn.kube.admission.charges import Charge, finished
from krmfn.kube.admission.refusal import Refusal
from krmfn.kube.admission.usage import QuotaUsage
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource

UNLIMITED = 2**62

Owner = tuple[str, ...]
Accounts = dict[str, QuotaUsage]


class Balance:
    """The usage of a namespace's quotas, without its history. So a copy costs little."""

    def __init__(self, accounts: Accounts, limited: frozenset[str]) -> None:
        self.accounts = accounts
        self._limited = limited  # Each key that a quota limits, or once did.

    def copy(self) -> "Balance":
        accounts = {name: account.copy() for name, account in self.accounts.items()}
        return Balance(accounts, self._limited)

    def add(self, owner: Owner, charge: Charge, count: int = 1) -> None:
        if count > 0 and not self._limited.isdisjoint(charge.amounts):
            for account in self.accounts.values():
                account.add(charge, count)

    def room(self, *together: Charge) -> int:
        """Returns how many more times these charges fit together."""
        for charge in together:
            if charge.unspecified and self._unspecified(charge):
                return 0
        return min(self.room_by_key(*together).values(), default=UNLIMITED)

    def room_by_key(self, *together: Charge) -> dict[tuple[str, str], int]:
        rooms = {}
        for name, account in self.accounts.items():
            for key, times in account.room(pods.added(*map(account.share, together))).items():
                rooms[name, key] = times
        return rooms

    def refusal(self, charge: Charge) -> Refusal | None:
        """Returns why the charge does not fit, or None if it does."""
        if charge.unspecified and (refusal := self._unspecified(charge)):
            return refusal
        if self._limited.isdisjoint(charge.amounts):
            return None
        for name, account in self.accounts.items():
            if not (share := account.share(charge)):
                continue
            if full := sorted(key for key, times in account.room(share).items() if not times):
                sides = {"requested": share, "used": account.used, "limited": account.hard}
                parts = (
                    f"{side}: " + ",".join(f"{key}={amounts[key]}" for key in full)
                    for side, amounts in sides.items()
                )
                return Refusal("quota", f"exceeded quota: {name}, {', '.join(parts)}")
        return None

    def _unspecified(self, charge: Charge) -> Refusal | None:
        for name, account in self.accounts.items():
            keys = [key for key in account.used if charge.unspecified.get(key)]
            if keys and account.covers(charge):
                missing = (f"{key} for: {','.join(charge.unspecified[key])}" for key in keys)
                message = f"failed quota: {name}: must specify {'; '.join(missing)}"
                return Refusal("unspecified resources", message)
        return None


class Ledger(Balance):
    """A balance with each of its charges, so that these can end, and a new quota can count them."""

    def __init__(self, api: KubeAPI) -> None:
        super().__init__({}, frozenset())
        self._api = api
        self._entries: list[tuple[Charge, int]] = []  # Each with its count, which is 0 once gone.
        self._positions: dict[Owner, tuple[int, ...]] = {}
        self._charged: set[str] = set()  # Each key that an entry has.

    def fork(self) -> "Ledger":
        """Returns a copy with the history."""
        other = self._with(self.copy().accounts)
        other._entries, other._positions = self._entries.copy(), self._positions.copy()
        other._charged = self._charged.copy()
        return other

    def emptied(self) -> "Ledger":
        return self._with({name: one.copy(is_empty=True) for name, one in self.accounts.items()})

    def _with(self, accounts: Accounts) -> "Ledger":
        other = Ledger(self._api)
        other.accounts, other._limited = accounts, self._limited
        return other

    def open(self, resource: Resource) -> None:
        """Adds a quota. It starts with the existing usage, even if that exceeds it."""
        account = self.accounts[resource.name] = QuotaUsage(resource, self._api)
        self._limited = self._limited.union(account.used)
        if not self._charged.isdisjoint(account.used):
            self._counted(account)

    def add(self, owner: Owner, charge: Charge, count: int = 1) -> None:
        if count > 0:
            self._positions[owner] = (*self._positions.get(owner, ()), len(self._entries))
            self._entries.append((charge, count))
            self._charged.update(charge.amounts)
            Balance.add(self, owner, charge, count)

    def without(self, owner: Owner) -> Balance:
        """Returns the balance without an owner's charges."""
        return Balance(self._accounts_without(self._positions.get(owner, ())), self._limited)

    def remove(self, owners: Iterable[Owner]) -> None:
        gone = {position for owner in owners for position in self._positions.pop(owner, ())}
        self.accounts = self._accounts_without(gone)
        for position in gone:
            self._entries[position] = (self._entries[position][0], 0)

    def finish_pods_of(self, owners: Iterable[Owner]) -> None:
        positions = (position for owner in owners for position in self._positions.get(owner, ()))
        ended = {position for position in positions if "pods" in self._entries[position][0].amounts}
        self.accounts = self._accounts_without(ended)
        for position in ended:  # What stays is a count, so its place in the sum does not matter.
            charge, count = self._entries[position]
            self._entries[position] = (finished(charge), count)
            for account in self.accounts.values():
                account.add(*self._entries[position])

    def _accounts_without(self, positions: Collection[int]) -> Accounts:
        accounts = self.copy().accounts
        for name, account in accounts.items():
            if not all(account.take_back(*self._entries[position]) for position in positions):
                accounts[name] = self._counted(account.copy(is_empty=True), set(positions))
        return accounts

    def _counted(self, account: QuotaUsage, skipped: Collection[int] = ()) -> QuotaUsage:
        for position, (charge, count) in enumerate(self._entries):
            if count and position not in skipped:
                account.add(charge, count)
        return account
