"""Signing in with an ID token, and with an authorization code."""

import base64
import time
from dataclasses import replace
from urllib.parse import parse_qs

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey

from sayso_catalog.people import keys
from sayso_catalog.session_keys import MOST_SESSIONS
from sayso_domain.ids import utcnow
from tests.catalog.given import draft_on, refusal, workspace_with
from tests.support import eventually


def new_key(kid):
    return ECKey.generate_key("P-256", {"kid": kid})


class Issuer:
    def __init__(self, loopback):
        self.key = new_key("first")
        self.endpoint = loopback.endpoint(self.answer)
        self.url = self.endpoint.url

    def answer(self, request):
        if request.path == "/keys":
            return {"keys": [self.key.as_dict(private=False)]}
        if request.path == "/token":
            return {"id_token": self.token(nonce="n-1")}
        return {"issuer": self.url, "jwks_uri": f"{self.url}/keys", "token_endpoint": f"{self.url}/token"}

    def token(self, key=None, alg="ES256", **claims):
        claims = {"iss": self.url, "aud": "sayso", "sub": "a-1", "exp": int(time.time()) + 300} | claims
        key = key or self.key
        return jwt.encode({"alg": alg, "kid": key.kid}, {k: v for k, v in claims.items() if v is not None}, key)


@pytest.fixture
def issuer(ws, loopback):
    issuer = Issuer(loopback)
    users = [{"name": "ana", "subject": "a-1"}, {"name": "left", "subject": "l-1", "status": "Disabled"}]
    ws.apply(settings={"oidc": {"issuer": issuer.url, "clientId": "sayso"}}, users=users)
    return issuer


def sign_in(ws, token):
    return replace(ws.admin, key="none").request("POST", "/sessions", {"idToken": token})


def test_only_a_sound_token_of_an_active_user_opens_a_session(ws, issuer):
    session = sign_in(ws, issuer.token(aud=["other", "sayso"])).json()
    assert session["expiresAt"] and replace(ws.admin, key=session["key"]).get("/me")["name"] == "ana"

    unsigned = base64.urlsafe_b64encode(b'{"alg":"none" }').decode() + f".{issuer.token().split('.')[1]}."
    tokens = [
        *(issuer.token(**{claim: None}) for claim in ("iss", "aud", "sub", "exp")),
        *(issuer.token(**{claim: "other"}) for claim in ("iss", "aud", "sub", "azp")),
        issuer.token(exp=int(time.time()) - 300),
        issuer.token(sub="l-1"),
        issuer.token(new_key("first")),
        issuer.token(OctKey.generate_key(256, {"kid": "first"}), "HS256"),
        *(unsigned, "", "a.b.c", "W10.W10.W10", "é"),
    ]
    assert [sign_in(ws, token).status_code for token in tokens] == [401] * len(tokens)
    assert len(issuer.endpoint.requests) == 2


def test_an_issuer_may_change_its_key(ws, issuer):
    assert sign_in(ws, issuer.token()).is_success
    issuer.key = new_key("second")
    eventually(lambda: sign_in(ws, issuer.token()).is_success)


def test_an_issuer_that_is_not_itself_admits_nobody(ws, issuer):
    token, issuer.url = issuer.token(), f"{issuer.url}/elsewhere"
    status, message = refusal(sign_in(ws, token))
    assert status == 503 and "another issuer" in message


def test_a_code_goes_with_its_verifier_and_the_clients_secret_and_must_match_the_nonce(ws, issuer):
    ws.admin.put("/secrets/client", {"value": "hush"})
    ws.apply(settings={"oidc": {"issuer": issuer.url, "clientId": "sayso", "clientSecret": {"secret": "client"}}})
    code = {"code": "c", "codeVerifier": "v", "redirectUri": "https://console.example/back"}
    assert ws.admin.request("POST", "/sessions/code", code | {"nonce": "n-2"}).status_code == 401
    assert ws.admin.post("/sessions/code", code | {"nonce": "n-1"})["user"] == "ana"
    asked = issuer.endpoint.requests[-1]
    assert asked.headers["Authorization"] == f"Basic {base64.b64encode(b'sayso:hush').decode()}"
    assert parse_qs(asked.body.decode())["code_verifier"] == ["v"]


@pytest.mark.parametrize(("seconds", "ids"), [(0, 1), (3600, MOST_SESSIONS)])
def test_sessions_reuse_ids(seconds, ids):
    workspace, held = workspace_with(), {}
    for _ in range(MOST_SESSIONS + 5):
        draft = draft_on(type(workspace)(workspace.name, 1, {**workspace.lists, "keys": held}))
        made = keys.issue_for_session(draft, draft.actor, utcnow(), seconds)
        held[made.id] = draft.get("keys", made.id)
    assert len(held) == ids
