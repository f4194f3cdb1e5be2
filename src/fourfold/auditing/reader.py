"""Reads the figures in a printout, whole and untidied, with no knowledge of its layout.

There are two general readers: a row of numbers under headings, and numbers that each follow a label, which covers
`name = value`, JSON and prose. Both take from what came before the statistic that a bare "SE" or "95% CI" belongs to.
"""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from fourfold import progress
from fourfold.auditing import packages
from fourfold.auditing.claims import Claim, Meaning, Printout
from fourfold.auditing.columns import headings
from fourfold.auditing.crosstab import find_tables
from fourfold.auditing.lines import LONGEST_LINE, Line, Number, split
from fourfold.auditing.vocabulary import ASIDES, LEVEL, Vocabulary, named, weights_in, words_of
from fourfold.errors import InputError
from fourfold.model.catalogue import CATALOGUE

MAX_TEXT = 5 * 1024 * 1024
_HEADER_LINES, _MOST_COLUMNS = 5, 120
_KAPPAS = (
    "cohen_kappa",
    "fleiss_kappa",
    "light_kappa",
    "conger_kappa",
    "weighted_kappa_linear",
    "weighted_kappa_quadratic",
)
_HYPOTHESIS = re.compile(r"(?i)\b(of|null|alternative) (h0|hypothesis)|^\s*H[01a]:")
_ROC_CASES = re.compile(r"(\d+) controls \(.*?\) [<>] (\d+) cases")
_BETWEEN_LIMITS = re.compile(r"(?i)\s*(,|;|to|and|[-–—]|\.\.)?\s*")
_BETWEEN_ITEMS = re.compile(r"[\s)\]]*(?:[,/]\s*(?:and\s+)?|and\s+)")
_COUNTING = re.compile(r"(?i)\s?(raters|coders|readers|categories|classes|×)")
_ITEMS = re.compile(r"(?i)\s(items|subjects|pairs|observations|samples|patients|documents|images|records)\b")
_OF_CLASSES = re.compile(r"(?i)\b(support|class(es)?|response|category)\b")
_WHOLE = re.compile(r"(?i)(overall|value|total|all|combined|\d*)")
Found = dict[Number, Meaning | None]  # None marks a number that is understood but is no figure, such as df


def _is_count(meaning: Meaning) -> bool:
    return bool(meaning.statistic) and CATALOGUE[meaning.statistic].group == "Counts"


