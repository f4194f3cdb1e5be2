"""Faults of particular packages, each reproduced by a formula or a change of table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from fourfold.auditing.case import Case, Guess, with_table
from fourfold.auditing.judge import Scenario
from fourfold.auditing.mistakes import with_formulas
from fourfold.model.catalogue import CATALOGUE, Formula
from fourfold.model.expression import Constant, Expr, Quantity, divide, sqrt, undefined
from fourfold.model.statistics.marginal import chi_square_p
from fourfold.model.terms import Terms
from fourfold.model.values import Undefined

_INT32 = 2**31 - 1


def _pspp_error(t: Terms) -> Expr:
    """Fleiss–Cohen–Everitt, but with r_i + c_j for c_i + r_j off the diagonal."""
    kappa, expected = t["cohen_kappa"], t["expected_agreement"]
    if isinstance(kappa.value, Undefined):
        return kappa
    x, n, indices = t.plain, t.n.value, range(t.size)
    spread = sum(
        Fraction(x.cell(i, j), n) * ((i == j) - Fraction(x.row(i) + x.column(j), n) * (1 - kappa.value)) ** 2
        for i in indices
        for j in indices
    )
    return sqrt((Quantity("S", spread) - (kappa - expected * (1 - kappa)) ** 2) / (t.n * (1 - expected) ** 2))


def _irr_alpha(name: str) -> Formula:
    def alpha(t: Terms) -> Expr:
        """Each item's pairs are not divided by m − 1, so N in the factor N − 1 is m − 1 times too large."""
        assert t.sample.panel
        ratings, spare = sum(t.sample.panel.pooled), len(t.sample.panel.raters) - 1
        return 1 - (1 - CATALOGUE[name].formula(t)) * divide(ratings * spare - 1, (ratings - 1) * spare, "one rating")

    return alpha


def _or_else(name: str, stand_in: int) -> Formula:
    def formula(t: Terms) -> Expr:
        right = CATALOGUE[name].formula(t)
        return Constant(stand_in) if isinstance(right.value, Undefined) else right

    return formula


def package_fault(case: Case, scenario: Scenario) -> Iterator[Guess]:
    table, panel = scenario.sample.table, scenario.sample.panel
    wrong = {(target.names[0], target.part) for target in case.wrong}
    names, alphas = {name for name, _ in wrong}, [name for name in case.doubted if name.startswith("krippendorff")]

    def fault(changed: Scenario | dict[str, Formula], text: str, remedy: str) -> Guess:
        return Guess(
            "package_fault", with_formulas(scenario, changed) if isinstance(changed, dict) else changed, text, remedy
        )

    if table and ("cohen_kappa", "se") in wrong:
        text = "PSPP's CROSSTABS exchanges the row and column margins in kappa's standard error."
        yield fault({"kappa_se": _pspp_error}, text, "Take the standard error from another package.")
    if case.printout.package == "PSPP" and {("auc", "lower"), ("auc", "upper")} & wrong:
        text = "PSPP's ROC interval is headed 95% but uses z = 1.645, so it is a 90% interval."
        level = replace(scenario, level=Fraction(9, 10))
        yield replace(
            fault(level, text, "Work it out as the area ± 1.96 standard errors."),
            cause="confidence_level package_fault",
        )
    if table and table.k > 2 and "pabak" in names:
        text = (
            f"epiR and pycm print 2 Po − 1 as PABAK for any table. For {table.k} categories it is (k Po − 1) / (k − 1)."
        )
        habits = replace(scenario.habits, anyway=("pabak",))
        yield fault(replace(scenario, habits=habits), text, "Report Brennan–Prediger's coefficient instead.")
    if table and max(map(int.__mul__, table.row_totals, table.column_totals)) > _INT32 and "cohen_kappa" in names:
        text = "epiR's integer counts overflow once a row total × a column total passes 2³¹ − 1, so it prints NA."
        null_error = scenario.figures()["kappa_se_null"]
        overflow: dict[str, Formula] = {
            "expected_agreement": lambda t: undefined("overflow"),
            "kappa_se_null": lambda t: Constant(null_error),
        }
        yield fault(overflow, text, "Convert the counts first: storage.mode(table) <- 'double'.")
    if panel and alphas and (panel.ratings >= 0).all():
        text = "On complete data from three or more raters, irr and DescTools do not divide each item's pairs by m − 1, so alpha is too low."
        yield fault({name: _irr_alpha(name) for name in alphas}, text, "Use irrCAC or the Python package krippendorff.")
    if alphas and isinstance(scenario.figures().get(alphas[0]), Undefined):
        text = "irr and DescTools print an alpha of 1 when only one category occurs; it is undefined."
        yield fault({name: _or_else(name, 1) for name in alphas}, text, "Report it as undefined.")
    if table and "stuart_maxwell_statistic" in names:
        kept = [i for i in range(table.k) if table.row_totals[i] != table.column_totals[i]]
        if 1 < len(kept) < table.k:
            text = "irr's stuart.maxwell.mh drops a category whose two margins are equal, together with its items."
            yield fault(with_table(scenario, table.reordered(kept)), text, "Use DescTools::StuartMaxwellTest.")
    if (
        table
        and table.k > 2
        and {"stuart_maxwell_statistic", "bowker_statistic"} & names
        and not all(map(all, table.counts))
    ):
        halves = table.with_counts([[2 * count or 1 for count in row] for row in table.counts])
        shifted: dict[str, Formula] = {}
        for test in ("stuart_maxwell", "bowker"):  # both statistics are proportional to the counts
            value = with_table(scenario, halves).figures()[f"{test}_statistic"]
            shifted[f"{test}_statistic"] = lambda t, value=value: Constant(value) / 2  # type: ignore[misc]
        shifted["stuart_maxwell_p"] = lambda t: chi_square_p(t["stuart_maxwell_statistic"], t.size - 1)
        yield fault(shifted, "statsmodels' SquareTable puts 0.5 in every empty cell.", "Pass shift_zeros=False.")
    if table and table.k == 2 and not table.row_totals[1] and "ppv" in names:
        text = "caret works out the PPV through the specificity, so it prints NA when there is no actual negative."
        yield fault({"ppv": lambda t: t["specificity"]}, text, "Use TP / (TP + FP).")
    if table and isinstance(scenario.figures()["cohen_kappa"], Undefined) and ("cohen_kappa", "se") in wrong:
        yield fault(
            {"kappa_se": _or_else("kappa_se", 0)}, "psych sets an undefined variance to 0.", "Report it as undefined."
        )
    if (
        panel
        and (panel.ratings < 0).any()
        and {"brennan_prediger", "gwet_ac1", "gwet_ac2_linear", "gwet_ac2_quadratic"} & names
    ):
        wider = replace(panel, categories=(*panel.categories, "(gap)"), positions=None)
        text = "With pandas 3, irrCAC counts a gap as one more category."
        yield fault(
            replace(scenario, sample=replace(scenario.sample, panel=wider)), text, "Pass categories= to irrCAC."
        )
