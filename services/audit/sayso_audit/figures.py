"""The summary's rules: what an event counts as, and what the counts add up to.

Events are counted by the hour as they are recorded, so that a summary costs the same however many there are.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from sayso.api.audit import Figures, Period, Summary
from sayso.errors import Invalid
from sayso.serialization.jsontext import Json

Unit = Literal["hour", "day"]

MOST_PERIODS = 1000
_LENGTHS = {"hour": timedelta(hours=1), "day": timedelta(days=1)}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_OUTCOMES = {f"sayso.run.{outcome}": outcome for outcome in ("succeeded", "failed", "denied", "cancelled")}
_REFUSALS = {"sayso.step.refused", "sayso.skill.refused"}
_DENIALS = {"sayso.plan.denied", "sayso.plan.rejected", "sayso.approval.denied"}
_DECISIONS = _DENIALS | {"sayso.plan.approved", "sayso.approval.approved"}
COUNTED_TYPES = sorted({*_OUTCOMES, *_REFUSALS, *_DECISIONS})


class Mark(NamedTuple):
    what: str
    """A run's outcome, `denial`, `refusal` or `wait`."""
    wait_ms: int = 0


class Span(NamedTuple):
    since: datetime
    until: datetime
    by: Unit


def marks_of(event: Json) -> Iterator[Mark]:
    kind, data = event["type"], event["data"]
    if kind in _OUTCOMES and not data.get("parentRunId"):
        yield Mark(_OUTCOMES[kind])
    elif kind in _REFUSALS:
        yield Mark("refusal")
    elif kind in _DECISIONS:
        if kind in _DENIALS:
            yield Mark("denial")
        if (waited := data.get("waitedMs")) is not None:
            yield Mark("wait", int(float(f"{max(waited, 0):.2g}")))


def span_of(since: datetime | None, until: datetime | None, by: Unit, now: datetime) -> Span:
    """Returns the span, widened to whole periods.

    Without `since`, it is the seven days that end with the last period.
    """
    length = _LENGTHS[by]
    end = -((_EPOCH - (until or now)) // length)
    start = (since - _EPOCH) // length if since else end - timedelta(days=7) // length
    if since and since >= (until or now):
        raise Invalid("since: give a time before until, which is now by default.")
    if end - start > MOST_PERIODS:
        raise Invalid(f"since: a summary has {MOST_PERIODS} {by}s at most.")
    return Span(_EPOCH + start * length, _EPOCH + end * length, by)


def summarise(span: Span, tallies: Iterable[tuple[datetime, Mark, int]]) -> Summary:
    """Each tally is a period's start, what was counted, and the count."""
    total: Counter[Mark] = Counter()
    by_start: defaultdict[datetime, Counter[Mark]] = defaultdict(Counter)
    for start, mark, times in tallies:
        total[mark] += times
        by_start[start][mark] += times
    length = _LENGTHS[span.by]
    starts = (span.since + n * length for n in range((span.until - span.since) // length))
    periods = [Period(start=start, **dict(_figures(by_start[start]))) for start in starts]
    return Summary(since=span.since, until=span.until, by=span.by, total=_figures(total), periods=periods)


def _figures(marks: Counter[Mark]) -> Figures:
    return Figures(
        runs={outcome: marks[Mark(outcome)] for outcome in _OUTCOMES.values()},
        denials=marks[Mark("denial")],
        refusals=marks[Mark("refusal")],
        median_wait_ms=_low_median({mark.wait_ms: times for mark, times in marks.items() if mark.what == "wait"}),
    )


def _low_median(counts: dict[int, int]) -> int | None:
    left = sum(counts.values()) / 2
    for value in sorted(counts):
        if (left := left - counts[value]) <= 0:
            return value
    return None
