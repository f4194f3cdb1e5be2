"""The right value of each figure, from textbook formulas and with none of the code under test.

A value is NaN where undefined, and a tuple where more than one method is recognised.
"""

from decimal import Decimal
from itertools import combinations

import numpy as np
from scipy import stats


def values(study):
    with np.errstate(all="ignore"):
        if study.kind in ("raters", "gaps"):
            return many_raters(study)
        z = stats.norm.ppf(0.5 + study.level / 2)
        table = np.array(study.table(), float)
        found = agreement(table, study.weights, z) | classification(table, study.level, z)
        return found | ranking(study, z) if study.scored else found


def kappa(table, w):
    """Kappa and its Fleiss-Cohen-Everitt standard error, for agreement weights `w`."""
    p = table / table.sum()
    rows, columns = p.sum(1), p.sum(0)
    chance = rows @ w @ columns
    value = ((w * p).sum() - chance) / (1 - chance)
    terms = w - np.add.outer(w @ columns, rows @ w) * (1 - value)
    variance = ((p * terms**2).sum() - (value - chance * (1 - value)) ** 2) / table.sum()
    return value, np.sqrt(max(variance, 0)) / (1 - chance)


def agreement(table, weights, z):
    n, k = table.sum(), len(table)
    rows, columns = table.sum(1) / n, table.sum(0) / n
    po, pe, shares = np.trace(table) / n, rows @ columns, (rows + columns) / 2
    value, se = kappa(table, np.eye(k))
    pi, gwet = (po - shares @ shares) / (1 - shares @ shares), shares @ (1 - shares) / (k - 1)
    null = np.sqrt((pe + pe**2 - (rows * columns) @ (rows + columns)) / n) / (1 - pe)
    simple = np.sqrt(po * (1 - po) / n) / (1 - pe)
    both = table + table.T
    bowker = np.nansum(np.triu((table - table.T) ** 2 / both, 1))
    shift = (rows - columns)[:-1] * n
    maxwell = shift @ np.linalg.pinv((np.diag(both.sum(1)) - both)[:-1, :-1]) @ shift
    found = {
        "observed_agreement": po,
        "expected_agreement": pe,
        "cohen_kappa": value,
        "kappa_se": se,
        "kappa_se_null": null,
        "kappa_se_cohen": simple,
        "kappa_lower": tuple(value - z * error for error in (se, null, simple)),
        "kappa_upper": tuple(value + z * error for error in (se, null, simple)),
        "scott_pi": pi,
        "gwet_ac1": (po - gwet) / (1 - gwet),
        "brennan_prediger": (k * po - 1) / (k - 1),
        "krippendorff_alpha_nominal": 1 - (1 - pi) * (1 - 0.5 / n),
        "bowker_statistic": bowker,
        "bowker_p": stats.chi2.sf(bowker, k * (k - 1) / 2),
        "stuart_maxwell_statistic": maxwell,
        "stuart_maxwell_p": stats.chi2.sf(maxwell, k - 1),
    }
    if weights:
        distance = abs(np.subtract.outer(range(k), range(k))) / (k - 1)
        found["weighted"], found["weighted_se"] = kappa(table, 1 - distance ** (1 if weights == "linear" else 2))
    if k == 2:
        b, c = table[0, 1], table[1, 0]
        found["pabak"] = 2 * po - 1
        found["mcnemar_statistic"] = (bowker, max(abs(b - c) - 1, 0) ** 2 / (b + c))
        found["mcnemar_p"] = tuple(stats.chi2.sf(found["mcnemar_statistic"], 1))
        found["mcnemar_exact_p"] = min(1, 2 * stats.binom.cdf(min(b, c), b + c, 0.5))
    return found


