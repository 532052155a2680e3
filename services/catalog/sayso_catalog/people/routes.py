"""The routes under /me, /keys and /grantees."""

from fastapi import APIRouter

from sayso import limits
from sayso.api.catalog import Changes, Grantees, Key, KeyRequest, Me, NewKey
from sayso.errors import Forbidden, Invalid, NotFound, TooLarge
from sayso.serialization import jsontext
from sayso.serialization.wire import Page
from sayso_catalog.pausing.edits import pauses_seen_by
from sayso_catalog.people import keys
from sayso_catalog.skills.edits import must_share
from sayso_catalog.writing import lockout
from sayso_catalog.writing.writer import write
from sayso_domain.catalog.records import KeyRecord
from sayso_domain.ids import utcnow
from sayso_domain.rules.access import may_audit, may_share, must_not_be_read_only, rights
from sayso_domain.rules.keys import limited_by
from sayso_platform.http.paging import Paging, converted
from sayso_platform.http.routing import Caller, api_router, intake, known_id
from sayso_platform.http.scopes import ANY_KEY, for_scopes
from sayso_platform.service import Runtime


def router(runtime: Runtime) -> APIRouter:
    routes = api_router(runtime, tag="people", fresh_reads=True, scopes=for_scopes("manage"))

    @routes.get("/me")
    @ANY_KEY
    async def me(caller: Caller) -> Me:
        workspace, user = caller.workspace, caller.user
        return Me(
            id=user.id,
            name=user.name,
            roles=user.roles,
            admin=user.admin,
            can_share_skills=may_share(workspace, user),
            can_audit=may_audit(workspace, user),
            read_only=user.read_only,
            scopes=caller.key.scopes,
            agents=caller.key.agents,
            pauses=pauses_seen_by(workspace, user, caller.key),
        )

    @routes.get("/grantees")
    async def list_grantees(caller: Caller) -> Grantees:
        """Lists the users and roles with which a skill can be shared."""
        must_share(caller.workspace, caller.user, "Listing users and roles")
        return Grantees(users=sorted(caller.workspace.users), roles=sorted(caller.workspace.roles))

    @routes.post("/keys", status_code=201)
    @for_scopes("manage", checks_agents=True)
    async def create_key(caller: Caller, wanted: KeyRequest) -> NewKey:
        if wanted.user != caller.user.name and not caller.user.admin:
            raise Forbidden("Only an admin may make a key for someone else.")
        if wanted.expires_at and wanted.expires_at <= utcnow():
            raise Invalid("expiresAt: that time has passed.")
        if len(jsontext.dumps(wanted.context).encode()) > limits.KEY_CONTEXT_BYTES:
            raise TooLarge(f"context: a key's context may be {limits.KEY_CONTEXT_BYTES // limits.KB} KB at most.")
        given = limited_by(caller.key, wanted)
        async with write(runtime, caller.workspace, caller.user) as draft:
            if (user := draft.base.users.get(wanted.user)) is None:
                raise Invalid(f"user: there is no user named {wanted.user!r}.")
            for name in wanted.agents or ():
                if (agent := draft.base.agents.get(name)) is None or not rights(draft.actor, agent).can_view:
                    raise Invalid(f"agents: there is no agent named {name!r}.")
            return keys.issue(draft, user, utcnow(), name=given.name, expires_at=given.expires_at, limits=given)

    @routes.get("/keys")
    async def list_keys(caller: Caller, window: Paging, user: str | None = None) -> Page[Key]:
        """Lists the caller's keys, or everyone's for an admin."""
        users, now = caller.workspace.users_by_id, utcnow()

        def is_wanted(key: KeyRecord) -> bool:
            return (caller.user.admin or key.user_id == caller.user.id) and user in (None, users[key.user_id].name)

        def shown(key: KeyRecord) -> Key:
            expired = key.expires_at is not None and key.expires_at <= now
            return Key(user=users[key.user_id].name, expired=expired, current=key.id == caller.key.id, **dict(key))

        def microsecond(key: KeyRecord) -> int:
            return round(key.created_at.timestamp() * 1e6)

        page = window.page_of_all(caller.workspace.keys.values(), microsecond, numbered=True, where=is_wanted)
        return converted(page, shown)

    @routes.delete("/keys/{id}")
    @intake(for_readers=True)
    async def revoke_key(caller: Caller, id: str) -> Changes:
        """Revokes a key, unless it is the last one with which an admin can sign in."""
        if id.lower() != caller.key.id:  # Revoking the key in use is how a person signs out.
            must_not_be_read_only(caller.user)
        async with write(runtime, caller.workspace, caller.user) as draft:
            key = draft.base.keys.get(known_id(id, "key"))
            if key is None or not (draft.actor.admin or key.user_id == draft.actor.id):
                raise NotFound("There is no such key.")
            draft.remove("keys", key.id)
        return Changes(changes=draft.changes, warnings=lockout.warnings(draft, utcnow()))

    return routes
