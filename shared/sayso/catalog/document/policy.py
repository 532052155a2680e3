"""Policy rules and budgets."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from sayso.catalog.document.basics import Item, checked_condition
from sayso.catalog.document.people import Approvers
from sayso.catalog.lenient import Lenient
from sayso.serialization.wire import Name, Seconds, added


class StandingLimit(Lenient):
    max_seconds: Seconds
    """The longest time for which a standing approval may be given."""


class PolicyRule(Item):
    """Every rule that matches an action applies, and the strictest wins."""

    action: Name
    """The name of an action or a proxy agent, or a pattern such as `crm_*`."""
    enabled: bool = True
    """With `false`, the action is hidden from models and its calls are refused."""
    requires_approval: Annotated[bool, Field(description="If it is left out, a rule with `when` asks.")] = False
    """Whether calls need approval. If it is left out, a rule that has `when` asks."""
    when: Annotated[str, AfterValidator(checked_condition)] | None = None
    """A CEL condition. The rule asks unless it is false."""
    approvers: Approvers | None = None
    """Who decides. If it is unset, the workspace's default approvers do."""
    timeout_seconds: Seconds | None = None
    """How long a call waits for approval. The default is the workspace's `approvalTimeoutSeconds`."""
    standing: StandingLimit | None = added(None)
    """Lets an approver also approve later calls, for this long at most."""
    refuse_when: Annotated[str, AfterValidator(checked_condition)] | None = added(None)
    """A call is refused, and nobody is asked, if this is true or cannot be evaluated."""

    @model_validator(mode="after")
    def _a_condition_asks(self) -> Self:
        # The implied value is stored explicitly, so that replicas of older releases also read the rule as asking.
        if self.when and self.enabled and "requires_approval" not in self.model_fields_set:
            self.requires_approval = True
        return self


class Budget(Item):
    """Limits the total of an action's calls over a period, across all runs."""

    action: Name
    """An action's name, or a pattern such as `crm_*`."""
    per: Annotated[str, AfterValidator(checked_condition)] | None = None
    """Each value of this expression has a total of its own. If it is unset, all calls count together."""
    amount: Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(checked_condition)] | None = None
    """An expression for what a call adds to the total. If it is unset, each call adds 1."""
    limit: Annotated[int, Field(ge=0, le=10**18)] | Annotated[float, Field(ge=0, le=10**18)]
    """The most that a total may reach."""
    window_seconds: Seconds
    """A call counts for this long after it was let through."""
    over: Literal["ask", "refuse"] = "refuse"
    """What becomes of a call that would exceed the limit."""
    approvers: Approvers | None = None
    """Who may approve a call that would exceed the limit, if `over` is `ask`."""
    timeout_seconds: Seconds | None = None
    """How long such an approval stays open."""
