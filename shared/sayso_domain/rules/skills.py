"""Which skills an agent and a user may use. The picker, the prompt, the gate and `explain` all ask here.

Skill filters, being plug-ins, narrow these answers afterwards.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sayso_domain.catalog.records import ActionRecord, AgentRecord, SkillRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.access import may_invoke, rights


class Gate(NamedTuple):
    name: str
    value: str
    passes: bool


def availability_gates(agent: AgentRecord, user: UserRecord, skill: SkillRecord) -> list[Gate]:
    granted, takes_all = skill.name in agent.granted_skills, agent.accepts_skills == "All"
    may_run = rights(user, skill).can_run
    return [
        Gate("agentType", agent.type, agent.type != "proxy"),
        Gate("acceptsSkills", agent.accepts_skills, agent.accepts_skills != "None"),
        Gate("skillStatus", skill.status, skill.status == "Active"),
        Gate("grant", "Active" if granted else "not needed" if takes_all else "no active grant", granted or takes_all),
        Gate("permission", "may run" if may_run else "may not run", may_run),
    ]


def self_activation_gates(agent: AgentRecord, skill: SkillRecord) -> list[Gate]:
    return [
        Gate("activationMode", skill.activation_mode, skill.activation_mode == "Auto"),
        Gate("skillActivationMode", agent.skill_activation_mode, agent.skill_activation_mode == "Auto"),
    ]


def is_available(agent: AgentRecord, user: UserRecord, skill: SkillRecord) -> bool:
    return all(gate.passes for gate in availability_gates(agent, user, skill))


def available_skills(workspace: Workspace, agent: AgentRecord, user: UserRecord) -> Sequence[SkillRecord]:
    """Returns the skills that this user may use with this agent, sorted by name."""

    def compute() -> list[SkillRecord]:
        # Only the granted skills are examined if possible, since a workspace may have thousands.
        names: Iterable[str] = workspace.skills if agent.accepts_skills == "All" else agent.granted_skills
        candidates = (workspace.skills[name] for name in sorted(names) if name in workspace.skills)
        return [skill for skill in candidates if is_available(agent, user, skill)]

    return workspace.remember(("available", agent.id, user.id), compute)


def self_activatable_skills(workspace: Workspace, agent: AgentRecord, user: UserRecord) -> Sequence[SkillRecord]:
    def compute() -> list[SkillRecord]:
        available = available_skills(workspace, agent, user)
        return [skill for skill in available if all(gate.passes for gate in self_activation_gates(agent, skill))]

    return workspace.remember(("self-activatable", agent.id, user.id), compute)


def joins_run(member: ActionRecord | AgentRecord, user: UserRecord, *, vouched: bool) -> bool:
    """Whether a bundled action or sub-agent joins this user's run: a skill must not be a way to gain a tool."""
    if member.status != "Active":
        return False
    if vouched:
        return True
    if isinstance(member, ActionRecord):
        return may_invoke(user, member)
    return rights(user, member).can_run and not member.require_plan_mode
