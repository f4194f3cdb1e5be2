"""Kappa's interval when items come in clusters: whole clusters are resampled, and pairs stay intact."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold import progress
from fourfold.model.expression import Constant
from fourfold.model.panel import Panel, weighted_counts
from fourfold.model.statistics.agreement import beyond_chance
from fourfold.model.values import Undefined

RESAMPLES = 10_000
_DRAWS_AT_ONCE = 1 << 20
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Resampled:
    kappas: Floats  # of the resamples in which kappa is defined
    clusters: int
    seed: int

    def percentile(self, share: Fraction) -> float | Undefined:
        if self.clusters < 2:
            return Undefined("there is only one cluster")
        if not len(self.kappas):
            return Undefined("kappa is undefined in every resample")
        return float(np.quantile(self.kappas, float(share)))

    def __str__(self) -> str:
        return (
            f"{RESAMPLES:,} resamples of {self.clusters:,} clusters with seed {self.seed}; "
            f"{RESAMPLES - len(self.kappas):,} had an undefined kappa and were left out"
        )


@dataclass(frozen=True, eq=False)
class Clusters:
    """For each cluster: its items, its agreements, then two sets of totals by category whose product is chance."""

    totals: Floats
    copies: NDArray[np.int64] | None = None  # how many clusters each row stands for, if not one
    _by_seed: dict[int, Resampled] = field(default_factory=dict)

    @classmethod
    def of_pairs(
        cls, cluster: NDArray[Any], first: NDArray[Any], second: NDArray[Any], weights: Any, k: int
    ) -> Clusters:
        size = int(cluster.max(initial=0)) + 1
        rows, columns = (
            np.bincount(cluster * k + side, weights, size * k).reshape(size, k) for side in (first, second)
        )
        agreed = np.bincount(cluster, weights * (first == second), size)
        return cls(np.column_stack([rows.sum(axis=1), agreed, rows, columns]))

    @classmethod
    def of_panel(cls, cluster: NDArray[Any], panel: Panel) -> Clusters:
        totals, start = np.zeros((int(cluster.max(initial=0)) + 1, 2 + 2 * panel.k)), 0
        for votes, weights in panel.votes():
            size = votes.sum(axis=1)
            agreed = (votes * (votes - 1)).sum(axis=1) / (size * (size - 1)).clip(1)
            shares = votes / size.clip(1)[:, None]
            items = np.column_stack([size > 1, agreed, shares, shares]) * weights[:, None]
            np.add.at(totals, cluster[start : start + len(votes)], items)
            start += len(votes)
        return cls(totals)

    def resampled(self, seed: int) -> Resampled:
        if seed not in self._by_seed:
            self._by_seed[seed] = self._resample(seed)
        return self._by_seed[seed]

    def _resample(self, seed: int) -> Resampled:
        # Sorted, so that the order of the rows cannot change the answer.
        filled = self.totals.any(axis=1)
        kinds, which = np.unique(self.totals[filled], axis=0, return_inverse=True)
        copies = weighted_counts(which.ravel(), None if self.copies is None else self.copies[filled], len(kinds))
        count, random = int(copies.sum()), np.random.default_rng(seed)
        if not count:
            return Resampled(np.empty(0), 0, seed)
        few_kinds = len(kinds) * 8 < count  # then drawing how many of each kind beats drawing each cluster
        kind_of = np.repeat(np.arange(len(kinds)), 0 if few_kinds else copies)
        batch, kappas = max(_DRAWS_AT_ONCE // (len(kinds) if few_kinds else count), 1), []
        for done in range(0, RESAMPLES, batch):
            progress.report(f"Resampling: {done:,} of {RESAMPLES:,}")
            size = min(batch, RESAMPLES - done)
            if few_kinds:
                drawn = random.multinomial(count, copies / count, size)
            else:
                picks = kind_of[random.integers(count, size=(size, count))] + len(kinds) * np.arange(size)[:, None]
                drawn = np.bincount(picks.ravel(), minlength=size * len(kinds)).reshape(size, -1)
            kappas.append(_kappas(drawn @ kinds))
        every = np.concatenate(kappas)
        return Resampled(every[~np.isnan(every)], count, seed)


def _kappas(totals: Floats) -> Floats:
    rows, columns = np.split(totals[:, 2:], 2, axis=1)
    observed = Constant(totals[:, 1]) / Constant(totals[:, 0])
    expected = Constant((rows * columns).sum(axis=1)) / Constant(rows.sum(axis=1) * columns.sum(axis=1))
    kappas: Floats = beyond_chance(observed, expected).value
    return kappas
