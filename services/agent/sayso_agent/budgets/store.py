"""The budgets' tables.

An account holds the running total of its charges, so a check reads one row however many calls the window holds. A
transaction changes a budget's accounts and charges only while it has locked that budget's row.

A charge is stored before the call's intent, together with a reservation that names the run's lease. The commit of the
intent deletes the reservation. If the lease ends first, that commit can never happen, so the charge is released. A
call gives its amount back by leaving a reservation that names no lease. The journal's commit thus locks no budget.
"""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from sqlalchemy import Double, bindparam, case, column, delete, exists, extract, func, select, union_all, update

from sayso_agent.leases import BatchWrite
from sayso_agent.tables import budget_accounts, budget_charges, budget_reservations, budgets, schedule
from sayso_platform.http.paging import Window
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import Selection, batch, insert_from, matches, one_of, parameters, seconds, upsert

MOST_RELEASED = 2000
"""How many of a budget's expired charges one statement releases."""

# These two writes are part of the journal's commit statement, so they commit with the intent or the result.
CONFIRM = BatchWrite(
    """charges_confirmed AS (
        DELETE FROM budget_reservations USING allowed WHERE id = ANY(CAST(:confirmed_charge AS uuid[]))
    )"""
)
GIVE_BACK = BatchWrite(
    """charges_given_back AS (
        INSERT INTO budget_reservations (id, budget_id)
        SELECT id, budget_id FROM allowed, budget_charges WHERE id = ANY(CAST(:returned_charge AS uuid[]))
        ON CONFLICT (id) DO UPDATE SET token = NULL
    )"""
)


class ConfirmedRow(NamedTuple):
    confirmed_charge: str


class ReturnedRow(NamedTuple):
    returned_charge: str


class BudgetRow(NamedTuple):
    id: str
    workspace: str
    catalog_version: int
    sealed_key: str
    keyring: str


class NewCharge(NamedTuple):
    id: str
    budget_id: str
    account_id: str
    amount: Decimal
    per: str
    hides_amounts: bool
    root_id: str
    token: str


_budget, _account, _charge, _reservation = budgets.c, budget_accounts.c, budget_charges.c, budget_reservations.c

_given = batch(*_budget)
_to_lock = insert_from(budgets, select(_given).order_by(_given.c.id))
_LOCK = upsert(
    _to_lock, catalog_version=func.greatest(_budget.catalog_version, _to_lock.excluded.catalog_version)
).returning(_budget.id, _budget.sealed_key)

_is_void = ~exists().where(schedule.c.root_id == _reservation.root_id, schedule.c.token == _reservation.token)
_voided = (
    delete(budget_reservations)
    .where(one_of(_reservation.budget_id, "budget_id"), _is_void)
    .returning(_reservation.id)
    .cte("voided")
)
_windows = batch(_charge.budget_id, column("window_seconds", Double))
_expired = (
    select(_charge.id)
    .where(_charge.budget_id == _windows.c.budget_id)
    .where(_charge.at <= func.statement_timestamp() - seconds(_windows.c.window_seconds))
    .order_by(_charge.at)
    .limit(MOST_RELEASED)
    .lateral()
)
_due = union_all(select(_voided.c.id), select(_expired.c.id).select_from(_windows, _expired)).subquery()
_released = (
    delete(budget_charges)
    .where(one_of(_charge.id, select(_due.c.id)))
    .returning(_charge.account_id, _charge.amount)
    .cte("released")
)
_sums = (
    select(_released.c.account_id, func.sum(_released.c.amount).label("amount"), func.count().label("calls"))
    .group_by(_released.c.account_id)
    .cte("sums")
)
_RELEASE = (
    update(budget_accounts)
    .where(one_of(_account.id, select(_sums.c.account_id)), _account.id == _sums.c.account_id)
    .values(used=_account.used - _sums.c.amount, calls=_account.calls - _sums.c.calls)
    .returning(_account.id, _account.calls, _sums.c.calls.label("released"))
)
_CLOSE_ACCOUNTS = delete(budget_accounts).where(one_of(_account.id, "ids"))

_ACCOUNTS = select(*_account["id", "used", "hides_amounts"]).where(one_of(_account.id, "ids"))
_CHARGES = select(*_charge["id", "account_id", "amount"]).where(one_of(_charge.id, "ids"))

