"""Checks each model for `sayso doctor`, by asking it for one word in the same way that a run would."""

import asyncio
from collections.abc import Sequence

from sayso_agent.models.client import Models
from sayso_agent.models.turns import ModelError, Prompt, UserMessage
from sayso_domain.catalog.records import ModelRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.keyring import Keyring
from sayso_platform.findings import Finding
from sayso_platform.outbound.egress import Egress
from sayso_platform.settings import Settings

_PROMPT = Prompt("This is a check of the connection.", [UserMessage("Reply with the word OK.")], [], 0)
_AT_ONCE = 8
_MOST_SECONDS = 60
_REMEDIES: dict[object, str] = {
    "blocked": "Add the host to SAYSO_ALLOWED_HOSTS.",
    **dict.fromkeys(["bad_key", 401, 403], "Give it a valid key with `sayso secrets set`, or in SAYSO_MODEL_KEYS."),
    404: "Check its `model` and `baseUrl`.",
    429: "Check the account's quota.",
}


async def try_models(settings: Settings, workspaces: Sequence[Workspace]) -> list[Finding]:
    egress, room = Egress(settings.allowed_hosts), asyncio.Semaphore(_AT_ONCE)
    models = Models(
        egress,
        Keyring(settings.secret),
        operator_keys=settings.model_keys,
        key_workspaces=settings.model_key_workspaces,
    )

    async def ask(workspace: Workspace, model: ModelRecord) -> Finding:
        subject = f"model {model.name} of {workspace.name}"
        if not (model.base_url or model.api_key or model.provider in settings.model_keys):
            remedy = f"Give it an `apiKey`, or add {model.provider} to SAYSO_MODEL_KEYS."
            return Finding("fault", subject, f"It has no key. {remedy}")
        hasty = model.model_copy(update={"timeout_seconds": min(model.timeout_seconds, _MOST_SECONDS)})
        try:
            async with room:
                await models.reply(workspace, hasty, _PROMPT, lambda _: None, attempts=1)
        except ModelError as error:
            remedy = _REMEDIES.get(error.code, "Check its `baseUrl`, and that the provider is up.")
            return Finding("fault", subject, f"{str(error).rstrip('.')}. {remedy}")
        return Finding("ok", subject, "It answers.")

    real = [(each, model) for each in workspaces for model in each.models.values() if model.provider != "scripted"]
    try:
        return await asyncio.gather(*(ask(workspace, model) for workspace, model in real))
    finally:
        await models.close()
        await egress.close()
