"""A small shop whose back office is an agent's tools. `python shop.py` prints its records.

sayso loads it with SAYSO_PLUGINS=shop. The records are in the SQLite file that SHOP_DB names, or in shop.db.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

import sayso

ORDERS: dict[str, dict[str, Any]] = {
    "A-1042": {"customer": "Maya", "item": "Espresso machine", "paidCents": 24_900, "status": "delivered"},
    "A-1051": {"customer": "Omar", "item": "Grinder", "paidCents": 8_990, "status": "late", "shippingCents": 690},
    "A-1057": {"customer": "Lena", "item": "Kettle", "paidCents": 5_900, "status": "late", "shippingCents": 0},
    "A-1063": {"customer": "Kenji", "item": "Cups", "paidCents": 4_190, "status": "late", "shippingCents": 1_290},
    "A-1066": {"customer": "Rosa", "item": "Beans", "paidCents": 2_290, "status": "late", "shippingCents": 490},
}

TABLE = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, order_id TEXT, kind TEXT, text TEXT, cents INTEGER)"


class Shop:
    def __init__(self, path: Path) -> None:
        self.path = path

    def entries(self, order: str, kind: str) -> list[str]:
        return [text for (text,) in self._sql("SELECT text FROM entries WHERE order_id = ? AND kind = ?", order, kind)]

    def record(self, key: str, order: str, kind: str, text: str, cents: int = 0) -> str:
        """A call that is sent again has the same key, and changes nothing."""
        # One statement, so that two refunds at once cannot pass what was paid.
        self._sql(
            "INSERT OR IGNORE INTO entries SELECT ?, ?, ?, ?, ?"
            " WHERE ? + (SELECT total(cents) FROM entries WHERE order_id = ?) <= ?",
            *(key, order, kind, text, cents, cents, order, find(order)["paidCents"]),
        )
        if not self._sql("SELECT 1 FROM entries WHERE key = ?", key):
            raise ValueError(f"That would pay back more than was paid for {order}.")
        return text

    def remove(self, key: str) -> None:
        self._sql("DELETE FROM entries WHERE key = ?", key)

    def report(self, order: str = "A-1042") -> dict[str, str]:
        return {kind: "; ".join(self.entries(order, kind)) or "none" for kind in ("Refund", "Parcel", "Mail")}

    def _sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.path)) as db, db:
            db.execute(TABLE)
            return db.execute(statement, values).fetchall()


shop = Shop(Path(os.environ.get("SHOP_DB", "shop.db")))


def find(order: str) -> dict[str, Any]:
    if order not in ORDERS:
        raise LookupError(f"There is no order {order}.")
    return ORDERS[order]


@sayso.action
def look_up_order(order: str) -> dict[str, Any]:
    """Gives an order's customer, item and price, and its refunds so far."""
    return find(order) | {"refunds": shop.entries(order, "Refund")}


@sayso.action
def refund(ctx: sayso.ActionContext, order: str, cents: Annotated[int, Field(gt=0)]) -> str:
    """Pays money back to the customer's card."""
    return shop.record(ctx.idempotency_key, order, "Refund", f"${cents / 100:.2f} paid back", cents)


@sayso.action
def ship_replacement(ctx: sayso.ActionContext, order: str) -> str:
    """Sends the order's item again, free of charge."""
    return shop.record(ctx.idempotency_key, order, "Parcel", f"a new {find(order)['item'].lower()} is on its way")


@sayso.action
def email_customer(ctx: sayso.ActionContext, order: str) -> str:
    """Tells the customer what has been done about their order, from the shop's own records."""
    done = " and ".join(shop.entries(order, "Refund") + shop.entries(order, "Parcel")) or "we are looking into it"
    return shop.record(ctx.idempotency_key, order, "Mail", f"Dear {find(order)['customer']}, we are sorry: {done}.")


class Order(BaseModel):
    id: str
    customer: str
    shippingCents: int = 0


class Orders(BaseModel):
    orders: list[Order]


class Refund(BaseModel):
    refund: str
    cents: int


# A return type tells the model which fields a result has, so that a plan can name them.
@sayso.action
def list_orders(status: Literal["delivered", "late"]) -> Orders:
    """Lists the orders that have this status."""
    return Orders(orders=[Order(id=id, **order) for id, order in ORDERS.items() if order["status"] == status])


@sayso.action
def refund_shipping(ctx: sayso.ActionContext, order: str, cents: Annotated[int, Field(gt=0)]) -> Refund:
    """Pays an order's shipping back to the customer's card."""
    refund(ctx, order, cents)
    return Refund(refund=ctx.idempotency_key, cents=cents)


@sayso.action
def reverse_refund(refund: str) -> str:
    """Cancels a refund before the bank has paid it out."""
    shop.remove(refund)
    return "The refund is cancelled."


if __name__ == "__main__":
    print("The shop's records:")
    for order in ORDERS:
        for kind, entries in shop.report(order).items():
            if entries != "none":
                print(f"{order}  {kind}: {entries}")
