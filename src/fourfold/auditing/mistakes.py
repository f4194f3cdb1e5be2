"""Mistakes of convention and of arithmetic. Each turns a scenario into the ones that an erring user would have."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations

from fourfold.auditing.case import Case, Guess, with_table
from fourfold.auditing.claims import Printed
from fourfold.auditing.judge import Scenario
from fourfold.errors import listing, quoted
from fourfold.model.catalogue import CATALOGUE, Formula
from fourfold.model.expression import Call, Expr, Quantity
from fourfold.model.sample import Sample, sample_of_scores
from fourfold.model.statistics.agreement import beyond_chance
from fourfold.model.terms import Terms
from fourfold.model.values import Undefined, decimal, percent, rounded, typed

_KAPPAS = {"cohen_kappa": "no", "weighted_kappa_linear": "linear", "weighted_kappa_quadratic": "quadratic"}
# Statistics that get taken for one another, the likeliest first.
_CONFUSED = [
    [
        "cohen_kappa",
        "pabak",
        "observed_agreement",
        "scott_pi",
        "brennan_prediger",
        "gwet_ac1",
        "krippendorff_alpha_nominal",
        "mcc",
    ],
    [
        "fleiss_kappa",
        "conger_kappa",
        "light_kappa",
        "krippendorff_alpha_nominal",
        "brennan_prediger",
        "gwet_ac1",
        "observed_agreement",
    ],
    ["krippendorff_alpha_nominal", "krippendorff_alpha_ordinal", "krippendorff_alpha_interval"],
    ["sensitivity", "specificity", "ppv", "npv"],
    ["accuracy", "balanced_accuracy", "f1"],
    ["auc", "average_precision", "accuracy"],
    ["specificity", "false_positive_rate"],
    ["sensitivity", "false_negative_rate"],
    ["prevalence", "detection_prevalence"],
    ["prevalence_index", "bias_index"],
    ["positive_agreement", "negative_agreement"],
    ["lr_positive", "lr_negative", "diagnostic_odds_ratio"],
    ["bowker_statistic", "stuart_maxwell_statistic"],
]
_AVERAGES = {
    "": ("ppv", "sensitivity", "f1"),
    **{
        kind: tuple(f"{rate}_{kind}" for rate in ("precision", "recall", "f1"))
        for kind in ("macro", "weighted", "micro")
    },
}


def _instead(scenario: Scenario, substitutes: dict[str, str]) -> Scenario:
    return replace(scenario, instead={**scenario.instead, **substitutes})


def with_formulas(scenario: Scenario, formulas: dict[str, Formula]) -> Scenario:
    return replace(scenario, habits=replace(scenario.habits, formulas={**scenario.habits.formulas, **formulas}))


def transposed(case: Case, scenario: Scenario) -> Iterator[Guess]:
    if table := scenario.sample.table:
        text = f"The axes were swapped: {table.names[1]} was taken as the rows (the reference), and {table.names[0]} as the columns."
        yield Guess(
            "transposed", with_table(scenario, table.transposed()), text, "Swap the two inputs, or transpose the table."
        )


def score_direction(case: Case, scenario: Scenario) -> Iterator[Guess]:
    sample = scenario.sample
    if sample.scores is not None:
        side = "higher" if sample.settings.lower_is_positive else "lower"
        text = f"The scores were read in the other direction, with {side} scores taken as positive, so the AUC became 1 − AUC."
        guess = partial(
            Guess, "score_direction", text=text, remedy="State the direction; do not let the software choose it."
        )
        yield guess(replace(scenario, sample=replace(sample, scores=sample.scores.reversed)))
        for rule in ("ge", "gt") if sample.table else ():
            settings = replace(sample.settings, lower_is_positive=not sample.settings.lower_is_positive, rule=rule)
            yield guess(replace(scenario, sample=sample_of_scores(sample.scores, settings)))


def positive_class(case: Case, scenario: Scenario) -> Iterator[Guess]:
    sample = scenario.sample
    if len(sample.categories) == 2 and not sample.panel:
        right, wrong = map(quoted, sample.categories)
        text = f"{wrong} was taken as the positive class instead of {right}."
        guess = partial(Guess, "positive_class", text=text, remedy=f"Tell the software that {right} is positive.")
        swapped = replace(sample.against_rest(1), settings=sample.settings)
        yield guess(replace(scenario, sample=swapped))
        if swapped.scores is not None:
            yield guess(replace(scenario, sample=replace(swapped, scores=swapped.scores.reversed)))


def tie_rule(case: Case, scenario: Scenario) -> Iterator[Guess]:
    scores, settings = scenario.sample.scores, scenario.sample.settings
    if scores is not None and settings.threshold is not None:
        other = replace(settings, rule="gt" if settings.rule == "ge" else "ge")
        text = (
            f"Scores equal to the threshold {typed(settings.threshold)} were counted as "
            f"{'positive' if other.rule == 'ge' else 'negative'}: {other.comparison} was used for {settings.comparison}."
        )
        remedy = f"Use score {settings.comparison} {typed(settings.threshold)}."
        yield Guess("tie_rule", replace(scenario, sample=sample_of_scores(scores, other)), text, remedy)


def auc_from_labels(case: Case, scenario: Scenario) -> Iterator[Guess]:
    sample = scenario.sample
    if sample.scores is not None and {"auc", "average_precision"} & set(case.doubted):
        from fourfold.model.scores import scores_from_labels

        threshold = Fraction(1, 2) if sample.settings.threshold is None else sample.settings.threshold
        table = sample.table or sample.scores.table_at(sample.scores.cut(threshold, True))
        text = (
            f"The AUC was worked out from the 0/1 predictions at the threshold {typed(threshold)}, not from the scores. "
            "That gives the balanced accuracy."
        )
        labels = replace(sample, scores=scores_from_labels(table))
        yield Guess(
            "auc_from_labels", replace(scenario, sample=labels), text, "Pass the scores themselves to the ROC routine."
        )


def auc_ties(case: Case, scenario: Scenario) -> Iterator[Guess]:
    scores = scenario.sample.scores
    if scores is not None and scores.ties and "auc" in case.doubted:
        for worth in ("losses", "wins"):
            untied = replace(scenario.sample, scores=scores.untied(positives_first=worth == "wins"))
            text = f"The {scores.ties:,} tied positive–negative pairs were counted as {worth}, not as one half each."
            yield Guess("auc_ties", replace(scenario, sample=untied), text, "Give tied scores their average rank.")


def undefined_as_zero(case: Case, scenario: Scenario) -> Iterator[Guess]:
    if reasons := [f.value.reason for f in case.findings if f.target in case.wrong and isinstance(f.value, Undefined)]:
        zeroing = replace(scenario, habits=replace(scenario.habits, undefined_is_zero=True))
        text = f"An undefined figure was replaced by 0. It is undefined because {reasons[0]}."
        yield Guess("undefined_as_zero", zeroing, text, "Report it as undefined, and leave it out of any average.")


def weights(case: Case, scenario: Scenario) -> Iterator[Guess]:
    for meant, used in permutations(_KAPPAS, 2) if len(scenario.sample.categories) > 2 else ():
        if meant in case.doubted:
            sample = scenario.sample
            if sample.table and sample.positions is None:  # the software will have used the order in which they sort
                sample = replace(sample, table=sample.table.reordered(range(sample.table.k)))
            text = f"Kappa was worked out with {_KAPPAS[used]} weights, where {_KAPPAS[meant]} weights were meant."
            remedy = f"Ask for {_KAPPAS[meant]} weights; defaults differ between packages."
            yield Guess("weights", _instead(replace(scenario, sample=sample), {meant: used}), text, remedy)


def _reordered(scenario: Scenario, order: list[int], how: str) -> Guess:
    table = scenario.sample.table
    assert table
    text = f"The weights used the categories {how}: {', '.join(table.categories[i] for i in order)}."
    return Guess(
        "category_order", with_table(scenario, table.reordered(order)), text, "Give the whole scale, in its order."
    )


def _depends_on_order(case: Case, sample: Sample) -> bool:
    is_ordinal = any(word in name for name in case.doubted for word in ("linear", "quadratic", "ordinal", "interval"))
    return is_ordinal and sample.table is not None and sample.table.k > 2


def category_order(case: Case, scenario: Scenario) -> Iterator[Guess]:
    table = scenario.sample.table
    if table and _depends_on_order(case, scenario.sample):
        used = [i for i in range(table.k) if table.row_totals[i] or table.column_totals[i]]
        as_text = sorted(used, key=lambda i: table.categories[i].casefold())
        if as_text not in (used, used[::-1]):
            yield _reordered(scenario, as_text, "sorted as text")
        steps = (
            {high - low for low, high in pairwise((table.positions or ())[i] for i in used)}
            if table.positions
            else {0, 1}
        )
        if len(steps) > 1:
            yield _reordered(scenario, used, "evenly spaced, with any unused grade closed up")
        if (by_code := sorted(used, key=table.categories.__getitem__)) != as_text:
            yield _reordered(scenario, by_code, "sorted as text, capitals first")


def any_category_order(case: Case, scenario: Scenario) -> Iterator[Guess]:
    table = scenario.sample.table
    if table and _depends_on_order(case, scenario.sample) and table.k <= 5:
        yield from (
            _reordered(scenario, list(order), "in another order")
            for order in permutations(range(table.k))
            if order[0] < order[-1]
        )


def averaging(case: Case, scenario: Scenario) -> Iterator[Guess]:
    def words(kind: str) -> str:
        return f"the {kind} average over the classes" if kind else "the positive class's own figure"

    for meant, used in permutations(_AVERAGES, 2):
        if set(_AVERAGES[meant]) & set(case.doubted):
            other = _instead(scenario, dict(zip(_AVERAGES[meant], _AVERAGES[used], strict=True)))
            yield Guess(
                "averaging",
                other,
                f"What was printed is {words(used)}, not {words(meant)}.",
                f"Ask for {words(meant)}.",
            )


def confidence_level(case: Case, scenario: Scenario) -> Iterator[Guess]:
    limits = [target for target in case.wrong if target.part in ("lower", "upper")]
    meant = (limits[0].claim.meaning.level if limits else None) or scenario.sample.settings.confidence
    for level in (
        (Fraction(thousandths, 1000) for thousandths in (900, 990, 950, 800, 975, 980, 850, 999)) if limits else ()
    ):
        if level != meant:
            text = f"The interval is a {percent(level)} one, not {percent(meant)}."
            yield Guess("confidence_level", replace(scenario, level=level), text, f"Set the level to {percent(meant)}.")


def other_statistic(case: Case, scenario: Scenario) -> Iterator[Guess]:
    answers = (next(scenario.answers(target), None) for target in case.wrong or case.right if not target.is_count)
    for named, meant in dict.fromkeys(
        (t.names[0], a.entry.of)
        for t, a in zip([t for t in case.wrong or case.right if not t.is_count], answers, strict=True)
        if a
    ):
        for used in dict.fromkeys(
            other for family in _CONFUSED if meant in family for other in family if other != meant
        ):
            if used in scenario.figures():
                title, other = CATALOGUE[meant].title, CATALOGUE[used].title
                remedy = f"Relabel it, or ask for {title}."
                text = f"The figure given as {title} is really {other}."
                yield Guess("other_statistic", _instead(scenario, {named: used}), text, remedy)
                if used in case.doubted and meant < used:
                    swapped = _instead(scenario, {named: used, used: meant})
                    yield Guess(
                        "other_statistic", swapped, f"The labels of {title} and {other} were exchanged.", remedy
                    )


def truncation(case: Case, scenario: Scenario) -> Iterator[Guess]:
    text = "The figures were cut off after their last printed place instead of being rounded."
    yield Guess("truncation", replace(scenario, truncates=True), text, "Round to the nearest digit.")


def _rounded_step(name: str, places: int, terms: Terms) -> Expr:
    return Call("round", lambda value: rounded(value, places), CATALOGUE[name].formula(terms))


def _from_rounded(name: str, formulas: dict[str, Formula], terms: Terms) -> Expr:
    """The statistic from rounded steps, which are still printed unrounded under their own names."""
    return CATALOGUE[name].formula(Terms(terms.sample, replace(terms.habits, formulas=formulas)))


def early_rounding(case: Case, scenario: Scenario) -> Iterator[Guess]:
    routes = {
        ("observed_agreement", "expected_agreement"): {name: name for name in ("cohen_kappa", "pabak")},
        ("sensitivity", "specificity"): {
            name: name for name in ("lr_positive", "lr_negative", "youden_j", "ppv_at_prevalence", "npv_at_prevalence")
        },
        ("ppv", "sensitivity"): {"f1": "f1_harmonic"},
    }
    for places in (2, 3, 4, 1):
        for steps, results in routes.items():
            if set(results) & set(case.doubted):
                rounding: dict[str, Formula] = {step: partial(_rounded_step, step, places) for step in steps}
                formulas: dict[str, Formula] = {
                    name: partial(_from_rounded, route, rounding) for name, route in results.items()
                }
                text = f"{listing(CATALOGUE[step].title for step in steps)} were rounded to {places} places before the next step."
                yield Guess("early_rounding", with_formulas(scenario, formulas), text, "Round only the final result.")


def wrong_total(case: Case, scenario: Scenario) -> Iterator[Guess]:
    """A typed total that is not the table's, used as the denominator."""
    table = scenario.sample.table
    totals = [(t.claim.where, t.printed.value) for t in case.wrong if t.names == ("n",)]
    totals += [
        (where, Fraction(text))
        for printed in case.tables
        for where, text, right in printed.wrong_totals
        if table and right == table.n and text.isdigit()
    ]
    for where, total in totals if table and case.printout.is_workbook else ():
        for rows, columns in ((1, 1), (1, 0), (0, 0)):

            def observed(t: Terms, total: Fraction | None = total) -> Expr:
                return t.agreements / Quantity("total", total)

            def expected(t: Terms, total: Fraction | None = total, times: int = rows + columns) -> Expr:
                first, second = (Quantity("total", total) if times > side else t.n for side in (0, 1))
                return t.each("Σ row × column", lambda x, i: x.row(i) * x.column(i)) / (first * second)

            formulas: dict[str, Formula] = {
                "n": lambda t, total=total: Quantity("total", total),  # type: ignore[misc]
                "observed_agreement": observed,
                "accuracy": observed,
                "expected_agreement": expected,
                "cohen_kappa": lambda t: beyond_chance(t["observed_agreement"], t["expected_agreement"]),
            }
            what = ("agreement was", "agreement and one set of margins were", "agreement and the margins were")[
                rows + columns
            ]
            text = f"The total in {where} is {total}, but the table holds {scenario.sample.n:,} items; {what} divided by it."
            yield Guess("typo", with_formulas(scenario, formulas), text, f"Make {where} the sum of the table.")


