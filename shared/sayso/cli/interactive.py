"""Follows a run, and asks the person at the terminal about whatever it waits for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sayso.api.approvals import Approval
from sayso.api.plans import Plan
from sayso.api.runs import Run, Step, TextDelta, Wait
from sayso.call_groups import grouped
from sayso.cli import terminal
from sayso.cli.amending import amend_call_in_editor, amend_in_editor
from sayso.cli.approvals import call_of
from sayso.cli.call_tables import call_table, decide_together
from sayso.cli.cards import approval_card, approvers, plan_card
from sayso.cli.connections import full_address
from sayso.cli.output import as_json, say, show
from sayso.cli.progress import ProgressPrinter
from sayso.client import Client
from sayso.errors import Conflict, Forbidden, SetupError, Unavailable


class InteractiveRun:
    """Follows a run. With no terminal it decides nothing, and only reports what the run waits for.

    If `keep_waiting` is set, it then keeps waiting for someone else to decide.
    """

    def __init__(self, client: Client, *, keep_waiting: bool = False) -> None:
        self.client = client
        self.interactive = terminal.is_interactive()
        self._keep_waiting = keep_waiting or self.interactive
        self._progress = ProgressPrinter()
        self._seen: set[str] = set()

    def follow(self, run_id: str) -> Run:
        """Returns the run when it has ended, or when it waits and there is nobody to ask."""
        try:
            for event in self.client.runs.events(run_id):
                match event:
                    case TextDelta():
                        self._progress.text(event)
                    case Step():
                        self._progress.step(event)
                    case Run() if event.ended:
                        self._progress.end(event)
                        return event
                    case Run() if event.status == "waiting":
                        self._handle_waits(event)
                        if not self._keep_waiting and is_stuck(self.client, event):
                            return event
        except (KeyboardInterrupt, EOFError):
            say()
            say(f"The run goes on. To come back to it: sayso runs follow {run_id}", stderr=True)
            raise KeyboardInterrupt from None
        return self.client.runs.get(run_id)

    def decide_plan(self, plan: Plan) -> None:
        if not self.interactive:
            say(f"The plan waits for a decision: sayso plans approve {plan.id} --revision {plan.revision}")
            return

        def unchanged() -> bool:
            with suppress(Unavailable):
                now = self.client.plans.get(plan.id)
                return (now.status, now.revision) == ("pending", plan.revision)
            return True

        while True:
            match terminal.choose(["[a]pprove", "a[m]end", "[r]eject", "[d]eny"], unchanged):
                case "approve":
                    if self.client.plans.approve(plan).status == "pending":
                        say("Your vote is counted, and the plan needs more.")
                case "reject":
                    self.reject(plan, terminal.ask("What should the agent do differently?", unchanged))
                case "deny":
                    self.client.plans.deny(plan)
                case "amend":
                    try:
                        if not amend_in_editor(self.client, plan):
                            continue
                    except SetupError as error:
                        say((str(error), "red"))
                        continue
            return

    def reject(self, plan: Plan, note: str) -> None:
        self.client.plans.reject(plan, note=note or None)

    def decide_call(self, approval: Approval) -> None:
        if not self.interactive:
            say(f"The call waits for a decision: sayso approvals approve {approval.id}")
            return

        def pending() -> bool:
            with suppress(Unavailable):
                now = self.client.approvals.get(approval.id)
                return (now.resolution, now.revision) == (None, approval.revision)
            return True

        approvals, answer = self.client.approvals, None
        while answer is None:
            match terminal.choose(["[a]pprove", *["a[m]end"] * approval.amendable, "[d]eny"], pending):
                case "approve":
                    answer = approvals.approve(approval.id, revision=approval.revision)
                case "deny":
                    note = terminal.ask("A note for the agent, if any:", pending) or None
                    answer = approvals.deny(approval.id, note=note, revision=approval.revision)
                case "amend":
                    try:
                        answer = amend_call_in_editor(self.client, approval)
                    except SetupError as error:
                        say((str(error), "red"))
        if answer.resolution is None:
            say("Your vote is counted, and the call needs more.")

    def answer(self, run: Run, question: Wait, still_asked: terminal.StillOpen) -> None:
        if not self.interactive or question.kind != "question":
            say(f"It waits for an answer: sayso runs answer {run.id} {question.id} ANSWER")
            return
        while not (answer := terminal.ask("Your answer:", still_asked)):
            pass
        self.client.runs.answer(run.id, question.id, answer)

    def _handle_waits(self, run: Run) -> None:
        self._progress.pause()
        if self.interactive:
            self._decide_groups(run)
        for wait in run.waiting_on:
            if wait.id not in self._seen:
                self._seen.add(wait.id)
                match wait.kind:
                    case "plan":
                        self._prompt_for_plan(wait.id)
                    case "approval":
                        self._prompt_for_call(wait.id)
                    case "connection":
                        say(
                            f"It waits for a sign-in to {wait.name}: ",
                            (full_address(self.client, wait.url or ""), "cyan"),
                        )
                    case "pause":
                        if wait is next(each for each in run.waiting_on if each.kind == "pause"):
                            say(("It waits, because an admin has paused its agent or the workspace.", "yellow"))
                    case _:
                        self._prompt_for_question(run, wait)

    def _decide_groups(self, run: Run) -> None:
        """Several calls of one action are asked about once, as a table."""
        new_ids = [wait.id for wait in run.waiting_on if wait.kind == "approval" and wait.id not in self._seen]
        if len(new_ids) < 2:
            return
        # Each is fetched by id, since a list may lag behind the run.
        for group in grouped(each for each in map(self.client.approvals.get, new_ids) if each.can_decide):
            if len(group.approvals) > 1:
                self._seen.update(each.id for each in group.approvals)
                show(call_table(group))
                decide_together(self.client, group)

    def _prompt_for_plan(self, plan_id: str) -> None:
        shown = 0
        # An amendment, from here or from elsewhere, is a new revision to look at.
        while (plan := self.client.plans.get(plan_id)).status == "pending" and plan.revision > shown:
            shown = plan.revision
            show(plan_card(plan, self.client.plans.amendments(plan_id) if shown > 1 else ()))
            if not plan.can_decide:
                say(f"The plan waits for {approvers(plan.approvers)}.")
                return
            with _settling():
                self.decide_plan(plan)

    def _prompt_for_call(self, approval_id: str) -> None:
        shown = 0
        while not (approval := self.client.approvals.get(approval_id)).resolution and approval.revision > shown:
            shown = approval.revision
            show(approval_card(approval, call_of(self.client, approval)))
            if not approval.can_decide:
                say(f"The call waits for {approvers(approval.approvers)}.")
                return
            with _settling():
                self.decide_call(approval)
                return

    def _prompt_for_question(self, run: Run, wait: Wait) -> None:
        def still_asked() -> bool:
            with suppress(Unavailable):
                return any(other.id == wait.id for other in self.client.runs.get(run.id).waiting_on)
            return True

        if not still_asked():
            return
        say(("The agent asks: ", "bold"), wait.question or f"{wait.name} {as_json(wait.input)}")
        with _settling():
            self.answer(run, wait, still_asked)


def is_stuck(client: Client, run: Run) -> bool:
    """Whether the run is really still waiting. A decision that was just made takes a moment to reach it."""
    waits = run.waiting_on
    if any(client.plans.get(wait.id).status != "pending" for wait in waits if wait.kind == "plan"):
        return False
    if any(client.approvals.get(wait.id).resolution for wait in waits if wait.kind == "approval"):
        return False
    now = client.runs.get(run.id)
    return now.status == "waiting" and now.waiting_on == waits


@contextmanager
def _settling() -> Iterator[None]:
    """Reports an error in deciding and carries on, since someone else may have decided first."""
    try:
        yield
    except terminal.SettledElsewhere:
        say(("That was settled or changed elsewhere.", "yellow"))
    except (Conflict, Forbidden) as error:
        say((error.message, "yellow"))
