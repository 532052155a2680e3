"""The data that is stored, encrypted, for a connection."""

from typing import Literal

from pydantic import BaseModel, Field

from sayso.errors import SaysoError


class ProviderError(SaysoError):
    """The provider could not be reached, or gave no token. The message holds no secret."""

    status = 502
    code = "oauth_provider_failed"


class GrantEnded(ProviderError):
    """The provider has revoked the refresh token, or it has expired. Only a new sign-in helps."""


class Provider(BaseModel):
    """The token provider's endpoints and client, taken from the credential or from an MCP server's metadata."""

    token_url: str
    authorization_url: str | None = None
    client_id: str
    client_auth: Literal["basic", "post"] = "basic"
    scope: str | None = None
    resource: str | None = None
    issuer: str | None = None
    always_names_issuer: bool = False
    is_registered: bool = False
    """sayso registered the client itself, so its secret is stored here and not among the workspace's secrets."""
    registered_secret: str | None = Field(default=None, repr=False)


class Tokens(BaseModel):
    provider: Provider
    access_token: str = Field(repr=False)
    refresh_token: str | None = Field(default=None, repr=False)
    expires_at: float = 1e18
    renew_at: float = 1e18


class SignIn(BaseModel):
    """A sign-in that has been started and not yet completed at the provider."""

    name: str
    credential: str
    provider: Provider
    redirect_uri: str
    verifier: str = Field(repr=False)