class _Reader:
    def __init__(self, lines: Sequence[Line], vocabulary: Vocabulary) -> None:
        self.lines, self.vocabulary = lines, vocabulary
        self.header: list[Line] = []
        self.header_is_open = False
        self.title, self.title_text = Meaning(), ""
        self.current: Meaning | None = None  # what a bare "SE" or "p" would belong to
        self.scopes: list[str] = []  # the keys of the JSON objects that are open
        self.level: Fraction | None = None
        self.rows_are_unclear: dict[int, bool] = {}
        self.names_classes = any("support" in line.text for line in lines[:2000])

    def read(self, line: Line) -> Found:
        if line.is_rule:
            return {}
        if not line.text.strip():
            self.header_is_open = False
            return {}
        if line.is_echo:
            return self._command(line)
        if _HYPOTHESIS.search(line.text):
            return dict.fromkeys(line.numbers)
        if cases := _ROC_CASES.search(line.text):
            classes = {cases.start(1): "\0negative", cases.start(2): None}
            return {
                n: Meaning("support", category=classes[n.start]) if n.start in classes else None for n in line.numbers
            }
        if self._is_row_of_words(line):
            return {}
        if self._is_heading(line):
            return self._heading(line)
        self.header_is_open = False
        return (self.header and self._row(line)) or self._sentence(line)

    def _command(self, line: Line) -> Found:
        """An echoed call such as `cohen_kappa_score(a, b, weights="linear")` labels the value printed after it."""
        calls = (self.vocabulary.meaning(name) for name in re.findall(r"([A-Za-z_]\w{2,60})\(", line.text))
        meaning = next((meaning for meaning in calls if meaning and meaning.statistic), None)
        if method := re.search(r"(?i)kappa.*method\s*=\s*['\"](\w+)", line.text[:300]):
            meaning = self.vocabulary.meaning(f"{method[1]} kappa") or meaning
        if meaning and (option := re.search(r"(?:weights?|average)\s*=\s*['\"]([\w-]+)", line.text)):
            meaning = self.vocabulary.meaning(f"{CATALOGUE[meaning.statistic].title} {option[1]}") or meaning
        if not line.text.lstrip().startswith(("+", "...", "Warning", "Call", "roc.")):
            self.header, self.title, self.title_text, self.current = [], meaning or Meaning(), "", meaning
        return {}

    def _is_row_of_words(self, line: Line) -> bool:
        """Such as "Good  Poor" among rows of numbers, which must not be taken for a new header."""
        if line.numbers or not self.header or self.header_is_open or not self.lines[line.number - 2].text.strip():
            return False
        texts = [cell.text for cell in line.cells]
        is_heading = any(self.vocabulary.meaning(text) or self.vocabulary.category(text) for text in texts[1:])
        return len(texts) == len(self.header[-1].cells) > 1 and not is_heading

    def _is_heading(self, line: Line) -> bool:
        if not line.numbers:
            return True
        if all(_COUNTING.match(line.text, number.end) for number in line.numbers) or re.match(
            r"\s*(# A tibble|\$)", line.text
        ):
            return True
        # Classes may be numbered, as in "Class: 1  Class: 2".
        labels = re.sub(r"(?i)\bclass(es)?:?", " ", line.text).split()
        return (
            len(labels) == self.vocabulary.size and all(map(self.vocabulary.category, labels)) and "." not in line.text
        )

    def _heading(self, line: Line) -> Found:
        self.header = [*self.header[-_HEADER_LINES:], line] if self.header_is_open else [line]
        self.header_is_open = True
        self._follow_braces(line.text)
        if level := LEVEL.search(line.text):
            self.level = Fraction((level[1] or level[2]).replace(",", ".")) / 100
        if len(line.cells) == 1:
            title = self.vocabulary.heading(line.text)
            if title and not _is_count(title):
                self.title, self.title_text, self.current = title, line.text, title
            elif self.vocabulary.meaning(line.text):
                self.title_text = line.text
            elif line.text.lstrip().startswith("$") or re.search(r"(?i)\btest\b", line.text):
                self.title, self.title_text, self.current = Meaning(), line.text, None
        return dict.fromkeys(line.numbers)

    def _under_title(self, meaning: Meaning) -> Meaning:
        """A bare "Kappa" under "Fleiss' Kappa for m Raters" is Fleiss' kappa."""
        title = self.title
        are_kappas = meaning.statistic == "cohen_kappa" and title.statistic in _KAPPAS
        if meaning.is_generic and (are_kappas or meaning.statistic[:5] == title.statistic[:5]):
            is_plain = title.weights in (None, "none") and title.statistic == meaning.statistic
            return replace(
                meaning, statistic=title.statistic, weights=None if is_plain else title.weights, is_generic=is_plain
            )
        return meaning

    def _complete(self, meaning: Meaning, owner: Meaning | None) -> Meaning | None:
        """Gives a bare part its statistic."""
        if meaning.statistic:
            meaning = self._under_title(meaning)
        elif owner:
            meaning = replace(
                owner,
                part=meaning.part,
                method=meaning.method,
                level=meaning.level,
                category=meaning.category or owner.category,
            )
        else:
            return None
        if meaning.part == "test":
            meaning = replace(meaning, part="value" if CATALOGUE[meaning.statistic].symbol == "χ²" else "z")
        return meaning

    def _split_row(self, line: Line) -> tuple[str, int, list[Number]] | None:
        """A row's label, where the label ends, and its numbers; None if words stand between the numbers."""
        numbers = line.numbers
        gaps = [line.text[one.end : other.start] for one, other in itertools.pairwise(numbers)]
        first = max((i + 1 for i, gap in enumerate(gaps) if re.search(r"[^\W\d]", gap.replace(" to ", ""))), default=0)
        if first > 2 or len(numbers) > _MOST_COLUMNS or re.search(r"[=:]\W*$", line.text[: numbers[first].start]):
            return None
        is_named_by_number = first == 0 and len(numbers) > 1 and re.fullmatch(r"[\s|]*", line.text[: numbers[0].start])
        if is_named_by_number and re.fullmatch(r"-?\d+(\.0)?|None", numbers[0].printed.text):
            above = [cell for cell in self.header[-1].cells if self.vocabulary.meaning(cell.text.split()[0])]
            first = int(
                not above
                or line.place(numbers[0].start, numbers[0].end)[1] <= above[0].start
                or len(numbers) > len(self.header[-1].text.split())
            )
        label, after = line.text[: numbers[first].start], line.text[numbers[-1].end :].strip(" |)]%\t")
        if not label.strip(" |\t") and after:  # Weka names the class last
            return after, 0, numbers
        return label.strip(' |\t"'), len(label.rstrip()), numbers[first:]

    def _row_meaning(self, label: str) -> Meaning | None:
        """What a row's label names: a statistic, a class, or the whole. None if that is not known."""
        if (category := self.vocabulary.category(label)) is not None and _OF_CLASSES.search(
            self._header_text() + " class" * (not label.isdigit())
        ):
            return Meaning(category=category)
        bare = re.sub(r"^\d+\s+(?=\D)", "", label)
        if words_of(bare) in (("unweighted",), ("weighted",)):
            return Meaning("cohen_kappa", weights=weights_in(words_of(bare)))
        meaning = self.vocabulary.meaning(bare)
        if meaning and (meaning.statistic or meaning.part != "value") and bare.casefold() != "total":
            return meaning
        if (
            category := self.vocabulary.category(re.split(r"\s{2,}|\t", label)[-1])
        ) is not None and not label.isdigit():
            return Meaning(category=category)
        if label and _OF_CLASSES.search(self._header_text()) and not re.search(r"(?i)avg|average|overall|total", label):
            return Meaning(category=re.split(r"\s{2,}|\t", label)[-1])
        return Meaning() if not label.isdigit() and _WHOLE.fullmatch(label) else None

    def _header_text(self) -> str:
        return " ".join(line.text for line in self.header)

    def _is_only_row(self, line: Line) -> bool:
        """Several rows with unknown labels are folds, models or pairs of raters, and none is the figure for the whole."""
        top = self.header[-1].number
        if top not in self.rows_are_unclear:
            unclear = 0
            for other in self.lines[top : top + 40]:
                if other.numbers and (row := self._split_row(other)):
                    unclear += self._row_meaning(row[0]) is None and not re.search(r"(?i)avg|average", row[0])
                elif not other.is_rule and other.number > line.number:
                    break
            self.rows_are_unclear[top] = unclear > 1
        return not self.rows_are_unclear[top]

    def _cell(self, label: str, row: Meaning | None, text: str, column: Meaning | None) -> Meaning | None:
        """What a number means, from its row and its column. A bare part is left for the caller to complete."""
        if re.search(r"(?i)\b(macro|micro|weighted)[ _](avg|average)", label):
            return (
                Meaning("n") if column and column.statistic == "support" else self.vocabulary.meaning(f"{label} {text}")
            )
        if self.title_text.lstrip().startswith("$") and (
            joined := self.vocabulary.meaning(f"{self.title_text} {text}")
        ):
            return joined
        if row is None:
            return None
        if column is None:
            is_class = row.statistic and (
                text.casefold().startswith("class") or self._header_text().lstrip().startswith("Classes")
            )
            return replace(row, category=re.sub(r"(?i)^class:?\s*", "", text)) if is_class and text else None
        if not row.statistic:
            return replace(
                column, category=row.category or column.category, part=column.part if row.part == "value" else row.part
            )
        if column.statistic in ("n", "support"):
            return Meaning("n")
        if column.statistic and column.part == "value" and not column.is_generic and row.statistic != "accuracy":
            return None
        return replace(
            row,
            part=row.part if column.part == "value" else column.part,
            method=column.method,
            level=column.level,
            category=column.category or row.category,
        )

    def _row(self, line: Line) -> Found:
        if not (split_row := self._split_row(line)):
            return {}
        label, label_end, numbers = split_row
        row = self._row_meaning(label)
        if row is None and self._is_only_row(line):
            row = Meaning()
        columns = headings(self.header, line, numbers, label_end, self.vocabulary)
        is_label_and_value = len(self.header[-1].cells) == 1 and len(self.header[-1].text.split()) > len(numbers) + 1
        if (label and not label.isdigit() and is_label_and_value and not all(meaning for _, meaning in columns)) or (
            len(numbers) == 1
            and re.search(r"[^\W\d]", label)
            and not (row and row.category)
            and len(self.header[-1].cells) < 2
        ):
            return {}
        cells = [self._cell(label, row, *column) for column in columns]
        if not any(cells):
            return {}
        statistics = [cell for cell in cells if cell and cell.statistic and not _is_count(cell)]
        owner = self._under_title(statistics[0]) if statistics else self.current
        found: Found = {number: None for number in line.numbers if number not in numbers}
        for number, cell, (text, _) in zip(numbers, cells, columns, strict=True):
            if "".join(words_of(text)) in ASIDES:
                found[number] = None
            elif (
                cell
                and cell.statistic == "n"
                and row
                and row.statistic == "accuracy"
                and (number.printed.value or 0) % 1
            ):
                found[number] = row  # a data frame repeats the accuracy across its row
            elif cell and (meaning := self._complete(cell, owner)):
                found[number] = meaning
                owner = meaning if cell.statistic and not _is_count(cell) else owner
        self.current = owner
        return self._with_limits(line, found)

    def _with_limits(self, line: Line, found: Found) -> Found:
        """Two numbers for one interval are its limits, and so are two in brackets after an estimate."""
        numbers = line.numbers
        for position, (one, other) in enumerate(itertools.pairwise(numbers)):
            meaning, before = found.get(one), numbers[position - 1] if position else None
            if one not in found and before and (owner := found.get(before)) and owner.part == "value":
                is_bracketed = re.fullmatch(r"\s*[(\[]\s*", line.text[before.end : one.start]) and re.match(
                    r"\s*[)\]]", line.text[other.end :]
                )
                meaning = replace(owner, part="interval") if is_bracketed and not _is_count(owner) else None
            if (
                meaning
                and meaning.part == "interval"
                and _BETWEEN_LIMITS.fullmatch(line.text[one.end : other.start].strip("|\t "))
            ):
                level = meaning.level or self.level
                found[one], found[other] = (replace(meaning, part=part, level=level) for part in ("lower", "upper"))
        return {number: meaning for number, meaning in found.items() if not (meaning and meaning.part == "interval")}

    def _follow_braces(self, text: str) -> str:
        """Keeps track of nested JSON objects, and returns the text after the last brace."""
        *pieces, rest = re.split(r"([{}])", text)
        for before, brace in zip(pieces[::2], pieces[1::2], strict=True):
            if brace == "{":
                key = re.search(r"([^'\",]{1,100})['\"]?\s*:\s*$", before[-120:])
                self.scopes.append(key[1].strip() if key else "")
            elif self.scopes:
                self.scopes.pop()
        return rest

    def _in_scope(self, label: str, meaning: Meaning | None) -> Meaning | None:
        scope = self.scopes[-1] if self.scopes else ""
        if not scope:
            return meaning
        row = self.vocabulary.meaning(scope) or Meaning()
        if not row.statistic and (
            self.vocabulary.category(scope) or (self.names_classes and not self.vocabulary.meaning(f"{scope} recall"))
        ):
            row = Meaning(category=scope)
        category = self.vocabulary.category(label.strip(", "))
        return self._cell(scope, row, label, Meaning(category=category) if category and not meaning else meaning)

    def _sentence(self, line: Line) -> Found:
        found: Found = {}
        start, previous = 0, None
        listed: list[Meaning | None] = []  # named in advance, as in "A and B were 1 and 2"
        for position, number in enumerate(line.numbers):
            label, after = line.text[start : number.start], line.text[number.end : number.end + 60]
            if (
                re.match(r"['\"]?\s*:\s*\{", after)
                or _COUNTING.match(after)
                or (
                    not start
                    and not label.strip()
                    and re.match(r"\s+[A-Za-z]", after)
                    and len(line.numbers) > 1
                    and number.printed.text.isdigit()
                )
            ):
                found[number] = None  # a key, a row's number, or "2 raters": part of the next label
                start = start if after.lstrip("'\" ").startswith(":") else number.end
                continue
            label, start = self._follow_braces(label), number.end
            has_words = bool(re.search(r"[^\W\d_]", label)) and not (
                previous in found and _BETWEEN_LIMITS.fullmatch(label) and self._awaits_limit(found, previous)
            )
            meaning = self._in_scope(label, self.vocabulary.meaning_in_sentence(label)) if has_words else None
            if listed and _BETWEEN_ITEMS.fullmatch(label) and not self._awaits_limit(found, previous):
                meaning, has_words = listed.pop(0), False
            elif has_words and (names := self._names_ahead(label, line, position)):
                meaning, *listed = names
            if words_of(label)[-1:] == ("for",) or (
                meaning and not meaning.statistic and meaning.part == "value" and previous
            ):
                meaning = None
            if (
                not has_words
                and previous is None
                and len(line.numbers) == 1
                and not self.header
                and self.title.statistic
            ):
                meaning = self.title  # the value printed after an echoed call
            following = line.numbers[position + 1 : position + 2]
            if meaning and meaning.part == "value" and following and not _is_count(meaning):
                # Several bare numbers after one label are for classes or models that we cannot tell apart.
                meaning = meaning if line.text[number.end : following[0].start].strip(" |\t") else None
            if meaning is None:
                meaning = self._following(label, after, number, found.get(previous) if previous else None)
            if meaning and (meaning := self._complete(meaning, self.current)):
                found[number] = meaning
                self.current = self.current if _is_count(meaning) else meaning
            elif "".join(words_of(label)[-4:]).endswith(tuple(ASIDES)):
                found[number] = None
            elif has_words and not _BETWEEN_LIMITS.fullmatch(label):
                self.current = None
            previous = number
        self._follow_braces(line.text[start:])
        return self._with_limits(line, found)

    def _names_ahead(self, label: str, line: Line, position: int) -> list[Meaning | None]:
        if not re.search(r"\b(were|are|of)\s*$|[=:]\s*$", label) or not re.search(r",|\band\b|/", label):
            return []
        after = line.text[line.numbers[position].end :][:200]
        if "respectively" not in after and not re.match(r"\s*(,|and|/)\s*(and\s+)?[\d.]", after):
            return []
        names = self.vocabulary.listed(label)
        while names and names[0] is None:  # the sentence's opening words
            names.pop(0)
        return names if len(names) > 1 else []

    @staticmethod
    def _awaits_limit(found: Found, previous: Number | None) -> bool:
        meaning = found.get(previous) if previous else None
        return meaning is not None and meaning.part == "interval"

    def _following(self, label: str, after: str, number: Number, before: Meaning | None) -> Meaning | None:
        """A meaning that comes from what is round the number: `88% agreement`, `120 items`, or a count's share."""
        if number.printed.text.endswith("%"):
            shares = {
                "agreements": "observed_agreement",
                "disagreements": "error_rate",
                "expected_agreements": "expected_agreement",
            }
            if before and before.statistic in shares and not label.strip(" (\t"):
                return Meaning(shares[before.statistic])
            phrase = re.match(r"(?: [A-Za-z]+){1,2}", after)
            for size in (2, 1) if phrase else ():
                meaning = self.vocabulary.meaning(" ".join(after.split()[:size]).rstrip(",.;"))
                if meaning and meaning.statistic and CATALOGUE[meaning.statistic].counted:
                    return meaning
        is_whole = not re.search(r"(?i)\b(of|only|excluded|removed|dropped|disagreed on|agreed on)\s*$", label)
        is_whole = is_whole and bool(
            re.search(
                r"(?i)\b(rated|coded|classified|assessed|graded|across|among|over|on|in)( all| the same| the)?\s*$",
                label,
            )
        )
        return Meaning("n") if is_whole and number.printed.text.isdigit() and _ITEMS.match(after) else None


