"""Signing in to a credential's provider, and ending a connection."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import suppress

from sayso.api.connections import Connection, SignInAnswer
from sayso.errors import Invalid, NotFound, Unavailable
from sayso_agent.loop.signals import Connected
from sayso_agent.oauth import store
from sayso_agent.oauth.grants import SignIn
from sayso_agent.oauth.store import Key
from sayso_agent.oauth.tokens import TokenKeeper, audit, key_of
from sayso_agent.work import schedule
from sayso_agent.work.schedule import Slot
from sayso_agent.work.worker import Worker
from sayso_domain.catalog.credentials import THE_WORKSPACE, Account, account_for
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import utcnow
from sayso_platform.http.routing import Identity
from sayso_platform.postgres.database import Transaction
from sayso_platform.service import Runtime


class Accounts:
    def __init__(self, runtime: Runtime, keeper: TokenKeeper, worker: Worker) -> None:
        self._runtime, self._keeper, self._worker = runtime, keeper, worker

    async def of(self, workspace: Workspace, user: UserRecord, *, with_shared: bool) -> list[Connection]:
        """Returns the user's own connections, and the workspace's too if `with_shared` is set."""
        found = []
        for owner in (user.id, THE_WORKSPACE) if with_shared else (user.id,):
            since = {
                row.credential: row.connected_at
                for row in await store.connected(self._runtime.db, workspace.name, owner)
            }
            for account in (each for each in _accounts(workspace, user) if each.owner == owner):
                found.append(
                    self._view(account).model_copy(update={"connected_at": since.get(key_of(account).credential)})
                )
        return sorted(found, key=lambda each: each.name)

    async def start_sign_in(self, caller: Identity, name: str, redirect_uri: str) -> str:
        account, oauth = _own_account(caller, name, caller.user), await self._keeper.oauth()
        if not account.credential.needs_sign_in:
            raise Invalid(f"Nobody signs in to {name!r}. sayso fetches its token with the client's secret.")
        sign_in = SignIn(
            name=name,
            credential=key_of(account).credential,
            provider=await oauth.provider(account, redirect_uri),
            redirect_uri=redirect_uri,
            verifier=secrets.token_urlsafe(48),
        )
        state, details = secrets.token_urlsafe(32), self._runtime.keyring.seal(sign_in.model_dump_json())
        await store.add_sign_in(self._runtime.db, _hashed(state), caller.user.id, details)
        return oauth.sign_in_url(account, sign_in, state)

    async def finish_sign_in(self, caller: Identity, answer: SignInAnswer) -> Connection:
        # A sign-in is tied to the user who started it, so that nobody can be tricked into connecting their account to
        # another user.
        if (details := await store.take_sign_in(self._runtime.db, _hashed(answer.state), caller.user.id)) is None:
            raise Invalid("This sign-in took too long, was used already, or was started by someone else. Start again.")
        sign_in = SignIn.model_validate_json(self._runtime.keyring.unseal(details))
        account, provider = _own_account(caller, sign_in.name, caller.user), sign_in.provider
        if (key := key_of(account)).credential != sign_in.credential:
            raise Invalid("The credential was changed during the sign-in. Start again.")
        # RFC 9207. A code that another provider issued must not be sent to this one.
        if provider.issuer and (answer.iss or provider.always_names_issuer) and answer.iss != provider.issuer:
            raise Invalid("The answer came from another provider than the one that was asked. Start again.")
        tokens = await (await self._keeper.oauth()).exchange(account, sign_in, answer.code)
        async with self._runtime.db.transaction() as tx:
            await store.connect(tx, key, caller.workspace.version, self._runtime.keyring.seal(tokens.model_dump_json()))
            audit(tx, "made", account, caller.user.name)
            woken = await _wake(tx, key)
        self._worker.announce(woken)
        return self._view(account).model_copy(update={"connected_at": utcnow()})

    async def remove(self, caller: Identity, name: str, user: UserRecord) -> None:
        account = _own_account(caller, name, user)
        async with self._runtime.db.transaction() as tx:
            if await store.disconnect(tx, key_of(account)):
                audit(tx, "removed", account, caller.user.name)

    async def forget_outdated(self) -> None:
        """Deletes the tokens of removed users, and of credentials that were changed or removed.

        The calls that waited for such a credential are woken, and the gate then refuses them.
        """
        for name in await store.workspaces(self._runtime.db):
            with suppress(Unavailable):
                if workspace := self._runtime.catalog.current(name):
                    credentials = [key_of(account).credential for account in _accounts(workspace, None)]
                    owners = [THE_WORKSPACE, *workspace.users_by_id]
                    async with self._runtime.db.transaction() as tx:
                        keys = await store.delete_outdated(tx, name, workspace.version, credentials, owners)
                        woken = await _wake(tx, *keys)
                    self._worker.announce(woken)

    def _view(self, account: Account) -> Connection:
        credential = account.credential
        url = account.page(self._runtime.settings.public_url) if credential.needs_sign_in else None
        return Connection(name=credential.name, user=account.user and account.user.name, connected_at=None, url=url)


def _accounts(workspace: Workspace, user: UserRecord | None) -> Iterator[Account]:
    for name in workspace.credentials:
        with suppress(Invalid):
            yield account_for(workspace, name, user)


def _own_account(caller: Identity, name: str, user: UserRecord) -> Account:
    if (credential := caller.workspace.credentials.get(name)) is None:
        raise NotFound("There is no such credential.")
    if not credential.per_user:
        caller.must_be_admin("change a connection that the whole workspace uses")
    return account_for(caller.workspace, name, user)


async def _wake(tx: Transaction, *keys: Key) -> list[Slot]:
    waits = [wait for key in keys for wait in await store.take_waits(tx, key)]
    mail = [(wait.root_id, Connected(wait.step_id, wait.attempt_id)) for wait in waits]
    return await schedule.post(tx, mail) if mail else []


def _hashed(state: str) -> str:
    return hashlib.sha256(state.encode()).hexdigest()
