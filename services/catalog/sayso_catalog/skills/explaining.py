"""Why a user's run of an agent can or cannot use a skill, in plain words and with each remedy."""

from collections.abc import Mapping
from dataclasses import dataclass

from sayso.api.catalog import Explanation, GateVerdict, MemberVerdict
from sayso.plugins import Purpose
from sayso_domain.catalog.records import ActionRecord, AgentRecord, SkillRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.access import may_share, rights
from sayso_domain.rules.policy import is_enabled
from sayso_domain.rules.skills import Gate, availability_gates, joins_run, self_activation_gates

_PURPOSES = {
    "requested": "when someone asks for it",
    "catalog": "in the list that the agent sees",
    "auto-activation": "when the agent chooses it",
}


@dataclass(frozen=True)
class _Remedy:
    todo: str
    """The remedy as an imperative phrase, which can also follow "Ask an admin to"."""
    fix: str | None = None
    takes: str = "admin"
    """Who can apply the remedy: `admin`, `editor`, `sharer` or `operator`."""


def explain(
    workspace: Workspace,
    skill: SkillRecord,
    agent: AgentRecord,
    user: UserRecord,
    kept: Mapping[Purpose, bool],
    reader: UserRecord,
) -> Explanation:
    """`kept` is the skill filters' answer for each purpose. The remedies are those that are open to the `reader`."""
    may_run = rights(user, agent).can_run
    gates = [
        Gate("agentStatus", agent.status, agent.status == "Active"),
        Gate("agentPermission", "may run" if may_run else "may not run", may_run),
        *availability_gates(agent, user, skill),
    ]
    dials = self_activation_gates(agent, skill)
    filters = [Gate(purpose, "kept" if keeps else "dropped", keeps) for purpose, keeps in kept.items()]
    is_open, is_auto = all(gate.passes for gate in gates), all(gate.passes for gate in (*gates, *dials))
    members: list[ActionRecord | AgentRecord] = [workspace.actions[name] for name in skill.actions]
    members += [workspace.agents[name] for name in skill.sub_agents]
    case = _Case(workspace, skill, agent, user, reader)
    return Explanation(
        skill_id=skill.id,
        skill_name=skill.name,
        agent=agent.name,
        user=user.name,
        available=is_open and kept["requested"],
        listed=is_auto and kept["catalog"],
        self_activatable=is_auto and kept["auto-activation"],
        gates=list(map(case.gate_verdict, gates)),
        self_activation_gates=list(map(case.gate_verdict, dials)),
        filters=list(map(case.gate_verdict, filters)),
        members=list(map(case.member_verdict, members)),
    )


def held_back(skill: SkillRecord, member: ActionRecord | AgentRecord, user: UserRecord) -> str | None:
    """Why a bundled action or sub-agent does not join this user's runs, if it does not."""
    if joins_run(member, user, vouched=member.name in skill.vouched):
        return None
    if member.status != "Active":
        return f"it is {member.status}"
    if isinstance(member, ActionRecord):
        return f"no admin bundled it, and {user.name} is not among its invokers"
    if member.require_plan_mode:
        return "no admin bundled it, and it must always plan first"
    return f"no admin bundled it, and {user.name} may not run it"


