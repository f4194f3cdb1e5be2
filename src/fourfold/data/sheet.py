"""A grid of text with true addresses, whatever file it came from."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fourfold.data.address import Origin

if TYPE_CHECKING:
    import polars as pl

HEAD_ROWS, TAIL_ROWS = 200, 60
Grid = list[list[str]]
Batches = Callable[[Sequence[int], "Callable[[pl.LazyFrame], pl.LazyFrame]"], "Iterator[pl.DataFrame]"]


@dataclass(eq=False)
class Sheet:
    origin: Origin
    head: Grid  # the first rows
    tail: Grid  # the last rows
    # Runs a query over the given columns, named by their numbers, and yields the answer a piece at a time.
    batches: Batches
    is_text: bool = False
    separator: str = ""
    height: int = 0  # known only for a workbook
    notes: list[str] = field(default_factory=list)
    uncalculated: set[tuple[int, int]] = field(default_factory=set)  # formulas with no stored value

    @cached_property
    def width(self) -> int:
        return max(map(len, self.head + self.tail), default=0)

    def block(self, rows: range, columns: range) -> Grid:
        """The text of a rectangle of cells; what lies outside the sheet is blank."""
        if rows.stop <= len(self.head) or len(self.head) < HEAD_ROWS:
            found = [row[columns.start : columns.stop] for row in self.head[rows.start : rows.stop]]
        else:
            pieces = self.batches(
                columns[: max(self.width - columns.start, 0)], lambda all: all[rows.start : rows.stop]
            )
            found = [[cell or "" for cell in row] for piece in pieces for row in piece.rows()]
        found += [[]] * (len(rows) - len(found))
        return [row + [""] * (len(columns) - len(row)) for row in found]

    def refuse_uncalculated(self, rows: range, columns: Sequence[int]) -> None:
        if cells := sorted(cell for cell in self.uncalculated if cell[0] in rows and cell[1] in columns):
            message = "this formula has no stored value. Open the workbook in Excel or LibreOffice, and save it again."
            raise self.origin.error(message, *cells[0])


def cell_text(value: Any) -> str:
    """A typed cell as a spreadsheet would show it, with every digit."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value.value if type(value).__name__ == "CellError" else value)


def text_series(name: str, values: Sequence[Any]) -> pl.Series:
    import polars as pl

    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {str}:
        return pl.Series(name, values, dtype=pl.String)
    if kinds <= {str, float}:  # polars does for these what `cell_text` does, far faster
        return pl.Series(name, values, dtype=pl.String, strict=False).str.strip_suffix(".0")
    return pl.Series(name, [cell_text(value) or None for value in values], dtype=pl.String)


def sheet_of_rows(origin: Origin, rows: Sequence[Sequence[Any]]) -> Sheet:
    """A sheet from typed cells in rows of equal length."""

    def batches(columns: Sequence[int], query: Callable[[pl.LazyFrame], pl.LazyFrame]) -> Iterator[pl.DataFrame]:
        import polars as pl

        for_column = ([row[i] for row in rows] if i < len(rows[0]) else [None] * len(rows) for i in columns)
        frame = pl.DataFrame([text_series(str(i), values) for i, values in zip(columns, for_column, strict=True)])
        yield query(frame.lazy()).collect()

    head, tail = ([list(map(cell_text, row)) for row in part] for part in (rows[:HEAD_ROWS], rows[-TAIL_ROWS:]))
    return Sheet(origin, head, tail, batches, height=len(rows))


def sheet_of_columns(named: Sequence[tuple[str, Any]]) -> Sheet:
    """A sheet from sequences or data-frame columns of equal length, under a header of their names."""
    import polars as pl

    def column(position: int, name: str, values: Any) -> pl.Series:
        if isinstance(values, pl.Series):
            body = values.cast(pl.String)
        else:
            body = text_series("", values.tolist() if hasattr(values, "tolist") else list(values))
        return pl.concat([pl.Series([name]), body]).alias(str(position))

    frame = pl.DataFrame([column(position, name, values) for position, (name, values) in enumerate(named)])
    head = [[cell or "" for cell in row] for row in frame.head(HEAD_ROWS).rows()]
    # Values passed in code have no title, totals or notes to look for, so no tail is offered.
    return Sheet(Origin(), head, [], lambda columns, query: iter([query(frame.lazy()).collect()]))