def slips(digits: str, freely: bool) -> Iterator[str]:
    """What a number becomes when two neighbours are swapped or, `freely`, a digit is changed, lost or doubled."""
    places = [i for i, character in enumerate(digits) if character.isdigit()]
    for i in places:
        if not freely and i + 1 in places:
            yield digits[:i] + digits[i + 1] + digits[i] + digits[i + 2 :]
        for other in (*"0123456789", "", digits[i] * 2) if freely else ():
            yield digits[:i] + other + digits[i + 1 :]


def mistyped_figure(case: Case, scenario: Scenario, freely: bool = False) -> Iterator[Guess]:
    if len(case.wrong) != 1 or case.wrong[0].is_count or case.wrong_tables:
        return
    target = case.wrong[0]
    value, printed = scenario.predicts(target), target.printed
    if value is None or isinstance(value, Undefined) or printed.value is None or printed.unit.numerator != 1:
        return
    places = len(str(printed.unit.denominator)) - 1
    meant = decimal(value, places)
    variants = [*slips(meant, freely), *([] if freely else [meant.removeprefix("-") if value < 0 else f"-{meant}"])]
    variants = [text for text in dict.fromkeys(variants) if text != meant and len(text.partition(".")[2]) == places]
    if any(Fraction(text) == printed.value for text in variants) and (right := Printed.parse(meant)):
        text = f"{target.claim.printed.text} ({target.claim.where}) is a slip of the keys for {meant}."
        misprinted = replace(scenario, misprint=(target.claim, right))
        yield Guess("typo", misprinted, text, "Copy the figure again, or link it by a formula.", tried=len(variants))
