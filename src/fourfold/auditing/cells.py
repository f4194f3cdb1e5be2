"""Reads a workbook's own summary: its table of counts and its labelled figures, each by cell address."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from fourfold.auditing.claims import PrintedTable, Printout
from fourfold.auditing.lines import Line, Number
from fourfold.auditing.reader import read_text
from fourfold.data.address import Origin, cell_name, parse_range
from fourfold.data.counts import counts_in_grid, is_total, matched_labels
from fourfold.data.labels import number_in
from fourfold.data.sheet import TAIL_ROWS, Grid, Sheet
from fourfold.data.source import Source
from fourfold.errors import InputError

Place = tuple[int, int]
_TOP_ROWS, _COLUMNS = 2000, 200  # a summary is near the top of a sheet or at its very end


@dataclass(frozen=True)
class Cell:
    text: str
    formula: str = ""
    number_format: str = ""


@dataclass(frozen=True)
class Summary:
    """The cells of one sheet that are not ratings."""

    sheet: str
    cells: tuple[tuple[int, int, Cell], ...]


def _details(source: Source, sheet: Sheet, places: Sequence[Place]) -> dict[Place, tuple[str, str]]:
    """The formula and number format of each cell. Only xlsx files tell."""
    if not places or source.path is None or source.path.suffix.lower() not in (".xlsx", ".xlsm"):
        return {}
    from openpyxl import load_workbook

    wanted, details = set(places), {}
    with source.path.open("rb") as file:
        own = load_workbook(file, read_only=True)[sheet.origin.sheet]
        own.reset_dimensions()
        rows = own.iter_rows(max_row=max(places)[0] + 1, max_col=max(column for _, column in places) + 1)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                if (i, j) in wanted:
                    formula = str(getattr(cell.value, "text", cell.value)) if cell.data_type == "f" else ""
                    details[i, j] = (formula, cell.number_format or "")
    return details


def _filled(sheet: Sheet) -> dict[Place, str]:
    columns = range(min(sheet.width, _COLUMNS))
    rows = list(enumerate(sheet.block(range(min(sheet.height, _TOP_ROWS) or len(sheet.head)), columns)))
    rows += enumerate(sheet.tail, sheet.height - TAIL_ROWS) if sheet.height > _TOP_ROWS else []
    return {(i, j): text for i, row in rows for j, text in enumerate(row) if text.strip()}


def summaries(
    source: Source, data: Mapping[str, tuple[range, set[int]]], only: str | None = None
) -> tuple[Summary, ...]:
    """`data` gives, by sheet, the rows and columns that hold the ratings."""
    found = []
    for sheet in [source.sheet(only)] if only else source.filled_sheets():
        texts = _filled(sheet) | dict.fromkeys(sheet.uncalculated, "")
        rows, columns = data.get(sheet.origin.sheet, (range(0), set()))
        # A column that is filled on most rows of ratings belongs to them, as an ID or a comment does.
        seen = len({i for i, _ in texts if i in rows})
        heights = [j for i, j in texts if i in rows]
        columns = columns | {
            j
            for j in set(heights)
            if heights.count(j) > max(seen * 2 // 3, 12) or (heights.count(j) == seen and {j - 1, j + 1} & columns)
        }
        texts = {(i, j): text for (i, j), text in texts.items() if i not in rows or j not in columns}
        details = _details(
            source, sheet, [place for place, text in texts.items() if not text or number_in(text) is not None]
        )
        cells = tuple((i, j, Cell(text, *details.get((i, j), ("", "")))) for (i, j), text in sorted(texts.items()))
        found.append(Summary(sheet.origin.sheet, cells))
    return tuple(found)


def _address(sheet: str, row: int, column: int) -> str:
    return f"{sheet}!{cell_name(row, column)}" if sheet else cell_name(row, column)


def _reach_of(formulas: Sequence[str]) -> str:
    ends = {int(row) for formula in formulas for row in re.findall(r"\$?[A-Z]+\$?\d+:\$?[A-Z]+\$?(\d+)", formula)}
    return f" Its formulas read only as far as row {min(ends)}." if ends else ""


def _tables(sheet: str, cells: dict[Place, Cell]) -> Iterator[PrintedTable]:
    """Blocks of counts with matching labels above and to the left. Their cells are taken out of `cells`."""

    def text(i: int, j: int) -> str:
        return cells[i, j].text if (i, j) in cells else ""

    def labels(i: int, j: int, down: int, across: int) -> list[str]:
        run: list[str] = []
        while (label := text(i + down * len(run), j + across * len(run))) and label not in run and len(run) <= 100:
            run.append(label)
            if is_total(label):
                break
        return run

    for top, left in sorted({(i, j - 1) for i, j in cells if j}):
        columns, rows = labels(top, left + 1, 0, 1), labels(top + 1, left, 1, 0)
        while (
            rows
            and not is_total(rows[-1])
            and len(rows) > len(columns) - is_total((columns or [""])[-1])
            and not matched_labels(rows[-1:], columns)
        ):
            rows.pop()  # a figure's label, directly under the table
        names = [[label for label in side if not is_total(label)] for side in (rows, columns)]
        if (
            min(map(len, names)) < 2
            or number_in(text(top, left)) is not None
            or not (matched := matched_labels(*names))
        ):
            continue
        if len(set(matched[0]) | set(matched[1])) > max(map(len, names)) + 1:
            continue
        places = [[(i, j) for j in range(left, left + len(columns) + 1)] for i in range(top, top + len(rows) + 1)]
        grid: Grid = [[text(*place) for place in row] for row in places]
        grid[0][0] = "·"
        try:
            counts = counts_in_grid(grid, Origin(), (top, left), lambda: None)
        except InputError:
            continue
        inner = [place for region, place in counts.places.items() if None not in region]
        if any(place in cells and not cells[place].text for place in inner):  # not calculated, so not known
            continue
        yield PrintedTable(
            counts.table,
            f"{_address(sheet, *min(inner))}:{cell_name(*max(inner))}",
            True,
            formulas=_reach_of([cells[place].formula for place in inner if place in cells]),
            wrong_totals=tuple((_address(sheet, i, j), shown, right) for i, j, shown, right in counts.wrong_totals),
        )
        for place in (place for row in places for place in row):
            cells.pop(place, None)


def table_ranges(sheet: Sheet) -> list[tuple[str, int]]:
    """The range of each labelled table of counts near the top of a sheet, with its labels, and its height."""
    ranges = []
    cells = {
        (i, j): Cell(text) for i, row in enumerate(sheet.head[:60]) for j, text in enumerate(row[:60]) if text.strip()
    }
    for table in _tables("", cells):
        rows, columns = parse_range(table.where)
        ranges.append((f"{cell_name(rows.start - 1, columns.start - 1)}:{cell_name(rows[-1], columns[-1])}", len(rows)))
    return ranges


def _as_printed(cell: Cell) -> str:
    """A typed 0.7 shown as 0.700 claims three places. A formula's value is not rounded at all unless it says so."""
    if not re.fullmatch(r"-?\d+(\.\d+)?", cell.text):
        return " ".join(cell.text.split())
    shown = re.search(r"0(?:\.(0+))?(%?)", cell.number_format)
    places = len(shown[1] or "") + 2 * bool(shown[2]) if shown else 0
    whole, _, decimals = cell.text.partition(".")
    if cell.formula and "ROUND" not in cell.formula.upper() and (decimals or whole in ("0", "1")):
        places = max(places, 3)
    return f"{whole}.{decimals:0<{places}}".rstrip(".")


