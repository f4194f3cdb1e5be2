"""What a user's own script prints from scikit-learn and statsmodels: dicts, JSON, CSV, frames, lines and prose."""

import json
import re
from decimal import ROUND_DOWN, Decimal
from string import Formatter

import numpy as np
import pandas as pd
from calls import Printer
from scipy import stats
from sklearn import metrics
from statsmodels.stats import inter_rater
from statsmodels.stats.proportion import proportion_confint

KINDS = "pair2 pairk ordinal raters class2 cut classk scores"
STYLES = ["dict", "json", "csv", "series", "frame", "markdown", "lines", "log", "prose", "prose", "prose"]
REPORTS = [Printer("script", KINDS, style) for style in STYLES]

# The first label is used as a key and the others in text.
LABELS = {
    "accuracy": "accuracy|Accuracy|Overall accuracy",
    "sensitivity": "recall|Recall|Sensitivity|TPR",
    "specificity": "specificity|Specificity|TNR",
    "ppv": "precision|Precision|PPV",
    "npv": "npv|NPV|Negative predictive value",
    "f1": "f1|F1|F1-score|F1 Score",
    "mcc": "mcc|MCC|Matthews correlation coefficient",
    "balanced_accuracy": "balanced_accuracy|Balanced accuracy",
    "cohen_kappa": "kappa|Cohen's kappa|Kappa|Cohen's κ",
    "observed_agreement": "observed_agreement|Observed agreement|Raw agreement",
    "expected_agreement": "expected_agreement|Expected agreement|Chance agreement",
    "weighted": "weighted_kappa|Weighted kappa",
    "fleiss_kappa": "fleiss_kappa|Fleiss' kappa|Fleiss kappa",
    "auc": "roc_auc|AUC|ROC AUC|AUROC",
    "average_precision": "average_precision|Average precision",
    "precision_macro": "precision_macro|Macro precision|Precision (macro)",
    "recall_macro": "recall_macro|Macro recall|Recall (macro)",
    "f1_macro": "f1_macro|Macro-F1|F1 (macro)",
    "f1_weighted": "f1_weighted|Weighted F1|F1 (weighted)",
}
PROSE = [
    "The two raters agreed on {observed_agreement:%} of the {n} items (Cohen's κ = {cohen_kappa}).",
    (
        "Inter-rater reliability was assessed in {n} records: kappa was {cohen_kappa} (95% CI {kappa_lower} to "
        "{kappa_upper}), with an observed agreement of {observed_agreement:%}."
    ),
    (
        "Agreement between the readers (κ = {cohen_kappa}, SE = {kappa_se}, 95% CI [{kappa_lower}, {kappa_upper}]) is "
        "shown in Table 2."
    ),
    "For the severity grade, the weighted kappa was {weighted} and exact agreement was {observed_agreement:%}.",
    "Across {n} cases, agreement among the {m} raters gave a Fleiss' kappa of {fleiss_kappa}.",
    (
        "The test had a sensitivity of {sensitivity:%} (95% CI {sensitivity_lower:%}\N{EN DASH}{sensitivity_upper:%}) "
        "and a specificity of {specificity:%} (95% CI {specificity_lower:%}\N{EN DASH}{specificity_upper:%})."
    ),
    "Sensitivity, specificity, PPV and NPV were {sensitivity:%}, {specificity:%}, {ppv:%} and {npv:%}, respectively.",
    (
        "On the held-out set (n = {n}) our model reaches {accuracy:%} accuracy, with a precision of {ppv},\n"
        "a recall of {sensitivity} and an F1 score of {f1}."
    ),
    "The classifier achieved an accuracy of {accuracy:%} and a macro-averaged F1 of {f1_macro} (MCC = {mcc}).",
    "The area under the ROC curve was {auc} in the validation cohort of {n} patients.",
    "Discrimination was evaluated on {n} samples (AUROC = {auc}; average precision = {average_precision}).",
]
# Slips of the script itself: the cause, the kinds of data that allow it, and a note.
SLIPS = {
    "macro": ("averaging", "class2", "Macro averages were printed as the positive class's figures."),
    "support": ("averaging", "class2 classk", "Averages weighted by class size were printed under other names."),
    "scott": ("other_statistic", "pair2 pairk", "Scott's pi was printed as Cohen's kappa."),
    "balanced": ("other_statistic", "class2 classk", "Balanced accuracy was printed as accuracy."),
    "npv": ("other_statistic", "class2", "The negative predictive value was printed as specificity."),
    "rounded_kappa": ("early_rounding", "pair2 pairk", "Kappa came from agreements rounded to two places."),
    "rounded_f1": ("early_rounding", "class2", "F1 came from precision and recall rounded to two places."),
    "truncated": ("truncation", "pair2 class2 classk", "The figures were cut off instead of being rounded."),
    "swapped": ("typo", "pair2 class2 classk", "The last two digits of one figure were exchanged."),
}


