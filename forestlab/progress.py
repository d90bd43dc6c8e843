"""How long work tells its caller where it is, without knowing who listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Listener = Callable[[str, float], None]
"""Gets a label and the fraction done. It may raise, which cancels the work."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_outer_step: ContextVar[tuple[str, float, float] | None] = ContextVar("outer_step", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside the block, on this thread, to `listener`."""
    listener_token, step_token = _listener.set(listener), _outer_step.set(None)
    try:
        yield
    finally:
        _listener.reset(listener_token)
        _outer_step.reset(step_token)


def track(steps: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Yield `steps` and report each one. A nested loop reports as part of the outer loop's step."""
    listener = _listener.get()
    if listener is None:
        yield from steps
        return
    outer = _outer_step.get()
    label, start, width = outer or (label, 0.0, 1.0)
    step_width = width / max(total, 1)
    try:
        for done, step in enumerate(steps):
            reached = min(start + done * step_width, 1.0)
            listener(label, reached)
            _outer_step.set((label, reached, step_width))
            yield step
    finally:
        _outer_step.set(outer)
