"""Pasted text as lines of cells and numbers, each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from fourfold.auditing.claims import NO_VALUE, Printed
from fourfold.auditing.vocabulary import LEVEL

LONGEST_LINE = 20_000
_CELL_WIDTH = 1000  # delimited cells are placed by their order, as if each were this wide
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?(?![\d.,]\d)|\d+\.\d+|\.\d+|\d+/\d+(?![\d./])|\d+)"
_AROUND = (
    r"(?<![\w.])(?:[<>≤]\s?)?(?:(?<![\d%])(?<![\d%] )[-−–]|(?<=[\d%] )[-−](?=[\d.]))?{digits}"
    r"(?:[eE][-+−]?\d+|\s?[×x]\s?10\^?[-−]\d+)?(?![^\W_]|\.\d)(?: *%(?![-\w]))?|(?<![\w/])(?:{none})(?![\w/])"
)
_NUMBER = re.compile(_AROUND.format(digits=rf"(?:(?<![\d,.])0,\d+(?![.,]?\d)|{_DIGITS})", none=NO_VALUE))
_NUMBER_WITH_COMMA = re.compile(
    _AROUND.format(digits=r"(?:\d+,\d+|(?<![\w)]),\d+|\d+/\d+(?![\d./])|\d+)", none=NO_VALUE)
)
_NOISE = re.compile(
    r"^\s*(?:#+>?|Out\[\d+\]:)?\s*\[\d+\](?= )|^(?:##|#>|Out\[\d+\]:)|np\.(?:float|int)\d+\(|array\(|\*+|(?<=[a-z²2])\(\d+\)"
)
_RULE = re.compile(r"[\s\-=_+|:─━│┼├┤┬┴┌┐└┘╭╮╰╯═╪╞╡]*[-=_─━═]{3}[\s\-=_+|:─━│┼├┤┬┴┌┐└┘╭╮╰╯═╪╞╡]*")
_GLOSS = re.compile(r"^[\w.]+\([A-Za-z][^()]*\)(?=\s\s)")  # as in "FN(type 2 error)"
_ECHO = re.compile(r"\s*(?:>>> |\.\.\. |> (?![\d.])|\+ +[A-Za-z]|In \[\d+\]:|\. [a-z]|Warning|Call:|roc\.default\()")


@dataclass(frozen=True)
class Cell:
    text: str
    start: int  # its place across the page
    end: int


@dataclass(frozen=True)
class Number:
    printed: Printed
    start: int  # in the line
    end: int


@dataclass(eq=False)
class Line:
    number: int
    offset: int  # in the whole text
    raw: str
    text: str  # the same length, with decoration blanked and any separator turned into a tab
    decimal_comma: bool

    @cached_property
    def is_rule(self) -> bool:
        return (
            len(self.text) < 1000
            and not self.text.strip(" \t-=_+|:─━│┼├┤┬┴┌┐└┘╭╮╰╯═╪╞╡")
            and bool(_RULE.fullmatch(self.text))
        )

    @cached_property
    def is_echo(self) -> bool:
        """A command or a message, not a result."""
        return bool(_ECHO.match(self.text))

    @cached_property
    def numbers(self) -> list[Number]:
        if self.is_echo:
            return []
        text = LEVEL.sub(lambda level: " " * len(level[0]), self.text)
        text = _GLOSS.sub(lambda gloss: " " * len(gloss[0]), text)
        matches = (_NUMBER_WITH_COMMA if self.decimal_comma else _NUMBER).finditer(text)
        return [Number(printed, *match.span()) for match in matches if (printed := Printed.parse(match[0]))]

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the line lies across the page: between ruled lines, its whole box."""
        if "\t" in self.text.strip():
            left = self.text.count("\t", 0, start) * _CELL_WIDTH
            return left, left + _CELL_WIDTH - 1
        left, right = self.text.rfind("|", 0, start), self.text.find("|", end)
        if left >= 0 and right >= 0 and self.text[left + 1 : right].strip() == self.text[start:end].strip():
            return left + 1, right
        return start, end

    @cached_property
    def cells(self) -> list[Cell]:
        pattern = r"[^\t]+" if "\t" in self.text.strip() else r"[^\s|]+(?: [^\s|]+)*"
        found = (match for match in re.finditer(pattern, self.text) if re.search(r"[\w%]", match[0]))
        return [Cell(match[0].strip(' "'), *self.place(*match.span())) for match in found]


def _separator(line: str, previous: tuple[str, int]) -> tuple[str, int]:
    """A header of words joined by commas or semicolons starts a table, which lasts while the cells tally."""
    if previous[0] and line.count(previous[0]) == previous[1]:
        return previous
    for separator in ",;":
        if separator in line and not re.search(rf"{separator} |\d{separator}\d|[:=(]", line):
            return separator, line.count(separator)
    return "", 0


def split(text: str) -> Iterator[Line]:
    decimal_comma = not re.search(r"\.\d", text) and bool(re.search(r"(?<![\d,])\d*,\d+(?![\d,])", text))
    offset, separator = 0, ("", 0)
    for number, raw in enumerate(text.splitlines(keepends=True), 1):
        line = raw.rstrip()[:LONGEST_LINE]
        clean = _NOISE.sub(
            lambda noise: " " * len(noise[0]), re.sub(r"[\u00a0\u2009\u202f]", " ", line).replace("│", "|")
        )
        separator = _separator(clean, separator)
        if separator[0] and not (decimal_comma and separator[0] == "," and re.search(r"\s,\d", clean)):
            clean = clean.replace(separator[0], "\t")
        yield Line(number, offset, raw.rstrip(), clean, decimal_comma)
        offset += len(raw)
