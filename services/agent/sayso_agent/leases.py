"""A run's lease, and the writes that other features add to a commit that the lease guards."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Lease:
    root_id: str
    token: str
    seq: int
    """The sequence number of the journal's last entry."""
    good_until: float
    """When the lease ends, on this process's monotonic clock. It is never later than the end that the database has."""


class BatchWrite(NamedTuple):
    """One more WITH query for the commit of `work/journal.py`. It must write nothing unless `allowed` has a row.

    Its rows are named tuples, and it gets each of their fields as a list parameter of that name.
    """

    query: str
