"""Group commit waits only under load."""

import asyncio

import pytest

from sayso_platform import tasks
from sayso_platform.tasks import Batcher, pause_under_load


@pytest.mark.parametrize(
    ("size", "seconds_taken", "pause"), [(1, 5, 0), (2, 0.01, 0), (3, 0.001, 0.001), (3, 0.01, 0.01), (400, 5, 0.02)]
)
def test_the_pause_follows_a_busy_batch_and_has_a_limit(size, seconds_taken, pause):
    assert pause_under_load(size, seconds_taken) == pause


@pytest.mark.parametrize(("items", "batches", "pauses"), [(2, [2], 0), (4, [4], 1), (11, [5, 5, 1], 0)])
def test_a_batch_that_is_small_or_full_is_followed_by_no_pause(monkeypatch, items, batches, pauses):
    sizes, slept = [], []

    async def double(numbers):
        sizes.append(len(numbers))
        return [2 * number for number in numbers]

    async def sleep(seconds):
        slept.append(seconds)

    async def submit_all():
        return await asyncio.gather(*map(Batcher(double, most=5).submit, range(items)))

    monkeypatch.setattr(tasks.asyncio, "sleep", sleep)

    assert asyncio.run(submit_all()) == [2 * number for number in range(items)]
    assert (sizes, len(slept)) == (batches, pauses)
