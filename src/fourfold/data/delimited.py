"""Reads CSV, TSV and pasted text."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from fourfold.data.address import Origin
from fourfold.data.sheet import HEAD_ROWS, TAIL_ROWS, Grid, Sheet
from fourfold.errors import InputError

if TYPE_CHECKING:
    import polars as pl

SEPARATORS = ",;\t|"
_SAMPLE = 1 << 19
_SNIFFED = 4000
_BATCH_ROWS = 250_000
_BATCH_CELLS = 5_000_000
csv.field_size_limit(1 << 30)


def decoded(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None or "\0" in (text := str(best)):
        raise InputError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    return text


def _separator(sample: str) -> str:
    present = [separator for separator in SEPARATORS if separator in sample]
    if len(present) < 2:  # nothing to choose between, and the sniffer is slow to import
        return (present or [","])[0]
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample[:_SNIFFED].rpartition("\n")[0] or sample, delimiters=present)
    return str(dialect.delimiter if dialect and dialect.delimiter else max(present, key=sample.count))


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _requoted(data: bytes, separator: str, origin: Origin) -> bytes:
    """The same cells with standard quoting, for hand-typed text such as `5" nail` that polars refuses."""
    output, row = io.StringIO(), 0
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    try:
        for cells in _rows(data.decode(), separator, strict=True):
            writer.writerow(cells)
            row += 1
    except csv.Error:
        message = 'a quotation mark (") is not closed, or text follows it. The file may be cut short.'
        raise origin.error(message, row) from None
    return output.getvalue().encode()


def _sheet(
    origin: Origin, source: Path | bytes, start: bytes, end: bytes, quotes: bool, separator: str | None
) -> Sheet:
    sample = start.decode(errors="ignore")
    if not sample.strip():
        raise origin.error("the file is empty.")
    chosen = separator or _separator(sample)
    is_whole = len(start) < _SAMPLE
    head: Grid = list(islice(_rows(sample if is_whole else sample.rpartition("\n")[0] or sample, chosen), HEAD_ROWS))
    last_lines = b"".join(end.splitlines(keepends=True)[0 if is_whole else 1 :][-2000 if quotes else -TAIL_ROWS :])
    tail: Grid = list(_rows(last_lines.decode(errors="ignore"), chosen))[-TAIL_ROWS:]
    width = max(map(len, head + tail)) + 1  # one more, so that a row with too many cells is seen

    def content() -> bytes:
        return source if isinstance(source, bytes) else source.read_bytes()

    def batches(columns: Sequence[int], query: Callable[[pl.LazyFrame], pl.LazyFrame]) -> Iterator[pl.DataFrame]:
        import polars as pl

        def scan(text: Path | bytes, line_end: str = "\n") -> pl.LazyFrame:
            return pl.scan_csv(
                text,
                has_header=False,
                separator=chosen,
                quote_char='"' if quotes else None,
                eol_char=line_end,
                schema={str(i): pl.String for i in range(width)},
                missing_columns="insert",
                truncate_ragged_lines=True,
                glob=False,
            ).select(map(str, columns))

        frame = query(scan(source, "\n" if "\n" in sample or "\r" not in sample else "\r"))
        if not quotes:
            yield from frame.collect_batches(chunk_size=min(_BATCH_ROWS, _BATCH_CELLS // max(len(columns), 1)))
            return
        try:
            is_standard = f'{chosen} "' not in sample
            yield (frame if is_standard else query(scan(_requoted(content(), chosen, origin)))).collect(
                engine="streaming"
            )
        except pl.exceptions.ComputeError:
            yield query(scan(_requoted(content(), chosen, origin))).collect(engine="streaming")

    return Sheet(origin, head, tail, batches, is_text=True, separator=chosen)


def sheet_of_text(text: str, name: str, separator: str | None = None) -> Sheet:
    data = text.removeprefix("\ufeff").encode(errors="replace")
    return _sheet(Origin(name), data, data[:_SAMPLE], data[-_SAMPLE:], b'"' in data, separator)


def open_text(path: Path, separator: str | None = None) -> Sheet:
    quotes, start, end = False, b"", b""
    with path.open("rb") as file:
        # ASCII needs no decoding, so polars can read it straight from the disk.
        while block := file.read(_SAMPLE):
            if not block.isascii() or b"\0" in block:
                return sheet_of_text(decoded(path.read_bytes(), path.name), path.name, separator)
            quotes, start, end = (
                quotes or b'"' in block,
                start or block,
                block if len(block) == _SAMPLE else end + block,
            )
    return _sheet(Origin(path.name), path, start, end, quotes, separator)
