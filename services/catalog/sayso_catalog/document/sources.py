"""Which file each item was applied from, and what `prune` may therefore remove."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from sayso.api.history import ItemSource
from sayso.catalog.document import Document
from sayso.catalog.fields import LIVE_FIELDS, placed_items
from sayso_domain.catalog.workspace import Workspace

Place = tuple[str, str]
"""`(list, item name)`, or `("settings", setting name)`."""


class Claim(NamedTuple):
    """A record that a source named this item when it was applied.

    `source` is empty if the file was applied without one.
    """

    list: str
    name: str
    source: str
    item_id: str
    file: str | None

    @property
    def place(self) -> Place:
        return self.list, self.name


def places_in(given: Document) -> set[Place]:
    settings = {("settings", to_camel(name)) for name in given.settings.model_fields_set - LIVE_FIELDS}
    return settings | {(kind, item.name) for _, kind, item in placed_items(given)}


def in_force(workspace: Workspace, claims: Iterable[Claim]) -> list[Claim]:
    """Returns the claims that still hold.

    If an item was deleted and its name reused, the source has no claim on the new one.
    """
    return [claim for claim in claims if claim.item_id == _id_at(workspace, claim.place)]


def to_prune(workspace: Workspace, claims: Iterable[Claim], source: str, named: set[Place]) -> list[Place]:
    """What the source once applied and no longer names, unless another source names it too."""
    claims = in_force(workspace, claims)
    kept = named | {claim.place for claim in claims if claim.source not in ("", source)}
    return sorted({claim.place for claim in claims if claim.source == source} - kept)


def after_apply(
    workspace: Workspace, claims: Iterable[Claim], named: set[Place], source: str, file: str | None, *, pruned: bool
) -> set[Claim]:
    """`workspace` is the result of the write. A source that is not pruned keeps its claims, for a later prune."""

    def is_replaced(claim: Claim) -> bool:
        if claim.source == "":
            return claim.place in named or claim.file == file
        return claim.source == source and (pruned or claim.place in named)

    kept = {claim for claim in in_force(workspace, claims) if not is_replaced(claim)}
    return kept | {Claim(*place, source, _id_at(workspace, place) or "", file) for place in named}


def by_item(workspace: Workspace, claims: Iterable[Claim]) -> dict[str, list[ItemSource]]:
    """The sources of each item of one list, by its name."""
    found: defaultdict[str, list[ItemSource]] = defaultdict(list)
    settings: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
    for claim in sorted(in_force(workspace, claims), key=lambda claim: (claim.source, claim.name)):
        if claim.list == "settings":
            settings[claim.source, claim.file].append(claim.name)
        else:
            found[claim.name].append(ItemSource(source=claim.source or None, file=claim.file))
    for (source, file), fields in settings.items():
        found["settings"].append(ItemSource(source=source or None, file=file, fields=fields))
    return dict(found)


def _id_at(workspace: Workspace, place: Place) -> str | None:
    kind, name = place
    return "" if kind == "settings" else getattr(workspace.lists.get(kind, {}).get(name), "id", None)
