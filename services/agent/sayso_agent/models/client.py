"""Asks a workspace's model for its next turn, whichever provider serves it."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import httpx2
from cachetools import LRUCache
from tenacity import AsyncRetrying, RetryCallState, stop_after_attempt

from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso_agent.models import scripted
from sayso_agent.models.attempts import DEFAULT_URLS, AttemptFailed, is_transient, pause_after
from sayso_agent.models.turns import FailureCode, ModelError, Prompt, Reply
from sayso_domain.catalog.records import ModelRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.keyring import Keyring
from sayso_platform.outbound.egress import Blocked, Egress, redacted

if TYPE_CHECKING:
    from sayso_agent.models.exchange import ProviderClient

T = TypeVar("T")

log = logging.getLogger(__name__)


class Models:
    def __init__(
        self,
        egress: Egress,
        keyring: Keyring,
        *,
        operator_keys: Mapping[str, str] | None = None,
        key_workspaces: Collection[str] = (),
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._egress = egress
        self._keyring = keyring
        self._operator_keys = operator_keys or {}
        self._key_workspaces = key_workspaces
        self._sleep = sleep
        self._clients: LRUCache[tuple[str | None, ...], ProviderClient] = LRUCache(256)
        self._opening = asyncio.Lock()

    async def reply(
        self,
        workspace: Workspace,
        model: ModelRecord,
        prompt: Prompt,
        on_text: Callable[[str], None],
        attempts: int = 6,
        on_attempt: Callable[[], None] = lambda: None,
    ) -> Reply:
        """`on_text` gets the text as it comes. After `on_attempt`, it gets that attempt's text from its start."""
        if model.provider == "scripted":
            return await scripted.reply(model, prompt, on_text)
        key = self._key(workspace, model)
        client = await self._client(model, key)

        async def ask() -> Reply:
            on_attempt()
            return await client.ask(model, prompt, on_text)

        reply = await self._retry(model, key, ask, attempts)
        return replace(reply, cost=model.price.of(reply.input_tokens, reply.output_tokens)) if model.price else reply

    async def mint_client_secret(
        self, workspace: Workspace, model: ModelRecord, session: dict[str, Any]
    ) -> dict[str, Any] | None:
        """`{value, expires_at}`: a short-lived key with which a browser can open that Realtime session."""
        if model.provider == "scripted":
            return None
        if model.provider not in ("openai", "openai-responses"):
            raise ModelError(f"Model {model.name!r} has provider {model.provider}; realtime sessions need openai.")
        key = self._key(workspace, model)

        async def mint() -> dict[str, Any]:
            try:
                response = await self._egress.client.post(
                    f"{(model.base_url or DEFAULT_URLS[model.provider]).rstrip('/')}/realtime/client_secrets",
                    json={"session": {"type": "realtime", "model": model.model} | session},
                    headers={"Authorization": f"Bearer {key}"} if key else {},
                )
                if not response.is_success:
                    cause = f"HTTP {response.status_code}: {response.text}"
                    raise AttemptFailed(cause, is_transient=is_transient(response.status_code))
                minted = jsontext.parse(response.content)
                return {"value": minted["value"], "expires_at": minted["expires_at"]}
            except httpx2.HTTPError as error:
                raise AttemptFailed(str(error), is_transient=not isinstance(error, Blocked)) from None
            except (Invalid, KeyError, TypeError, httpx2.InvalidURL):
                raise AttemptFailed("its address gave no client secret", is_transient=False) from None

        return await self._retry(model, key, mint, attempts=2)  # Someone is waiting on the HTTP request.

    async def close(self) -> None:
        self._clients.clear()

    def _key(self, workspace: Workspace, model: ModelRecord) -> str:
        # The operator's key is sent only to the provider's own address, so that a workspace cannot send it elsewhere.
        if model.base_url is None and model.api_key is None:
            if self._key_workspaces and workspace.name not in self._key_workspaces:
                raise ModelError(
                    f"Model {model.name!r} has no apiKey, and this workspace may not spend the operator's keys. Give "
                    f"the model an apiKey, or ask the operator to add {workspace.name} to SAYSO_MODEL_KEY_WORKSPACES.",
                    "bad_key",
                )
            return self._operator_keys.get(model.provider, "")
        try:
            key = self._keyring.reveal(workspace, model.api_key).strip() if model.api_key else ""
        except Invalid as error:
            raise ModelError(f"Model {model.name!r} has no usable apiKey. {error.message}", "bad_key") from None
        if not (key.isascii() and key.isprintable()):
            raise ModelError(
                f"The apiKey of model {model.name!r} has a character that no key has. Set it again.", "bad_key"
            )
        return key

    async def _client(self, model: ModelRecord, key: str) -> "ProviderClient":
        identity = (model.provider, model.model, model.base_url, key)
        if identity not in self._clients:
            async with self._opening:
                if identity not in self._clients:
                    # Importing a provider takes seconds. That happens in a thread, so that leases are still renewed
                    # meanwhile.
                    self._clients[identity] = await asyncio.to_thread(self._open, model, key)
        return self._clients[identity]

    def _open(self, model: ModelRecord, key: str) -> "ProviderClient":
        try:
            from sayso_agent.models.exchange import ProviderClient

            return ProviderClient(self._egress, model, key)
        except Exception as error:
            raise _error(model, key, f"could not be set up: {error}") from None

    async def _retry(self, model: ModelRecord, key: str, attempt: Callable[[], Awaitable[T]], attempts: int) -> T:
        async def attempt_in_time() -> T:
            try:
                async with asyncio.timeout(model.timeout_seconds):
                    return await attempt()
            except TimeoutError:
                raise AttemptFailed(f"no reply within {model.timeout_seconds:g} s", is_transient=True) from None

        warning = "Model %r failed on attempt %d, and is asked again in %.1f s."
        retrying = AsyncRetrying(
            retry=lambda state: _pause(state) is not None,
            wait=lambda state: _pause(state) or 0,
            stop=stop_after_attempt(attempts),
            before_sleep=lambda state: log.warning(warning, model.name, state.attempt_number, state.upcoming_sleep),
            sleep=self._sleep,
            reraise=True,
        )
        try:
            return await retrying(attempt_in_time)
        except AttemptFailed as failure:
            made = retrying.statistics["attempt_number"]
            raise _error(model, key, f"failed{f' {made} times' if made > 1 else ''}: {failure}", failure.code) from None


def _pause(state: RetryCallState) -> float | None:
    error = state.outcome.exception() if state.outcome else None
    return pause_after(error, state.attempt_number, random.random()) if isinstance(error, AttemptFailed) else None


def _error(model: ModelRecord, key: str, what: str, code: FailureCode = None) -> ModelError:
    return ModelError(jsontext.storable(f"Model {model.name!r} {redacted(what, [key])[:2000]}"), code)
