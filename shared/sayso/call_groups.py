"""A run's pending calls of one action, as one table. The CLI and the console both show it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import MAX_PREC, Decimal, localcontext
from typing import Any

from sayso.api.approvals import Approval
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json

_NAMES_AN_ID = re.compile(r"(?:^|[_\W])(?:id|Id|ID)$|[a-z0-9](?:Id|ID)$")
# Inputs that have little in common would make a table of mostly empty cells, growing with the square of their number.
_MOST_COLUMNS = 12


class CallGroup:
    """Every value of every input is in `shared` or in a row, so the table shows all that a card would."""

    def __init__(self, approvals: Sequence[Approval]) -> None:
        self.approvals = approvals
        self.first = approvals[0]
        inputs = [approval.input or {} for approval in approvals]
        values = defaultdict(list)
        for input in inputs:
            for key, value in input.items():
                values[key].append(value)
        self.totals = {
            key: _total(found)
            for key, found in values.items()
            if all(map(_is_number, found))
            if not _NAMES_AN_ID.search(key)
        }
        """The exact sum of each key that holds only numbers, unless it is named like an id."""
        self.shared: Json = {
            key: found[0]
            for key, found in values.items()
            if key not in self.totals and len(found) == len(inputs) and len(set(map(jsontext.canonical, found))) == 1
        }
        """The values that are the same in every call, which are shown once."""
        self.columns = [key for key in values if key not in self.shared][:_MOST_COLUMNS]
        counts = Counter(reason for approval in approvals for reason in _reasons(approval))
        self.reasons = list(counts)
        self.shared_reasons = [reason for reason, calls in counts.items() if calls == len(approvals)]
        """Those that every call has, which are shown once."""

    def own_reasons_of(self, approval: Approval) -> list[str]:
        """The call's other reasons, such as a budget that only some of the calls would exceed."""
        return [reason for reason in _reasons(approval) if reason not in self.shared_reasons]

    def rest_of(self, approval: Approval) -> Json:
        """The part of a call's input that is neither shared nor has a column."""
        return {
            k: value for k, value in (approval.input or {}).items() if k not in self.shared and k not in self.columns
        }


def group_key(approval: Approval) -> tuple[str, ...]:
    """Returns the key by which calls are grouped. A call that may already have happened is always reviewed alone."""
    if approval.resolution or approval.kind != "call":
        return (approval.id,)
    return (approval.run_id, approval.capability_name)


def grouped(approvals: Iterable[Approval]) -> list[CallGroup]:
    """Groups the approvals, in the order of each group's first call. A group may have only one call."""
    found = defaultdict(list)
    for approval in approvals:
        found[group_key(approval)].append(approval)
    return [CallGroup(each) for each in found.values()]


def _reasons(approval: Approval) -> list[str]:
    return list(dict.fromkeys(map(str, approval.reasons)))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _total(numbers: Iterable[float]) -> Decimal:
    with localcontext(prec=MAX_PREC):
        return sum((Decimal(str(number)) for number in numbers), Decimal(0))
