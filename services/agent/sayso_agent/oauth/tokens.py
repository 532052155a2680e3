"""Supplies calls with access tokens.

They are read from Postgres, so replicas share them and a removal applies at once.
"""

import asyncio
import importlib
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from sayso.api.events import ConnectionData
from sayso.errors import Invalid, SaysoError
from sayso_agent.oauth import store
from sayso_agent.oauth.grants import GrantEnded, ProviderError, Tokens
from sayso_agent.oauth.store import Key
from sayso_domain.catalog.credentials import Account
from sayso_domain.catalog.targets import digest_of
from sayso_platform.outbound.egress import Egress
from sayso_platform.postgres.database import Transaction
from sayso_platform.service import Runtime
from sayso_platform.tasks import Background, retry_on_outage

if TYPE_CHECKING:
    from sayso_agent.oauth.client import OAuth

T = TypeVar("T")

# This is longer than a renewal can take, which is one request for the metadata and one for the token.
_RENEWAL_SECONDS = 45
_POLL_SECONDS = 0.1


class NotConnected(SaysoError):
    status = 409
    code = "not_connected"

    def __init__(self, account: Account, url: str) -> None:
        who = account.user.name if account.user else "An admin"
        super().__init__(f"{who} must first sign in to {account.credential.name!r}, at {url}")
        self.name, self.url = account.credential.name, url


class Waiter(NamedTuple):
    """An attempt at a call, whose run must be woken when the account has been connected."""

    root_id: str
    step_id: str
    attempt_id: str


def key_of(account: Account) -> Key:
    # The client secret is left out of the key, so that changing it does not make everyone sign in again.
    credential = account.credential.model_dump(exclude={"oauth": {"client_secret", "client_auth"}})
    return Key(account.workspace.name, digest_of([credential, account.server_url]), account.owner)


def audit(tx: Transaction, what: str, account: Account, actor: str) -> None:
    data = ConnectionData(actor=actor, credential=account.credential.name, user=account.user and account.user.name)
    tx.audit(account.workspace.name, f"connection.{what}", data)


class TokenKeeper:
    def __init__(self, runtime: Runtime, egress: Egress) -> None:
        self._db, self._keyring, self._egress = runtime.db, runtime.keyring, egress
        self._public_url = runtime.settings.public_url
        self._oauth: OAuth | None = None
        self._importing = asyncio.Lock()
        self._renewals: dict[tuple[Key, str | None], asyncio.Task[ProviderError | Invalid | None]] = {}
        self._background = Background()

    async def close(self) -> None:
        """A renewal is left to finish, since the provider may already have replaced the refresh token."""
        await self._background.finish(_RENEWAL_SECONDS)

    async def oauth(self) -> "OAuth":
        async with self._importing:
            if self._oauth is None:
                module = await asyncio.to_thread(importlib.import_module, "sayso_agent.oauth.client")
                self._oauth = module.OAuth(self._egress, self._keyring)
        assert self._oauth
        return self._oauth

    async def use(
        self, account: Account, attempt: Callable[[str], Awaitable[tuple[T, bool]]], waiter: Waiter | None = None
    ) -> T:
        """Calls `attempt` with a token. If it says that the token was refused, it is called once more with a new one.

        Raises NotConnected, ProviderError or Invalid if there is no token. No attempt has been accepted then.
        """
        token = await retry_on_outage(lambda: self._token(account, waiter))
        result, was_refused = await attempt(token)
        if was_refused:
            result, _ = await attempt(await retry_on_outage(lambda: self._token(account, waiter, refused=token)))
        return result

    async def _token(self, account: Account, waiter: Waiter | None, refused: str | None = None) -> str:
        key = key_of(account)
        first_seen = sealed = await store.read(self._db, key)
        while True:
            tokens = self._opened(sealed)
            # Tokens that were renewed while this call waited are used, even if the provider returned the same access
            # token again.
            if tokens and (sealed != first_seen or (tokens.access_token != refused and time.time() < tokens.renew_at)):
                return tokens.access_token
            if tokens is None and account.credential.needs_sign_in:
                if await self._begin_to_wait(account, sealed, waiter):
                    raise NotConnected(account, account.page(self._public_url))
            elif (
                tokens and tokens.refresh_token is None and account.credential.needs_sign_in and _works(tokens, refused)
            ):
                return tokens.access_token
            elif error := await self._renew_once(account, sealed):
                if tokens and _works(tokens, refused):
                    return tokens.access_token
                raise type(error)(f"No token could be had for {account.credential.name!r}. {error.message}")
            sealed = await store.read(self._db, key)

    def _opened(self, sealed: str | None) -> Tokens | None:
        # Tokens that were encrypted under a SAYSO_SECRET that is no longer listed are treated as missing.
        with suppress(Invalid):
            return Tokens.model_validate_json(self._keyring.unseal(sealed)) if sealed else None
        return None

    async def _begin_to_wait(self, account: Account, seen: str | None, waiter: Waiter | None) -> bool:
        """Registers the waiter. Returns False if the account has just been connected.

        A sign-in takes the same row lock, so it cannot miss a waiter.
        """
        async with self._db.transaction() as tx:
            key = key_of(account)
            if await store.lock(tx, key, account.workspace.version) != seen:
                return False
            if waiter:
                await store.add_wait(tx, key, *waiter)
        return True

    async def _renew_once(self, account: Account, seen: str | None) -> ProviderError | Invalid | None:
        """All the calls of this process share one renewal, which goes on even if they are cancelled."""
        shared = (key_of(account), seen)
        if shared not in self._renewals:
            self._renewals[shared] = self._background.spawn(self._renew(account, seen))
            self._renewals[shared].add_done_callback(lambda _: self._renewals.pop(shared))
        return await asyncio.shield(self._renewals[shared])

    async def _renew(self, account: Account, seen: str | None) -> ProviderError | Invalid | None:
        """Renews the tokens.

        Only one replica may do so at a time, since many providers treat a reused refresh token as stolen.
        """
        key, oauth = key_of(account), await self.oauth()
        async with self._db.transaction() as tx:
            await store.lock(tx, key, account.workspace.version)
            is_claimed = await store.claim_renewal(tx, key, seen, _RENEWAL_SECONDS)
        if not is_claimed:
            await asyncio.sleep(_POLL_SECONDS)
            return None
        renewed, failure = seen, None
        try:
            renewed = self._keyring.seal((await oauth.renew(account, self._opened(seen))).model_dump_json())
        except GrantEnded:
            renewed = None
        except (ProviderError, Invalid) as error:
            failure = error

        async def save() -> None:
            async with self._db.transaction() as tx:
                if await store.end_renewal(tx, key, seen, renewed) and seen and not renewed:
                    audit(tx, "lost", account, "sayso")

        await retry_on_outage(save)
        return failure


def _works(tokens: Tokens, refused: str | None) -> bool:
    return tokens.access_token != refused and time.time() < tokens.expires_at
