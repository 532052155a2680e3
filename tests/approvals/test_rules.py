"""The pure rules: what a command does to a wait, what an amendment keeps, and previews."""

from datetime import UTC, datetime, timedelta

import pytest

from sayso.api.plans import AmendedStep, BoundStep
from sayso.errors import Invalid, SaysoError
from sayso.serialization.jsontext import MASK
from sayso_approvals.rules.amending import amended_steps
from sayso_approvals.rules.deciding import Amend, Touch, Vote, decide, pass_time
from sayso_approvals.rules.differences import differences
from sayso_approvals.rules.events import evolve
from sayso_approvals.rules.waits import opened, preview
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.approvers import reader_tags
from tests.approvals.given import CAPABILITIES, DEFAULT, FOUR_EYES, LEGAL, ROLES, USERS, WORKSPACE, a_plan, pays
from tests.support.evaluating import HERE, result_of

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
HALF_PAST = NOON + timedelta(minutes=30)
YES, NO, AGAIN, YES_TO_2 = Vote("approved"), Vote("denied"), Vote("rejected"), Vote("approved", revision=2)
AMEND, AMEND_AND_YES, AMEND_OTHERWISE = Amend(1, "a"), Amend(1, "b", approve=True), Amend(1, "c")


def workspace(**changes):
    users = {name: user.model_copy(update=changes.get(name)) for name, user in USERS.items()}
    return Workspace(WORKSPACE, 1, {"users": users, "roles": {role.name: role for role in ROLES}})


def pending(*groups, **fields):
    ask = a_plan(*groups, **fields)
    return opened(ask, sorted(reader_tags(ask.approvers)), NOON)


def after(wait, user, command, now=NOON, within=None):
    """The wait afterwards, and the names of the events or of the refusal."""
    try:
        events = decide(wait, command, USERS[user], within or workspace(), now)
    except SaysoError as refusal:
        return wait, type(refusal).__name__
    for event in events:
        wait = evolve(wait, event)
    return wait, " ".join(type(event).__name__ for event in events)


@pytest.mark.parametrize(
    ("groups", "story", "status"),
    [
        ([DEFAULT], [("sam", YES, "NotFound"), ("audrey", YES, "Forbidden"), ("rita", YES, "Decided")], "approved"),
        ([DEFAULT], [("admin", AGAIN, "Decided"), ("admin", AGAIN, ""), ("admin", NO, "Conflict")], "rejected"),
        ([DEFAULT], [("rita", NO, "Decided"), ("admin", NO, "Conflict"), ("rita", Touch(), "Conflict")], "denied"),
        ([DEFAULT], [("rita", YES_TO_2, "Conflict"), ("rita", Touch(), "Touched")], "pending"),
        (
            [FOUR_EYES],
            [("rita", YES, "Forbidden"), ("admin", YES, "Forbidden"), ("rita", AMEND, "Forbidden")],
            "pending",
        ),
        ([FOUR_EYES], [("ana", YES, "Voted"), ("ana", YES, ""), ("ben", YES, "Decided"), ("ana", YES, "")], "approved"),
        ([FOUR_EYES], [("ana", YES, "Voted"), ("ben", NO, "Decided"), ("ana", YES, "Conflict")], "denied"),
        ([FOUR_EYES], [("ana", YES, "Voted"), ("ana", NO, "Decided")], "denied"),
        ([FOUR_EYES, LEGAL], [("ana", YES, "Voted"), ("ben", YES, "Voted"), ("lena", YES, "Decided")], "approved"),
        (
            [FOUR_EYES],
            [("ana", YES, "Voted"), ("ben", AMEND_AND_YES, "Amended Voted"), ("ben", AMEND_AND_YES, "")],
            "pending",
        ),
        (
            [FOUR_EYES],
            [("ben", AMEND_AND_YES, "Amended Voted"), ("ana", YES, "Conflict"), ("ana", YES_TO_2, "Decided")],
            "approved",
        ),
        (
            [DEFAULT],
            [("rita", AMEND, "Amended"), ("admin", AMEND, "Conflict"), ("rita", AMEND_OTHERWISE, "Conflict")],
            "pending",
        ),
        ([DEFAULT], [("rita", AMEND_AND_YES, "Amended Decided"), ("rita", YES, "Conflict")], "approved"),
        (
            [DEFAULT],
            [("rita", AMEND, "Amended"), ("admin", Vote("denied", 2), "Decided"), ("rita", AMEND, "Conflict")],
            "denied",
        ),
    ],
)
def test_decisions(groups, story, status):
    wait = pending(*groups)
    for user, command, expected in story:
        wait, happened = after(wait, user, command)
        assert happened == expected, (user, command)
    assert wait.status == status


