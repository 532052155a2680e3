"""Wires the agent service together."""

from functools import partial

from sayso_agent import realtime
from sayso_agent.budgets import routes as budget_routes
from sayso_agent.connections import routes as connection_routes
from sayso_agent.connections.accounts import Accounts
from sayso_agent.connections.tool_lists import ToolLister
from sayso_agent.gateway import routes as gateway_routes
from sayso_agent.gateway.driver import HeldSessions, SessionDriver
from sayso_agent.metrics import read_gauges
from sayso_agent.runs import cancelling, routes
from sayso_agent.runs.erasure import erase_expired
from sayso_agent.runs.intake import Intake
from sayso_agent.runs.topics import Topics
from sayso_agent.search import documents
from sayso_agent.search.store import index_older_documents
from sayso_agent.tools.sender import Sender
from sayso_agent.trials import routes as trial_routes
from sayso_agent.usage import routes as usage_routes
from sayso_agent.usage.store import count_ended_runs
from sayso_agent.work.effects import Effects
from sayso_agent.work.pauses import wake_resumed_runs
from sayso_agent.work.worker import Worker
from sayso_domain.messages import ContentPart, Resume, RunCommand, Topic
from sayso_platform.messaging.inbox import Subscription
from sayso_platform.service import PeriodicTask, Runtime, Service


def build(runtime: Runtime, sender: Sender | None = None) -> Service:
    """With a `sender`, every call goes to it, and none to a real tool."""
    effects = Effects(runtime, sender)
    sessions = HeldSessions()
    worker = Worker(effects, partial(SessionDriver, held=sessions))
    intake = Intake(runtime, worker)
    accounts = Accounts(runtime, effects.resources.tokens, worker)
    tool_lister = ToolLister(runtime, effects.resources)
    topics = Topics(runtime, intake, worker, tool_lister)

    async def stop() -> None:
        await worker.stop()
        await tool_lister.close()
        await effects.close()

    return Service(
        routers=[
            routes.routes(runtime, intake, worker, effects.events),
            budget_routes.routes(runtime, effects.budgets),
            trial_routes.routes(runtime),
            cancelling.routes(runtime, worker),
            documents.routes(runtime),
            realtime.routes(effects),
            gateway_routes.routes(effects, worker, sessions),
            connection_routes.routes(runtime, accounts),
            usage_routes.routes(runtime),
        ],
        subscriptions=[
            Subscription(Topic.RUN_REQUESTS, None, topics.on_requests),
            Subscription(Topic.RUN_RESUMES, Resume, topics.on_resumes),
            Subscription(Topic.RUN_COMMANDS, RunCommand, topics.on_commands),
            Subscription(Topic.CATALOG_CONTENT, ContentPart, effects.contents.store),
        ],
        periodic_tasks=[
            PeriodicTask(0.5, worker.claim_for_ever),
            PeriodicTask(worker.lease_seconds / 5, worker.renew_leases),
            PeriodicTask(0.5, worker.wake_runs_of_disabled_users),
            PeriodicTask(2, partial(count_ended_runs, runtime)),
            PeriodicTask(0.5, partial(wake_resumed_runs, runtime, worker.announce)),
            PeriodicTask(5, partial(erase_expired, runtime)),
            PeriodicTask(30, accounts.forget_outdated),
            PeriodicTask(5, effects.budgets.sweep),
            PeriodicTask(60, partial(index_older_documents, runtime.db)),
        ],
        gauges=[partial(read_gauges, runtime, worker)],
        stop=stop,
    )
