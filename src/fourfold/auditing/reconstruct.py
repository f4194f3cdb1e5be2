"""Every 2×2 table of a given size that could have printed some figures.

With the first row's total fixed, each usual figure moves one way only as a or d grows. So over a box of a and d its
extremes lie at the corners, and a box whose corners miss a printed figure is dropped whole. The rest are halved.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold import progress
from fourfold.auditing.claims import Printout
from fourfold.auditing.judge import Scenario, Target
from fourfold.auditing.targets import settle
from fourfold.errors import InputError, listing
from fourfold.model.catalogue import CATALOGUE
from fourfold.model.figures import in_bulk
from fourfold.model.sample import Sample, Settings
from fourfold.model.table import Table

MAX_N, MAX_TABLES = 1_000_000, 1000
_MOST_CHECKED = 50_000
_BOXES_AT_ONCE = 1 << 13
_RATIOS = {"lr_positive", "lr_negative", "diagnostic_odds_ratio"}  # undefined only where they are infinite
# In the order in which they narrow the search most cheaply.
_MONOTONE = ["prevalence", "support", "sensitivity", "specificity", "false_positive_rate", "false_negative_rate", "true_positives", "true_negatives", "false_positives", "false_negatives", "accuracy", "observed_agreement", "pabak", "error_rate", "agreements", "disagreements", "prevalence_index", "bias_index", "detection_rate", "detection_prevalence", "ppv", "npv", "false_discovery_rate", "false_omission_rate", "f1", "positive_agreement", "negative_agreement", "youden_j", "balanced_accuracy", "brennan_prediger", "expected_agreement", "cohen_kappa", "scott_pi", "mcc", "lr_positive", "lr_negative", "diagnostic_odds_ratio", "total_cost"]
Boxes = NDArray[np.int64]  # five rows: the first row's total, then the least and greatest a, then d


@dataclass(frozen=True)
class Reconstruction:
    tables: list[Table]
    complete: bool
    unread: list[str]

    def __str__(self) -> str:
        return "\n".join([self.summary, *map(str, self.tables), *(f"Not understood: {line}" for line in self.unread)])

    @property
    def summary(self) -> str:
        if not self.tables:
            return (
                "No 2×2 table of this size can give these figures."
                if self.complete
                else "No table was found before the search was stopped."
            )
        lead = f"{len(self.tables):,} table{'s' * (len(self.tables) > 1)} can give these figures"
        return (
            f"{lead}:" if self.complete else f"At least {lead}; the search stopped there. More figures would narrow it."
        )


def _may_fit(boxes: Boxes, n: int, name: str, target: Target, settings: Settings) -> NDArray[np.bool_]:
    total = boxes[0].astype(float)
    a, d = boxes[[1, 1, 2, 2]].astype(float), boxes[[3, 4, 3, 4]].astype(float)
    corners = in_bulk(name, Table.of([[a, total - a], [n - total - d, d]]), settings)
    is_undefined = np.isnan(corners)
    least = np.fmin.reduce(corners) if name in _RATIOS else corners.min(axis=0)
    low, high = (float(bound) for bound in target.printed.bounds)
    slack = 1e-11 * max(abs(float(target.printed.value or 0)), 1)
    is_single = (boxes[1] == boxes[2]) | (boxes[3] == boxes[4])
    # A comparison with NaN is false, so a box with an undefined corner is kept.
    return ~(
        (least > high + slack)
        | (corners.max(axis=0) < low - slack)
        | (is_undefined.all(axis=0) & (is_single | (total % n == 0)))
    )  # type: ignore[no-any-return]


def _candidates(n: int, limits: Sequence[tuple[str, Target]], settings: Settings) -> Iterator[Table]:
    totals = np.arange(n + 1)
    waiting = [np.array([totals, 0 * totals, totals, 0 * totals, n - totals])]
    while waiting:
        progress.report("Searching the tables")
        boxes = waiting.pop()
        if boxes.shape[1] > _BOXES_AT_ONCE:
            waiting.append(boxes[:, _BOXES_AT_ONCE:])
            boxes = boxes[:, :_BOXES_AT_ONCE]
        for name, target in limits:
            boxes = boxes[:, _may_fit(boxes, n, name, target, settings)] if boxes.shape[1] else boxes
        is_one_table = (boxes[1] == boxes[2]) & (boxes[3] == boxes[4])
        for total, a, _, d, _ in boxes[:, is_one_table].T.tolist():
            yield Table.of([[a, total - a], [n - total - d, d]])
        if (boxes := boxes[:, ~is_one_table]).shape[1]:
            each = np.arange(boxes.shape[1])
            side = np.where(boxes[2] - boxes[1] >= boxes[4] - boxes[3], 1, 3)
            middle, upper = (boxes[side, each] + boxes[side + 1, each]) // 2, boxes.copy()
            boxes[side + 1, each], upper[side, each] = middle, middle + 1
            waiting.append(np.concatenate([boxes, upper], axis=1))


def reconstruct(n: int, printout: Printout, settings: Settings) -> Reconstruction:
    if not 1 <= n <= MAX_N:
        raise InputError(f"n must be a whole number from 1 to {MAX_N:,}.")
    example = Scenario(Sample(Table.of([[5, 3], [2, 7]]), settings=settings))
    targets = settle(printout, example.sample, is_labelled=False)
    answers = [next(example.answers(target), None) for target in targets]
    if unusable := [
        CATALOGUE[t.names[0]].title for t, answer in zip(targets, answers, strict=True) if t.doubt or not answer
    ]:
        raise InputError(f"A 2×2 table alone does not give {listing(dict.fromkeys(unusable))}. Leave it out.")
    limits = [
        (answer.entry.name, target)
        for target, answer in zip(targets, answers, strict=True)
        if answer
        and answer.entry.name in _MONOTONE
        and target.printed.value is not None
        and answer.figures.sample.categories == example.sample.categories
    ]
    if not limits:
        raise InputError("Give at least one figure such as kappa, agreement, sensitivity or specificity.")
    limits.sort(key=lambda limit: _MONOTONE.index(limit[0]))
    tables: list[Table] = []
    for checked, table in enumerate(_candidates(n, limits, settings)):
        scenario = Scenario(Sample(table, settings=settings))
        fits = all(map(scenario.reproduces, targets))
        if (fits and len(tables) == MAX_TABLES) or checked == _MOST_CHECKED:
            return Reconstruction(sorted(tables, key=lambda table: table.counts), False, printout.unread)
        tables += [table] * fits
    return Reconstruction(sorted(tables, key=lambda table: table.counts), True, printout.unread)
