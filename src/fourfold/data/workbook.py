"""Reads xlsx, xlsm, xls, xlsb and ods."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import python_calamine as calamine

from fourfold import progress
from fourfold.data.address import Origin, cell_name
from fourfold.data.sheet import Sheet, sheet_of_rows
from fourfold.data.survey import Survey, survey
from fourfold.errors import InputError, listing, plural

MAX_UNPACKED = 2 * 1024**3
_STRAY_ROWS, _STRAY_COLUMNS = 10_000, 2_000  # a cell this far from the rest is not part of the data
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, EOFError) as error:
        if isinstance(error, calamine.PasswordError) or _ENCRYPTED in path.read_bytes():
            raise InputError(
                f"{path.name}: the workbook is password-protected. Save a copy with no password."
            ) from None
        raise InputError(f"{path.name}: the workbook is damaged or cut short ({error}). Get another copy.") from None


class Workbook:
    def __init__(self, path: Path) -> None:
        self._path, self._is_zip = path, zipfile.is_zipfile(path)
        with _explaining(path):
            if self._is_zip:
                with zipfile.ZipFile(path) as archive:
                    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                        raise InputError(f"{path.name}: the workbook unpacks past the limit of 2 GB. Save it as CSV.")
            with path.open("rb") as file:  # by content, since a file's ending may lie
                self._book = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]

    def read(self, name: str) -> Sheet:
        with _explaining(self._path):
            found = Survey()
            if self._is_zip:
                with zipfile.ZipFile(self._path) as archive:
                    found = survey(archive, name)
            progress.report(f"Reading {self._path.name}")
            rows, notes = self._sparse_rows(name) if found.is_sparse else self._rows(name)
        sheet = sheet_of_rows(Origin(self._path.name, name), rows or [[]])
        if found.hidden_rows:
            notes.append(f"hidden or filtered out, and counted all the same: {plural(found.hidden_rows, 'row')}")
        sheet.notes, sheet.uncalculated = [f"{sheet.origin}: {note}" for note in notes], found.uncalculated
        return sheet

    def _rows(self, name: str) -> tuple[list[list[Any]], list[str]]:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        if sheet.start is None:
            return [], []
        # Row by row, unlike `to_python`, which would hold the interpreter and freeze the window.
        rows: list[list[Any]] = list(sheet.iter_rows(preserve_errors=True, empty_as_none=True))
        if margin := [None] * sheet.start[1]:
            rows = [margin + row for row in rows]
        try:
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            merged = []
        filled = []
        for (top, left), (bottom, right) in merged:
            if top < len(rows) and left < len(rows[top]) and (value := rows[top][left]) is not None:
                filled.append(f"{cell_name(top, left)}:{cell_name(bottom, right)}")
                for row in rows[top : bottom + 1]:
                    row[left : right + 1] = [value] * len(row[left : right + 1])
        return rows, [f"merged cells were read as the value that they show ({listing(filled, 4)})"] * bool(filled)

    def _sparse_rows(self, name: str) -> tuple[list[list[Any]], list[str]]:
        from openpyxl import load_workbook

        rows: list[list[Any]] = []
        strays: list[str] = []
        with self._path.open("rb") as file:
            sheet = load_workbook(file, read_only=True, data_only=True)[name]
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(values_only=True)):
                filled = [column for column, value in enumerate(row) if value is not None]
                kept = [column for column in filled if column < _STRAY_COLUMNS and number < len(rows) + _STRAY_ROWS]
                strays += [cell_name(number, column) for column in filled[len(kept) :]]
                if kept:
                    rows += [[]] * (number - len(rows)) + [list(row[: kept[-1] + 1])]
        width = max(map(len, rows), default=0)
        notes = [f"stray cells far from the data were not read ({listing(strays, 4)})"] * bool(strays)
        return [row + [None] * (width - len(row)) for row in rows], notes
