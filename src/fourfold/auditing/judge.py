"""Holds each printed figure against the exact value, by every recognised method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from fourfold.auditing.claims import Claim, Printed, PrintedTable
from fourfold.data.labels import label_key
from fourfold.model.catalogue import CATALOGUE, Statistic, Tier, methods
from fourfold.model.figures import Figures
from fourfold.model.sample import Sample
from fourfold.model.table import Table
from fourfold.model.terms import Habits
from fourfold.model.values import Undefined, Value, percent, short

MATCH, MISMATCH, UNCHECKED = "match", "mismatch", "unchecked"
_ROUNDED_Z = {Fraction(95, 100): 1.96, Fraction(9, 10): 1.645, Fraction(99, 100): 2.576}
# What a figure of the negative class is called when there are two classes.
_OF_NEGATIVE_CLASS = {"sensitivity": "specificity", "specificity": "sensitivity", "ppv": "npv", "npv": "ppv"}


@dataclass(frozen=True)
class Target:
    """A claim, settled against the data: the statistics that it may mean, best first."""

    claim: Claim
    names: tuple[str, ...]
    printed: Printed
    category: str | None = None
    preferred: tuple[str, ...] = ()  # methods to try first
    doubt: str = ""  # why it cannot be checked
    is_lenient: bool = False  # it may be a different figure altogether, so a difference proves nothing

    @property
    def part(self) -> str:
        return self.claim.meaning.part

    @property
    def is_count(self) -> bool:
        return CATALOGUE[self.names[0]].group == "Counts"


@dataclass(frozen=True)
class Answer:
    """A target's value by one method."""

    entry: Statistic
    figures: Figures
    value: Value
    twist: str = ""


@dataclass(frozen=True, eq=False)
class Scenario:
    """What someone analysed, and how. The truth is the scenario with no mistake in it."""

    sample: Sample
    habits: Habits = field(default_factory=Habits)
    instead: Mapping[str, str] = field(default_factory=dict)  # a statistic, and the one worked out in its place
    level: Fraction | None = None
    truncates: bool = False
    misprint: tuple[Claim, Printed] | None = None  # a claim, and what was meant

    @cached_property
    def _figures(self) -> dict[tuple[int | None, Fraction, float | None], Figures]:
        return {}

    def figures(self, category: int | None = None, level: Fraction | None = None, z: float | None = None) -> Figures:
        key = (category, self.level or level or self.sample.settings.confidence, z)
        if key not in self._figures:
            sample = self.sample if category is None else self.sample.against_rest(category)
            sample = replace(sample, settings=replace(sample.settings, confidence=key[1]))
            self._figures[key] = Figures(sample, habits=replace(self.habits, z=z or self.habits.z))
        return self._figures[key]

    def _locate(self, name: str, target: Target) -> tuple[str, int | None] | None:
        """The statistic that the name means here, and the category set against the rest."""
        categories = self.sample.categories
        if target.category is not None and target.category not in categories:
            return None
        category = None if target.category is None else categories.index(target.category)
        if category is not None and len(categories) == 2 and (category == 0 or name in _OF_NEGATIVE_CLASS):
            name, category = _OF_NEGATIVE_CLASS[name] if category else name, None
        name = self.instead.get(name, name) if target.category is None else name
        for candidate in (name, CATALOGUE[name].otherwise):
            if candidate in self.figures(category):
                return candidate, category
        return None

    def answers(self, target: Target) -> Iterator[Answer]:
        """By every recognised method, the likeliest first."""
        meaning = target.claim.meaning
        for name, category in filter(None, (self._locate(name, target) for name in target.names)):
            figures = self.figures(category, meaning.level)
            entries = [e for e in methods(name, target.part) if e.name in figures and meaning.method in e.method]
            entries.sort(
                key=lambda e: min((i for i, word in enumerate(target.preferred) if word in e.method), default=99)
            )
            for entry in entries:
                yield Answer(entry, figures, figures[entry.name])
            if target.part not in ("lower", "upper"):
                continue
            z = _ROUNDED_Z.get(figures.sample.settings.confidence)
            for entry in entries:
                value, low = figures[entry.name], 0 if CATALOGUE[name].counted or name == "auc" else -1
                if not isinstance(value, Undefined) and not low <= value <= 1 and "ratio" not in CATALOGUE[name].title:
                    yield Answer(entry, figures, Fraction(min(max(value, low), 1)), "clipped")
                if z and target.printed.unit < Fraction(1, 100):
                    rounded = self.figures(category, meaning.level, z)
                    yield Answer(entry, rounded, rounded[entry.name], f"z = {z}")

    def fitting(self, target: Target) -> Iterator[Answer]:
        printed = self.misprint[1] if self.misprint and self.misprint[0] is target.claim else target.printed
        for answer in self.answers(target):
            if printed.fits(answer.value, self.truncates and not target.is_count):
                yield answer

    def reproduces(self, target: Target) -> bool:
        return next(self.fitting(target), None) is not None

    def predicts(self, target: Target) -> Value | None:
        answer = next(self.answers(target), None)
        return answer and answer.value


def _cells(table: Table) -> dict[tuple[str, str], int]:
    keys = [label_key(label) for label in table.categories]
    return {(keys[i], keys[j]): count for i, row in enumerate(table.counts) for j, count in enumerate(row) if count}


