"""From the arguments of a call, or of a command, to studies."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any

from fourfold.data.address import column_letters
from fourfold.data.counts import typed_table
from fourfold.data.dataset import Dataset
from fourfold.data.labels import Rules
from fourfold.data.layout import Layout
from fourfold.data.load import open_sources
from fourfold.data.sheet import cell_text, sheet_of_columns
from fourfold.data.source import Source
from fourfold.errors import InputError, listing, quoted
from fourfold.model.limits import Limit
from fourfold.model.reading import SCALES
from fourfold.model.sample import Settings, parse_weight_matrix
from fourfold.model.values import parse_number
from fourfold.review.importing import study_from
from fourfold.review.study import Study

Options = Mapping[str, Any]
_NUMBERS = {
    "confidence": "The confidence level",
    "threshold": "The threshold",
    "prevalence": "The prevalence",
    "cost_fn": "A cost",
    "cost_fp": "A cost",
}
_COLUMN_LISTS = ("raters", "id", "predicted", "score")
_KNOWN = {
    *(field.name for kind in (Layout, Settings) for field in fields(kind)),
    *("table", "labels", "sheet", "positive", "order", "missing", "keep", "merge", "require", "only", "versus"),
} - {"sheets", "weight_matrix"}


def many(value: Any, separator: str | None = None) -> tuple[str, ...]:
    """One value or several, as texts."""
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split(separator)) if separator else (value,)
    return () if value is None else tuple(map(cell_text, value)) if isinstance(value, Iterable) else (cell_text(value),)


def _number(value: Any, what: str) -> Fraction:
    return value if isinstance(value, Fraction) else parse_number(cell_text(value), what)


def settings_from(options: Options) -> Settings:
    given = {field.name: options[field.name] for field in fields(Settings) if options.get(field.name) is not None}
    given |= {name: _number(given[name], what) for name, what in _NUMBERS.items() if name in given}
    if 50 <= given.get("confidence", 0) < 100:
        given["confidence"] /= 100
    if ("cost_fn" in given) != ("cost_fp" in given):
        raise InputError("Give both costs: --cost-fn for a miss and --cost-fp for a false alarm.")
    if given.get("scale", "altman") not in SCALES:
        raise InputError(f"The verbal scales are {listing(SCALES)}.")
    matrix = given.get("weights", "linear")
    if not isinstance(matrix, str) or "," in matrix:
        rows = (
            parse_weight_matrix(matrix)
            if isinstance(matrix, str)
            else [[_number(w, "A weight") for w in row] for row in matrix]
        )
        given |= {"weights": "custom", "weight_matrix": tuple(map(tuple, rows))}
    elif matrix not in ("linear", "quadratic"):
        raise InputError(
            f"The weights must be linear, quadratic, or a matrix such as 1,.5,0/.5,1,.5/0,.5,1, not {quoted(matrix)}."
        )
    return Settings(**given)


def _rules(options: Options) -> Rules:
    merge = options.get("merge") or {}
    pairs = merge.items() if isinstance(merge, Mapping) else [text.rpartition("=")[::2] for text in many(merge)]
    if not all(cell_text(old) and cell_text(new) for old, new in pairs):
        raise InputError("Write a merge as OLD=NEW, such as inncorrect=incorrect.")
    return Rules(
        tuple((cell_text(old), cell_text(new)) for old, new in pairs),
        many(options.get("missing")),
        many(options.get("keep")),
        many(options.get("order"), ","),
        None if options.get("positive") is None else cell_text(options["positive"]),
    )


def _layout(options: Options) -> Layout:
    given = {field.name: options[field.name] for field in fields(Layout) if options.get(field.name) is not None}
    given |= {name: many(given[name]) for name in _COLUMN_LISTS if name in given}
    if separator := given.get("separator"):
        given["separator"] = "\t" if separator in ("tab", "\\t") else separator
        if len(given["separator"].encode()) != 1:
            raise InputError("The separator must be one character, or the word tab.")
    return Layout(**given | {"sheets": many(options.get("sheet")), "rating": None})


def _is_path(value: Any) -> bool:
    return isinstance(value, os.PathLike) or (
        isinstance(value, str) and not ("," in value and not value.strip("0123456789,/;.+- "))
    )


def _in_memory(data: Sequence[Any], options: dict[str, Any], has_reference: bool) -> Source:
    """Sequences, or a data frame, as one sheet. The options are changed to name its columns."""
    options["header"] = 1
    if len(data) == 1 and (hasattr(data[0], "columns") or isinstance(data[0], Mapping)):
        frame = data[0]
        named = [(str(name), frame[name]) for name in getattr(frame, "columns", frame)]
    else:
        defaults = (
            ["Actual", "Predicted", "Second"] if has_reference else ["Rater A", "Rater B"] if len(data) == 2 else []
        )
        roles = [("data", own, defaults[i] if i < len(defaults) else f"Rater {i + 1}") for i, own in enumerate(data)]
        for role in ("actual", "predicted", "score", "count", "group", "cluster"):
            if (own := options.get(role)) is not None:
                several = (
                    role in _COLUMN_LISTS
                    and isinstance(own, list | tuple)
                    and own
                    and hasattr(own[0], "__len__")
                    and not isinstance(own[0], str)
                )
                roles += [
                    (role, one, f"{role.capitalize()} {i + 1}".removesuffix(" 1"))
                    for i, one in enumerate(own if several else [own])
                ]
        if any(isinstance(own, str) or not hasattr(own, "__len__") for _, own, _ in roles):
            raise InputError("Give counts, a path, a data frame, or one sequence of ratings for each rater.")
        named = [(str(getattr(own, "name", None) or default), own) for _, own, default in roles]
        letters: dict[str, list[str]] = {}
        for number, (role, _, _) in enumerate(roles):
            letters.setdefault(role, []).append(f"${column_letters(number)}")
        given = letters.pop("data", [])
        options |= {role: own if role in _COLUMN_LISTS else own[0] for role, own in letters.items()}
        if given and (has_reference or "score" in letters):
            options |= {"actual": given[0]} | ({"predicted": given[1:]} if given[1:] else {})
        elif given:
            options["raters"] = given
    if len({len(own) for _, own in named}) > 1:
        raise InputError(f"The columns differ in length: {listing(f'{name} has {len(own):,}' for name, own in named)}.")
    return Source("data", lambda _: sheet_of_columns(named))


def studies_from(data: Sequence[Any], given: Options, has_reference: bool) -> tuple[list[Study], list[Source]]:
    """One study; or one for each of several rating columns."""
    if unknown := sorted(set(given) - _KNOWN):
        raise TypeError(f"unknown option: {listing(unknown)}")
    options = dict(given)
    limits = tuple(map(Limit.parse, many(options.get("require"))))
    template = Study(
        dataset=Dataset(Study().dataset.source, has_reference, _rules(options), settings_from(options)), limits=limits
    )
    is_counts = (
        len(data) == 1
        and not _is_path(data[0])
        and not hasattr(data[0], "columns")
        and not isinstance(data[0], Mapping)
    )
    if is_counts and options.get("score") is None and options.get("predicted") is None:
        options["table"], data = data[0], ()
    if (counts := options.get("table")) is not None:
        if data:
            raise InputError("Give either --table or a file, not both.")
        if named := [f"--{field.name}" for field in fields(Layout) if options.get(field.name) not in (None, [], ())]:
            raise InputError(f"{listing(named)} can only be used with a file, not with --table.")
        return [table_study(template, counts, many(options.get("labels"), ","))], []
    if data and all(map(_is_path, data)):
        sources = open_sources(data, _layout(options).separator)
    elif data or (options.get("actual") is not None and not isinstance(options["actual"], str)):
        sources = [_in_memory(data, options, has_reference)]
    else:
        raise InputError("There are no data. Give a file, or counts such as --table 82,8/4,6.")
    layout = _layout(options)
    return [
        study_from(sources, replace(layout, rating=rating), template)
        for rating in many(options.get("rating")) or [None]
    ], sources  # type: ignore[list-item]


def table_study(template: Study, counts: Any, labels: Sequence[str]) -> Study:
    if not isinstance(counts, str) and not all(
        isinstance(row, Iterable) and not isinstance(row, str) for row in counts
    ):
        raise InputError("Give a table as rows of counts, or give one sequence of ratings for each rater.")
    table, dataset = typed_table(counts, labels), template.dataset
    if not table.n:
        raise InputError("The table is empty: every count is 0.")
    table = replace(table, names=("Actual", "Predicted")) if dataset.has_reference else table
    rules = replace(dataset.rules, keep=(*dataset.rules.keep, *table.categories))
    return replace(template, name="Table", dataset=replace(dataset, source=table, rules=rules))
