"""The catalog service: what exists in each workspace, and who may use it."""

from functools import partial

from sayso_catalog import history
from sayso_catalog.document import routes as document_routes
from sayso_catalog.openapi import routes as openapi_routes
from sayso_catalog.pausing import routes as pause_routes
from sayso_catalog.people import routes as people_routes
from sayso_catalog.people import session_routes, stand_in_routes
from sayso_catalog.people.issuers import Issuers
from sayso_catalog.skills import access_routes, file_routes, version_routes
from sayso_catalog.skills import routes as skill_routes
from sayso_catalog.tools import routes as tool_routes
from sayso_catalog.tools.tool_lists import store_parts
from sayso_catalog.writing.content_repair import ContentRepair
from sayso_catalog.writing.topic_repair import TopicRepair
from sayso_domain.messages import ToolListPart, Topic
from sayso_platform.messaging.inbox import Subscription
from sayso_platform.outbound.egress import Egress
from sayso_platform.outbound.mcp_connections import McpConnections
from sayso_platform.service import PeriodicTask, Runtime, Service


def build(runtime: Runtime) -> Service:
    egress = Egress(runtime.settings.allowed_hosts)
    mcp = McpConnections(
        egress, runtime.keyring, runtime.settings.mcp_commands, runtime.settings.mcp_env, idle_seconds=5
    )
    topic_repair = TopicRepair(runtime)
    periodic_tasks = [PeriodicTask(2, topic_repair.repair)]
    if runtime.settings.kafka:
        content = ContentRepair(runtime)
        periodic_tasks += [
            PeriodicTask(10, content.check_topic),
            PeriodicTask(2, content.send_owed_content),
            PeriodicTask(5, topic_repair.follow_rotation),
        ]

    async def stop() -> None:
        await mcp.close()
        await egress.close()

    routers = [
        history.router(runtime),  # Before /catalog/{list}, which would take `history` for a list.
        document_routes.router(runtime),
        people_routes.router(runtime),
        stand_in_routes.router(runtime),
        session_routes.router(runtime, Issuers(egress)),
        pause_routes.router(runtime),
        skill_routes.router(runtime),
        access_routes.router(runtime),
        file_routes.router(runtime),
        version_routes.router(runtime),
        tool_routes.router(runtime, mcp),
        openapi_routes.router(runtime),
    ]
    return Service(
        routers=routers,
        subscriptions=[Subscription(Topic.TOOL_LISTS, ToolListPart, partial(store_parts, runtime))],
        periodic_tasks=periodic_tasks,
        start=topic_repair.start,
        stop=stop,
    )
