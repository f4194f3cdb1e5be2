"""Writes rows as files, with other packages than those that read them."""

import csv
from pathlib import Path

FORMATS = ("csv", "tsv", "xlsx", "xls", "ods")


def _xlsx(path, sheets):
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)


def _xls(path, sheets):
    import xlwt

    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                if value not in (None, ""):
                    sheet.write(i, j, value)
    book.save(path)


def _ods(path, sheets):
    from odf import opendocument, table, text

    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for row in rows:
            line = table.TableRow()
            for value in row or [None]:
                if value in (None, ""):
                    cell = table.TableCell()
                elif isinstance(value, str):
                    cell = table.TableCell(valuetype="string")
                    cell.addElement(text.P(text=value))
                else:
                    cell = table.TableCell(valuetype="float", value=value)
                line.addElement(cell)
            sheet.addElement(line)
        book.spreadsheet.addElement(sheet)
    book.save(path)


def write(path: Path, rows, encoding="utf-8", **dialect) -> Path:
    """By the file's ending. For a workbook, `rows` may map the names of several sheets to their rows."""
    if writer := {".xlsx": _xlsx, ".xls": _xls, ".ods": _ods}.get(path.suffix):
        writer(path, rows if isinstance(rows, dict) else {"Data": rows})
        return path
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **{"delimiter": "\t" if path.suffix == ".tsv" else ","} | dialect).writerows(rows)
    return path


def grid(text: str):
    """Rows from `a,b|1,2`, with numbers as numbers."""

    def typed(cell):
        try:
            return int(cell) if cell.isdigit() else float(cell)
        except ValueError:
            return cell

    return [[typed(cell) for cell in line.split(",")] if line else [] for line in text.split("|")]


def cells(result):
    """The table's counts by pair of labels."""
    labels = result.categories
    return {
        (a, b): n for a, row in zip(labels, result.table, strict=True) for b, n in zip(labels, row, strict=True) if n
    }


def excluded(result):
    return {exclusion.reason: list(exclusion.cells) for exclusion in result.rows.excluded}


def noted(result, text):
    return any(text in note for note in result.notes)
