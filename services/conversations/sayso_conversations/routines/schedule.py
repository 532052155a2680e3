"""When a routine is due."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from sayso.errors import Invalid


@cache
def _time_zones() -> set[str]:
    # `localtime` is whatever each server is set to.
    return available_timezones() - {"localtime"}


def first_due(cron: str, timezone: str, now: datetime) -> datetime:
    """Raises Invalid for a schedule that cannot be kept."""
    if timezone not in _time_zones():
        raise Invalid("timezone: give the name of an IANA time zone, such as Europe/Paris or UTC.")
    if len(cron.split()) != 5:
        raise Invalid("cron: give five fields: minute, hour, day of the month, month and day of the week.")
    try:
        due = next_due(cron, timezone, now)
    except (CronSimError, ValueError) as error:
        raise Invalid(f"cron: {error}.") from None
    if due is None:
        raise Invalid("cron: no date matches it.")
    return due


def next_due(cron: str, timezone: str, after: datetime) -> datetime | None:
    """The first due time that is later than `after`, in UTC.

    When the clocks change, a fixed time that is skipped is due right after the gap, and one that comes twice is due
    the first time. A line with `*` as its minute or hour runs by elapsed time, whatever the clocks do.
    """
    times = (time.astimezone(UTC) for time in CronSim(cron, after.astimezone(ZoneInfo(timezone))))
    # During the repeated hour, the library can return a time from that hour's first pass, which is in the past.
    return next((time for time in times if time > after), None)
