"""The audit trail, for admins and auditors."""

from datetime import datetime
from typing import Unpack

from sayso.api.audit import AuditItem, Head, Verification
from sayso.client.flows import D, Flow, Stream, iteration, operation
from sayso.client.session import Listing, Resource


class Audit(Resource[D]):
    @operation
    def verify(self, saved: Head | None = None) -> Flow[Verification]:
        """Only a head that was `saved` elsewhere shows a chain that was cut short or made anew."""
        return self._session.call(Verification, "GET", "/audit/verify", query=dict(saved or {}))

    @iteration
    def list(
        self,
        *,
        run_id: str | None = None,
        type: str | None = None,
        actor: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        raw: bool = False,
        **listing: Unpack[Listing],
    ) -> Stream[AuditItem]:
        """With `raw`, each item has the `value` that was hashed."""
        return self._session.items(
            AuditItem, "/audit", run_id=run_id, type=type, actor=actor, since=since, until=until, raw=raw, **listing
        )