def _blocks(cells: dict[Place, Cell]) -> Iterator[list[int]]:
    """The columns in runs, parted where a blank column is followed by words."""
    used, block = sorted({j for _, j in cells}), []
    for j in used:
        has_words = any(
            number_in(cell.text) is None for (_, column), cell in cells.items() if column == j and cell.text
        )
        if block and j > block[-1] + 1 and has_words:
            yield block
            block = []
        block.append(j)
    yield block


def read_summaries(sheets: Sequence[Summary], categories: Sequence[str] = ()) -> Printout:
    printout = Printout(is_workbook=True)
    for summary in sheets:
        cells = {(i, j): cell for i, j, cell in summary.cells}
        printout.tables += _tables(summary.sheet, cells)
        blank = [_address(summary.sheet, *place) for place, cell in cells.items() if not cell.text]
        printout.unread += [
            f"{where}: a formula with no stored value; open the workbook and save it again" for where in blank[:20]
        ]
        for columns in _blocks(cells):
            filled = [i for i, _ in groupby(i for i, j in cells if j in columns)]
            rows = [row for i in filled for row in ([i] if i - 1 in filled else [-1, i])]  # -1 is a blank line
            text = "\n".join("\t".join(_as_printed(cells.get((i, j), Cell(""))) for j in columns) for i in rows)
            typed = set()

            def where(
                line: Line,
                number: Number,
                rows: list[int] = rows,
                columns: list[int] = columns,
                sheet: str = summary.sheet,
                cells: dict[Place, Cell] = cells,
                typed: set[str] = typed,
            ) -> str:
                place = rows[line.number - 1], columns[line.raw.count("\t", 0, number.start)]
                typed.update(
                    [_address(sheet, *place)] * (not cells[place].formula and bool(cells[place].number_format))
                )
                return _address(sheet, *place)

            part = read_text(text, categories, where=where)
            printout.claims += [
                replace(claim, span=None, key="", is_typed=claim.where in typed) for claim in part.claims
            ]
            printout.tables += [
                replace(
                    table,
                    span=None,
                    where=f"{summary.sheet}, row {rows[int(re.findall(r'[0-9]+', table.where)[0]) - 1] + 1}",
                )
                for table in part.tables
            ]
            printout.unread += part.unread
    return printout
