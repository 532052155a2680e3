from datetime import datetime, timedelta

import pytest

from sayso.errors import Invalid
from sayso_conversations.routines.schedule import first_due, next_due

NEW_YORK = "America/New_York"  # In 2027 it skips from 02:00 on 14 March, and repeats from 01:00 on 7 November.


def time(text):
    return datetime.fromisoformat(f"2027-{text}")


@pytest.mark.parametrize(
    ("cron", "timezone", "after", "then"),
    [
        ("* * * * *", "UTC", "01-01T00:00:00Z", ["01-01T00:01Z", "01-01T00:02Z"]),
        ("* * * * *", "UTC", "01-01T00:00:59.999Z", ["01-01T00:01Z"]),
        ("0 9 * * MON-FRI", "Asia/Tokyo", "01-01T00:00Z", ["01-04T09:00+09:00", "01-05T09:00+09:00"]),
        ("0 9 * * *", NEW_YORK, "03-13T00:00Z", ["03-13T09:00-05:00", "03-14T09:00-04:00"]),
        ("30 2 * * *", NEW_YORK, "03-13T12:00Z", ["03-14T03:00-04:00", "03-15T02:30-04:00"]),
        ("0,30 2,3 * * *", NEW_YORK, "03-13T12:00Z", ["03-14T03:00-04:00", "03-14T03:30-04:00", "03-15T02:00-04:00"]),
        ("30 * * * *", NEW_YORK, "03-14T01:00-05:00", ["03-14T01:30-05:00", "03-14T03:30-04:00"]),
        ("30 1 * * *", NEW_YORK, "11-06T12:00Z", ["11-07T01:30-04:00", "11-08T01:30-05:00"]),
        ("30 1 * * *", NEW_YORK, "11-07T01:10-05:00", ["11-08T01:30-05:00"]),
        ("30 * * * *", NEW_YORK, "11-07T01:00-04:00", ["11-07T01:30-04:00", "11-07T01:30-05:00", "11-07T02:30-05:00"]),
        ("0 0 * * *", "America/Santiago", "09-04T12:00Z", ["09-05T01:00-03:00", "09-06T00:00-03:00"]),
        ("15 2 * * *", "Australia/Lord_Howe", "10-02T00:00Z", ["10-03T02:30+11:00", "10-04T02:15+11:00"]),
    ],
)
def test_due_times(cron, timezone, after, then):
    due = time(after)
    for expected in then:
        due = next_due(cron, timezone, due)
        assert due == time(expected)


@pytest.mark.parametrize("start", ["03-14T01:00-05:00", "11-07T00:30-04:00"])
def test_every_minute_is_every_real_minute_while_the_clocks_change(start):
    for minute in (time(start) + timedelta(minutes=n) for n in range(180)):
        assert next_due("* * * * *", NEW_YORK, minute + timedelta(seconds=0.4)) == minute + timedelta(minutes=1)


@pytest.mark.parametrize(
    ("cron", "timezone", "field"),
    [
        *[(cron, "UTC", "cron") for cron in ("", "@daily", "61 * * * *", "* * * * * *", "*/0 * * * *", "0 0 30 2 *")],
        *[(cron, "UTC", "cron") for cron in ("² * * * *", "5-1 * * * *", "0 0 */31 2 1#5", "* * * * 1#")],
        *[("* * * * *", zone, "timezone") for zone in ("", "Mars/Olympus", "Europe", "../UTC", "localtime")],
    ],
)
def test_a_schedule_that_cannot_be_kept_names_its_field(cron, timezone, field):
    with pytest.raises(Invalid, match=f"^{field}: "):
        first_due(cron, timezone, time("01-01T00:00Z"))
