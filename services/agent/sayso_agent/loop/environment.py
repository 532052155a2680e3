"""All that a decision depends on besides the run's own state."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from sayso.api.plans import PlanProposal
from sayso.api.runs import Purpose
from sayso_agent.loop.session import EarlierCall
from sayso_agent.loop.state import RunTree
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.messages import SkillKept
from sayso_domain.rules.budgets import Charge, Overrun


@dataclass(frozen=True, slots=True)
class PluginResults:
    """The results of plug-ins and of earlier runs, fetched beforehand so that deciding needs no I/O."""

    kept: Mapping[tuple[str, Purpose], Collection[str]] | None = None
    """The skills that the filters kept, by run and purpose. None if there is no filter."""
    plan_required: bool = False
    recent_skills: Sequence[SkillKept] = ()
    history_until: float | None = None
    """When a run starts in a conversation, this is the end time of the conversation's most recently ended run."""

    def keeps(self, run_id: str, purpose: Purpose, skill_id: str) -> bool:
        return self.kept is None or skill_id in self.kept.get((run_id, purpose), ())


class Archive(Protocol):
    """What is stored about a session's settled calls, which its state does not keep."""

    async def call_named(self, call_id: str) -> EarlierCall | None: ...

    async def unanswered_call(self, fingerprint: str) -> EarlierCall | None:
        """Returns a settled call with this fingerprint whose answer has not been delivered."""

    async def has_unsent_answers(self) -> bool: ...

    async def whole_tree(self) -> RunTree:
        """Rebuilds the tree from the whole journal, including the steps that the session has dropped from memory."""


@dataclass(frozen=True, slots=True)
class BudgetCheck:
    charges: Sequence[Charge]
    attempt_id: str | None
    """The attempt to count if every charge fits. With None, nothing is counted."""
    may_exceed: Collection[str] = ()
    """The ids of the budgets that approvers have allowed the call to exceed."""
    earlier_attempts: Sequence[str] = ()
    """Earlier attempts at this call that may have happened. A budget that still counts one does not count the call
    again.
    """


class Ledger(Protocol):
    """The totals of the budgets, which all runs share. A change takes effect for good with the run's next commit."""

    async def check(self, workspace: Workspace, check: BudgetCheck) -> list[Overrun]:
        """Counts all the charges or none.

        Returns the budgets that the call would exceed, including those in `may_exceed`.
        """

    def give_back(self, attempt_id: str, budget_ids: Iterable[str]) -> None: ...


@dataclass(frozen=True, slots=True)
class Situation:
    """The part of an `Environment` that determines a run's tools. It is for code that only lists them."""

    workspace: Workspace
    plugin_results: PluginResults


class Environment(NamedTuple):
    workspace: Workspace
    now: float
    plugin_results: PluginResults
    new_id: Callable[[], str]
    digest: Callable[[Any], str]
    evaluator: Evaluator
    """Evaluates expressions and checks schemas. A decision awaits nothing but this and the three below."""
    validate_plan: Callable[[PlanProposal], Awaitable[str | None]] | None
    """Runs the plan validators, if there are any. Returns the reason if one of them rejects the plan."""
    archive: Archive | None = None
    """This is set only for a session."""
    ledger: Ledger | None = None
    """Only a call that has a budget uses it."""
