"""Actions, MCP servers and the credentials that they use."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from sayso.catalog.cel_tokens import free_variables, tokenize
from sayso.catalog.document.basics import (
    RESERVED_TOOLS,
    Description,
    Headers,
    Item,
    JsonSchema,
    Kind,
    NameIn,
    Remote,
    Risk,
    SecretRef,
    Status,
    Url,
    checked_condition,
)
from sayso.catalog.document.people import People
from sayso.catalog.lenient import Lenient
from sayso.catalog.placement import Placement, parameters
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Name, Seconds, added


class OAuth(Lenient):
    """For an MCP server that publishes its OAuth metadata, every field may be left out."""

    authorization_url: Url | None = None
    """The page on which a person signs in. Without it, the client's own id and secret get the token."""
    token_url: Url | None = None
    """The provider's token endpoint."""
    client_id: str | None = None
    """sayso's client id at the provider."""
    client_secret: SecretRef | None = None
    """The client's secret, if it has one."""
    client_auth: Literal["basic", "post"] | None = None
    """Whether the id and secret go in a header, which is the default, or in the form."""
    scopes: list[str] = []
    """The scopes to ask for."""
    parameters: dict[str, str] = {}
    """Added to the sign-in page's address, or with no sign-in to the request for a token. For example `audience`."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.token_url or self.client_secret) and not self.client_id:
            raise ValueError("`tokenUrl` and `clientSecret` need a `clientId`")
        if self.authorization_url and not self.token_url:
            raise ValueError("`authorizationUrl` needs a `tokenUrl`")
        if own := self.parameters.keys() & _OWN_OAUTH_PARAMETERS:
            raise ValueError(f"parameters: sayso sets `{min(own)}` itself")
        return self


_OWN_OAUTH_PARAMETERS = {"client_id", "client_secret", "grant_type", "redirect_uri", "response_type", "scope", "state"}
_OWN_OAUTH_PARAMETERS |= {"code_challenge", "code_challenge_method", "code_verifier"}


class Credential(Item):
    per_user: bool = False
    """Each person signs in for themselves, and a call uses the token of its run's user."""
    oauth: OAuth
    """How tokens are obtained."""

    @property
    def needs_sign_in(self) -> bool:
        return bool(self.per_user or self.oauth.authorization_url or not self.oauth.client_secret)

    @model_validator(mode="after")
    def _can_get_a_token(self) -> Self:
        if self.needs_sign_in and self.oauth.token_url and not self.oauth.authorization_url:
            needed = "an `authorizationUrl`" if self.per_user else "a `clientSecret` or an `authorizationUrl`"
            raise ValueError(f"oauth: this credential needs {needed}")
        return self


def _refuse_two_authorizations(credential: str | None, headers: Iterable[str]) -> None:
    if credential and "authorization" in map(str.lower, headers):
        raise ValueError("a `credential` is sent as the Authorization header, so that header cannot be given too")


class HttpTarget(Placement, Remote):
    """An HTTP endpoint. A `{key}` in its `url` is filled in from the call's input."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] = "POST"
    """The request's method."""
    credential: Annotated[Name | None, NameIn("credentials")] = added(None)
    """Its token is sent as the `Authorization` header."""

    @model_validator(mode="after")
    def _no_key_is_overridden(self) -> Self:
        fixed = {name.lower() for name in self.headers}
        _refuse_two_authorizations(self.credential, [*fixed, *(h.sent_as for h in parameters(self.header_parameters))])
        if both := [each.sent_as for each in parameters(self.header_parameters) if each.sent_as.lower() in fixed]:
            raise ValueError(f"headerParameters: {both[0]} is also in `headers`")
        if self.cookies and "cookie" in fixed:
            raise ValueError("cookies: `headers` has a Cookie header, which would replace them")
        if absent := [each.key for each in parameters(self.path) if f"{{{each.key}}}" not in urlsplit(self.url).path]:
            raise ValueError(f"path: the URL's path has no {{{absent[0]}}}")
        return self


class McpTarget(Lenient):
    server: Annotated[Name, NameIn("mcpServers")]
    """The name of an item in `mcpServers`."""
    tool: str
    """The tool's name on that server."""


class Undo(Lenient):
    """The call that undoes one call of an action."""

    action: Annotated[Name, NameIn("actions")]
    """The action to call."""
    input: Json = {}
    """The fixed values of that call's input."""
    computed: dict[str, Annotated[str, AfterValidator(checked_condition)]] = {}
    """CEL over the `input` and the `result` of the call that is undone."""

    @model_validator(mode="after")
    def _gives_each_key_once(self) -> Self:
        if both := self.input.keys() & self.computed.keys():
            raise ValueError(f"{min(both)!r} is in both `input` and `computed`")
        return self

    @model_validator(mode="after")
    def _reads_only_the_call(self) -> Self:
        for key, text in self.computed.items():
            tokens = tokenize(text)
            if unknown := {tokens[place] for place in free_variables(tokens)} - {"input", "result"}:
                raise ValueError(f"computed.{key} cannot read `{min(unknown)}`, only `input` and `result`")
        return self


