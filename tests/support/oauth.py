"""An MCP server, built with the SDK, behind a real OAuth provider. Its one tool says whose token it was given."""

import os
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx2
import uvicorn
from mcp import types
from mcp.server import Server
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

from tests.support import npm
from tests.support.deployment import http
from tests.support.ports import free_port
from tests.support.waiting import eventually


class HelpDeskServer:
    def __init__(self) -> None:
        self.provider_port, self.port = free_port(), free_port()
        self.issuer, self.url = f"http://127.0.0.1:{self.provider_port}", f"http://127.0.0.1:{self.port}/mcp"
        self.callers: list[str] = []

    def control(self, **query):
        """`lifetime` is that of new access tokens. `revoke` lists `AccessToken`, `RefreshToken` or both."""
        return http.post(f"{self.issuer}/control", params=query).json()

    def introspect(self, token):
        return http.post(
            f"{self.issuer}/token/introspection", data={"token": token}, auth=("desk", "desk-secret")
        ).json()

    def sign_in(self, address, name):
        """Passes the provider's pages as a browser would. Gives the query with which it sends people back."""
        with httpx2.Client(trust_env=False) as browser:
            form = browser.get(address, follow_redirects=True)
            consent = browser.post(form.url, data={"prompt": "login", "login": name}, follow_redirects=True)
            back = browser.send(browser.post(consent.url, data={"prompt": "consent"}).next_request)
        return dict(httpx2.URL(back.headers["Location"]).params)

    async def verify_token(self, token):
        if not (about := self.introspect(token))["active"]:
            return None
        who = about.get("sub") or about["client_id"]
        return AccessToken(token=token, client_id=who, scopes=about["scope"].split(), resource=about.get("aud"))

    def app(self):
        async def list_tools(_context, _params):
            return types.ListToolsResult(tools=[types.Tool(name="whoami", input_schema={"type": "object"})])

        async def call_tool(context, _params):
            token = context.request.user.access_token
            self.callers.append(token.client_id)
            return types.CallToolResult(content=[types.TextContent(text=f"{token.client_id} with {token.token}")])

        auth = AuthSettings(
            issuer_url=self.issuer,
            resource_server_url=self.url,
            required_scopes=["tickets"],
            validate_token_resource=True,
        )
        server = Server("desk", on_list_tools=list_tools, on_call_tool=call_tool)
        return server.streamable_http_app(auth=auth, token_verifier=self)


@contextmanager
def running_desk():
    desk = HelpDeskServer()
    command = ["node", Path(__file__).with_name("oauth_provider.cjs"), str(desk.provider_port)]
    env = os.environ | {"NODE_PATH": str(npm.node_modules(npm.OIDC_PROVIDER))}
    server = uvicorn.Server(uvicorn.Config(desk.app(), log_config=None, ws="none", timeout_graceful_shutdown=0.05))
    with (
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as provider,
        socket.create_server(("127.0.0.1", desk.port)) as listener,
    ):
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            assert "listening\n" in provider.stdout
            eventually(lambda: server.started)
            yield desk
        finally:
            provider.kill()
            server.should_exit = True
            thread.join(30)
