"""The cards on which a person decides. Nothing is truncated, and values are shown as JSON, so "5" differs from 5."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from sayso.api.approvals import Approval, ApproverGroup
from sayso.api.plan_wording import Code, StepWording, Words
from sayso.api.plans import Plan, PlanAmendment, PlanStep
from sayso.api.runs import Step
from sayso.cli.output import as_json, brief, console, facts, format_time, status, styled
from sayso.cli.text import counted
from sayso.serialization.jsontext import Json

_WIDTH = 100


def plan_card(plan: Plan, amendments: Iterable[PlanAmendment] = ()) -> Panel:
    steps = Table.grid(Column(style="bold", justify="right", overflow="fold"), Column(), padding=(1, 2))
    for step in plan.steps:
        steps.add_row(
            styled(step.id), Group(*_step(step, StepWording(step, plan.steps), with_outcome=plan.status == "approved"))
        )
    skills = [f"{s.skill_name} v{s.version}{' (activated on approval)' if s.on_approval else ''}" for s in plan.skills]
    about = [
        ("Task", plan.task),
        ("Agent says", plan.agent_note),
        ("Agent", f"{plan.agent}, for {plan.user}"),
        ("Context", as_json(plan.context) if plan.context else None),
        ("On failure", "The plan stops, and its calls are undone." if plan.on_failure == "undo" else None),
        ("Skills", ", ".join(skills)),
        ("Cost", f"up to {counted(plan.estimated_credits, 'credit')}" if plan.estimated_credits else None),
        *(("Refused", f"{drift.capability} {brief(drift.input, 200)}") for drift in plan.drift),
        *(_amendment(each) for each in amendments if each.revision <= plan.revision),
        *_people(plan),
        ("Note", plan.note),
        ("Expires", format_time(plan.expires_at) if plan.status == "pending" else None),
        ("Id", plan.id),
    ]
    why = [styled((plan.rationale, "italic"))] if plan.rationale else []
    heading = styled(("Plan", "bold"), f" · revision {plan.revision} · ", status(plan.status))
    return _panel(heading, "cyan", styled((plan.title, "bold")), *why, "", steps, "", facts(about))


def approval_card(approval: Approval, step: Step | None = None) -> Panel:
    """Builds an approval's card. `step` is the call's step, which has its outcome."""
    call: list[RenderableType] = [styled((approval.capability_name, "bold cyan"), " · ", _risk(approval.risk_level))]
    if approval.description:
        call.append(styled((approval.description, "italic")))
    if approval.kind == "retry" and not approval.resolution:
        warning = "This call was sent, and its outcome is unknown. Approving sends it again: it may then happen twice."
        if any(reason.cause == "restore" for reason in approval.reasons):
            warning = "This call may have been made before a restore. Check first: approving may make it happen twice."
        call.append(styled((warning, "bold yellow")))
    about = [
        ("Task", approval.task),
        ("Agent says", approval.agent_note),
        ("Agent", f"{approval.agent or 'the Actions API'}, for {approval.user}"),
        ("Context", as_json(approval.context) if approval.context else None),
        *(("Why", str(reason)) for reason in approval.reasons),
        *_history(approval),
        *(_outcome(approval, step) if step else ()),
        *_people(approval),
        ("Note", approval.note),
        ("Expires", None if approval.resolution else format_time(approval.expires_at)),
        ("Id", approval.id),
    ]
    revision = f" · revision {approval.revision}" if approval.revision > 1 else ""
    heading = styled(("Approval", "bold"), revision, " · ", status(approval.resolution or "pending"))
    return _panel(heading, "yellow", *call, "", _input(approval.input or {}), "", facts(about))


def approvers(groups: Sequence[ApproverGroup]) -> str:
    def describe(group: ApproverGroup) -> str:
        members = [*group.users, *(f"role {role}" for role in group.roles), *(["an admin"] if group.admins else [])]
        quorum = f"{group.quorum} of: " if group.quorum > 1 else ""
        instead = (
            f" (escalated: or else {describe(group.escalate_to)})" if group.escalated and group.escalate_to else ""
        )
        return f"{quorum}{' or '.join(members)}{', not the requester' if group.exclude_requester else ''}{instead}"

    return "; and ".join(map(describe, groups))


def _step(step: PlanStep, wording: StepWording, *, with_outcome: bool) -> Iterator[RenderableType]:
    yield styled(step.summary, styled(" · ", status(step.outcome)) if with_outcome else "")
    if not step.capability:
        yield styled(("calls nothing", "dim"))
        return
    remarks: list[str | Text] = [
        _risk(step.risk_level or "unknown"),
        f"up to {step.max_calls} calls" if step.max_calls > 1 else "",
        counted(step.credits, "credit") if step.credits else "",
        f"after {', '.join(step.depends_on)}" if step.depends_on else "",
        styled(("may need its own approval", "yellow")) if step.requires_approval else "",
        f"undone by {step.undo}" if step.undo else "",
        styled(("cannot be undone", "yellow")) if step.cannot_be_undone else "",
        wording.progress(),
    ]
    yield styled((step.capability, "bold cyan"), *(styled((" · ", "dim"), remark) for remark in remarks if remark))
    for clause in wording.clauses():
        yield styled((f"{clause.label}: ", "dim"), _words(clause.words))
    yield _input(step.input, step.open, wording.computed())
    if values := step.values:
        yield from (styled(("→ ", "dim"), as_json(input)) for input in values.inputs)
        if more := values.calls - len(values.inputs):
            yield styled((f"→ and the values of {counted(more, 'more call')}", "dim"))
        if values.cause:
            yield styled((f"Nothing was sent. {values.cause}", "red"))
    if step.reach is not None:
        reach = ", ".join(step.reach) or "no action"
        yield styled((f"A sub-agent: the plan binds its task, not its calls. It can reach {reach}.", "yellow"))


def _words(words: Words) -> Text:
    return styled(*((part.text, "cyan") if isinstance(part, Code) else (part, "italic") for part in words))


def _input(pinned: Json, left_open: Sequence[str] = (), computed: Mapping[str, Words] = {}) -> RenderableType:
    rows: list[tuple[str, str | Text]] = [(key, as_json(value)) for key, value in pinned.items()]
    rows += [(key, _words(words)) for key, words in computed.items()]
    rows += [(key, styled(("open: the model decides later", "yellow"))) for key in left_open]
    return facts(rows) if rows else styled(("no input", "dim"))


def _history(approval: Approval) -> Iterator[tuple[str, str | Text | None]]:
    if approval.revision > 1:
        was = f"by {approval.amended_by or 'a deleted user'}. It was: {as_json(approval.original_input)}"
        yield "Amended", styled((was, "yellow"))
    yield "Bound by the plan", ", ".join(approval.bound_keys)
    yield "Standing approval", approval.standing_approval_id
    if approval.max_standing_seconds and not approval.resolution:
        yield "May stand for", f"{approval.max_standing_seconds:.15g} s at most"
    yield "Replaces", approval.previous_approval_id
    yield "Asked again by", approval.reopened_by


def _outcome(approval: Approval, step: Step) -> Iterator[tuple[str, str | Text | None]]:
    if approval.resolution and (step.attempts or approval.resolution == "approved"):
        yield "Outcome", styled(status(step.status), f": {brief(step.output, 200)}" if step.output else "")
    if step.cause:
        yield "Cause", step.cause
        yield "Sent", counted(step.attempts, "time") if step.attempts else None
        yield "Idempotency key", step.id


def _amendment(amendment: PlanAmendment) -> tuple[str, Text]:
    lines = [f"by {amendment.user or 'a deleted user'}, {format_time(amendment.at)}"]
    for change in amendment.changes:
        values = " → ".join(value for value in (change.before, change.after) if value is not None)
        lines.append(f"{f'step {change.step}, ' if change.step else ''}{change.what}: {values}")
    text = Text("\n", overflow="fold").join(styled((line, "yellow")) for line in lines)
    return f"Revision {amendment.revision}", text


def _people(asked: Plan | Approval) -> Iterator[tuple[str, str]]:
    yield "Approvers", approvers(asked.approvers)
    if asked.escalates_at:
        waiting = [group.escalate_to for group in asked.approvers if group.escalate_to and not group.escalated]
        yield "Escalates", f"from {format_time(asked.escalates_at)}, to {approvers(waiting)}"
    for vote in asked.votes:
        voter = f"{vote.user}, for {vote.on_behalf_of}" if vote.on_behalf_of else vote.user
        via = f" via {vote.via}" if vote.via else ""
        yield "Vote", f"{voter}: {vote.decision}{via}{f' ({vote.note})' if vote.note else ''}"
    if asked.votes:
        counts = zip(asked.vote_counts, asked.approvers, strict=False)
        yield "So far", "; and ".join(f"{count} of {group.quorum}" for count, group in counts)


def _risk(level: str) -> Text:
    return styled(status(level), " risk")


def _panel(heading: Text, colour: str, *parts: RenderableType) -> Panel:
    width = min(_WIDTH, console().width)
    return Panel(Group(*parts), title=heading, title_align="left", border_style=colour, padding=(1, 2), width=width)
