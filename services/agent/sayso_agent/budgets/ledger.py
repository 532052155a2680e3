"""Checks calls against their budgets and counts them. The totals are exact across replicas."""

import hashlib
import hmac
import logging
import secrets
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso_agent.budgets import store
from sayso_agent.leases import BatchWrite, Lease
from sayso_agent.loop.environment import BudgetCheck
from sayso_domain.catalog.records import BudgetRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.budgets import Charge, Overrun, overrun_of
from sayso_platform import faults
from sayso_platform.faults import Fault
from sayso_platform.postgres.database import Row, Transaction
from sayso_platform.service import Runtime
from sayso_platform.tasks import Batcher, retry_on_outage

log = logging.getLogger(__name__)


class _Request(NamedTuple):
    check: BudgetCheck
    lease: Lease
    given_back: Sequence[str]
    """The ids of the charges that this run gives back in the same commit as the call's intent."""

    def charges_of_the_same_call(self, charge: Charge) -> list[str]:
        """Includes this attempt's own charge, because a check is repeated if an outage hid its outcome."""
        attempts = (*self.check.earlier_attempts, self.check.attempt_id)
        return [charge_id(attempt_id, charge.budget.id) for attempt_id in attempts if attempt_id]


def charge_id(attempt_id: str, budget_id: str) -> str:
    """The id begins with the attempt's time, so that new charges go to the end of the index."""
    return (
        attempt_id[:14] + str(uuid.UUID(bytes=hashlib.sha256(f"{attempt_id} {budget_id}".encode()).digest()[:16]))[14:]
    )


def _account_id(key: str, per: str) -> str:
    """Returns a keyed digest, since `per` may be a secret.

    Each budget has its own key, which survives a secret rotation.
    """
    return str(uuid.UUID(bytes=hmac.digest(key.encode(), per.encode(), "sha256")[:16]))


class _Balances:
    """The accounts of one batch of checks. Each check sees what the ones before it have added."""

    def __init__(self, keys: Mapping[str, str], accounts: Iterable[Row], stored: Mapping[str, Row]) -> None:
        self._keys, self._stored = keys, stored
        self._used: defaultdict[str, Decimal] = defaultdict(Decimal)
        self._hidden: set[str] = set()
        self.added: list[store.NewCharge] = []
        for account in accounts:
            self._count(account.id, account.used, hides_amount=account.hides_amounts)

    def check(self, request: _Request) -> list[Overrun]:
        check, lease = request.check, request.lease
        returned = [self._stored[each] for each in request.given_back if each in self._stored]
        uncounted = [
            (charge, _account_id(self._keys[charge.budget.id], charge.per))
            for charge in check.charges
            if charge.amount and self._stored.keys().isdisjoint(request.charges_of_the_same_call(charge))
        ]
        overruns = []
        for charge, account in uncounted:
            used = self._used[account] - sum(row.amount for row in returned if row.account_id == account)
            if overrun := overrun_of(charge, used, hides_used=account in self._hidden):
                overruns.append(overrun)
        if check.attempt_id and all(each.budget.id in check.may_exceed for each in overruns):
            for charge, account in uncounted:
                self._count(account, charge.amount, hides_amount=charge.hides_amount)
                ids = (charge_id(check.attempt_id, charge.budget.id), charge.budget.id, account)
                shown = (jsontext.dumps(charge.shown_per), charge.hides_amount)
                self.added.append(store.NewCharge(*ids, charge.amount, *shown, lease.root_id, lease.token))
        return overruns

    def _count(self, account: str, amount: Decimal, *, hides_amount: bool) -> None:
        self._used[account] += amount
        if hides_amount:
            self._hidden.add(account)


