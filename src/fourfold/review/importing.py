"""From files to studies: choosing a layout, reading the data, and finding what a workbook claims of itself."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from fourfold.data.counts import Counts
from fourfold.data.dataset import Dataset
from fourfold.data.labels import Rules
from fourfold.data.layout import Layout
from fourfold.data.load import load
from fourfold.data.source import Source, is_workbook, reading
from fourfold.errors import InputError, listing, quoted
from fourfold.review.results import printout_of
from fourfold.review.study import SourceFile, Study

RECIPE_SHEET = "fourfold"  # in our own xlsx report: how its rows are to be read
MAX_REPORTED = 5 * 1024 * 1024


def _file(source: Source) -> SourceFile | None:
    return source.path and SourceFile(str(source.path.absolute()))


def recipe_of(source: Source) -> tuple[Layout, Dataset, str] | None:
    """For one of our own reports: its layout, its rules and settings, and the sheet that holds its figures."""
    if RECIPE_SHEET not in source.sheet_names:
        return None
    from fourfold.review import codec

    try:
        recipe = json.loads("".join(row[0] for row in source.sheet(RECIPE_SHEET).head))
        return codec.layout_from(recipe["layout"]), codec.choices_from(recipe), str(recipe["figures"])
    except (ValueError, KeyError, TypeError, IndexError):
        return None


def guess(sources: Sequence[Source], layout: Layout | None = None) -> Layout:
    """A layout for files that came with none. It names no ratings if nothing looks like them."""
    from fourfold.auditing.cells import table_ranges
    from fourfold.data.guess import guess_layout

    told = layout or Layout()
    if len(sources) == 1 and not told.sheets and (recipe := recipe_of(sources[0])):
        return recipe[0]
    if len(sources) > 1 or len(told.sheets) > 1:
        names = told.sheets if len(sources) == 1 else [*told.sheets, *[""] * len(sources)][: len(sources)]
        pairs = zip(sources if len(sources) > 1 else sources[:1] * len(names), names, strict=True)  # type: ignore[operator]
        found = guess_layout(
            [source.sheet(name) if name else source.filled_sheets()[0] for source, name in pairs], told.header
        )
        return replace(found, sheets=told.sheets, header=told.header, separator=told.separator, id=told.id or found.id)
    sheets = [sources[0].sheet(name) for name in told.sheets] or sources[0].filled_sheets()
    best, merit = Layout(), 0
    for sheet in sheets:
        tables, filled = table_ranges(sheet), sheet.height or sum(map(any, sheet.head))
        own = guess_layout([sheet], told.header)
        if tables and (
            (filled <= tables[0][1] + 25 and not _rows_beside(sheet.head, tables[0][1])) or not own.names_ratings
        ):
            own, filled = Layout(range=tables[0][0]), 1
        if own.names_ratings and filled > merit:
            best, merit = replace(own, sheets=(sheet.origin.sheet,) * sources[0].is_workbook), filled
    kept = {
        field: getattr(told, field)
        for field in ("header", "separator", "count", "group", "cluster", "id")
        if getattr(told, field) not in (None, ())
    }
    return replace(best, **kept)


def _rows_beside(head: list[list[str]], table_height: int) -> bool:
    """Whether some column repeats its values down the sheet, as ratings do and a summary does not."""
    columns = ([row[j].strip() for row in head if j < len(row) and row[j].strip()] for j in range(max(map(len, head))))
    return any(len(cells) > table_height + 3 and 2 * len(set(cells)) < len(cells) for cells in columns)


def study_from(sources: Sequence[Source], layout: Layout, template: Study | None = None) -> Study:
    """Reads the files. `template` gives the rules, settings and limits."""
    study, notes = template or Study(), []
    if not layout.names_ratings:
        layout = guess(sources, layout)
        if not layout.names_ratings:
            present = listing(
                (quoted(cell) for cell in next(filter(any, sources[0].filled_sheets()[0].head)) if cell), 20
            )
            raise InputError(
                f"{sources[0].name}: say which columns hold the ratings, as in --raters A B. The first row has {present}."
            )
        chosen = layout.range or listing(
            map(quoted, filter(None, (*layout.raters, layout.rating, layout.actual, *layout.predicted, *layout.score)))
        )
        notes.append(f"No columns were named, so {chosen} {'was' if layout.range or layout.rating else 'were'} chosen")
    if (
        len(sources) == 1
        and (recipe := recipe_of(sources[0]))
        and layout == recipe[0]
        and study.dataset.rules == Rules()
    ):
        study = replace(study, dataset=recipe[1])
    loaded = load(sources, layout)
    data = loaded.table if isinstance(loaded, Counts) else loaded
    is_against_reference = bool(
        layout.actual or layout.score or (layout.by and max(len(sources), len(layout.sheets)) > 1)
    )
    dataset = replace(
        study.dataset,
        source=data,
        has_reference=study.dataset.has_reference or is_against_reference,
        notes=(*notes, *(loaded.notes if isinstance(loaded, Counts) else ())),
    )
    name = layout.rating if layout.rating and not layout.by else PurePath(sources[-1].name).stem
    return replace(
        study, name=name or "Data", dataset=dataset, sources=tuple(filter(None, map(_file, sources))), layout=layout
    )


def with_workbook_claims(study: Study, source: Source) -> Study:
    """Adds the table and the labelled figures that a workbook holds, leaving out the study's own rows."""
    from fourfold.auditing.cells import summaries

    rows, data = study.dataset.rows, {}
    for column in (*rows.columns, rows.group, rows.cluster) if rows is not None else ():
        if column is not None and column.origin.file == source.name and len(column):
            first, last = (
                (column.rows, column.rows + len(column) - 1)
                if isinstance(column.rows, int)
                else (column.rows[column.codes > 0].min(), column.rows.max())
            )
            span, numbers = data.get(column.origin.sheet, (range(first, first), set()))
            data[column.origin.sheet] = (
                range(max(min(span.start, int(first) - 1), 0), max(span.stop, int(last) + 1)),
                numbers | {column.number},
            )
    recipe = recipe_of(source)
    return replace(study, summaries=summaries(source, data, recipe and recipe[2]), reported_source=_file(source))


def with_own_claims(study: Study, sources: Sequence[Source]) -> Study:
    """If the data came from one workbook that also states results, those are audited without being asked for."""
    if len(sources) != 1 or not sources[0].is_workbook:
        return study
    claimed = with_workbook_claims(study, sources[0])
    printout = printout_of(claimed)
    has_figures = any(claim.meaning.statistic != "n" for claim in printout.claims)
    return claimed if has_figures or (printout.tables and study.dataset.rows is not None) else study


def with_reported_file(study: Study, path: Path, sources: Sequence[Source] = ()) -> Study:
    """A package's printout, or a workbook; `sources` are the files already open."""
    same = next((source for source in sources if source.path and path.exists() and source.path.samefile(path)), None)
    if same or (path.is_file() and is_workbook(path)):
        return with_workbook_claims(study, same or Source.open(path))
    with reading(path), path.open("rb") as file:
        text = reported_text(file.read(2 * MAX_REPORTED + 1), path.name)
    return replace(study, reported=text, reported_source=SourceFile(str(path.absolute())) if path.is_file() else None)


def reported_text(data: bytes, name: str) -> str:
    from fourfold.data.delimited import decoded

    if (
        len(data) > 2 * MAX_REPORTED
        or len(text := data.decode() if data.isascii() else decoded(data, name)) > MAX_REPORTED
    ):
        raise InputError(f"{name}: the reported text is past the limit of 5 MB. Give only the part with the results.")
    return re.sub(r"\r\n?", "\n", text)