class Action(Item):
    """A tool. Exactly one field, such as `http`, `python` or `mcp`, says what carries it out."""

    description: Description = ""
    """What the action does. Models and approvers read this."""
    input_schema: JsonSchema = {"type": "object"}
    """The JSON Schema that each call's input must fit. A value marked `writeOnly` is masked for people."""
    output_schema: JsonSchema | None = added(None)
    """Shown to a model that may plan, so that it can name a result's fields. Results are not checked against it."""
    undo: Undo | None = added(None)
    """How a call of this action is undone."""
    risk_level: Risk = "low"
    """The risk that approvers are shown. A `high` action is disabled until a rule names it, and then always asks."""
    read_only: bool = False
    """The action changes nothing, so it needs no step in a plan and is retried without asking."""
    idempotent: bool = False
    """The action is safe to repeat, so it is retried without asking after an unknown outcome."""
    credits: Annotated[int, Field(ge=0, le=10**12)] | Annotated[float, Field(ge=0, le=10**12)] = 0
    """What one call costs, in a unit of your choice. It counts towards the run's `maxCredits`."""
    timeout_seconds: Seconds = 60
    """A call with no answer after this long has an unknown outcome."""
    status: Status = "Active"
    """A deprecated action cannot be called."""
    invokers: People = People()
    """Who, besides admins, may call it through the Actions API or through a skill that a non-admin wrote."""
    http: Annotated[HttpTarget | None, Kind] = None
    """Calls an HTTP endpoint."""
    python: Annotated[str | None, Kind] = None
    """Calls the function that the operator registered under this name."""
    mcp: Annotated[McpTarget | None, Kind] = None
    """Calls a tool of an MCP server."""
    builtin: Annotated[Literal["scoped_search"] | None, Kind] = None
    """Calls one of sayso's built-in actions."""
    caller: Annotated[bool, Kind] = added(False)
    """An `external` agent carries the call out itself, once the gate has allowed it."""

    @property
    def kind(self) -> str:
        """The name of the `Kind` field that is set."""
        return self._kinds_set()[0]

    @property
    def target(self) -> Any:
        """The value of the `Kind` field that is set."""
        return getattr(self, self.kind)

    def _kinds_set(self) -> list[str]:
        return [kind for kind in _kinds() if getattr(self, kind) not in (None, False)]

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if len(self._kinds_set()) != 1:
            *others, last = (f"`{Action.model_fields[kind].alias}`" for kind in _kinds())
            raise ValueError(f"an action has exactly one of {', '.join(others)} and {last}")
        if self.caller and self.undo:
            raise ValueError("a `caller` action is never undone, so it takes no `undo`")
        if self.name in RESERVED_TOOLS:
            raise ValueError(f"the name {self.name} belongs to one of sayso's own tools")
        return self


@cache
def _kinds() -> list[str]:
    return [name for name, field in Action.model_fields.items() if Kind in field.metadata]


class McpServer(Item):
    """An MCP server whose tools actions can call. It has either `url` or `stdio`."""

    url: Url | None = None
    """The server's address, for streamable HTTP."""
    headers: Headers = {}
    """Headers to send with every request. Each value is text or a secret."""
    stdio: str | None = None
    """The name of a command that the operator listed in `SAYSO_MCP_COMMANDS`."""
    env: dict[str, str | SecretRef] = added({})
    """Variables for a `stdio` command. The operator lists the names that it may be given in `SAYSO_MCP_ENV`."""
    credential: Annotated[Name | None, NameIn("credentials")] = added(None)
    """For a server with a `url`. Its token is sent as the `Authorization` header."""

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if (self.url is None) == (self.stdio is None):
            raise ValueError("an MCP server has exactly one of `url` and `stdio`")
        if self.env and self.stdio is None:
            raise ValueError("`env` is for a `stdio` server; one with a `url` takes `headers`")
        if self.credential and self.url is None:
            raise ValueError("`credential` is for a server with a `url`; a `stdio` server takes `env`")
        _refuse_two_authorizations(self.credential, self.headers)
        return self


SCOPED_SEARCH_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "scope": {"type": "string", "description": "The name of the collection to search."},
        "query": {"type": "string", "maxLength": 2000, "description": "The words to look for."},
        "skill": {"type": "string", "description": "The active skill on whose behalf to search, if there are several."},
    },
    "required": ["scope", "query"],
    "additionalProperties": False,
}
