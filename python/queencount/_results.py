"""What the functions return. Those that have a picture draw themselves in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _native


class Stopped(Exception):
    """The work was ended by its `stop` event. A journal holds what was done."""


class Progress(NamedTuple):
    """How far the work has come: a fraction from 0 to 1, the seconds so far, and those left if known."""

    fraction: float
    elapsed: float
    remaining: float | None


class Solution(tuple[int, ...]):
    """The column of each row's queen, from the top row down."""

    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        return _native.draw(list(self)) if sorted(self) == list(range(len(self))) else None


@dataclass(frozen=True)
class Branch:
    """The solutions whose first queens stand in these columns, and how many they are."""

    columns: tuple[int, ...]
    count: int
    solutions: list[Solution]


class Squares(list[list[int]]):
    """For each row and column, the solutions that have a queen there."""

    def __init__(self, rows: Iterable[list[int]], heat_map: str | None = None) -> None:
        super().__init__(rows)
        self._heat_map = heat_map

    def _repr_svg_(self) -> str | None:
        return self._heat_map


@dataclass(frozen=True)
class Estimate:
    """What a count would take. The times are projections, and `seconds` is that on its `threads`."""

    n: int
    core_hours: float
    core_hours_range: tuple[float, float]
    threads: int
    seconds: float
    memory_bytes: int
    shards: int
    engine: str
    kernel: str


@dataclass(frozen=True, repr=False)
class Study:
    """Times on several numbers of threads. It prints as the command's table."""

    report: dict[str, Any]
    """All that `queencount scale --json` gives. Saved as JSON, it opens in `queencount compare`."""
    _table: str = field(compare=False)
    _plot: str = field(compare=False)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One for each number of threads, with `threads`, `median_seconds`, `speedup` and more."""
        return list(self.report["rows"])

    @property
    def score(self) -> dict[str, Any] | None:
        """That of the standard study, with `one_thread` and `all_threads`."""
        return dict(self.report["score"]) if self.report["score"] else None

    def __repr__(self) -> str:
        return self._table.rstrip()

    def _repr_svg_(self) -> str:
        return self._plot
