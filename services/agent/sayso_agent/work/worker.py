"""The runs that this process works on: a bounded number, each under a lease. The rest stay queued in Postgres."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from sayso.errors import SaysoError, Unavailable
from sayso_agent.leases import Lease
from sayso_agent.loop.forgetting import Placed
from sayso_agent.loop.signals import Mail
from sayso_agent.loop.state import RunTree
from sayso_agent.work import schedule
from sayso_agent.work.checkpoints import fold_from_checkpoint, read_from_checkpoints
from sayso_agent.work.driver import UNREADABLE_PAUSE_SECONDS, Driver, DriverContext
from sayso_agent.work.effects import Effects
from sayso_agent.work.journal import Journal
from sayso_agent.work.schedule import Slot
from sayso_domain.ids import new_id
from sayso_platform.postgres.database import Row
from sayso_platform.tasks import Background, Batcher, dismiss, every

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_MOST_CLAIMED = 200

SessionDriverFactory = Callable[[DriverContext, RunTree, Lease, Sequence[Placed]], Driver]


class Worker:
    def __init__(self, effects: Effects, session_driver: SessionDriverFactory) -> None:
        self._runtime = runtime = effects.runtime
        self.lease_seconds = runtime.settings.lease_seconds
        self._postings: Batcher[tuple[str, Mail], None] = Batcher(self._post_only)
        self._context = DriverContext(effects, Journal(runtime), self.post, Batcher(self._renew, most=5000))
        self._drivers: set[Driver] = set()
        self._session_driver = session_driver
        self._driving = Background()
        self._promised = 0
        # While there is a backlog, new runs also go through the queue, so that workspaces are served fairly.
        self._backlog = False
        self._users: dict[str, Mapping[str, object]] = {}

    @property
    def load(self) -> int:
        return len(self._drivers)

    @property
    def _room(self) -> int:
        taken = len(self._drivers) + self._promised
        return 0 if self._runtime.stopping.is_set() else max(0, self._runtime.settings.max_runs - taken)

    @property
    def _reserve(self) -> int:
        """A tenth of the capacity is kept for workspaces with few runs here, so that a busy one cannot starve them."""
        most = self._runtime.settings.max_runs
        return max(1, most // 10) if most >= 4 and self._runtime.catalog.view.has_several else 0

    @property
    def _room_for_any(self) -> int:
        return max(0, self._room - self._reserve)

    @contextmanager
    def room_for(self, wanted: int) -> Iterator[int]:
        """Reserves capacity for runs that skip the queue, and yields how many of the `wanted` runs may do so."""
        granted = 0 if self._backlog else min(wanted, self._room_for_any)
        self._promised += granted
        try:
            yield granted
        finally:
            self._promised -= granted

    def good_until(self) -> float:
        """Returns the local end of a lease that is about to be taken.

        The margin gives a call time to be sent before another process could take over.
        """
        return time.monotonic() + 0.8 * self.lease_seconds

    def drive(
        self,
        tree: RunTree,
        lease: Lease,
        mail: Sequence[str] = (),
        history: Sequence[Placed] = (),
        *,
        catalog_is_fresh: bool = False,
    ) -> None:
        held = (self._context, tree, lease)
        driver = self._session_driver(*held, history) if tree.session else Driver(*held)
        self._drivers.add(driver)
        work = self._driving.spawn(driver.run(mail, catalog_is_fresh=catalog_is_fresh))
        work.add_done_callback(lambda _: self._finished(driver))

    def _finished(self, driver: Driver) -> None:
        self._drivers.discard(driver)
        driver.tree.break_cycles()
        if self._backlog:
            self._runtime.wakeups.send_locally("queued")

    def post(self, root_id: str, mail_item: Mail) -> asyncio.Future[None]:
        return self._postings.submit((root_id, mail_item))

    async def _post_only(self, mail_items: list[tuple[str, Mail]]) -> list[None]:
        self.announce(await schedule.post(self._runtime.db, mail_items))
        return [None] * len(mail_items)

    def announce(self, slots: Sequence[Slot]) -> None:
        """Tells whoever must act on new mail: the run's holder, or any replica with room."""
        for slot in slots:
            self._runtime.wakeups.send(f"mail {slot.root_id}" if slot.token else "queued")

    async def deliver(self, mail_items: Sequence[tuple[str, Mail]]) -> int:
        """Posts the mail and starts the runs that it wakes, so that an approved call does not wait for a poll.

        Returns the number of runs that got mail. A run that has ended gets none.
        """
        with self.room_for(len(mail_items)) as room:
            taken, queued = mail_items[:room], mail_items[room:]
            slots = await self._post_and_take_on(taken) if taken else []
        self.announce(left := await schedule.post(self._runtime.db, queued) if queued else [])
        return len({slot.root_id for slot in [*slots, *left]})

    async def _post_and_take_on(self, mail_items: Sequence[tuple[str, Mail]]) -> list[Slot]:
        token, good_until, caught_up = new_id(), self.good_until(), self._begin_catching_up()
        slots, journals = await schedule.post_and_take(self._runtime.db, mail_items, token, self.lease_seconds)
        self.announce([slot for slot in slots if slot.token != token])
        own, posted = [slot for slot in slots if slot.token == token], Counter(root_id for root_id, _ in mail_items)
        # Mail from another process may be newer than that look at the catalog.
        if any(len(slot.mail) > posted[slot.root_id] for slot in own):
            caught_up = self._begin_catching_up()
        if own:
            await self._take_on(own, token, good_until, caught_up, journals)
        return slots

    def _begin_catching_up(self) -> asyncio.Future[None]:
        """Reads the catalog's topic to its end, while the caller waits for Postgres."""
        caught_up = asyncio.ensure_future(self._runtime.catalog.catch_up())
        dismiss([caught_up])
        return caught_up

    async def _take_on(
        self,
        slots: Sequence[Slot],
        token: str,
        good_until: float,
        caught_up: asyncio.Future[None],
        journals: dict[str, Row],
    ) -> None:
        """Reads the journals that are missing, and starts the runs' drivers.

        If Postgres fails, the leases expire and the runs are claimed again.
        """
        runtime = self._runtime
        leases = [Lease(slot.root_id, token, slot.seq, good_until) for slot in slots]
        if unread := [slot.root_id for slot in slots if slot.root_id not in journals]:
            journals = journals | await read_from_checkpoints(runtime.db, unread)
        try:
            await caught_up
        except Unavailable:
            # Otherwise the runs would wait for their leases to expire, even if Kafka is back much sooner.
            for lease in leases:
                await schedule.release(runtime.db, lease, 0)
            raise
        for slot, lease in zip(slots, leases, strict=True):
            try:
                tree, history = await fold_from_checkpoint(runtime.keyring, journals[slot.root_id])
            except SaysoError as error:
                log.warning("Run %s is left for another replica. %s", slot.root_id, error.message)
                await schedule.release(runtime.db, lease, UNREADABLE_PAUSE_SECONDS)
            except Exception:
                log.exception("Run %s cannot be read, and is tried again when its lease ends.", slot.root_id)
            else:
                self.drive(tree, lease, slot.mail, history, catalog_is_fresh=True)

    async def claim_for_ever(self) -> None:
        """Keeps claiming runs that are queued, are past a deadline, or have an expired lease."""
        with self._runtime.wakeups.watch("queued") as watch:
            while True:
                if not (self._room and await self._claim()):
                    await watch.wait(_POLL_SECONDS)

    async def _claim(self) -> bool:
        """Claims one batch of runs. Returns whether more may be due."""
        token, good_until, now = new_id(), self.good_until(), time.monotonic()
        room, from_reserve = min(self._room_for_any or self._room, _MOST_CLAIMED), not self._room_for_any
        most_each = max(1, self._reserve // 4) if from_reserve else self._runtime.settings.max_runs
        held = Counter(driver.tree.request.workspace for driver in self._drivers)
        overdue = [driver.lease.root_id for driver in self._drivers if driver.lease.good_until < now]
        self._promised += room
        try:
            slots = await schedule.claim(self._runtime.db, token, self.lease_seconds, room, most_each, held, overdue)
            self._backlog = from_reserve or len(slots) == room
            if slots:
                await self._take_on(slots, token, good_until, self._begin_catching_up(), {})
        finally:
            self._promised -= room
        return len(slots) == room

    def note_queued(self) -> None:
        self._backlog = self._backlog or not self._room_for_any
        self._runtime.wakeups.send("queued")

    async def renew_leases(self) -> None:
        """Renews the leases that end soon. Most runs are suspended or end before that is needed."""
        soon = time.monotonic() + 0.6 * self.lease_seconds
        if ageing := [driver for driver in self._drivers if 0 < driver.lease.good_until < soon]:
            await self._renew(ageing)

    async def _renew(self, drivers: list[Driver]) -> list[None]:
        good_until = self.good_until()
        held = await schedule.renew(self._runtime.db, [driver.lease for driver in drivers], self.lease_seconds)
        for driver in drivers:
            has_mail = held.get((driver.lease.root_id, driver.lease.token))
            driver.lease.good_until = 0 if has_mail is None else good_until
            if has_mail is not False:
                driver.look_for_mail()  # If the lease was lost, the driver finds out when it tries to commit.
        return [None] * len(drivers)

    async def wake_runs_of_disabled_users(self) -> None:
        """Makes the runs of disabled users due. The loop then checks each run's user itself, and cancels the run."""
        for workspace in self._runtime.catalog.view:
            if self._users.get(workspace.name) is not workspace.users:
                active = [user.id for user in workspace.users.values() if user.status == "Active"]
                await schedule.wake_runs_of_others(self._runtime.db, workspace.name, active)
                self._users[workspace.name] = workspace.users
                for driver in self._drivers:
                    if driver.tree.request.workspace == workspace.name and driver.tree.request.user_id not in active:
                        driver.reconsider()

    async def stop(self) -> None:
        """Lets calls in flight finish, and hands the leases back."""
        renewing = Background()
        renewing.spawn(every(self.lease_seconds / 5, self.renew_leases))
        for driver in self._drivers:
            driver.reconsider()
        await self._driving.finish(self._runtime.settings.shutdown_seconds)
        await renewing.finish()