def measure(study):
    if study.kind == "raters":
        return {"fleiss_kappa": inter_rater.fleiss_kappa(inter_rater.aggregate_raters(np.array(study.rows))[0])}
    if study.kind == "scores":
        y, s = [a == study.labels[0] for a, _ in study.rows], [s for _, s in study.rows]
        return {"auc": metrics.roc_auc_score(y, s), "average_precision": metrics.average_precision_score(y, s)}
    a, b = zip(*study.pairs(), strict=True)
    table = metrics.confusion_matrix(a, b, labels=study.labels)
    if study.kind == "ordinal":
        weighted = metrics.cohen_kappa_score(a, b, labels=study.labels, weights=study.weights)
        return {"weighted": weighted, "observed_agreement": metrics.accuracy_score(a, b)}
    return (agreement if study.kind.startswith("pair") else classification)(study, a, b, table)


def agreement(study, a, b, table):
    result = inter_rater.cohens_kappa(table)
    po, pe = metrics.accuracy_score(a, b), table.sum(0) @ table.sum(1) / table.sum() ** 2
    found = {"observed_agreement": po, "expected_agreement": pe, "cohen_kappa": result.kappa}
    if study.slip == "scott":
        return found | {"cohen_kappa": inter_rater.fleiss_kappa(inter_rater.aggregate_raters(np.array(study.rows))[0])}
    if study.slip == "rounded_kappa":
        return found | {"cohen_kappa": (round(po, 2) - round(pe, 2)) / (1 - round(pe, 2))}
    lower, upper = stats.norm.interval(study.level, result.kappa, result.std_kappa)
    return found | {"kappa_se": result.std_kappa, "kappa_lower": lower, "kappa_upper": upper}


def classification(study, a, b, table):
    balanced = metrics.balanced_accuracy_score(a, b)
    found = {"accuracy": balanced if study.slip == "balanced" else metrics.accuracy_score(a, b)}
    average = {"macro": "macro", "support": "weighted"}.get(study.slip)
    if study.kind == "classk":
        p, r, f, _ = metrics.precision_recall_fscore_support(a, b, average=average or "macro")
        found |= {"precision_macro": p, "recall_macro": r, "f1_macro": f}
        found["f1_weighted"] = metrics.f1_score(a, b, average="weighted")
    else:
        pos, neg = study.labels
        p, r, f, _ = metrics.precision_recall_fscore_support(a, b, average=average or "binary", pos_label=pos)
        if study.slip == "rounded_f1":
            f = 2 * round(p, 2) * round(r, 2) / (round(p, 2) + round(r, 2))
        npv = metrics.precision_score(a, b, pos_label=neg)
        specificity = npv if study.slip == "npv" else metrics.recall_score(a, b, pos_label=neg)
        found |= {"ppv": p, "sensitivity": r, "f1": f, "specificity": specificity, "npv": npv}
        for i, name in enumerate([] if average or study.slip == "npv" else ["sensitivity", "specificity"]):
            limits = proportion_confint(table[i, i], table[i].sum(), 1 - study.level, "wilson")
            found[f"{name}_lower"], found[f"{name}_upper"] = limits
    return found | {"mcc": metrics.matthews_corrcoef(a, b), "balanced_accuracy": balanced}


