"""Write a corpus of real package printouts on random synthetic data, with the verdict an audit should reach on each.

Half are consistent and half have one planted cause. The main figures of each are read back and compared with
oracle.py: all must be right in a consistent printout, and at least one must be wrong in a discrepant one.

Needs pandas, scikit-learn, statsmodels and pycm; pspp on the path; and R with irr, psych, vcd, DescTools, caret,
e1071, yardstick, pROC and epiR.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import oracle
import studies
from printers import CALLS, FAULTY, PSPP, PYTHON
from reports import REPORTS, SLIPS, report
from runners import Runner, fill, read

CAUSES = sorted({*studies.MISTAKES, *(cause for cause, _, _ in SLIPS.values()), "package_fault"})
HALF = 76
ATTEMPTS = 400
# An echoed command would state the setting used, and the figures would then be right for what the printout claims.
SILENT = ("weights", "confidence_level", "positive_class", "other_statistic")
# These cannot be told from other causes by a single figure.
MANY_FIGURES = ("rows_omitted", "rows_duplicated", "typo", "truncation")
NEED_ROWS = ("rows_omitted", "rows_duplicated", "header_counted")
SAME_FIGURES = {"score_direction": ["positive_class"], "auc_from_labels": ["other_statistic"]}


def kind_for(printer, kinds, rng):
    return rng.choice([kind for kind in printer.kinds.split() if kind in kinds.split()])


def suits(printer, cause, kinds):
    traits = printer.traits.split()
    return bool(set(printer.kinds.split()) & set(kinds)) and not (
        ("bare" in traits and cause in SILENT)
        or ("both" in traits and cause == "positive_class")
        or ("named" in traits and cause == "weights")
        or ("fixed" in traits and cause in ("missing_policy", "label_variants", "header_counted"))
        or ("luck" in traits and printer.package == "PSPP")
        or (cause == "undefined_as_zero" and printer.package not in ("scikit-learn", "script"))
        or (cause == "confidence_level" and "@level" not in printer.code and printer.code != "prose")
    )


def plan_consistent(printer, rng):
    true = studies.draw(kind_for(printer, printer.kinds, rng), rng)
    untidy = rng.choice([studies.with_blanks, studies.with_variants, *[None] * 8])
    if untidy and true.kind in ("pair2", "pairk", "class2", "classk"):
        true = untidy(true, rng)
        return printer, true, true, [], "The file has blanks or label variants, which were cleaned first."
    return printer, true, true, [], "The call and its data are right."


def plan_discrepant(cause, way, rng):
    if way in FAULTY:
        true = studies.draw(kind_for(way, way.kinds, rng), rng)
        return way, true, true, *way.fault[1:]
    if way != "data":
        _, kinds, note = SLIPS[way]
        true = studies.draw(rng.choice(kinds.split()), rng)
        also = {"averaging": ["other_statistic"]}.get(cause, ["averaging"] if way == "balanced" else [])
        return rng.choice(REPORTS), true, replace(true, slip=way), also, note
    mistake, kinds = studies.MISTAKES[cause]
    # Scripts suit nearly every cause, and would crowd out the packages' own layouts in an even draw.
    pool = REPORTS if rng.random() < 0.2 else CALLS
    printer = rng.choice([printer for printer in pool if suits(printer, cause, kinds)])
    true, seen, note = mistake(studies.draw(kind_for(printer, " ".join(kinds), rng), rng), rng)
    also = SAME_FIGURES.get(cause, [])
    if cause == "typo":
        also = ["rows_duplicated" if len(seen.rows) > len(true.rows) else "rows_omitted"]
    elif cause in NEED_ROWS[:2] and len(counts_changed(true, seen)) == 1:
        also = ["typo"]
    return printer, true, seen, also, note


def counts_changed(true, seen):
    before, after = Counter(true.rows), Counter(seen.rows)
    return (before - after) + (after - before)


def ways(cause):
    found = [printer for printer in FAULTY if printer.fault[0] == cause]
    found += [slip for slip in SLIPS if SLIPS[slip][0] == cause]
    return found + ["data"] * (cause in studies.MISTAKES)


def run(runner, printer, seen, cause, rng):
    if printer in REPORTS:
        return report(printer.code, seen, rng)
    echo = "bare" in printer.traits or (cause not in SILENT and rng.random() < 0.45)
    language = runner.r
    if printer.package in {call.package for call in PYTHON + PSPP}:
        language = runner.pspp if printer.package == "PSPP" else runner.python
    text = language(fill(printer.code, seen, rng.choice([3, 4])), seen, echo)
    return text, read(printer, seen, text)


def sound(printer, true, seen, cause, printed):
    """Whether the printout shows the planted cause, or none, and nothing besides."""
    if not seen.slip and not printer.fault:
        predicted = oracle.values(seen)
        if cause == "undefined_as_zero":
            predicted |= {name: 0 for name in ("ppv", "mcc") if np.isnan(predicted[name])}
        if unexpected := oracle.differing(printed, predicted):
            if "luck" not in printer.traits:
                print(f"discarded {printer.code!r}: unexpected {unexpected} in {printed}", file=sys.stderr)
            return False
    if not cause:
        return True
    wrong = oracle.differing(printed, oracle.values(true))
    if cause not in ("confidence_level", "package_fault") and not any(
        "_lower" not in n and "_upper" not in n for n in wrong
    ):
        return False  # Limits alone could pass as another method of finding an interval.
    return bool(wrong) and len(printed) >= (3 if cause in MANY_FIGURES else 1)


def coincidences(true, printed):
    """Simple causes that happen to give every printed figure too."""
    found = [] if oracle.differing(printed, oracle.values(true), truncated=True) else ["truncation"]
    for cause in ("transposed", "positive_class", "tie_rule", "weights", "category_order"):
        mistake, kinds = studies.MISTAKES[cause]
        if true.kind in kinds and not oracle.differing(printed, oracle.values(mistake(true, None)[1])):
            found.append(cause)
    return found


def make(runner, out, name, cause, way, rng):
    """Write one printout and give its manifest entry. `way` is the printer, or how the cause is planted."""
    for _ in range(ATTEMPTS):
        printer, true, seen, also, note = plan_discrepant(cause, way, rng) if cause else plan_consistent(way, rng)
        if "ge" in printer.traits.split() and seen.rule != "ge":
            continue
        text, printed = run(runner, printer, seen, cause, rng)
        if printed and sound(printer, true, seen, cause, printed):
            break
    else:
        raise RuntimeError(f"No sound printout in {ATTEMPTS} attempts for {cause or 'a consistent case'}: {way}")
    (out / f"{name}.txt").write_text(text.rstrip("\n") + "\n", encoding="utf-8")
    countable = not (true.scored or true.stored or len(true.columns) > 2 or cause in NEED_ROWS)
    weighted = {"weighted": f"weighted_kappa_{true.weights}", "weighted_se": f"weighted_kappa_{true.weights}_se"}
    if cause == "score_direction" and "average_precision" in printed:
        also = []  # Unlike the area, it tells a reversed score from the other positive class.
    package = printer.package
    if printer in REPORTS:
        package = "statsmodels" if true.kind in ("pair2", "pairk", "raters") else "scikit-learn"
        note += f" A script printed the figures ({printer.code})."
    return {
        "file": f"{name}.txt",
        "package": package,
        "view": "agree" if true.kind in studies.AGREE else "classify",
        "args": studies.arguments(true, out, name, countable and (cause == "typo" or rng.random() < 0.4)),
        "expect": "discrepant" if cause else "consistent",
        "cause": cause,
        "also_accept": sorted({*also, *coincidences(true, printed)} - {cause}) if cause else [],
        "note": note,
        "printed": {weighted.get(key, key): figure for key, figure in printed.items()},
    }


def deal(items, count, rng):
    """`count` of the items, using each once before any is used again."""
    return [item for _ in range(count // len(items) + 1) for item in rng.sample(items, len(items))][:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, metavar="OUT_DIR")
    parser.add_argument("seed", type=int, nargs="?", default=1, metavar="SEED")
    parser.add_argument("--rscript", default="Rscript", metavar="PATH")
    options = parser.parse_args()
    for program in (options.rscript, "pspp"):
        if not shutil.which(program):
            parser.error(f"{program} was not found")
    warnings.simplefilter("ignore")  # The planted mistakes provoke scikit-learn's warnings on purpose.
    rng = random.Random(options.seed)
    jobs = [(None, printer) for printer in deal(REPORTS, 18, rng) + deal(CALLS, HALF - 18, rng)]
    for cause, count in Counter(deal(CAUSES, HALF, rng)).items():
        jobs += [(cause, way) for way in deal(ways(cause), count, rng)]
    rng.shuffle(jobs)
    (options.out / "data").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, closing(Runner(options.rscript, folder)) as runner:
        manifest = [make(runner, options.out, f"{i:03}", *job, rng) for i, job in enumerate(jobs, 1)]
    (options.out / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {len(manifest)} printouts to {options.out}")


if __name__ == "__main__":
    main()
