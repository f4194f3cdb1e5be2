"""The data rows of one sheet: the chosen columns, without titles, empty rows, repeated headers or totals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
import polars as pl

from fourfold.data.accounting import LISTED_CELLS, Exclusion
from fourfold.data.address import column_letters
from fourfold.data.encode import Wanted, encode
from fourfold.data.labels import label_key, number_in
from fourfold.data.margins import Header, find_column, find_header, footer_rows
from fourfold.data.rows import BLOCK, NUMBER, Column, Ints
from fourfold.data.sheet import Sheet
from fourfold.errors import plural, quoted


@dataclass(frozen=True)
class Request:
    """Column names, by role."""

    labels: Sequence[str] = ()
    scores: Sequence[str] = ()
    keys: Sequence[str] = ()  # rater, trial, count, group and cluster
    ids: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [*self.labels, *self.scores, *self.keys, *self.ids]


@dataclass
class Extract:
    sheet: Sheet
    values: list[Column]  # the labels, then the scores
    keys: dict[str, Column]
    ids: list[pl.Series]
    empty: Ints  # the items that are wholly empty rows
    set_aside: list[Exclusion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.values[0])

    def take(self, items: Ints | slice) -> Extract:
        return replace(
            self,
            values=[column.take(items) for column in self.values],
            keys={name: column.take(items) for name, column in self.keys.items()},
            ids=[series[items] for series in self.ids],
            empty=np.empty(0, int),
        )

    def without(self, items: Ints, reason: str = "") -> Extract:
        """With a reason, the rows are accounted for as excluded."""
        if not len(items):
            return self
        kept = np.ones(len(self), bool)
        kept[items] = False
        rest = self.take(slice(len(self) - len(items)) if not kept[-len(items) :].any() else np.flatnonzero(kept))
        rest.empty = (np.cumsum(kept) - 1)[self.empty[kept[self.empty]]] if len(self.empty) else self.empty
        if reason:
            cells = tuple(self.values[0].cell(item) for item in items[:LISTED_CELLS].tolist())
            rest.set_aside = [*self.set_aside, Exclusion(reason, len(items), cells)]
        return rest

    def without_empty_rows(self) -> Extract:
        rest = self.without(self.empty)
        inner = int((self.empty != np.arange(len(self) - len(self.empty), len(self))).sum())
        if inner:
            rest.notes = [*self.notes, f"{self.sheet.origin}: skipped {plural(inner, 'empty row')} among the data"]
        return rest


def _where_all(columns: Sequence[Column], wanted: Sequence[Sequence[int]]) -> Ints:
    """The items at which every column has one of its wanted codes."""
    found = [np.empty(0, int)]
    for start in range(0, len(columns[0]), BLOCK) if all(wanted) else ():
        mask = np.ones(min(BLOCK, len(columns[0]) - start), bool)
        for column, codes in zip(columns, wanted, strict=True):
            block = column.codes[start : start + BLOCK]
            mask &= block == codes[0] if len(codes) == 1 else np.isin(block, codes)
        found.append(start + np.flatnonzero(mask))
    return np.concatenate(found)


def _empty_rows(sheet: Sheet, columns: Sequence[Column]) -> Ints:
    blanks = [
        [
            code
            for code, text in enumerate(column.spellings)
            if code and not text.strip() and (column.numbers is None or code != NUMBER)
        ]
        for column in columns
    ]
    items = _where_all(columns, blanks)
    others = sorted(set(range(sheet.width)) - {column.number for column in columns})
    # Most such rows have an ID, so the first other column usually settles it without reading the rest.
    for numbers in (others[:1], others[1:]):
        if len(items) and numbers:
            blank = pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")
            pieces = sheet.batches(numbers, lambda frame, blank=blank: frame.select(blank))  # type: ignore[misc]
            items = items[np.concatenate([piece.to_series().to_numpy() for piece in pieces])[items + columns[0].rows]]
    return items


def _repeated_headers(columns: Sequence[Column]) -> Ints:
    keys = [label_key(column.name) for column in columns]
    own = [
        [code for code, text in enumerate(c.spellings) if text and label_key(text) == key]
        for c, key in zip(columns, keys, strict=True)
    ]
    items = _where_all(columns, own)
    # A header that is also used as a label, such as A or 1, proves nothing.
    uses = (
        sum(int(c.counts[code]) for c in columns for code, text in enumerate(c.spellings) if label_key(text) in keys)
        if len(items)
        else 0
    )
    return items if uses == len(items) * len(columns) else items[:0]


def _column_sum(column: Column) -> Fraction | None:
    numbers = [(number_in(text) or 0) * int(count) for text, count in zip(column.spellings, column.counts, strict=True)]
    return Fraction(sum(numbers))


def _refuse_overflow(found: Extract, header: Header, overflowing: list[int], width: int) -> None:
    for row in overflowing:
        if header.start <= row < header.start + len(found):
            raise found.sheet.origin.error(
                f"this row has more cells than the header's {width}, so its columns may have shifted. "
                f"Put quotation marks round any value that holds {quoted(found.sheet.separator)}.",
                row,
            )


def extract(sheet: Sheet, request: Request, header_row: int | None) -> Extract:
    header = find_header(sheet, request.names, header_row)
    number = {name: find_column(sheet, header, name) for name in request.names}
    labels, scores, keys, ids = ([number[name] for name in names] for names in vars(request).values())
    if len(set(labels + scores)) < len(labels + scores):
        twice = column_letters(max(labels + scores, key=(labels + scores).count))
        raise sheet.origin.error(f"column {twice} is named twice. Choose different columns to compare.")
    sheet.refuse_uncalculated(range(header.start, 1 << 31), list(number.values()))
    width = len(sheet.head[header.row]) if sheet.is_text and header.row is not None else None
    encoded = encode(sheet, Wanted(labels, keys, scores, ids, width))

    def column(number: int) -> Column:
        return replace(encoded.columns[number].take(slice(header.start, None)), name=header.title(number))

    values = [column(number) for number in labels + scores]
    found = Extract(
        sheet,
        values,
        {name: column(number[name]) for name in request.keys},
        [encoded.texts[number][header.start :] for number in ids],
        _empty_rows(sheet, values),
        notes=list(sheet.notes),
    )
    if header.row is None:
        found.notes.append(f"{sheet.origin}: no header was found, so row {header.start + 1} was read as data")
    tail = sheet.tail[max(len(sheet.tail) - len(found), 0) :]
    below = footer_rows(
        tail, sheet.head[header.start :], labels or scores, lambda: list(map(_column_sum, values[: len(labels)]))
    )
    footer = np.setdiff1d(np.arange(len(found) - below, len(found)), found.empty)
    if len(footer):
        found = found.without(footer, "totals or notes below the data")
    if width is not None:
        in_footer = set((footer + header.start).tolist())
        _refuse_overflow(found, header, [row for row in encoded.overflowing if row not in in_footer], width)
    found = found.without(_repeated_headers(found.values), "repeated header")
    if len(found) == len(found.empty):
        raise sheet.origin.error("there are no rows of data below the header.")
    return found