def _shape(table: Table) -> list[tuple[int, list[int], list[int]]]:
    """What stays the same when the categories are renamed or reordered."""
    columns = list(zip(*table.counts, strict=True))
    used = [i for i in range(table.k) if table.row_totals[i] or table.column_totals[i]]
    return sorted(
        (table.counts[i][i], sorted(filter(None, table.counts[i])), sorted(filter(None, columns[i]))) for i in used
    )


def shares_names(printed: PrintedTable, table: Table) -> bool:
    own, known = ({label_key(label) for label in side.categories} for side in (printed.table, table))
    return printed.is_labelled and own <= known and len(own) == printed.table.k and len(known) == table.k


def shows(printed: PrintedTable, table: Table | None) -> bool:
    """Whether a printed table is this one. Packages differ in which way round they print, so either will do."""
    if table is None or table.n != printed.table.n:
        return False
    form = _cells if shares_names(printed, table) else _shape
    return form(printed.table) in (form(table), form(table.transposed()))


@dataclass(frozen=True)
class Finding:
    statistic: str
    title: str
    reported: str
    where: str
    verdict: str
    value: Value | None = None
    method: str = ""
    remark: str = ""
    target: Target | None = None
    answer: Answer | None = None
    span: tuple[int, int] | None = None

    @property
    def right_value(self) -> str:
        """To two more places than were printed, so that a difference can be seen."""
        if self.value is None or self.target is None or self.target.is_count:
            return "" if self.value is None else str(self.value) if self.value == int(self.value) else short(self.value)  # type: ignore[arg-type]
        return short(self.value, min(max(len(str(self.target.printed.unit.denominator)) + 1, 4), 10))

    def working(self) -> list[str]:
        return self.answer.figures.working(self.answer.entry.name) if self.answer else []


def _public_name(entry: Statistic, figures: Figures) -> str:
    """A rival method's figure goes under the default's name, with the method beside it."""
    if entry.tier < Tier.RIVAL or entry.of == entry.name:
        return entry.name
    return (figures.part(entry.of, entry.part) or entry).name


def _finding(target: Target, truth: Scenario, answer: Answer | None) -> Finding:
    claim, verdict, remark = target.claim, MATCH, ""
    if answer is None:
        answer, verdict = next(truth.answers(target), None), MISMATCH
    if answer is None or target.doubt or (verdict == MISMATCH and target.is_lenient and not target.doubt):
        entry = next(iter(methods(target.names[0], target.part)), None)
        name = entry.name if entry else f"{target.names[0]}_{target.part}"
        title = entry.title if entry else f"{CATALOGUE[target.names[0]].title}: {target.part}"
        remark = target.doubt or ("it does not apply to these data" if entry else "no method for it is known")
        remark = "it depends on data or settings that were not given" if target.is_lenient else remark
        return Finding(
            name, title, claim.printed.text, claim.where, UNCHECKED, remark=remark, target=target, span=claim.span
        )
    entry, figures = answer.entry, answer.figures
    usual = figures.part(entry.of, entry.part)
    if verdict == MISMATCH and isinstance(answer.value, Undefined):
        remark = answer.value.reason
        if (
            target.printed.value is not None
            and (target.part, target.printed.value) in (("lower", 0), ("upper", 1))
            and CATALOGUE[entry.of].counted
        ):
            verdict, remark = UNCHECKED, f"{remark}, so the interval is the whole range"
        elif "no order" in remark:
            verdict = UNCHECKED
    elif verdict == MATCH and entry.caution and usual:
        other = figures.interval(entry.of) if entry.part in ("lower", "upper") else None
        remark = f"Caution: {entry.caution}" + (f"; the usual interval is {other}" if other else "")
    level = figures.sample.settings.confidence
    at_level = f"at {percent(level)}" * (
        target.part in ("lower", "upper") and level != truth.sample.settings.confidence
    )
    is_per_class = target.category is not None and figures.sample.categories != truth.sample.categories
    title = entry.title + (f" of '{target.category}'" if is_per_class else "")
    name = _public_name(entry, figures) + (f"[{target.category}]" if is_per_class else "")
    method = ", ".join(filter(None, [entry.method, answer.twist, at_level]))
    return Finding(
        name, title, claim.printed.text, claim.where, verdict, answer.value, method, remark, target, answer, claim.span
    )


def _are_limits(one: Target, other: Target) -> bool:
    return (one.part, other.part) == ("lower", "upper") and (one.names, one.category) == (other.names, other.category)


def judge(targets: Sequence[Target], truth: Scenario) -> list[Finding]:
    answers = [next(truth.fitting(target), None) for target in targets]
    for lower, upper in ((i, i + 1) for i in range(len(targets) - 1) if _are_limits(targets[i], targets[i + 1])):
        # The two limits must come from one method: with six to choose from, each alone is too easily hit.
        uppers = {(a.entry.of, a.entry.method): a for a in reversed(list(truth.fitting(targets[upper])))}
        pairs = ((a, uppers.get((a.entry.of, a.entry.method))) for a in truth.fitting(targets[lower]))
        if both := next((pair for pair in pairs if pair[1]), None):
            answers[lower], answers[upper] = both
        else:
            for side in (lower, upper):
                usual = next(truth.answers(targets[side]), None)
                answers[side] = usual if usual and targets[side].printed.fits(usual.value) else None
    return [_finding(target, truth, answer) for target, answer in zip(targets, answers, strict=True)]
