"""The Python face. The command line calls these same functions."""

from fourfold.api.commands import agree, audit, classify, reconstruct
from fourfold.api.result import Result

__all__ = ["Result", "agree", "audit", "classify", "reconstruct"]