def figures(found, percent, places, slip, rng):
    """Each value as text, with the names in `percent` as percentages."""
    texts = {}
    for name, value in found.items():
        value, digits, sign = (100 * value, 1, "%") if name in percent else (value, places, "")
        if slip == "truncated":
            value = Decimal(f"{value:.12f}").quantize(Decimal(10) ** -digits, ROUND_DOWN)
        texts[name] = f"{value:.{digits}f}{sign}"
    if slip == "swapped":
        name = rng.choice(list(texts))
        texts[name] = re.sub(r"(\d)(\.?)(\d)(%?)$", r"\3\2\1\4", texts[name])
    return texts


def prose(study, found, rng):
    sizes = {"n": len(study.rows), "m": len(study.columns)}
    fields = {t: {name: spec for _, name, spec, _ in Formatter().parse(t) if name} for t in PROSE}
    sentence = rng.choice([t for t in PROSE if fields[t].keys() <= found.keys() | sizes.keys()])
    used = {name: value for name, value in found.items() if name in fields[sentence]}
    percent = [name for name in used if fields[sentence][name]]
    printed = figures(used, percent, 3 if study.slip else rng.choice([2, 3]), study.slip, rng)
    if rng.random() < 0.25:
        printed = {name: text if name in percent else text.removeprefix("0") for name, text in printed.items()}
    return sentence.replace(":%}", "}").format(**printed, **sizes), printed


def report(style, study, rng):
    """The text, and the figures in it by name."""
    found = measure(study)
    if style == "prose":
        return prose(study, found, rng)
    names = [name for name in found if name in LABELS]
    names = names[: rng.randint(min(4, len(names)), len(names))]
    keyed = style in ("dict", "json", "csv", "log") or (style in ("series", "frame") and rng.random() < 0.5)
    label = {name: LABELS[name].split("|")[0] if keyed else rng.choice(LABELS[name].split("|")[1:]) for name in names}
    rates = ["accuracy", "sensitivity", "specificity", "ppv", "npv", "observed_agreement"]
    percent = rates if style in ("lines", "markdown") and rng.random() < 0.4 else []
    printed = figures({name: found[name] for name in names}, percent, rng.choice([3, 4]), study.slip, rng)
    if style in ("dict", "json"):
        unrounded = not study.slip and rng.random() < 0.5
        printed = {name: repr(float(found[name] if unrounded else printed[name])) for name in names}
    texts = {label[name]: printed[name] for name in names}
    return layout(style, texts, rng), printed


def layout(style, texts, rng):
    if style in ("dict", "json"):
        numbers = {key: float(text) for key, text in texts.items()}
        if style == "json":
            return json.dumps(rng.choice([numbers, {"model": "v2", "metrics": numbers}]), indent=rng.choice([None, 2]))
        return str(rng.choice([numbers, {key: np.float64(value) for key, value in numbers.items()}]))
    if style == "series":
        return repr(pd.Series(texts, dtype=object))
    if style in ("csv", "frame"):
        frame = rng.choice([pd.DataFrame([texts]), pd.DataFrame(texts.items(), columns=["metric", "value"])])
        return frame.to_csv(index=False) if style == "csv" else frame.to_string()
    if style == "markdown":
        return "| Metric | Value |\n|---|---|\n" + "\n".join(f"| {key} | {text} |" for key, text in texts.items())
    if style == "log":
        start, between = rng.choice([("INFO eval: ", " "), ("Epoch 12/12 - ", " - "), ("[test] ", ", ")])
        return start + between.join(f"{key}={text}" for key, text in texts.items())
    line = rng.choice(["{}: {}", "{} = {}", "{:<34}{}", "  - {}: {}"])
    return "\n".join(line.format(key, text) for key, text in texts.items())
