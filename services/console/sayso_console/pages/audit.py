"""The audit: its events, its figures, the state of its chain, and exports."""

import asyncio
import csv
import io
from collections.abc import AsyncIterator, Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta

from fastapi import Response
from fastapi.responses import StreamingResponse

from sayso import jsontext
from sayso.api.audit import AuditItem, Summary, Verification
from sayso.api.events import AUDIT_TYPES
from sayso.errors import Invalid
from sayso.ids import utcnow
from sayso_console.web.text import cell
from sayso_console.web.visit import Routes, Visit

routes = Routes()

_SPANS = {"day": (timedelta(hours=23), "hour"), "week": (timedelta(6), "day"), "month": (timedelta(29), "day")}
_COLUMNS = ("sequence", "time", "type", "actor", "run", "agent", "action", "skill", "data", "hash")


@routes.get("/audit")
async def events(visit: Visit) -> Response:
    span = visit.query("span") if visit.query("span") in _SPANS else "week"
    length, by = _SPANS[span]
    page, summary = await asyncio.gather(
        visit.api.page(AuditItem, "/audit", order="desc", limit=50, cursor=visit.query("cursor"), **_filters(visit)),
        visit.api.get(Summary, "/audit/summary", since=(utcnow() - length).isoformat(), by=by),
    )
    return visit.show("activity/audit.html", page=page, summary=summary, span=span, types=list(AUDIT_TYPES))


@routes.get("/audit/chain")
async def chain(visit: Visit) -> Response:
    """Apart from the events, since it reads every one of them."""
    saved = {name: visit.query(name) for name in ("sequence", "hash")}
    return visit.show("activity/chain.html", chain=await visit.api.get(Verification, "/audit/verify", **saved))


@routes.get("/audit/export")
async def export(visit: Visit) -> Response:
    exact = visit.query("format") == "jsonl"
    write: Callable[[list[AuditItem]], str] = _json_lines if exact else _rows
    pages = visit.api.pages(AuditItem, "/audit", raw="true" if exact else None, **_filters(visit))
    first = await anext(pages)  # A refusal must come before the download starts.

    async def content() -> AsyncIterator[str]:
        yield ("" if exact else _csv([_COLUMNS])) + write(first)
        async for items in pages:
            yield write(items)

    kind, suffix = ("application/jsonl", "jsonl") if exact else ("text/csv", "csv")
    headers = {"Content-Disposition": f'attachment; filename="sayso-audit.{suffix}"'}
    return StreamingResponse(content(), media_type=kind, headers=headers)


def _filters(visit: Visit) -> dict[str, str | None]:
    return {
        **{name: visit.query(name) for name in ("type", "actor", "runId")},
        "since": _midnight(visit.query("from"), 0),
        "until": _midnight(visit.query("to"), 1),
    }


def _midnight(day: str, days_later: int) -> str | None:
    try:
        return (
            datetime.combine(date.fromisoformat(day) + timedelta(days_later), time(), UTC).isoformat() if day else None
        )
    except (ValueError, OverflowError):
        raise Invalid("Give a day as YYYY-MM-DD.") from None


def _json_lines(items: list[AuditItem]) -> str:
    return "".join(f"{jsontext.dumps(item)}\n" for item in items)


def _rows(items: list[AuditItem]) -> str:
    return _csv(
        (
            item.sequence,
            item.event.time.isoformat(),
            item.event.type,
            item.event.data.get("actor"),
            item.event.subject,
            *(item.event.data.get(name) for name in ("agent", "action", "skillName")),
            jsontext.dumps(item.event.data),
            item.hash,
        )
        for item in items
    )


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(cell, row) for row in rows)
    return text.getvalue()
