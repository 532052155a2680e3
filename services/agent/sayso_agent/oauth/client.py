"""Makes requests to an OAuth provider through Authlib. This module is slow to import."""

import asyncio
import time
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import AsyncOAuth2Client

from sayso.serialization import jsontext
from sayso_agent.oauth import discovery
from sayso_agent.oauth.grants import GrantEnded, Provider, ProviderError, SignIn, Tokens
from sayso_domain.catalog.credentials import Account
from sayso_domain.keyring import Keyring
from sayso_platform.outbound.egress import Egress, redacted

PROVIDER_SECONDS = 20
_RENEW_EARLY_SECONDS = 60
# The first code is the standard one. Some providers send one of the others instead.
_ENDED = ("invalid_grant", "bad_refresh_token", "invalid_refresh_token", "invalid_token")
_UNKNOWN_CLIENT = ("invalid_client", "unauthorized_client")


class OAuth:
    """Its methods raise ProviderError, or Invalid if a secret is not set."""

    def __init__(self, egress: Egress, keyring: Keyring) -> None:
        self._egress, self._keyring = egress, keyring

    async def provider(self, account: Account, redirect_uri: str | None = None) -> Provider:
        oauth = account.credential.oauth
        if account.server_url:
            try:
                async with asyncio.timeout(PROVIDER_SECONDS):
                    return await discovery.discover(self._egress.client, account.server_url, oauth, redirect_uri)
            except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
                raise ProviderError(f"The OAuth metadata could not be read: {str(error) or 'it timed out'}.") from None
        assert oauth.token_url and oauth.client_id
        return Provider(
            token_url=oauth.token_url,
            authorization_url=oauth.authorization_url,
            client_id=oauth.client_id,
            client_auth=oauth.client_auth or "basic",
            scope=" ".join(oauth.scopes) or None,
        )

    def sign_in_url(self, account: Account, sign_in: SignIn, state: str) -> str:
        provider = sign_in.provider
        client = self._client(provider, None, redirect_uri=sign_in.redirect_uri, code_challenge_method="S256")
        more = _resource(provider) | account.credential.oauth.parameters
        return str(
            client.create_authorization_url(provider.authorization_url or "", state, sign_in.verifier, **more)[0]
        )

    async def exchange(self, account: Account, sign_in: SignIn, code: str) -> Tokens:
        grant = {"code": code, "code_verifier": sign_in.verifier, "redirect_uri": sign_in.redirect_uri}
        return await self._fetch(account, sign_in.provider, "authorization_code", grant)

    async def renew(self, account: Account, old: Tokens | None) -> Tokens:
        if not account.credential.needs_sign_in:
            provider = old.provider if old else await self.provider(account)
            return await self._fetch(account, provider, "client_credentials", account.credential.oauth.parameters)
        if old is None or old.refresh_token is None:
            raise GrantEnded("The provider gave no refresh token.")
        tokens = await self._fetch(account, old.provider, "refresh_token", {"refresh_token": old.refresh_token})
        tokens.refresh_token = tokens.refresh_token or old.refresh_token
        return tokens

    async def _fetch(self, account: Account, provider: Provider, grant_type: str, grant: dict[str, str]) -> Tokens:
        named = account.credential.oauth.client_secret
        secret = self._keyring.reveal(account.workspace, named).strip() if named else provider.registered_secret
        if not provider.is_registered:
            # A connection outlasts a change of `clientAuth`, so the stored value may be out of date.
            default = provider.client_auth if account.server_url else "basic"
            provider = provider.model_copy(update={"client_auth": account.credential.oauth.client_auth or default})
        asked_at, client = time.time(), self._client(provider, secret)
        form: dict[str, Any] = _resource(provider) | grant
        try:
            async with asyncio.timeout(PROVIDER_SECONDS):
                if grant_type == "refresh_token":
                    # With no scope, the new token has those that the person agreed to.
                    answer = await client.refresh_token(provider.token_url, scope=None, **form)
                else:
                    answer = await client.fetch_token(provider.token_url, grant_type=grant_type, **form)
            return _tokens(provider, answer, asked_at)
        except AuthlibBaseError as error:
            reason = redacted(f"{error.error}: {error.description}".rstrip(": ."), [secret or "", *grant.values()])
            has_ended = error.error in _ENDED or (provider.is_registered and error.error in _UNKNOWN_CLIENT)
            kind = GrantEnded if has_ended and grant_type == "refresh_token" else ProviderError
            raise kind(f"The OAuth provider refused ({jsontext.storable(reason)[:300]}).") from None
        except httpx2.HTTPStatusError as error:
            raise ProviderError(f"The OAuth provider answered HTTP {error.response.status_code}.") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            raise ProviderError(f"The OAuth provider could not be reached: {str(error) or 'it timed out'}.") from None
        except (ValueError, TypeError, KeyError):
            # The error is left out, since it may quote a token.
            raise ProviderError("The OAuth provider's answer holds no token. Check the `tokenUrl`.") from None

    def _client(self, provider: Provider, secret: str | None, **options: Any) -> AsyncOAuth2Client:
        return AsyncOAuth2Client(
            provider.client_id,
            secret,
            token_endpoint_auth_method=f"client_secret_{provider.client_auth}" if secret else "none",
            scope=provider.scope,
            **self._egress.client_options(),
            **options,
        )


def _resource(provider: Provider) -> dict[str, Any]:
    return {"resource": provider.resource} if provider.resource else {}


def _tokens(provider: Provider, answer: dict[str, Any], asked_at: float) -> Tokens:
    tokens = Tokens(provider=provider, access_token=answer["access_token"], refresh_token=answer.get("refresh_token"))
    if not (tokens.access_token and tokens.access_token.isprintable()):
        raise ValueError
    if (lifetime := float(answer.get("expires_in") or 0)) > 0:
        tokens.expires_at = asked_at + lifetime
        tokens.renew_at = tokens.expires_at - min(_RENEW_EARLY_SECONDS, lifetime / 4)
    return tokens