@pytest.mark.parametrize("change", [{"status": "Disabled"}, {"roles": []}])
def test_a_vote_counts_only_while_its_voter_is_an_approver(change):
    wait, _ = after(pending(FOUR_EYES), "ana", YES)

    wait, happened = after(wait, "ben", YES, within=workspace(ana=change))
    assert happened == "Voted"

    wait, happened = after(wait, "ben", YES)
    assert (happened, [vote.user for vote in wait.votes]) == ("Decided", ["ana", "ben"])


def test_a_yes_at_the_deadline_is_too_late():
    wait, just_before = pending(), HALF_PAST - timedelta(microseconds=1)
    assert [after(wait, "rita", YES, now)[1] for now in (just_before, HALF_PAST)] == ["Decided", "Conflict"]
    assert [len(pass_time(wait, now)) for now in (just_before, HALF_PAST)] == [0, 1]
    assert (
        pass_time(after(wait, "rita", YES)[0], HALF_PAST) == pass_time(pending(timeout_seconds=None), HALF_PAST) == []
    )


@pytest.mark.parametrize("command", [Touch(), YES, AMEND])
def test_activity_starts_the_time_out_afresh(command):
    later = timedelta(minutes=20)
    assert after(pending(FOUR_EYES), "ana", command, NOON + later)[0].expires_at == HALF_PAST + later


def hosts(*pairs):
    return {"hosts": [{"name": name, "token": token} for name, token in pairs]}


@pytest.mark.parametrize(
    ("before", "sent", "kept"),
    [
        ({"token": "A"}, pays(token=MASK, cents=1), {"token": "A", "cents": 1}),
        ({"token": {"deep": "A"}}, pays(token="B"), {"token": "B"}),
        ({"token": "A"}, pays(), {}),
        ({"token": "A"}, pays(token=MASK) | {"id": "new"}, None),
        ({"token": "A"}, pays(token=MASK) | {"capability": "mail"}, None),
        ({"token": "A"}, pays(memo=MASK), None),
        ({"memo": "shown"}, pays(memo=MASK), None),
        ({"memo": [MASK]}, pays(memo=[MASK]), {"memo": [MASK]}),
        (hosts("aA", "bB"), pays(**hosts(("a", MASK), ("c", MASK))), hosts("aA", "cB")),
        (hosts("aA", "bB"), pays(**hosts(("b", MASK), ("a", MASK))), hosts("bB", "aA")),
        (hosts("aA", "bB"), pays(**hosts(("b", MASK))), hosts("bB")),
        (hosts("aA", "bB"), pays(**hosts(("b", MASK), ("c", MASK))), None),
        (hosts("aA", "aB"), pays(**hosts(("a", MASK))), None),
    ],
)
def test_a_mask_keeps_the_value_that_it_hid_and_no_other(before, sent, kept):
    plan, steps = pending(input=before), [AmendedStep.model_validate(sent)]
    if kept is None:
        with pytest.raises(Invalid, match="none to keep"):
            result_of(amended_steps(HERE, plan, steps))
    else:
        assert result_of(amended_steps(HERE, plan, steps))[0].input == kept


@pytest.mark.parametrize(
    ("input", "line"),
    [
        ({}, "(no input)"),
        ({"to": "ana", "cents": 5, "cc": [None]}, 'to: "ana", cents: 5, cc: [null]'),
        ({"a\nb": "c\nd\u202e"}, 'a b: "c\\nd "'),
        ({"notes": "n" * 9000, "zone": "EU"}, f'notes: "{"n" * 58}…, zone: "EU"'),
        ({f"{n:04}": 0 for n in range(999)}, ", ".join(f"{n:04}: 0" for n in range(22)) + ", 0…"),
    ],
)
def test_a_preview_is_one_short_line(input, line):
    assert preview(input) == line


def test_the_differences_name_every_change_and_nothing_else():
    def step(id, **fields):
        return BoundStep(id=id, summary=id, capability="mail", **fields)

    before = [step("a", input={"n": 1, "same": 2, "later": "x"}), step("b"), step("gone")]
    after = [
        step("b", max_calls=3),
        step("a", input={"n": True, "same": 2.0}, open=["later"], depends_on=["b"]),
        step("new"),
    ]
    assert [(c.step, c.what, c.before, c.after) for c in differences(before, after, CAPABILITIES)] == [
        ("gone", "removed", "gone", None),
        ("b", "most calls", "1", "3"),
        ("a", "waits for", "nothing", "b"),
        ("a", "n", "1", "true"),
        ("a", "later", '"x"', "left to the agent"),
        ("new", "added", None, "new"),
        ("", "order of the steps", "a, b", "b, a"),
    ]
