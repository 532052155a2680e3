"""Sends to a webhook, to Slack or to a mail server. Each makes one attempt, and raises Undelivered if it fails."""

import asyncio
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email.message import EmailMessage
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from sayso.catalog.addresses import smtp_server
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_approvals.notifications.answers import Failure, failure_of
from sayso_approvals.notifications.notices import webhook_headers
from sayso_approvals.rules.waits import one_line
from sayso_domain.catalog.records import NotificationRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import utcnow
from sayso_platform.service import Runtime

if TYPE_CHECKING:
    from sayso_platform.outbound.egress import Egress

_ATTEMPT_SECONDS = 15
_SLACK_API = "https://slack.com/api"
_JSON = {"content-type": "application/json"}
# The enhanced status codes of RFC 3463 and RFC 7505 for a destination that does not exist.
_NO_MAILBOX = re.compile(r"5\.1\.(1|2|3|6|10)\b")
_SLACK_REMEDIES = {
    "channel_not_found": "Give the channel's ID, and invite the app if the channel is private.",
    "not_in_channel": "Invite the app to the channel.",
    "is_archived": "Unarchive the channel, or name another.",
    "missing_scope": "Give the app the scope chat:write.",
} | dict.fromkeys(["invalid_auth", "not_authed", "token_revoked", "account_inactive"], "Set the `botToken` again.")


class Undelivered(Exception):
    def __init__(self, failure: Failure, slack_error: str | None = None) -> None:
        self.failure = failure
        self.slack_error = slack_error


class SlackAnswer(BaseModel):
    ok: bool
    error: str = ""
    channel: str | None = None
    ts: str | None = None


class Senders:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._egress: Egress | None = None

    async def close(self) -> None:
        if self._egress:
            await self._egress.close()

    def url_digest(self, workspace: Workspace, receiver: NotificationRecord) -> str:
        """Raises Invalid if the address is a secret that is not set."""
        return self._runtime.keyring.digest(self._url_of(workspace, receiver))

    def _url_of(self, workspace: Workspace, receiver: NotificationRecord) -> str:
        return self._runtime.keyring.reveal(workspace, receiver.url or _SLACK_API).strip()

    async def post(self, workspace: Workspace, receiver: NotificationRecord, id_: str, body: str) -> None:
        """To a webhook, or to one of Slack's incoming webhooks."""
        async with self._attempt(_ATTEMPT_SECONDS) as egress:
            key = self._runtime.keyring.reveal(workspace, receiver.signing_key) if receiver.signing_key else None
            headers = webhook_headers(id_, body.encode(), key, utcnow()) | _JSON
            url = self._url_of(workspace, receiver)
            async with egress.client.stream("POST", url, content=body.encode(), headers=headers) as response:
                if failure := failure_of(response.status_code, response.headers.get("retry-after"), utcnow()):
                    raise Undelivered(failure, "invalid_blocks" if response.status_code == 400 else None)

    async def call_slack(
        self, workspace: Workspace, receiver: NotificationRecord, method: str, body: Json
    ) -> SlackAnswer:
        """Slack's own client is not used, because its connections would not be held to SAYSO_ALLOWED_HOSTS."""
        assert receiver.bot_token
        async with self._attempt(_ATTEMPT_SECONDS) as egress:
            token = self._runtime.keyring.reveal(workspace, receiver.bot_token).strip()
            headers = {"authorization": f"Bearer {token}", "content-type": "application/json; charset=utf-8"}
            url = f"{self._url_of(workspace, receiver).rstrip('/')}/{method}"
            response = await egress.client.post(url, content=jsontext.dumps(body), headers=headers)
        if failure := failure_of(response.status_code, response.headers.get("retry-after"), utcnow()):
            raise Undelivered(failure)
        try:
            answer = SlackAnswer.model_validate_json(response.content)
        except ValidationError:
            raise Undelivered(Failure("Its answer was not one of Slack's API. Check the receiver's `url`.")) from None
        if not answer.ok:  # Slack reports most failures with a 200.
            error = answer.error if re.fullmatch(r"\w{1,60}", answer.error) else "an error"
            raise Undelivered(Failure(f"Slack answered {error}. {_SLACK_REMEDIES.get(error, '')}".strip()), error)
        return answer

    async def answer_click(self, response_url: str, body: Json) -> None:
        async with self._attempt(_ATTEMPT_SECONDS) as egress:
            response = await egress.client.post(response_url, content=jsontext.dumps(body), headers=_JSON)
        if failure := failure_of(response.status_code, None, utcnow()):
            raise Undelivered(failure)

    async def mail(self, workspace: Workspace, receiver: NotificationRecord, mail: EmailMessage) -> None:
        import aiosmtplib

        from sayso_platform.outbound.egress import redacted
        from sayso_platform.outbound.smtp import send_mail

        async with self._attempt(_ATTEMPT_SECONDS) as egress:
            try:
                server = smtp_server(self._url_of(workspace, receiver))
            except ValueError as error:
                raise Invalid(f"Its `url` cannot be used: {error}.") from None
            try:
                await send_mail(egress, server, mail)
            except aiosmtplib.SMTPException as error:
                refusal = error.recipients[0] if isinstance(error, aiosmtplib.SMTPRecipientsRefused) else error
                reason = one_line(redacted(refusal.message, [server.password or ""]), 200)
                if not isinstance(refusal, aiosmtplib.SMTPResponseException):
                    raise Undelivered(Failure(f"The mail server could not be used: {reason}")) from None
                # Other refusals, such as one to relay without a password, end when an admin fixes the receiver.
                no_mailbox = refusal is not error and refusal.code >= 500 and bool(_NO_MAILBOX.match(reason))
                raise Undelivered(
                    Failure(f"The mail server answered {refusal.code}: {reason}", final=no_mailbox)
                ) from None

    @asynccontextmanager
    async def _attempt(self, seconds: float) -> AsyncIterator["Egress"]:
        # Most deployments have no receivers, and are spared loading the HTTP client.
        from sayso_platform.outbound.egress import Blocked, Egress

        self._egress = self._egress or Egress(self._runtime.settings.allowed_hosts)
        try:
            async with asyncio.timeout(seconds):
                yield self._egress
        except Undelivered:
            raise
        except Invalid as error:
            raise Undelivered(Failure(error.message)) from None
        except Blocked:
            raise Undelivered(Failure("Its address is not public, and SAYSO_ALLOWED_HOSTS does not list it.")) from None
        except ssl.SSLCertVerificationError as error:
            raise Undelivered(Failure(f"Its certificate is not trusted: {error.verify_message}")) from None
        except Exception as error:
            raise Undelivered(Failure(f"It could not be reached ({type(error).__name__}).")) from None
