"""Random synthetic data sets, and the mistakes that can be made with them.

The kinds: `pair2`, `pairk` and `ordinal` have two raters; `raters` and `gaps` have three to five; `class2` and `classk`
have actual and predicted labels; `scores` has actual labels and scores, and `cut` adds a threshold.
"""

import csv
from collections import Counter
from dataclasses import dataclass, replace
from itertools import product

AGREE = ["pair2", "pairk", "ordinal", "raters", "gaps"]
BINARY = ["yes no", "positive negative", "malignant benign", "fraud legit", "include exclude", "1 0", "case control"]
NOMINAL = ["sport politics tech arts health", "walk bus car bike train", "anger joy fear sad calm", "A B C D E"]
ORDINAL = ["none mild moderate severe critical", "poor fair good great superb", "never rarely often daily always"]
RATERS = ["rater1 rater2 rater3 rater4 rater5", "ann bo cy dee eli", "coder_a coder_b coder_c coder_d coder_e"]


@dataclass(frozen=True)
class Study:
    kind: str
    labels: list  # The first is the positive class.
    columns: list
    rows: list  # A blank is "".
    weights: str = ""
    threshold: float = 0.5
    rule: str = "ge"
    level: float = 0.95
    slip: str = ""  # A mistake for the reporting script to make.
    stored: list | None = None  # The rows as they stand in the file, if untidy.

    @property
    def scored(self):
        return self.kind in ("scores", "cut")

    def pairs(self):
        if not self.scored:
            return [row[:2] for row in self.rows]
        ge = self.rule == "ge"
        return [(a, self.labels[0 if s > self.threshold or (ge and s == self.threshold) else 1]) for a, s in self.rows]

    def table(self):
        counts = Counter(self.pairs())
        return [[counts[a, b] for b in self.labels] for a in self.labels]


