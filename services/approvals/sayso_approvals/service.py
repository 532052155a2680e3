"""The approvals service, put together."""

from functools import partial

from sayso.messages import ApprovalCommand, Topic
from sayso.runtime.inbox import Subscription
from sayso.runtime.service import Chore, Runtime, Service
from sayso_approvals.commands import on_commands
from sayso_approvals.desk import Desk
from sayso_approvals.metrics import read_gauges
from sayso_approvals.notifications.courier import Courier
from sayso_approvals.routes import approval_routes, plan_routes


def build(runtime: Runtime) -> Service:
    desk, courier = Desk(runtime), Courier(runtime)
    return Service(
        routers=[plan_routes(runtime, desk), approval_routes(runtime, desk)],
        subscriptions=[Subscription(Topic.APPROVAL_COMMANDS, ApprovalCommand, partial(on_commands, runtime))],
        chores=[Chore(0.5, desk.expire_overdue), Chore(1, courier.keep_delivering)],
        gauges=[partial(read_gauges, runtime)],
        stop=courier.stop,
    )
