"""The catalogue's entries, in the order in which they are shown."""

from fourfold.model.statistics import agreement, averages, classifier, marginal, pooled, ranking, weighted

# isort: split
from fourfold.model.statistics import jackknife  # it adds intervals to the others

__all__ = ["agreement", "averages", "classifier", "jackknife", "marginal", "pooled", "ranking", "weighted"]
