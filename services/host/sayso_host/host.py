"""One process that hosts some services: it wires them up, starts them, and stops them cleanly."""

import asyncio
import gc
import selectors
import signal
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from importlib import import_module

import uvicorn

from sayso import plugins
from sayso.errors import SetupError, Unavailable
from sayso_domain.envelopes import Signer
from sayso_domain.keyring import Keyring
from sayso_host.single_process_lock import SingleProcessLock
from sayso_platform.expressions.sandbox import Sandbox
from sayso_platform.http.app import make_app
from sayso_platform.http.cancellation import ending_quietly
from sayso_platform.messaging.bus import Bus, LocalBus
from sayso_platform.messaging.catalog import STALE_SECONDS, Catalog
from sayso_platform.messaging.inbox import Inbox
from sayso_platform.messaging.outbox import OrderedRelay, Relay
from sayso_platform.postgres.connector import session_connector
from sayso_platform.postgres.database import Database
from sayso_platform.postgres.schema import STATEFUL_SERVICES, check_direct_url, check_not_restoring, check_schema
from sayso_platform.postgres.wakeups import Wakeups
from sayso_platform.rates import Rates
from sayso_platform.service import Runtime, Service
from sayso_platform.settings import Settings
from sayso_platform.tasks import Background, every
from sayso_platform.telemetry import metrics, tracing

# These services relay in order. The catalog view depends on that, and it helps consumers that verify the audit chain.
_ORDERED = ("catalog", "audit")

Builder = Callable[[Runtime], Service]


