"""Signs, digests and encrypts ("seals") values, each with its own key derived from SAYSO_SECRET."""

import base64
import hmac
from collections.abc import Mapping, Sequence
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from sayso.catalog.document import SecretRef
from sayso.errors import Invalid, SetupError
from sayso.serialization import jsontext
from sayso_domain.catalog.workspace import Workspace


class Keyring:
    """The first secret signs and encrypts. All of them verify and decrypt, so that a secret can be rotated."""

    def __init__(self, secrets: Sequence[str]) -> None:
        if not secrets:
            raise SetupError("SAYSO_SECRET is not set. Make one with: openssl rand -hex 32")

        def keys(purpose: bytes) -> list[bytes]:
            return [hmac.digest(secret.encode(), purpose, "sha256") for secret in secrets]

        self._signing = [hmac.new(key, digestmod="sha256") for key in keys(b"messages")]
        self._digesting = hmac.new(keys(b"digests")[0], digestmod="sha256")
        self._sealing = MultiFernet(Fernet(base64.urlsafe_b64encode(key)) for key in keys(b"secrets"))
        self.fingerprint = keys(b"fingerprint")[0].hex()[:16]
        """Identifies the first secret, so that a rotation can be detected."""

    def sign(self, topic: str, key: bytes, value: bytes) -> bytes:
        return _signature(self._signing[0], topic, key, value)

    def verifies(self, topic: str, key: bytes, value: bytes, signature: bytes) -> bool:
        return any(hmac.compare_digest(signature, _signature(keyed, topic, key, value)) for keyed in self._signing)

    def digest(self, value: Any) -> str:
        """Returns a keyed digest. It is equal for equal JSON values, and cannot be used to guess a value."""
        return _hex_digest(self._digesting, jsontext.canonical(value).encode())

    def seal(self, text: str) -> str:
        return self._sealing.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str:
        try:
            return self._sealing.decrypt(sealed).decode()
        except (InvalidToken, ValueError):
            raise Invalid("A secret was sealed under a SAYSO_SECRET that is no longer listed. Set it again.") from None

    def unsealed_object(self, text: str) -> str:
        """Returns the text of a JSON object that may have been stored encrypted."""
        return text if text.startswith("{") else self.unseal(text)

    def reveal(self, workspace: Workspace, value: str | SecretRef) -> str:
        if isinstance(value, str):
            return value
        if (record := workspace.secrets.get(value.secret)) is None:
            raise Invalid(f"The secret {value.secret!r} is not set.")
        return self.unseal(record.sealed)

    def reveal_all(self, workspace: Workspace, headers: Mapping[str, str | SecretRef]) -> dict[str, str]:
        return {name: self.reveal(workspace, value) for name, value in headers.items()}


def _signature(keyed: hmac.HMAC, topic: str, key: bytes, value: bytes) -> bytes:
    return _hex_digest(keyed, b"%b\n%d\n%b%b" % (topic.encode(), len(key), key, value)).encode()


def _hex_digest(keyed: hmac.HMAC, message: bytes) -> str:
    """Copying an HMAC that already has its key costs less than setting one up for each message."""
    mac = keyed.copy()
    mac.update(message)
    return mac.hexdigest()
