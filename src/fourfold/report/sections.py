"""The parts of a study's results, as blocks. The command line, the reports and the window choose among them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING

from fourfold.errors import listing, plural, quoted
from fourfold.model.catalogue import AGREE, CATALOGUE, Statistic, Tier
from fourfold.model.figures import Figures, figures_of
from fourfold.model.table import Table
from fourfold.model.values import Undefined, Value, fraction, percent, short
from fourfold.report.blocks import Block, Grid, Heading, Lines, Paragraph, Verdict
from fourfold.review.results import Results

if TYPE_CHECKING:
    from fourfold.auditing.explain import Explanation
    from fourfold.auditing.verdict import Audit
    from fourfold.model.compare import Comparison

_WIDEST_TABLE = 20
_MOST_PAIRWISE = 12
ON_SCREEN = 60  # more rows than this make a view slow to draw
_PER_CATEGORY = (
    "cohen_kappa",
    "fleiss_kappa",
    "pabak",
    "positive_agreement",
    "sensitivity",
    "specificity",
    "ppv",
    "f1",
)
_BY_GROUP = (
    "cohen_kappa",
    "fleiss_kappa",
    "observed_agreement",
    "pabak",
    "auc",
    "accuracy",
    "sensitivity",
    "specificity",
    "ppv",
    "total_cost",
)
MARKS = {"match": "✓ match", "mismatch": "✗ mismatch", "unchecked": "? unchecked"}


def shown(value: Value | None) -> str:
    """A decimal, with ≈ if the value itself is approximate."""
    return "–" if value is None else ("≈ " if isinstance(value, float) else "") + short(value)


def counts(table: Table) -> Block:
    if table.k > _WIDEST_TABLE:
        return Paragraph(f"The table has {table.k} categories, too many to print; export it as xlsx or CSV.", True)
    rows = [
        [label, *row, total] for label, row, total in zip(table.categories, table.counts, table.row_totals, strict=True)
    ]
    rows.append(["Total", *table.column_totals, table.n])
    header = [f"{table.names[0]} ↓  {table.names[1]} →", *table.categories, "Total"]
    return Grid(header, [[row[0], *(f"{count:,}" for count in row[1:])] for row in rows], "lr", is_counts=True)


def figure_rows(figures: Figures, entries: Sequence[Statistic], with_intervals: bool = True, digits: int = 28) -> Grid:
    rows = []
    for entry in entries:
        value, interval = figures[entry.name], figures.interval(entry.name) if with_intervals else None
        basis = value.reason if isinstance(value, Undefined) else figures.counted(entry.name) or entry.method
        span = "" if interval is None or isinstance(value, Undefined) else str(interval)
        rows.append([entry.title, shown(value), fraction(value, digits), *[span] * with_intervals, basis])
    level = [f"{percent(figures.sample.settings.confidence)} interval"] * with_intervals
    return Grid(["Figure", "Value", "Exact", *level, ""], rows, "lrr" + "r" * with_intervals + "l")


def main_entries(figures: Figures) -> list[Statistic]:
    extra = (
        ("krippendorff_alpha_nominal", "gwet_ac1")
        if figures.sample.panel
        else ("brennan_prediger", "f1_macro", "mcc")
        if len(figures.sample.categories) > 2
        else ()
    )
    more = [CATALOGUE[name] for name in extra if name in figures and (figures.view != AGREE or name != "mcc")]
    return [entry for entry in (*figures.headline(), *more) if entry.name != "byrt_identity"]


def other_entries(figures: Figures) -> list[Statistic]:
    """The rest, without the limits that are shown beside their own figure."""
    main = main_entries(figures)
    groups = list(dict.fromkeys(entry.group for entry in (*main, *CATALOGUE.values())))
    order = {name: position for position, name in enumerate(CATALOGUE)}
    rest = sorted(
        (entry for entry in figures.entries(Tier.DETAIL) if entry not in main),
        key=lambda entry: (groups.index(entry.group), order[entry.of]),
    )
    return [
        entry
        for entry in rest
        if entry.part not in ("lower", "upper") or figures.part(entry.of, entry.part) is not entry
    ]


def bootstrap(results: Results) -> Iterator[Block]:
    sample, figures = results.sample, results.figures_for(None)
    for lower in (
        name
        for name in ("kappa_bootstrap_lower", "fleiss_kappa_bootstrap_lower")
        if name in figures and sample.clusters
    ):
        assert sample.clusters
        limits = " to ".join(short(figures[name]) for name in (lower, lower.replace("lower", "upper")))
        yield Paragraph(
            f"Kappa's interval, resampling whole clusters: {limits} "
            f"({sample.clusters.resampled(sample.settings.seed)})."
        )


def overview(results: Results) -> Iterator[Block]:
    sample, figures = results.sample, results.figures
    if sample.table:
        yield counts(sample.table)
    elif sample.panel:
        yield Paragraph(
            f"{plural(sample.n, 'item')}; {len(sample.panel.raters)} raters: {listing(sample.panel.raters)}."
        )
    yield figure_rows(figures, main_entries(figures))
    yield Paragraph(" ".join(results.reading()))
    yield from bootstrap(results)
    methods = {interval.method for entry in main_entries(figures) if (interval := figures.interval(entry.name))}
    named = listing(sorted({method.removeprefix("± z × SE, ").partition(",")[0] for method in methods}))
    yield Paragraph(f"Conventions: {'; '.join(results.conventions())} ({named}).", True)


def working(figures: Figures, names: Sequence[str]) -> Lines:
    return Lines(
        list(
            dict.fromkeys(
                line
                for name in names
                if name in figures
                for line in figures.working(name)
                if " interval: " not in line and not line.startswith("That is")
            )
        )
    )


def limits(results: Results) -> Iterator[Block]:
    return (Verdict(str(outcome), outcome.met) for outcome in results.outcomes)


def _side_by_side(label: str, entrants: Mapping[str, Figures], names: Sequence[str], with_n: bool = True) -> Grid:
    present = [name for name in names if any(name in figures for figures in entrants.values())]
    rows = [
        [own, *[f"{figures.sample.n:,}"] * with_n, *(shown(figures.get(name)) for name in present)]
        for own, figures in entrants.items()
    ]
    return Grid(
        [
            label,
            *["n"] * with_n,
            *(
                CATALOGUE[name].symbol if len(present) > 5 or name == "ppv" else CATALOGUE[name].title
                for name in present
            ),
        ],
        rows,
        "lr",
    )


def per_category(results: Results, view: str | None = None) -> Iterator[Block]:
    if entrants := results.per_category(view):
        yield Heading("Each category against the rest")
        yield _side_by_side("Category", entrants, _PER_CATEGORY, with_n=False)


def pairwise(results: Results) -> Iterator[Block]:
    if (panel := results.sample.panel) and len(panel.raters) <= _MOST_PAIRWISE:
        kappas, indices = panel.pairwise_kappas, range(len(panel.raters))
        rows = [[panel.raters[i], *(shown(kappas.get((min(i, j), max(i, j)))) for j in indices)] for i in indices]
        yield Heading("Cohen's kappa for each pair")
        yield Grid(["", *panel.raters], rows, "lr")


def each_study(label: str, studies: Mapping[str, Results]) -> Grid:
    return _side_by_side(label, {name: results.figures for name, results in studies.items()}, _BY_GROUP)


def _found_by_class(tables: Mapping[str, Table], classes: Sequence[str]) -> Iterator[Block]:
    """Who misses which class: the answer of an attribute agreement study."""

    def found(name: str, i: int) -> str:
        table = tables[name]
        return f"{table.counts[i][i]:,} of {table.row_totals[i]:,}" if table.row_totals[i] else "–"

    indices = range(len(classes))
    rates = {
        (name, i): (Fraction(table.counts[i][i], total), -total)
        for name, table in tables.items()
        for i, total in enumerate(table.row_totals)
        if total
    }
    name, worst = min(rates, key=rates.__getitem__)
    if rates[name, worst][0] < 1:
        mistaken = max((j for j in indices if j != worst), key=tables[name].counts[worst].__getitem__)
        yield Paragraph(
            f"The weakest spot is {name} on {quoted(classes[worst])}: {found(name, worst)} found, "
            f"most often called {quoted(classes[mistaken])} instead."
        )
    yield Grid(["Found, by actual class", *classes], [[own, *(found(own, i) for i in indices)] for own in tables], "lr")


def groups(results: Results, most: int | None = None) -> Iterator[Block]:
    if not results.groups:
        return
    shown_groups = dict(islice(results.groups.items(), most))
    left_out = len(results.groups) - len(shown_groups)
    yield Heading("By group")
    tables = {name: own.sample.table for name, own in shown_groups.items() if own.sample.table and own.sample.n}
    if results.view != AGREE and len(tables) > 1 and len(results.sample.categories) <= _WIDEST_TABLE and not left_out:
        yield from _found_by_class(tables, results.sample.categories)
    yield each_study("Group", shown_groups)
    if left_out:
        yield Paragraph(f"The report has the other {plural(left_out, 'group')}.", True)


def comparison(compared: Comparison) -> Iterator[Block]:
    rows = [
        [
            contest.statistic.title,
            *(("★ " if i in contest.winners else "") + shown(value) for i, value in enumerate(contest.values)),
            listing(compared.names[i] for i in contest.winners),
        ]
        for contest in compared.contests
    ]
    yield from map(Paragraph, compared.sentences)
    yield Grid(["Figure", *compared.names, "Ahead"], rows, "l" + "r" * len(compared.names) + "l")


def accounting(results: Results) -> Iterator[Block]:
    analysis = results.analysis
    if analysis.counted or analysis.accounting.excluded:
        yield Paragraph(f"{analysis.accounting}.")
    lines = [
        f"{own.reason.capitalize().replace(' id', ' ID')}: {', '.join(own.cells[:8])}{', …' * (own.count > 8)}"
        for own in analysis.accounting.excluded
        if own.cells
    ]
    if lines := lines + [f"Note: {note}." for note in analysis.notes]:
        yield Lines(lines)


def missing(results: Results) -> Iterator[Block]:
    if not results.abstentions:
        return
    yield Heading("Missing ratings")
    rows = [
        [name, f"{absent:,} of {items:,}", percent(Fraction(absent, items))]
        for name, absent, items in results.abstentions
    ]
    yield Grid(["Column", "Missing", "Rate"], rows, "lr")
    counted, table = results.analysis.counted, results.sample.table
    if table and counted and (gaps := counted.gaps):
        sides = (
            (table.names[1], table.names[0], gaps.second_missing),
            (table.names[0], table.names[1], gaps.first_missing),
        )
        pattern = [
            f"{absent} is missing where {other} says "
            + listing(
                f"{quoted(label)} ({count:,})" for label, count in zip(table.categories, own, strict=True) if count
            )
            + "."
            for absent, other, own in sides
            if any(own)
        ]
        yield Paragraph(
            " ".join(pattern + [f"Both are missing on {plural(gaps.both_missing, 'item')}."] * bool(gaps.both_missing))
        )
    if policies := results.missing_policies:
        names = (
            ("observed_agreement", "cohen_kappa")
            if results.view == AGREE
            else ("accuracy", "sensitivity", "specificity", "cohen_kappa")
        )
        yield _side_by_side("Policy", {name: figures_of(own) for name, own in policies.items()}, names)


def explanation(found: Explanation, true: Table | None) -> Iterator[Block]:
    yield Heading(f"Cause: {listing(cause.replace('_', ' ') for cause in found.causes)}", 3)
    yield Paragraph(found.text)
    if found.rows:
        yield Paragraph(f"{found.rows}.")
    yield Paragraph(f"Remedy: {found.remedy}")
    if found.table and true and max(found.table.k, true.k) <= 8:
        used, right = (
            [[label, *(f"{count:,}" for count in row)] for label, row in zip(t.categories, t.counts, strict=True)]
            for t in (found.table, true)
        )
        height = range(max(len(used), len(right)))
        rows = [
            [
                *(used[i] if i < len(used) else [""] * len(used[0])),
                "",
                *(right[i] if i < len(right) else [""] * len(right[0])),
            ]
            for i in height
        ]
        yield Grid(
            ["Table it used", *found.table.categories, "", "True table", *true.categories],
            rows,
            "l" + "r" * (found.table.k + 1) + "lr",
        )


def causes(audit: Audit, true: Table | None) -> Iterator[Block]:
    yield from map(Paragraph, audit.notes)
    for found in audit.explanations:
        yield from explanation(found, true)
    if audit.verdict == "discrepant" and not audit.explanations and not audit.is_from_corrections:
        yield Paragraph(
            "Nothing known explains this: no known mistake reproduces all the figures beyond coincidence. "
            "More printed digits, or more figures, would help."
        )


def audit_verdict(audit: Audit) -> Verdict:
    return Verdict(audit.summary, {"consistent": True, "discrepant": False}.get(audit.verdict))


def findings(audit: Audit, true: Table | None) -> Iterator[Block]:
    rows = [
        [
            f.title,
            f.where,
            f.reported,
            "" if f.value is None else f.right_value,
            MARKS[f.verdict],
            "; ".join(filter(None, [f.method, f.remark])),
        ]
        for f in audit.findings
    ]
    if rows:
        yield Grid(["Figure", "Where", "Reported", "Right value", "Verdict", ""], rows, "llrrl")
    yield from causes(audit, true)
    yield from unread(audit)


def unread(audit: Audit) -> Iterator[Block]:
    if audit.unread:
        yield Heading("Not understood, and so not checked", 3)
        yield Lines([*audit.unread[:60], *[f"… and {len(audit.unread) - 60:,} more"] * (len(audit.unread) > 60)])
