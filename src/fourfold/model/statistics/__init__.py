"""The catalogue's entries, in the order in which they are shown."""

from fourfold.model.statistics import agreement, averages, classifier, marginal, pooled, ranking, weighted

__all__ = ["agreement", "averages", "classifier", "marginal", "pooled", "ranking", "weighted"]