def read_text(
    text: str,
    categories: Sequence[str] = (),
    meanings: Mapping[str, str] | None = None,
    where: Callable[[Line, Number], str] = lambda line, _: f"line {line.number}",
) -> Printout:
    """`meanings` holds the user's own word on some numbers: a statistic's name, or nothing to leave it out."""
    if len(text) > MAX_TEXT:
        raise InputError("The reported text is past the limit of 5 MB. Paste only the part with the results.")
    package = packages.recognise(text)
    printout = Printout(package=package, methods=packages.methods_named(text, package))
    if positive := re.search(r"'Positive' Class : (.+)", text):
        printout.positive = positive[1].strip()
    lines, in_tables = list(split(text)), set()
    vocabulary = Vocabulary(categories, packages.PACKAGES[package].labels if package else None)
    for table, used in find_tables(lines, vocabulary):
        printout.tables.append(table)
        in_tables.update(used)
    reader = _Reader(lines, vocabulary)
    for line in lines:
        if line.number % 200 == 0:
            progress.report(f"Reading line {line.number:,}")
        if line in in_tables or (positive and "'Positive' Class" in line.text):
            reader.header = []
            continue
        found, is_unread = reader.read(line), len(line.raw) > LONGEST_LINE
        for position, number in enumerate(line.numbers):
            key = f"{position}:{line.raw.strip()[:200]}"
            if meanings and key in meanings:
                found[number] = named(meanings[key]) if meanings[key] else None
            span = (line.offset + number.start, line.offset + number.end)
            claim = Claim(found.get(number) or Meaning(), number.printed, where(line, number), span, key)
            (printout.claims if claim.meaning.statistic else printout.loose).append(claim)
            if number not in found and not is_unread and number.printed.value is not None:
                is_unread = True
                printout.unread.append(f"{claim.where}: {' '.join(line.raw.split())[:200]}")
        if len(line.raw) > LONGEST_LINE:
            printout.unread.append(f"line {line.number}: only its first {LONGEST_LINE:,} characters were read")
    return printout