class Budgets:
    """The budgets, shared by all the runs of a process."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        # One queue for each workspace, so that a wait for one workspace's budget holds up no other workspace.
        self._checks: dict[str, Batcher[tuple[Workspace, _Request], list[Overrun]]] = defaultdict(
            lambda: Batcher(self._check_together)
        )

    async def check(self, workspace: Workspace, request: _Request) -> list[Overrun]:
        return await retry_on_outage(lambda: self._checks[workspace.name].submit((workspace, request)))

    async def _check_together(self, batch: list[tuple[Workspace, _Request]]) -> list[list[Overrun]]:
        batch_by_age = sorted(batch, key=lambda each: each[0].version)
        budgets = {charge.budget.id: charge.budget for _, each in batch_by_age for charge in each.check.charges}
        requests = [request for _, request in batch]
        charges = [(request, charge) for request in requests for charge in request.check.charges]
        looked_up = {each for request, charge in charges for each in request.charges_of_the_same_call(charge)}
        looked_up.update(each for request in requests for each in request.given_back)
        async with self._runtime.db.transaction() as tx:
            sealed = await self._lock_and_release(tx, batch_by_age[-1][0], list(budgets.values()))
            keys = {budget_id: self._runtime.keyring.unseal(key) for budget_id, key in sealed.items()}
            accounts = await store.accounts(tx, [_account_id(keys[each.budget.id], each.per) for _, each in charges])
            balances = _Balances(keys, accounts, await store.charges(tx, list(looked_up)))
            answers = [balances.check(request) for request in requests]
            await store.add(tx, balances.added)
        if balances.added:
            faults.reach(Fault.CHARGED_BUT_INTENT_NOT_COMMITTED, "agent")
        return answers

    async def bring_up_to_date(self, workspace: Workspace, budgets: Sequence[BudgetRecord]) -> None:
        """Releases expired charges, so that the accounts hold exactly the calls within their windows."""
        async with self._runtime.db.transaction() as tx:
            await self._lock_and_release(tx, workspace, budgets)

    async def _lock_and_release(
        self, tx: Transaction, workspace: Workspace, budgets: Sequence[BudgetRecord]
    ) -> dict[str, str]:
        """Locks the budgets and releases their expired charges. Returns each budget's encrypted key."""
        keyring, where = self._runtime.keyring, (workspace.name, workspace.version)
        rows = [
            store.BudgetRow(each.id, *where, keyring.seal(secrets.token_hex()), keyring.fingerprint) for each in budgets
        ]
        keys = await store.lock(tx, rows)
        while await store.release(tx, {budget.id: budget.window_seconds for budget in budgets}):
            pass
        return keys

    async def sweep(self) -> None:
        """Releases expired charges in small transactions, so that no check finds many. Forgets deleted budgets."""
        workspaces = {workspace.name: workspace for workspace in self._runtime.catalog.view}
        for row in await store.all_budgets(self._runtime.db):
            # A view that is older than the row may not have the budget yet, or may have a shorter window.
            if (workspace := workspaces.get(row.workspace)) and workspace.version >= row.catalog_version:
                await self._reseal(row)
                await self._sweep_one(
                    row, next((each for each in workspace.budgets.values() if each.id == row.id), None)
                )

    async def _reseal(self, row: Row) -> None:
        """Re-encrypts a budget's key under the current SAYSO_SECRET, so that the old one can be dropped."""
        keyring = self._runtime.keyring
        if row.keyring != keyring.fingerprint:
            try:
                resealed = keyring.seal(keyring.unseal(row.sealed_key))
            except Invalid:
                log.error("A budget of %s was sealed under a SAYSO_SECRET that is not listed.", row.workspace)
            else:
                await store.reseal(self._runtime.db, row.id, resealed, keyring.fingerprint)

    async def _sweep_one(self, row: Row, budget: BudgetRecord | None) -> None:
        window = budget.window_seconds if budget else 0
        more = not budget or row.has_void_charges or (row.oldest_seconds or 0) >= window
        while more:
            async with self._runtime.db.transaction() as tx:
                await store.lock(tx, [store.BudgetRow(*(row[name] for name in store.BudgetRow._fields))])
                if not (more := await store.release(tx, {row.id: window})) and not budget:
                    await store.forget(tx, row.id)


class RunLedger:
    """The budgets as one run sees them, and what its next commit must write to them."""

    def __init__(self, budgets: Budgets, lease: Lease) -> None:
        self._budgets, self._lease = budgets, lease
        self._reserved: list[str] = []
        self._given_back: list[str] = []

    async def check(self, workspace: Workspace, check: BudgetCheck) -> list[Overrun]:
        overruns = await self._budgets.check(workspace, _Request(check, self._lease, tuple(self._given_back)))
        if check.attempt_id:
            self._reserved += [charge_id(check.attempt_id, charge.budget.id) for charge in check.charges]
        return overruns

    def give_back(self, attempt_id: str, budget_ids: Iterable[str]) -> None:
        self._given_back += [charge_id(attempt_id, budget_id) for budget_id in budget_ids]

    def take_writes(self) -> list[tuple[BatchWrite, NamedTuple]]:
        if not (self._reserved or self._given_back):
            return []
        confirmed, returned = set(self._reserved) - set(self._given_back), set(self._given_back)
        self._reserved, self._given_back = [], []
        return [
            *((store.CONFIRM, store.ConfirmedRow(each)) for each in confirmed),
            *((store.GIVE_BACK, store.ReturnedRow(each)) for each in returned),
        ]
