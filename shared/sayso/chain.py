"""The audit's hash chain, and its check. The service checks its tables with this, and the CLI an export.

check = ChainCheck(saved)
for item in items:
    if not check.add(item.sequence, item.hash, item.value.encode()):
        break
verification = check.finish()
"""

from hashlib import sha256

from sayso.api.audit import Head, Verification


def next_hash(previous: str, value: bytes) -> str:
    """`previous` is empty for a workspace's first event."""
    return sha256(previous.encode() + value).hexdigest()


class ChainCheck:
    """Takes a chain from its first event, in order, and keeps none of it. The first fault stands."""

    def __init__(self, saved: Head | None = None) -> None:
        """Only a head that was `saved` out of a forger's reach shows a chain that was cut short or made anew."""
        self._saved = saved
        self._sequence, self._hash = 0, ""
        self._fault: tuple[int, str] | None = None

    def add(self, sequence: int, hash: str, value: bytes) -> bool:
        """Whether the chain still holds."""
        expected = self._sequence + 1
        if sequence != expected:
            self._fail(expected, f"Event {expected} should come next, and event {sequence} does.")
        elif hash != next_hash(self._hash, value):
            self._fail(sequence, f"Event {sequence} does not match its hash.")
        elif self._saved and sequence == self._saved.sequence and hash != self._saved.hash:
            self._fail(sequence, f"The chain up to event {sequence} is not the one whose head was saved.")
        if self._fault:
            return False
        self._sequence, self._hash = sequence, hash
        return True

    def refuse_next(self, reason: str) -> None:
        """For a fault that the caller has found in the event that it would add."""
        self._fail(self._sequence + 1, reason)

    def _fail(self, sequence: int, reason: str) -> None:
        self._fault = self._fault or (sequence, reason)

    def finish(self, end: Head | None = None) -> Verification:
        """`end` is where the chain's keeper says that it ends."""
        last = self._sequence
        if end and last > end.sequence:
            self._fail(end.sequence + 1, f"There are events past the stored head, which is event {end.sequence}.")
        for head, which in ((end, "stored"), (self._saved, "saved")):
            if head and last < head.sequence:
                self._fail(last + 1, f"The chain ends at event {last}, and the {which} head is event {head.sequence}.")
        if end and self._hash != end.hash:
            self._fail(last, f"The chain up to event {last} is not the one whose head is stored.")
        broken_at, reason = self._fault or (None, None)
        head = Head(sequence=last, hash=self._hash)
        return Verification(ok=not self._fault, count=last, head=head, broken_at=broken_at, reason=reason)
