"""Lists: oldest first unless `order=desc`, and continued from a cursor."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Depends, Query

from sayso.errors import Invalid
from sayso.ids import is_id
from sayso.wire import Page

T = TypeVar("T")


@dataclass(frozen=True)
class Window:
    """A list is ordered by an id, or by a number if `numbered`; the cursor is that of the last item given."""

    limit: int
    cursor: str | None
    descending: bool

    def after(self, *, numbered: bool = False) -> Any:
        if self.cursor is None:
            return None
        if numbered and self.cursor.isdecimal() and len(self.cursor) < 18:
            return int(self.cursor)
        if not numbered and is_id(self.cursor):
            return self.cursor
        raise Invalid("cursor: give the nextCursor of the page before.")

    def sql(self, column: str) -> str:
        """The end of a WHERE clause. It takes `after=window.after()`, and gives a row more than `page` keeps."""
        beyond = "" if self.cursor is None else f"AND {column} {'<' if self.descending else '>'} :after"
        return f" {beyond} ORDER BY {column} {'DESC' if self.descending else 'ASC'} LIMIT {self.limit + 1}"

    def page(self, items: Sequence[T], position: Callable[[T], object]) -> Page[T]:
        more = len(items) > self.limit
        return Page(items=list(items[: self.limit]), next_cursor=str(position(items[self.limit - 1])) if more else None)

    def page_of_all(self, items: Iterable[T], position: Callable[[T], Any], *, numbered: bool = False) -> Page[T]:
        """For a list that is held in memory."""
        if (after := self.after(numbered=numbered)) is not None:
            items = [item for item in items if (position(item) < after if self.descending else position(item) > after)]
        return self.page(sorted(items, key=position, reverse=self.descending), position)


async def _window(
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    cursor: str | None = None,
    order: Literal["asc", "desc"] = "asc",
) -> Window:
    return Window(limit, cursor, order == "desc")


Paging = Annotated[Window, Depends(_window)]
