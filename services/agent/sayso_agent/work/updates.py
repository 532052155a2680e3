"""Builds the events on `run-updates`. An event that is delivered twice has the same id both times."""

from pydantic_core import to_json

from sayso import limits
from sayso.api.events import RunUpdate
from sayso.api.runs import Rejection, Run
from sayso.serialization import jsontext
from sayso_domain.envelopes import Envelope
from sayso_domain.ids import derived_id, utcnow
from sayso_domain.messages import Topic


def update_envelope(workspace: str, run: Run) -> Envelope:
    event = RunUpdate(
        id=derived_id(run.id, run.version),
        source=f"/{workspace}",
        type=f"sayso.run.{run.status}",
        subject=run.id,
        time=utcnow(),
        data=_fitted(run),
    )
    return Envelope(Topic.RUN_UPDATES, run.id.encode(), to_json(event))


def rejection_envelope(workspace: str, rejection: Rejection) -> Envelope:
    event_id = derived_id(workspace, rejection.user, rejection.request_id)
    event = RunUpdate(id=event_id, source=f"/{workspace}", type="sayso.run.rejected", time=utcnow(), data=rejection)
    return Envelope(Topic.RUN_UPDATES, event_id.encode(), to_json(event))


def _fitted(run: Run) -> Run:
    if len(to_json(run)) <= limits.RESULT_BYTES:
        return run
    waits = list(run.waiting_on)
    if len(to_json(waits)) > limits.RESULT_BYTES:
        waits = [wait.model_copy(update={"question": None, "input": None}) for wait in waits[:1000]]
    fitted = {
        "input": jsontext.cut(run.input, 16 * limits.KB),
        "output": jsontext.cut(run.output),
        "error": run.error
        and run.error.model_copy(update={"message": jsontext.cut(run.error.message, 16 * limits.KB)}),
        "waiting_on": waits,
        "context": run.context if len(to_json(run.context)) <= limits.REQUEST_BYTES else None,
    }
    cut = [Run.model_fields[name].alias for name, value in fitted.items() if value != getattr(run, name)]
    return run.model_copy(update=fitted | {"cut": cut})
