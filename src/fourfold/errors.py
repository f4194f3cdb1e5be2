"""The one exception that users are meant to see."""

import re
from collections.abc import Iterable


class InputError(ValueError):
    """Bad or ambiguous input. The message names the place, the cause and the remedy."""

    @property
    def for_window(self) -> str:
        """Without the command line's options, which the message gives in brackets."""
        return re.sub(r" \(--[^()]*\)", "", str(self))


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: max(limit - 1, 1)]}…"


def quoted(text: str, limit: int = 60) -> str:
    """A user's text as it appears inside a message."""
    return f"'{clipped(text, limit)}'"


def listing(items: Iterable[str], limit: int = 8) -> str:
    """`a, b and c`, cut short after `limit` items."""
    names = list(items)
    if len(names) > limit:
        return f"{', '.join(names[:limit])} and {len(names) - limit:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
