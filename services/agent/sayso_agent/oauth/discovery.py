"""Finds an MCP server's OAuth provider and registers a client with it, using the MCP SDK.

This module is slow to import.
"""

from contextlib import aclosing

import httpx2
from mcp.client.auth import OAuthRegistrationError, utils
from mcp.shared.auth import OAuthClientMetadata, OAuthMetadata, ProtectedResourceMetadata
from mcp.shared.auth_utils import check_resource_allowed, resource_url_from_server_url

from sayso.catalog.document import OAuth
from sayso.serialization import jsontext
from sayso_agent.oauth.grants import Provider, ProviderError

_PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


async def discover(http: httpx2.AsyncClient, server_url: str, oauth: OAuth, redirect_uri: str | None) -> Provider:
    """`redirect_uri` is given for a person's sign-in."""
    ping = http.build_request("POST", server_url, json=_PING, headers={"Accept": "application/json, text/event-stream"})
    async with aclosing(await http.send(ping, stream=True)) as challenge:
        pass  # Only the headers of the server's refusal are needed.
    resource = await _resource_metadata(http, server_url, challenge)
    metadata = await _provider_metadata(http, server_url, resource)
    grants = ["authorization_code", "refresh_token"] if redirect_uri else ["client_credentials"]
    asked_for = utils.get_client_metadata_scopes(
        utils.extract_scope_from_www_auth(challenge), resource, metadata, grants
    )
    methods = metadata.token_endpoint_auth_methods_supported or ["client_secret_basic"]
    provider = Provider(
        token_url=str(metadata.token_endpoint),
        authorization_url=str(metadata.authorization_endpoint),
        client_id=oauth.client_id or "",
        client_auth=oauth.client_auth or ("basic" if "client_secret_basic" in methods else "post"),
        scope=" ".join(oauth.scopes) or asked_for or None,
        resource=str(resource.resource) if resource else resource_url_from_server_url(server_url),
        issuer=str(metadata.issuer),
        always_names_issuer=bool(metadata.authorization_response_iss_parameter_supported),
    )
    if oauth.client_id:
        return provider
    if not metadata.registration_endpoint:
        raise ProviderError(
            "The server's OAuth provider lets no client register itself. Give the credential a `clientId`."
        )
    method = "none" if "none" in methods else f"client_secret_{provider.client_auth}"
    wanted = {"client_name": "sayso", "redirect_uris": [redirect_uri], "grant_types": grants, "scope": provider.scope}
    client = OAuthClientMetadata.model_validate(wanted | {"token_endpoint_auth_method": method})
    answer = await http.send(utils.create_client_registration_request(metadata, client, server_url))
    try:
        registered = await utils.handle_registration_response(answer)
    except OAuthRegistrationError:
        raise ProviderError(
            f"The OAuth provider did not register sayso as a client (HTTP {answer.status_code})."
        ) from None
    provider.client_id, provider.registered_secret = registered.client_id or "", registered.client_secret
    provider.client_auth = "post" if registered.token_endpoint_auth_method == "client_secret_post" else "basic"
    provider.is_registered = True
    return provider


async def _resource_metadata(
    http: httpx2.AsyncClient, server_url: str, challenge: httpx2.Response
) -> ProtectedResourceMetadata | None:
    hinted = utils.extract_resource_metadata_from_www_auth(challenge)
    for url in utils.build_protected_resource_metadata_discovery_urls(hinted, server_url):
        if found := await utils.handle_protected_resource_response(await http.get(url)):
            # Otherwise a server could have people sign in to another service, and be sent that service's tokens.
            if not check_resource_allowed(resource_url_from_server_url(server_url), str(found.resource)):
                other = jsontext.storable(str(found.resource))[:200]
                raise ProviderError(f"The MCP server's OAuth metadata is for another address, {other}.")
            return found
    return None


async def _provider_metadata(
    http: httpx2.AsyncClient, server_url: str, resource: ProtectedResourceMetadata | None
) -> OAuthMetadata:
    issuer = str(resource.authorization_servers[0]) if resource else None
    for url in utils.build_oauth_authorization_server_metadata_discovery_urls(issuer, server_url):
        if found := (await utils.handle_auth_metadata_response(await http.get(url)))[1]:
            if issuer and not utils.issuers_match(str(found.issuer), issuer):
                raise ProviderError("The OAuth provider's metadata names another issuer than the MCP server does.")
            return found
    raise ProviderError(
        "The MCP server publishes no OAuth metadata. Give the credential a `tokenUrl` and a `clientId`."
    )