def draw(kind, rng):
    n = rng.randint(50, 320)
    k = 2 if kind in ("pair2", "class2", "scores", "cut") else rng.randint(2 if kind in ("raters", "gaps") else 3, 5)
    names = BINARY if k == 2 else [*ORDINAL, "1 2 3 4 5"] if kind == "ordinal" else NOMINAL
    labels = rng.choice(names).split()[:k]
    shares, skill = [rng.uniform(1, 3) for _ in labels], rng.uniform(0.5, 0.88)
    truths = rng.choices(labels, shares, k=n)
    habits = [[rng.uniform(1, 5) for _ in labels] for _ in range(5)]

    def rate(truth, rater):
        if rng.random() < skill:
            return truth
        near = [3 ** -abs(labels.index(truth) - i) if kind == "ordinal" else 1 for i in range(k)]
        return rng.choices(labels, [h * w for h, w in zip(habits[rater], near, strict=True)])[0]

    if kind in ("scores", "cut"):
        step, gap = rng.choice([10, 20, 100]), rng.uniform(0.08, 0.18)
        means = [0.5 + (gap if truth == labels[0] else -gap) for truth in truths]
        scores = [round(min(1, max(0, rng.gauss(mean, 0.2))) * step) / step for mean in means]
        columns = rng.choice(["outcome risk", "label prob", "diagnosis marker"]).split()
        cut = {"threshold": rng.choice([0.4, 0.5, 0.6]), "rule": rng.choice(["ge", "ge", "gt"])}
        return Study(kind, labels, columns, list(zip(truths, scores, strict=True)), **cut)
    if kind in ("raters", "gaps"):
        m = rng.randint(3, 5)
        rows = [tuple(rate(truth, j) for j in range(m)) for truth in truths[: 15 + n // 5]]
        if kind == "gaps":
            rows = [blank(row, rng) if i % 4 == 1 else row for i, row in enumerate(rows)]
        return Study(kind, labels, rng.choice(RATERS).split()[:m], rows + [(label,) * m for label in labels])
    rows = [(rate(truth, 0) if kind in AGREE else truth, rate(truth, 1)) for truth in truths]
    # Empty cells bring in conventions on which the packages differ, and those would blur the expected verdict.
    rows += [(label, label) for label in labels] if kind == "ordinal" else product(labels, labels)
    rng.shuffle(rows)
    columns = rng.choice(RATERS if kind in AGREE else ["actual predicted", "y_true y_pred", "truth model"]).split()[:2]
    return Study(kind, labels, columns, rows, weights=rng.choice(["linear", "quadratic"]) if kind == "ordinal" else "")


def blank(row, rng):
    gap = rng.randrange(len(row))
    return tuple("" if j == gap else value for j, value in enumerate(row))


def with_blanks(study, rng):
    stored = [blank(row, rng) if rng.random() < 0.06 else row for row in study.rows]
    return replace(study, rows=[row for row in stored if "" not in row], stored=stored)


def with_variants(study, rng):
    def vary(label):
        return rng.choice([label.capitalize(), label + " "]) if rng.random() < 0.05 else label

    return replace(study, stored=[tuple(map(vary, row)) for row in study.rows])


def as_read(study, rows):
    """Every distinct text in `rows` becomes a category."""
    extra = sorted({value for row in rows for value in row} - set(study.labels))
    return replace(study, rows=rows, labels=study.labels + extra)


def transposed(true, rng):
    return true, replace(true, rows=[(b, a) for a, b in true.rows]), "Actual and predicted classes were exchanged."


def positive_class(true, rng):
    return true, replace(true, labels=true.labels[::-1]), "The negative class was taken as the positive one."


def tie_rule(true, rng):
    rule = "gt" if true.rule == "ge" else "ge"
    return true, replace(true, rule=rule), f"The threshold was applied with the rule {rule} instead of {true.rule}."


def auc_ties(true, rng):
    nudge = rng.choice([-0.001, 0.001])
    rows = [(a, round(s + nudge * (a == true.labels[0]), 3)) for a, s in true.rows]
    return true, replace(true, rows=rows), f"Every tied pair counted as a {'win' if nudge > 0 else 'loss'}."


def score_direction(true, rng):
    rows = [(a, round(1 - s, 2)) for a, s in true.rows]
    return true, replace(true, rows=rows), "The probability of the negative class was used as the score."


def auc_from_labels(true, rng):
    rows = [(a, float(b == true.labels[0])) for a, b in true.pairs()]
    return replace(true, kind="cut"), replace(true, rows=rows), "The area is that of the thresholded predictions."


def undefined_as_zero(true, rng):
    true = replace(true, rows=[(a, true.labels[1]) for a, _ in true.rows])
    return true, true, "Nothing was predicted positive, and a figure that is 0/0 was printed as 0."


def weights(true, rng):
    used = "linear" if true.weights == "quadratic" else "quadratic"
    return true, replace(true, weights=used), f"The weights were {used} where {true.weights} ones were wanted."


def category_order(true, rng):
    return true, replace(true, labels=sorted(true.labels)), "The categories were weighted in alphabetical order."


def missing_policy(true, rng):
    if true.kind == "gaps":
        return true, replace(true, rows=[r for r in true.rows if "" not in r]), "Items with any gap were dropped."
    true = with_blanks(true, rng)
    fill, how = (true.labels[1], "as negative") if true.kind == "class2" else ("blank", "as a category")
    return true, as_read(true, [tuple(v or fill for v in row) for row in true.stored]), f"Blanks were counted {how}."


def label_variants(true, rng):
    true = with_variants(true, rng)
    return true, as_read(true, true.stored), "Labels differing in case or a trailing space were separate categories."


def confidence_level(true, rng):
    level = rng.choice([0.9, 0.99])
    return true, replace(true, level=level), f"The interval is a {level:.0%} one, which the printout does not say."


def rows_omitted(true, rng):
    count = rng.choice([1, rng.randint(2, 12), rng.randint(2, 12)])
    end, rows = rng.choice([("first", true.rows[count:]), ("last", true.rows[:-count])])
    return true, replace(true, rows=rows), f"The {end} {count} of the rows were left out."


def rows_duplicated(true, rng):
    count = rng.randint(2, 20)
    end, rows = rng.choice([("first", true.rows[:count]), ("last", true.rows[-count:])])
    return true, replace(true, rows=true.rows + rows), f"The {end} {count} rows were appended a second time."


def header_counted(true, rng):
    return true, as_read(true, [tuple(true.columns), *true.rows]), "The header line was read as one more item."


def typo(true, rng):
    counts = Counter(true.rows)
    cell = rng.choice(sorted(counts))
    right = str(counts[cell])
    slips = [right[:-2] + right[-2:][::-1], right[:-1] + rng.choice("123456789")]
    counts[cell] = int(rng.choice(slips))
    return true, replace(true, rows=list(counts.elements())), f"The count {right} was typed as {counts[cell]}."


# Each takes a study and gives the true study, the one that the package is shown, and a note.
MISTAKES = {
    mistake.__name__: (mistake, kinds.split())
    for mistake, kinds in [
        (transposed, "class2 classk"),
        (positive_class, "class2"),
        (tie_rule, "cut"),
        (auc_ties, "scores"),
        (score_direction, "scores"),
        (auc_from_labels, "scores"),
        (undefined_as_zero, "class2"),
        (weights, "ordinal"),
        (category_order, "ordinal"),
        (missing_policy, "pair2 pairk class2 gaps"),
        (label_variants, "pair2 pairk"),
        (confidence_level, "pair2 pairk class2 scores"),
        (rows_omitted, "pair2 pairk class2 classk ordinal"),
        (rows_duplicated, "pair2 pairk class2 classk"),
        (header_counted, "pair2 pairk"),
        (typo, "pair2 pairk class2"),
    ]
}


def write_csv(path, columns, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])


def arguments(study, out, name, as_table):
    """The command-line arguments for the true data, which are written under `out` unless they go as a table."""
    weighting = ["--weights", study.weights] if study.weights else []
    if as_table:
        counts = "/".join(",".join(map(str, row)) for row in study.table())
        return ["--table", counts, "--labels", ",".join(study.labels), *weighting]
    file = f"data/{name}.csv"
    write_csv(out / file, study.columns, study.stored or study.rows)
    if study.kind in AGREE:
        order = ["--order", ",".join(study.labels)] if study.weights else []
        return [file, "--raters", *study.columns, *order, *weighting]
    args = [file, "--actual", study.columns[0], "--score" if study.scored else "--predicted", study.columns[1]]
    if len(study.labels) == 2:
        args += ["--positive", study.labels[0]]
    if study.kind == "cut":
        args += ["--threshold", str(study.threshold), *(["--rule", "gt"] if study.rule == "gt" else [])]
    return args
