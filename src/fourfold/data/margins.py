"""Finds where a sheet's data begin and end: titles and the header above, totals and notes below."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fourfold.data.address import column_letters, column_number
from fourfold.data.labels import is_missing_by_default, label_key, number_in, tidy
from fourfold.data.sheet import Grid, Sheet
from fourfold.errors import listing, quoted

TOTAL = re.compile(r"(grand |row |column |col |sub)?(totals?|sums?|all|σ|gesamt|summe|totale?|totaal)\s*:?")
_SUMMARY = re.compile(
    r"(totals?|grand total|sum|count|mean|average|(cohen'?s )?kappa|κ|(percent |% )?agreement|accuracy|n|notes?|source)"
    r"\s*($|[:=(])"
)


@dataclass(frozen=True)
class Header:
    row: int | None
    start: int  # the first row that may hold data
    names: tuple[str, ...]  # by column; blank where there is none

    def title(self, column: int) -> str:
        return self.names[column] or f"Column {column_letters(column)}"


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _is_number(cell: str) -> bool:
    return number_in(cell.strip().removesuffix("%")) is not None


def _first_data_row(head: Grid, width: int) -> int:
    """The first row whose cells look like the cells below them."""
    columns = [[row[i].strip() if i < len(row) else "" for row in head] for i in range(min(width, 60))]
    values = [[cell for cell in column if not is_missing_by_default(cell)] for column in columns]
    is_numeric = [sum(map(_is_number, cells)) > len(cells) / 2 for cells in values]
    seen = Counter(cell for cells in values for cell in cells)
    folded = Counter(label_key(cell) for cells in values for cell in cells)
    usual = sorted(len(_filled(row)) for row in head if _filled(row))
    for number, row in enumerate(head):
        cells = [(i, column[number]) for i, column in enumerate(columns) if not is_missing_by_default(column[number])]
        own = Counter(cell for _, cell in cells)
        if not cells or (
            usual[len(usual) // 2] > 1 and len(cells) == 1 and not _is_number(cells[0][1]) and seen[cells[0][1]] == 1
        ):
            continue
        copies = sum(_filled(other) == _filled(row) for other in head)
        votes = 0
        for i, cell in cells:
            if is_numeric[i]:
                votes += 1 if _is_number(cell) else -3
            # A header repeated further down is no evidence that its words are labels.
            elif (
                seen[cell] > own[cell] * copies
                or (len(own) < len(cells) and copies > 1)
                or 3 * copies > len(values[i]) > 2
            ):
                votes += 2
            elif len(cell) > 1 and folded[label_key(cell)] > seen[cell]:
                votes += 1
            elif 3 * len(set(values[i])) <= 2 * len(values[i]) + 3:  # a column of labels, and this is none of them
                votes -= 1
        if votes > 0:
            return number
    return next((number + 1 for number, row in enumerate(head) if len(_filled(row)) == usual[-1]), 0)


def _header_at(sheet: Sheet, row: int | None, start: int | None = None) -> Header:
    names = [] if row is None else [tidy(cell) for cell in sheet.head[row]]
    return Header(row, (start or 0) if row is None else row + 1, (*names, *[""] * (sheet.width - len(names))))


def find_header(sheet: Sheet, wanted: Sequence[str] = (), told: int | None = None) -> Header:
    """The header that holds the wanted columns. `told` is the user's own row number, 0 for none."""
    if told is not None:
        if not 0 <= told <= len(sheet.head):
            raise sheet.origin.error(f"the header must be among the first {len(sheet.head)} rows.")
        return _header_at(sheet, told - 1 if told else None)
    # A name that is not a column's letter can only be a header.
    words = {
        label_key(name)
        for name in wanted
        if (column_number(name.strip()) or 0) >= sheet.width or column_number(name.strip()) is None
    }
    holding = [number for number, row in enumerate(sheet.head[:60]) if words and words <= set(map(label_key, row))]
    if len(holding) == 1:
        return _header_at(sheet, holding[0])
    start = _first_data_row(sheet.head, sheet.width)
    above = [number for number in holding if number < start] or holding[:1] or range(start)
    widths = {number: len(set(_filled(sheet.head[number]))) for number in above}
    row = max(widths, key=lambda number: (widths[number], number), default=None)
    data_width = max((len(_filled(cells)) for cells in sheet.head[start : start + 5]), default=0)
    if row is None or (not holding and 2 * len(_filled(sheet.head[row])) <= data_width and widths[row] < 2):
        return _header_at(sheet, None, start)
    return _header_at(sheet, row)


def find_column(sheet: Sheet, header: Header, name: str) -> int:
    matches = [i for i, own in enumerate(header.names) if own and label_key(own) == label_key(name)]
    if len(matches) > 1:
        letters = listing(map(column_letters, matches))
        message = f"the header {quoted(name)} is repeated, in columns {letters}. Name the column by its letter."
        raise sheet.origin.error(message, header.row)
    number = matches[0] if matches else column_number(name.strip())
    if number is None or number >= sheet.width:
        present = listing((quoted(own) for own in header.names if own), 40)
        known = f"The columns are {present}." if present else "No header was found, so name columns by letter."
        raise sheet.origin.error(f"there is no column {quoted(name)}. {known}")
    return number


def footer_rows(tail: Grid, body: Grid, columns: Sequence[int], sums: Callable[[], list[Fraction | None]]) -> int:
    """How many of the last rows are totals or notes. `body` is a sample of the data, and `columns` hold labels."""

    def labels(row: Sequence[str]) -> list[str]:
        return [label_key(row[i]) for i in columns if i < len(row) and not is_missing_by_default(row[i])]

    sample = Counter(key for row in body[: max(len(body) * 2 // 3, 1)] for key in labels(row))
    grades = [number for key in sample if (number := number_in(key)) is not None]

    def is_foreign(key: str) -> bool:
        """Not just a new label, but another kind of thing."""
        if key in sample:
            return False
        if (number := number_in(key.removesuffix("%"))) is None:
            return len(grades) == len(sample) or len(key.split()) > 3
        return not grades or number.denominator != 1 or number > 2 * max(grades) + 2

    def is_summary(row: Sequence[str]) -> bool:
        first = label_key(_filled(row)[0])
        if first in sample:
            return False
        is_ordinary = len(labels(row)) == len(columns) and not any(map(is_foreign, labels(row)))
        is_lone_note = len(_filled(row)) == 1 and (len(first.split()) > 2 or first[0] in "#*" or ":" in first)
        is_total = bool(TOTAL.fullmatch(first)) and (first != "all" or not is_ordinary)
        return is_total or (bool(_SUMMARY.match(first)) and not is_ordinary) or (is_lone_note and not is_ordinary)

    end = len(tail)
    while end:
        if not _filled(tail[end - 1]) or is_summary(tail[end - 1]):
            end -= 1
            continue
        start = next((i + 1 for i in range(end - 1, -1, -1) if not _filled(tail[i]) or is_summary(tail[i])), 0)
        block = tail[start:end]
        odd = sum(not labels(row) or any(map(is_foreign, labels(row))) for row in block)
        if (
            not start
            or 2 * odd < len(block)
            or (len(block) == 1 and set(labels(block[0])) & set(sample) and len(labels(block[0])) == len(columns))
        ):
            break
        end = start
    last = labels(tail[end - 1]) if end == len(tail) > 0 else []
    if len(last) == len(columns) and not set(last) & set(sample) and all(map(is_foreign, last)):
        # An unlabelled totals row: each cell is half of its column's sum, since the sum includes it.
        end -= [number_in(key) for key in last] == [total and total / 2 for total in sums()]
    return len(tail) - end