_new = select(
    batch(
        *_charge["id", "budget_id", "account_id", "amount"],
        *_account["per", "hides_amounts"],
        *_reservation["root_id", "token"],
    )
).cte("new")
_to_add = insert_from(
    budget_accounts,
    select(
        _new.c.account_id.label("id"),
        _new.c.budget_id,
        func.min(_new.c.per).label("per"),
        func.sum(_new.c.amount).label("used"),
        func.count().label("calls"),
        func.bool_or(_new.c.hides_amounts).label("hides_amounts"),
    ).group_by(_new.c.account_id, _new.c.budget_id),
)
_ADD = upsert(
    _to_add,
    used=_account.used + _to_add.excluded.used,
    calls=_account.calls + _to_add.excluded.calls,
    hides_amounts=_account.hides_amounts | _to_add.excluded.hides_amounts,
).add_cte(
    insert_from(budget_charges, select(*_new.c["id", "budget_id", "account_id", "amount"])).cte("charged"),
    insert_from(budget_reservations, select(*_new.c["id", "budget_id", "root_id", "token"])).cte("reserved"),
)

_oldest = select(func.min(_charge.at)).where(_charge.budget_id == _budget.id).scalar_subquery()
_ALL = select(
    budgets,
    extract("epoch", func.now() - _oldest).label("oldest_seconds"),
    exists().where(_reservation.budget_id == _budget.id, _is_void).label("has_void_charges"),
)
_RESEAL = update(budgets).where(_budget.id == bindparam("budget_id")).values(parameters("sealed_key", "keyring"))
_FORGET = (
    delete(budgets)
    .where(matches(_budget.id))
    .add_cte(delete(budget_reservations).where(_reservation.budget_id == bindparam("id")).cte())
)

_OF_BUDGET = select(budget_accounts).where(matches(_account.budget_id))
_FOUND = _OF_BUDGET.where(func.strpos(func.lower(_account.per), func.lower(bindparam("q"))) > 0)


async def lock(tx: Transaction, rows: Sequence[BudgetRow]) -> dict[str, str]:
    """Locks the budgets' rows, inserting those that are new. Returns each one's encrypted key."""
    return {row.id: row.sealed_key for row in await tx.rows(_LOCK, **columns(rows, *BudgetRow._fields))}


async def release(tx: Transaction, windows: dict[str, float]) -> bool:
    """Removes the charges that are void or older than their budget's window. Returns True if more may be left."""
    rows = await tx.rows(_RELEASE, budget_id=list(windows), window_seconds=list(windows.values()))
    if empty := [row.id for row in rows if not row.calls]:
        await tx.rows(_CLOSE_ACCOUNTS, ids=empty)
    return bool(sum(row.released for row in rows) >= MOST_RELEASED)


async def accounts(tx: Transaction, ids: Sequence[str]) -> Sequence[Row]:
    return await tx.rows(_ACCOUNTS, ids=ids)


async def charges(tx: Transaction, ids: Sequence[str]) -> dict[str, Row]:
    return {row.id: row for row in await tx.rows(_CHARGES, ids=ids)} if ids else {}


async def add(tx: Transaction, new: Sequence[NewCharge]) -> None:
    if new:
        await tx.rows(_ADD, **columns(new, *NewCharge._fields))


async def all_budgets(db: Database) -> Sequence[Row]:
    """Each with the age of its oldest charge as `oldest_seconds`, and `has_void_charges`."""
    return await db.rows(_ALL)


async def reseal(db: Database, budget_id: str, sealed_key: str, keyring: str) -> None:
    await db.rows(_RESEAL, budget_id=budget_id, sealed_key=sealed_key, keyring=keyring)


async def forget(tx: Transaction, budget_id: str) -> None:
    """For a budget that has no charges left."""
    await tx.rows(_FORGET, id=budget_id)


@cache
def _most_used(query: Selection) -> Selection:
    # A hidden total is sorted as 0, because its position among the others would reveal its size.
    used = case((_account.hides_amounts, 0), else_=_account.used)
    return query.order_by(used.desc(), _account.id).limit(bindparam("most"))


async def page(db: Database, budget_id: str, window: Window, q: str) -> Sequence[Row]:
    query = window.select(_FOUND if q else _OF_BUDGET, _account.id)
    return await db.rows(query, budget_id=budget_id, q=q, after=window.after())


async def most_used(db: Database, budget_id: str, most: int, q: str = "") -> Sequence[Row]:
    return await db.rows(_most_used(_FOUND if q else _OF_BUDGET), budget_id=budget_id, q=q, most=most)
