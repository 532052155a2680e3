"""Makes a call's attempt with its credential's token."""

from collections.abc import Awaitable, Callable

from sayso.errors import Invalid
from sayso_agent.oauth.grants import ProviderError
from sayso_agent.oauth.tokens import NotConnected, Waiter
from sayso_agent.tools.call import Call, Resources
from sayso_agent.tools.outcomes import NeededConnection, Outcome
from sayso_agent.tools.results import failure_outcome
from sayso_domain.catalog.credentials import account_for
from sayso_platform.outbound.mcp_connections import Bearer

Attempt = Callable[[Bearer | None], Awaitable[tuple[Outcome, bool]]]
"""Sends the call. Returns its outcome, with the token redacted, and whether the answer was a 401."""


async def with_credential(call: Call, resources: Resources, name: str | None, attempt: Attempt) -> Outcome:
    if name is None:
        return (await attempt(None))[0]
    # The idempotency key is the step's id.
    waiter = Waiter(call.root_id, call.context.idempotency_key, call.attempt_id)
    try:
        account = account_for(call.workspace, name, call.user)
        if account.server_url and not call.action.mcp:
            raise Invalid(f"The credential {name!r} has no `tokenUrl`, so its tokens are for one MCP server alone.")
        return await resources.tokens.use(account, lambda token: attempt(Bearer(account.owner, token)), waiter)
    except NotConnected as error:
        return Outcome("unsent", error.message, connection=NeededConnection(error.name, error.url))
    except (ProviderError, Invalid) as error:
        return failure_outcome("unsent", error.message)
