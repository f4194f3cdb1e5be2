"""Progress and cancellation for slow work, without passing a callback through every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]
_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


class Cancelled(Exception):
    """Raised by a listener to stop the work that reports to it."""


def report(step: str) -> None:
    if listener := _listener.get():
        listener(step)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