class Host:
    """Hosts some services in one process. The constructor does no I/O. `builders` replace services' `build`."""

    def __init__(
        self, settings: Settings, names: Sequence[str], own_url: str = "", builders: Mapping[str, Builder] = {}
    ) -> None:
        self.settings = settings
        self.stopping = asyncio.Event()
        self.runtimes: dict[str, Runtime] = {}
        self._services: dict[str, Service] = {}
        self._started = False
        self._sandbox = Sandbox()
        self._gauges: list[metrics.Reader] = []
        stateful = [name for name in STATEFUL_SERVICES if name in names]
        if stateful:
            self._build(stateful, builders)
        if "console" in names:
            self._services["console"] = import_module("sayso_console.service").build(settings, own_url)
        # Routes are tried in order, and the catalog has many and gets few requests.
        by_traffic = sorted(self._services, key=lambda name: name not in ("agent", "approvals"))
        routers = (router for name in by_traffic for router in self._services[name].routers)
        self.app = make_app(routers, self._ready, self._gauges, tracing.configure(names))

    def _build(self, names: list[str], builders: Mapping[str, Builder]) -> None:
        settings, sessions = self.settings, session_connector(self.settings)
        if not settings.kafka and len(names) < len(STATEFUL_SERVICES):
            raise SetupError("Without SAYSO_KAFKA one process hosts every service. Name none, or set it.")
        keyring, loaded, rates = Keyring(settings.secret), plugins.load(settings.plugins), Rates()
        self._signer = Signer(keyring, settings.topic_prefix)
        self._bus = bus = _make_bus(settings)
        self._catalog = Catalog(bus, self._signer)
        for name in names:
            db = Database(settings, name)
            db.on_audited = metrics.count
            relay = (OrderedRelay if name in _ORDERED else Relay)(db, bus, self._signer)
            wakeups = Wakeups(name, sessions if settings.kafka else None)
            runtime = Runtime(
                settings, keyring, loaded, self._catalog, bus, db, relay, wakeups, rates, self._sandbox, self.stopping
            )
            self.runtimes[name] = runtime
            build = builders.get(name) or import_module(f"sayso_{name}.service").build
            self._services[name] = build(runtime)
            self._gauges += self._services[name].gauges
        self._gauges += metrics.runtime_gauges((each.db for each in self.runtimes.values()), bus, self._catalog)
        if isinstance(bus, LocalBus):
            bus.flush_catalog = self.runtimes["catalog"].relay.flush

    def _ready(self) -> bool:
        fresh = not self.runtimes or self._catalog.age < STALE_SECONDS
        return self._started and fresh and not self.stopping.is_set()

    def stop(self) -> None:
        self.stopping.set()
        for runtime in self.runtimes.values():
            runtime.wakeups.wake_all()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Everything but the web server. What starts last stops first."""
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._sandbox.close)
            if self.runtimes:
                await self._connect(stack)
            periodic_tasks = Background()
            for service in self._services.values():
                if service.stop:
                    stack.push_async_callback(service.stop)
                if service.start:
                    await service.start()
            stack.push_async_callback(periodic_tasks.finish)
            for service in self._services.values():
                for periodic_task in service.periodic_tasks:
                    periodic_tasks.spawn(every(*periodic_task))
            if self.runtimes:
                # At shutdown, leave the consumer groups first, so that others take over while the last calls finish.
                stack.push_async_callback(self._bus.unsubscribe)
                # Requests may be waiting at the port already, and a view that was never confirmed would refuse them.
                with suppress(Unavailable):
                    await self._catalog.catch_up()
            self._started = True
            yield

    async def _connect(self, stack: AsyncExitStack) -> None:
        runtimes, periodic_tasks = list(self.runtimes.values()), Background()
        for runtime in runtimes:
            stack.push_async_callback(runtime.db.close)
            await check_schema(runtime.db)
        await check_not_restoring(runtimes[0].db)
        await check_direct_url(self.settings)
        if not self.settings.kafka:
            alone = SingleProcessLock(session_connector(self.settings), self.stop)
            stack.push_async_callback(alone.release)
            await alone.claim()
            periodic_tasks.spawn(every(1, alone.keep))
        stack.push_async_callback(self._bus.close)
        stack.push_async_callback(periodic_tasks.finish)
        await self._bus.connect(self._catalog)
        inboxes = [
            Inbox(subscription, runtime.db, self._signer)
            for name, runtime in self.runtimes.items()
            for subscription in self._services[name].subscriptions
        ]
        await self._bus.subscribe(inboxes)
        periodic_tasks.spawn(every(1, self._catalog.keep_fresh))
        for inbox in inboxes:
            periodic_tasks.spawn(every(5, inbox.retry_parked))
        for runtime in reversed(runtimes):
            periodic_tasks.spawn(every(1, runtime.wakeups.carry))
            runtime.relay.start()
            stack.push_async_callback(runtime.relay.stop)


def _make_bus(settings: Settings) -> Bus:
    if not settings.kafka:
        return LocalBus()
    from sayso_platform.messaging.kafka.bus import KafkaBus

    return KafkaBus(settings)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The host handles signals itself, since it has more to stop than the web server.

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Accepts every waiting connection and then stops listening, before uvicorn's lame duck period.

        A client can try another replica if its connection is refused, but not if it is reset, which closing earlier
        would do.
        """
        [listener] = sockets or []
        with selectors.DefaultSelector() as waiting, suppress(TimeoutError):
            waiting.register(listener, selectors.EVENT_READ)
            async with asyncio.timeout(5):
                while waiting.select(0):
                    await asyncio.sleep(0)
        for server in self.servers:
            server.close()
        listener.close()
        await super().shutdown()


async def serve(
    settings: Settings,
    names: Sequence[str],
    address: str,
    port: int,
    beside: Callable[[str], Awaitable[None]] | None = None,
) -> None:
    """Serves until SIGTERM or SIGINT. `beside` is called with the process's address once it is listening."""
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family, backlog=4096)
    except OSError as error:
        raise SetupError(f"Cannot listen on {address}:{port} ({error.strerror}). Choose another --port.") from None
    reachable = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(address, f"[{address}]" if ":" in address else address)
    own_url = f"http://{reachable}:{listener.getsockname()[1]}"
    with listener:
        host = Host(settings, names, own_url)
        config = uvicorn.Config(
            ending_quietly(host.app, host.stopping),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            backlog=4096,
            timeout_keep_alive=75,  # Longer than a proxy's, so that it never reuses a connection as it closes.
            timeout_lame_duck=1,  # For requests that are on their way over an open connection.
            timeout_graceful_shutdown=10,
        )
        server = _Server(config)
        async with host.running():
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, host.stop)
            # Runs create many short-lived objects. Freezing keeps the collector from scanning the libraries' objects
            # each time.
            gc.freeze()
            gc.set_threshold(100_000, 20, 20)
            serving = asyncio.create_task(server.serve([listener]))
            serving.add_done_callback(lambda _: host.stop())
            try:
                if beside:
                    await beside(own_url)
                await host.stopping.wait()
            finally:
                host.stop()
                server.should_exit = True
                await serving