def read_claim(text: str, categories: Sequence[str] = ()) -> list[Claim]:
    """`NAME=VALUE`, as given on the command line."""
    name, separator, value = text.rpartition("=") if "=" in text else (*re.split(r"(?=[<>])|$", text, maxsplit=1), "")
    value = value or separator
    if not value.strip() or not name.strip():
        raise InputError(f"'{text}' is not a claim. Write it like kappa=0.43.")
    meaning = named(name) if name.strip().lower() in CATALOGUE else Vocabulary(categories).meaning(name) or named(name)
    numbers = next(split(value)).numbers
    if meaning.part == "interval" and len(numbers) == 2:
        return [
            Claim(replace(meaning, part=part), n.printed, name.strip())
            for part, n in zip(("lower", "upper"), numbers, strict=True)
        ]
    if len(numbers) != 1 or (numbers[0].start, numbers[0].end) != (
        len(value) - len(value.lstrip()),
        len(value.rstrip()),
    ):
        raise InputError(f"In the claim '{text}', '{value}' is not one number.")
    return [Claim(meaning, numbers[0].printed, name.strip())]


def read_claims(texts: Sequence[str], categories: Sequence[str] = ()) -> list[Claim]:
    """A bare part, such as `SE=.135`, belongs to the claim before it."""
    claims: list[Claim] = []
    for claim in (claim for text in texts for claim in read_claim(text, categories)):
        meaning = claim.meaning
        if not meaning.statistic:
            if not claims:
                raise InputError(f"The claim '{claim.where}' does not say of what. Name the statistic, as in kappa_se.")
            meaning = replace(claims[-1].meaning, part=meaning.part, method=meaning.method, level=meaning.level)
        claims.append(
            replace(
                claim,
                meaning=replace(meaning, part="z") if meaning.part == "test" else meaning,
                where=f"claim {claim.where}",
            )
        )
    return claims
