"""Turns Python's values into the words of the command. Only their types are judged here."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Callable, Protocol, SupportsFloat, SupportsIndex, Union, runtime_checkable

from ._results import Progress, Stopped

Square = Union[str, Sequence[SupportsIndex]]
ProgressOption = Union[bool, None, Callable[[Progress], object]]
Time = Union[str, SupportsFloat]
Report = Callable[[float, float, Union[float, None], str], object]


@runtime_checkable
class Event(Protocol):
    """A `threading.Event`, or one of `multiprocessing`."""

    def is_set(self) -> bool: ...


def integer(value: SupportsIndex, name: str) -> int:
    """It takes the integers of NumPy and Sage too."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    return operator.index(value)


def whole(value: SupportsIndex, name: str) -> str:
    # No bound is near this, and Python refuses to print far larger numbers.
    return str(max(-(10**30), min(integer(value, name), 10**30)))


def time(value: Time) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, SupportsFloat):
        raise TypeError(f"a time is a number of seconds or a text such as '5m', not {value!r}")
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"a time is a number of seconds from 0, not {value!r}")
    return f"{float(value) * 1e3:.0f}ms"


def square(value: Square) -> str:
    if isinstance(value, str):
        return value
    numbers = list(value) if isinstance(value, Iterable) else []
    if len(numbers) != 2:
        raise TypeError(f"{value!r} is no square: give a list of them, each like (4, 1) or 'b4'")
    return ",".join(whole(number, "a row or a column") for number in numbers)


def squares(values: Iterable[Square]) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"give a list of squares, such as [(4, 1), 'd5'], not {values!r}")
    return [square(value) for value in values]


def name(value: str, kind: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{kind} must be a name, not {value!r}")
    return value


class StatusLine:
    """Shows progress on stderr after a second. A notebook rewrites the line as a terminal does."""

    def __init__(self) -> None:
        self.width = 0

    def __call__(self, fraction: float, elapsed: float, remaining: float | None, words: str) -> None:
        if fraction < 1 and elapsed >= 1:
            self.width = max(self.width, len(words))
            print(f"\r{words:{self.width}}", end="", file=sys.stderr, flush=True)
        elif self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)


def report(progress: ProgressOption) -> Report | None:
    if progress is None or isinstance(progress, bool):
        return StatusLine() if progress else None
    if not callable(progress):
        raise TypeError(f"progress must be True, False or a function, not {progress!r}")
    return lambda fraction, elapsed, remaining, _: progress(Progress(fraction, elapsed, remaining))


def check_stop(stop: Event | None) -> Callable[[], None]:
    if stop is not None and not isinstance(stop, Event):
        raise TypeError(f"stop must be a threading.Event, not {stop!r}")

    def check() -> None:
        if stop is not None and stop.is_set():
            raise Stopped("stopped before the end")

    return check


@dataclass
class Request:
    """As `python/src/request.rs` reads it."""

    n: str | None
    check_stop: Callable[[], None]
    threads: str | None = None
    progress: Report | None = None
    queens: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    engine: str = "auto"
    kernel: str = "auto"
    branches: str | None = None
    split_rows: str | None = None
    squares: bool = False
    unique: bool = False


def of_board(
    n: SupportsIndex,
    queens: Iterable[Square],
    blocked: Iterable[Square],
    threads: SupportsIndex | None,
    progress: ProgressOption,
    stop: Event | None,
) -> Request:
    return Request(
        n=whole(n, "N"),
        check_stop=check_stop(stop),
        threads=None if threads is None else whole(threads, "a number of threads"),
        progress=report(progress),
        queens=squares(queens),
        blocked=squares(blocked),
    )