def classification(table, level, z):
    n, hits, actual, predicted = table.sum(), np.diag(table), table.sum(1), table.sum(0)
    terms = {"precision": hits / predicted, "recall": hits / actual, "f1": 2 * hits / (actual + predicted)}
    spread = np.sqrt((n**2 - actual @ actual) * (n**2 - predicted @ predicted))
    found = {"mcc": (n * hits.sum() - actual @ predicted) / spread, "balanced_accuracy": terms["recall"].mean()}
    for name, term in terms.items():
        found |= {f"{name}_macro": term.mean(), f"{name}_weighted": term @ actual / n, f"{name}_micro": hits.sum() / n}
    rates = {"accuracy": (hits.sum(), n)}
    if len(table) == 2:
        rates |= {"sensitivity": (hits[0], actual[0]), "specificity": (hits[1], actual[1])}
        rates |= {"ppv": (hits[0], predicted[0]), "npv": (hits[1], predicted[1])}
        se, sp = terms["recall"]
        found |= {"f1": terms["f1"][0], "youden_j": se + sp - 1, "prevalence": actual[0] / n}
        found |= {"lr_positive": se / (1 - sp), "lr_negative": (1 - se) / sp}
    for name, (x, m) in rates.items():
        half, tail = z * np.sqrt(x * (m - x) / m + z**2 / 4), (1 - level) / 2
        found[name] = x / m
        found[f"{name}_lower"], found[f"{name}_upper"] = ((x + z**2 / 2 + h) / (m + z**2) for h in (-half, half))
        found[f"{name}_clopper_pearson_lower"] = stats.beta.ppf(tail, x, m - x + 1) if x else 0
        found[f"{name}_clopper_pearson_upper"] = stats.beta.isf(tail, x + 1, m - x) if x < m else 1
    return found


def ranking(study, z):
    cases, controls = (np.array([s for a, s in study.rows if a == label]) for label in study.labels)
    wins = (np.sign(np.subtract.outer(cases, controls)) + 1) / 2
    auc, se = wins.mean(), np.sqrt(wins.mean(1).var(ddof=1) / len(cases) + wins.mean(0).var(ddof=1) / len(controls))
    precisions = [(cases >= s).sum() / ((cases >= s).sum() + (controls >= s).sum()) for s in cases]
    return {"auc": auc, "auc_lower": auc - z * se, "auc_upper": auc + z * se, "average_precision": np.mean(precisions)}


def many_raters(study):
    counts = np.array([[row.count(label) for label in study.labels] for row in study.rows], float)
    m, totals, n = counts.sum(1), counts.sum(0), counts.sum()
    alike = (counts * (counts - 1)).sum(1) / (m - 1)
    found = {"krippendorff_alpha_nominal": 1 - (n - alike.sum()) * (n - 1) / (n**2 - totals @ totals)}
    if study.kind == "raters":
        po, pe = (alike / m).mean(), totals @ totals / n**2
        marks = [np.equal.outer(column, study.labels).astype(float) for column in np.array(study.rows, object).T]
        pairs = list(combinations(marks, 2))
        chance = np.mean([a.mean(0) @ b.mean(0) for a, b in pairs])
        found |= {"fleiss_kappa": (po - pe) / (1 - pe), "conger_kappa": (po - chance) / (1 - chance)}
        found["light_kappa"] = np.mean([kappa(a.T @ b, np.eye(len(totals)))[0] for a, b in pairs])
    return found


def right(text, value, truncated=False):
    """Whether a printed figure is within half a unit of its last place or, if `truncated`, up to a unit short."""
    if isinstance(value, tuple):
        return any(right(text, one, truncated) for one in value)
    undefined = text.lower() in ("na", "nan")
    if undefined or not np.isfinite(value):
        return undefined and not np.isfinite(value)
    figure = Decimal(text.rstrip("%")).scaleb(-2 if text.endswith("%") else 0)
    unit = 10.0 ** figure.as_tuple().exponent
    return abs(float(figure) + (np.sign(value) * unit / 2 if truncated else 0) - value) <= unit / 2 + 1e-12


def differing(printed, found, truncated=False):
    return [name for name, text in printed.items() if not right(text, found[name], truncated)]