@dataclass(frozen=True)
class _Case:
    workspace: Workspace
    skill: SkillRecord
    agent: AgentRecord
    user: UserRecord
    reader: UserRecord

    def gate_verdict(self, gate: Gate) -> GateVerdict:
        if_open, if_shut, remedy = self._words(gate.name)
        advice, fix = self._advice(None if gate.passes else remedy)
        return GateVerdict(**gate._asdict(), message=if_open if gate.passes else if_shut, remedy=advice, fix=fix)

    def member_verdict(self, member: ActionRecord | AgentRecord) -> MemberVerdict:
        cause, remedy = self._obstacle(member)
        advice, fix = self._advice(remedy)
        grounds = "an admin bundled it" if member.name in self.skill.vouched else f"{self.user.name} may use it anyway"
        kind = "action" if isinstance(member, ActionRecord) else "subAgent"
        return MemberVerdict(
            kind=kind, name=member.name, joins=not cause, reason=cause or grounds, remedy=advice, fix=fix
        )

    def _words(self, gate: str) -> tuple[str, str, _Remedy]:
        """Returns the message for a check that passes, the message for one that fails, and the remedy."""
        agent, user = self.agent.name, self.user.name
        give = _Remedy(f"give the skill to {agent}", "grant")
        if gate in _PURPOSES:
            keeps, drops = (f"The server's skill filters {verb} it {_PURPOSES[gate]}." for verb in ("keep", "drop"))
            return keeps, drops, _Remedy("look at the skill filters and their log", takes="operator")
        if gate in ("agentPermission", "permission") and self.user.status != "Active":
            return "", f"The account of {user} is disabled.", _Remedy(f"make {user} active again")
        if gate in ("agentPermission", "permission") and self.user.read_only:
            return "", f"{user} is a read-only user.", _Remedy(f"turn off `readOnly` for {user}")
        return {
            "agentStatus": (
                f"{agent} is active.",
                f"{agent} is deprecated.",
                _Remedy(f"make {agent} active", "activateAgent"),
            ),
            "agentPermission": (
                f"{user} may run {agent}.",
                f"{user} may not run {agent}.",
                _Remedy(f"let {user} run {agent}", "shareAgent"),
            ),
            "agentType": (
                f"{agent} is a kind of agent that can use skills.",
                f"{agent} hands its tasks to a remote agent, and so uses no skills.",
                _Remedy("choose another agent", takes="anyone"),
            ),
            "acceptsSkills": (f"{agent} accepts skills.", f"{agent} accepts no skills.", give),
            "skillStatus": (
                "The skill is active.",
                "The skill is deprecated.",
                _Remedy("make the skill active", "activateSkill", "editor"),
            ),
            "grant": (
                f"{agent} accepts every skill."
                if self.agent.accepts_skills == "All"
                else f"{agent} was given the skill.",
                f"{agent} has not been given the skill.",
                give,
            ),
            "permission": (
                f"{user} may run the skill.",
                f"{user} may not run the skill.",
                _Remedy(f"share the skill with {user}", "share", "sharer"),
            ),
            "activationMode": (
                "The skill lets agents choose it.",
                "The skill is used only on request.",
                _Remedy("let agents choose the skill", "autoSkill", "sharer"),
            ),
            "skillActivationMode": (
                f"{agent} may choose skills itself.",
                f"{agent} uses skills only on request.",
                _Remedy(f"let {agent} choose skills", "autoAgent"),
            ),
        }[gate]

    def _obstacle(self, member: ActionRecord | AgentRecord) -> tuple[str | None, _Remedy | None]:
        if member.name in self.skill.code_only_actions:
            return "it is code-only", None
        if cause := held_back(self.skill, member, self.user):
            if member.status != "Active":
                return cause, _Remedy(f"make {member.name} active", "activateMember")
            return cause, _Remedy(f"allow {member.name} for everyone who may run the skill", "vouch")
        if isinstance(member, AgentRecord):
            if member.type in ("realtime", "external"):
                kind = "a realtime" if member.type == "realtime" else "an external"
                return f"{kind} agent takes no delegated tasks", _Remedy("bundle another agent", takes="editor")
        elif member.caller and self.agent.type != "external":
            return "only an external agent can carry it out", _Remedy("bundle another action", takes="editor")
        elif not is_enabled(self.workspace, member):
            if against := [rule.name for rule in self.workspace.rules_for(member.name) if not rule.enabled]:
                return f"the policy rule {against[0]!r} disables it", _Remedy("change that rule", "changeRule")
            return "its risk is high, and no rule names it", _Remedy("add a rule for it", "addRule")
        return None, None

    def _advice(self, remedy: _Remedy | None) -> tuple[str | None, str | None]:
        """The remedy in words, and its `fix` if the reader may apply it."""
        if remedy is None or (remedy.fix == "grant" and self.agent.type == "proxy"):
            return None, None
        edits = rights(self.reader, self.skill).can_edit
        owner = f"{self.skill.owner}, who owns the skill," if self.skill.owner != self.reader.name else "an admin"
        owner_shares = (holder := self.workspace.users.get(self.skill.owner or "")) and may_share(
            self.workspace, holder
        )
        may, whom = {
            "anyone": (True, ""),
            "admin": (self.reader.can_administer, "an admin"),
            "editor": (edits, owner),
            "sharer": (edits and may_share(self.workspace, self.reader), owner if owner_shares else "an admin"),
            "operator": (False, "whoever runs this server"),
        }[remedy.takes]
        if may:
            return f"{remedy.todo[0].upper()}{remedy.todo[1:]}.", remedy.fix
        return f"Ask {whom} to {remedy.todo}.", None
