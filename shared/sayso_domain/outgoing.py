"""The messages and audit events that commit with a change, as one row of the outbox."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic_core import to_json

from sayso import limits
from sayso.api.events import AuditData
from sayso.errors import TooLarge
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_domain.envelopes import Envelope
from sayso_domain.ids import new_id, utcnow
from sayso_domain.messages import AuditBatch, Message

_EVENTS_A_MESSAGE = 200


class Outgoing:
    def __init__(self) -> None:
        self.envelopes: list[Envelope] = []
        self.events: defaultdict[str, list[Json]] = defaultdict(list)

    def send(self, message: Message) -> None:
        self.publish(Envelope(message.topic, message.key.encode(), to_json(message)))

    def publish(self, envelope: Envelope) -> None:
        if len(envelope.value) > limits.MESSAGE_BYTES:
            raise TooLarge(f"A message of {len(envelope.value)} bytes does not fit the topic {envelope.topic}.")
        self.envelopes.append(envelope)

    def audit(self, workspace: str, type: str, data: AuditData, *, root_run_id: str | None = None) -> None:
        """`type` is given without `sayso.`."""
        event: Json = {"specversion": "1.0", "id": new_id(), "source": f"/{workspace}", "type": f"sayso.{type}"}
        if root_run_id:
            event["subject"] = root_run_id
        event |= {"time": utcnow(), "datacontenttype": "application/json", "data": data.model_dump(exclude_none=True)}
        self.events[workspace].append(event)

    def to_outbox_row(self) -> Json:
        """Returns the columns of the outbox row. One row per message would cost more than the rest of the commit."""
        for workspace, events in self.events.items():
            for start in range(0, len(events), _EVENTS_A_MESSAGE):
                self._send_events(workspace, events[start : start + _EVENTS_A_MESSAGE])
        return {
            "topics": [each.topic for each in self.envelopes],
            "keys": [each.key for each in self.envelopes],
            "payloads": [each.value for each in self.envelopes],
            "headers": pack_headers([each.headers for each in self.envelopes]),
        }

    def _send_events(self, workspace: str, events: list[Json]) -> None:
        try:
            self.send(AuditBatch(workspace=workspace, events=events))
        except TooLarge:
            if not (half := len(events) // 2):
                raise
            self._send_events(workspace, events[:half])
            self._send_events(workspace, events[half:])


def pack_headers(headers: Sequence[Sequence[tuple[str, bytes]]]) -> str:
    return jsontext.dumps([[(name, value.decode("latin-1")) for name, value in each] for each in headers])


def unpack_headers(packed: str) -> list[tuple[tuple[str, bytes], ...]]:
    return [tuple((name, value.encode("latin-1")) for name, value in each) for each in jsontext.loads(packed)]
