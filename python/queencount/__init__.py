"""Counts the solutions of the N-Queens problem exactly, on every core and the widest vectors.

>>> count(8)
92

N goes from 0 to 32. Rows and columns count from 0, and row 0 is the top row. Where a function has one of
these arguments, it means the same:

queens, blocked
    Given queens and forbidden squares, each as `(row, column)` or as a name such as `"b4"`.
threads
    The default is every core that the calling thread may use.
progress
    True shows a line on stderr. A function gets a `Progress` about ten times a second, on the caller's
    thread. If it raises an exception, the work stops and the caller gets it.
stop
    A `threading.Event`. Setting it ends the work within two seconds, and the call raises `Stopped`.
journal
    A file that records the work as it is done, so that the same call resumes after any stop.

They release the GIL. Ctrl-C stops them on the main thread, and `stop` on any. Bad input raises ValueError or
TypeError, a journal that cannot be read or written OSError, and a result that fails a check RuntimeError.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import fields, replace
from typing import SupportsIndex

from . import _native, _request, _waiting
from ._forking import kept_from_children
from ._listing import BranchSolutions, Solutions
from ._request import Event, ProgressOption, Request, Square, Time
from ._results import Branch, Estimate, Progress, Solution, Squares, Stopped, Study

__all__ = [
    "Branch",
    "Estimate",
    "Progress",
    "Solution",
    "Squares",
    "Stopped",
    "Study",
    "branch_solutions",
    "branches",
    "check",
    "count",
    "estimate",
    "flaw",
    "scale",
    "solutions",
    "squares",
    "unique",
]

__version__: str = _native.VERSION


def _count(request: Request, journal: str | os.PathLike[str] | None) -> list[str]:
    with kept_from_children(journal):
        return _waiting.result(_native.count(request, journal), request)


def count(
    n: SupportsIndex,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    threads: SupportsIndex | None = None,
    progress: ProgressOption = False,
    stop: Event | None = None,
    journal: str | os.PathLike[str] | None = None,
    engine: str = "auto",
    kernel: str = "auto",
) -> int:
    """The number of solutions. That of an empty board is checked against the published one.

    `engine` and `kernel` take the names that the command's flags do.

    >>> count(8, queens=["b4", "d5"])
    2
    """
    request = _request.of_board(n, queens, blocked, threads, progress, stop)
    request = replace(request, engine=_request.name(engine, "engine"), kernel=_request.name(kernel, "kernel"))
    return int(json.loads(_count(request, journal)[0])["count"])


def unique(
    n: SupportsIndex,
    *,
    threads: SupportsIndex | None = None,
    progress: ProgressOption = False,
    stop: Event | None = None,
) -> int:
    """The number of solutions up to rotation and reflection.

    >>> unique(8)
    12
    """
    request = replace(_request.of_board(n, (), (), threads, progress, stop), unique=True)
    return int(json.loads(_count(request, None)[0])["count"])


def branches(
    n: SupportsIndex,
    rows: SupportsIndex = 1,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    threads: SupportsIndex | None = None,
    progress: ProgressOption = False,
    stop: Event | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> dict[tuple[int, ...], int]:
    """The solutions under each non-attacking start of 1 or 2 `rows`, by its columns, in rising order.

    >>> branches(4)
    {(0,): 0, (1,): 1, (2,): 1, (3,): 0}
    """
    request = _request.of_board(n, queens, blocked, threads, progress, stop)
    [report] = _count(replace(request, branches=_request.whole(rows, "rows")), journal)
    return {tuple(branch["columns"]): int(branch["count"]) for branch in json.loads(report)["branches"]}


def squares(
    n: SupportsIndex,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    threads: SupportsIndex | None = None,
    progress: ProgressOption = False,
    stop: Event | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> Squares:
    """The solutions that have a queen on each square, as a list of rows. A notebook shows a heat map.

    >>> squares(8)[0]
    [4, 8, 16, 18, 18, 16, 8, 4]
    """
    request = replace(_request.of_board(n, queens, blocked, threads, progress, stop), squares=True)
    report, heat_map = _count(request, journal)
    return Squares(([int(text) for text in row] for row in json.loads(report)["squares"]), heat_map)


def solutions(
    n: SupportsIndex,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    unique: bool = False,
    threads: SupportsIndex | None = None,
    stop: Event | None = None,
) -> Iterator[Solution]:
    """The solutions in lexicographic order, found as they are asked for. A notebook draws each as a board.

    With `unique`, only the least of each one's rotations and reflections.

    >>> next(solutions(6))
    (1, 3, 5, 0, 2, 4)
    """
    request = replace(_request.of_board(n, queens, blocked, threads, None, stop), unique=bool(unique))
    return Solutions(request)


def branch_solutions(
    n: SupportsIndex,
    rows: SupportsIndex = 1,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    threads: SupportsIndex | None = None,
    stop: Event | None = None,
) -> Iterator[Branch]:
    """Each branch that `branches` counts, with its solutions. A branch is searched when it is asked for.

    >>> list(branch_solutions(4))[1]
    Branch(columns=(1,), count=1, solutions=[(1, 3, 0, 2)])
    """
    request = _request.of_board(n, queens, blocked, threads, None, stop)
    columns = _native.branch_columns(replace(request, branches=_request.whole(rows, "rows")))
    return BranchSolutions(request, [tuple(branch) for branch in columns])


def flaw(columns: Iterable[SupportsIndex]) -> str | None:
    """Why queens in these columns, from the top row down, are no solution, or None if they are one.

    >>> flaw([0, 1])
    'the queens on 0,0 (a2) and 1,1 (b1) attack each other along a diagonal'
    """
    if isinstance(columns, (str, Mapping, AbstractSet)) or not isinstance(columns, Iterable):
        raise TypeError(f"a solution is a sequence of columns, such as [1, 3, 0, 2], not {columns!r}")
    numbers = [_request.integer(column, "a column") for column in columns]
    for row, column in enumerate(numbers):
        if not 0 <= column < 2**32:
            return f"the queen on row {row} is off the {len(numbers)}x{len(numbers)} board"
    return _native.flaw(numbers)


def check(columns: Iterable[SupportsIndex]) -> bool:
    """Whether queens in these columns, from 0, solve the board that has a row for each. `flaw` says why not.

    >>> check([1, 3, 0, 2])
    True
    """
    return flaw(columns) is None


def estimate(
    n: SupportsIndex,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    branches: SupportsIndex | None = None,
    squares: bool = False,
    threads: SupportsIndex | None = None,
    sample_for: Time = 5,
    progress: ProgressOption = False,
    stop: Event | None = None,
) -> Estimate:
    """Projects the time and memory of a count, from real work of about `sample_for` seconds.

    With `branches` of 1 or 2 rows, or with `squares`, it is for that count. The threads may be more than this
    machine has.
    """
    request = _request.of_board(n, queens, blocked, threads, progress, stop)
    rows = None if branches is None else _request.whole(branches, "branches")
    request = replace(request, branches=rows, squares=bool(squares))
    report = json.loads(_waiting.result(_native.estimate(request, _request.time(sample_for)), request)[0])
    report["core_hours_range"] = tuple(report["core_hours_range"])
    return Estimate(**{field.name: report[field.name] for field in fields(Estimate)})


def scale(
    n: SupportsIndex | None = None,
    *,
    threads: Iterable[SupportsIndex] = (),
    repeat: SupportsIndex | None = None,
    sample_for: Time | None = None,
    weak: bool = False,
    split_rows: SupportsIndex | None = None,
    progress: ProgressOption = False,
    stop: Event | None = None,
    engine: str = "auto",
    kernel: str = "auto",
) -> Study:
    """Times the count on several numbers of `threads`, in `repeat` rounds. A notebook shows the plot.

    With no N it runs the standard study, which takes about a minute and has a score. With `sample_for`, it
    times so many seconds of a large board's work, and with `weak`, that once for each thread. With
    `split_rows`, it backtracks with one task for each placement of that many rows.
    """
    if isinstance(threads, str) or not isinstance(threads, Iterable):
        raise TypeError(f"give a list of numbers of threads, such as [1, 2, 4], not {threads!r}")
    request = Request(
        n=None if n is None else _request.whole(n, "N"),
        check_stop=_request.check_stop(stop),
        progress=_request.report(progress),
        engine=_request.name(engine, "engine"),
        kernel=_request.name(kernel, "kernel"),
        split_rows=None if split_rows is None else _request.whole(split_rows, "split_rows"),
    )
    work = _native.scale(
        request,
        [_request.whole(number, "a number of threads") for number in threads],
        None if repeat is None else _request.whole(repeat, "a number of rounds"),
        None if sample_for is None else _request.time(sample_for),
        bool(weak),
    )
    report, table, plot = _waiting.result(work, request)
    return Study(json.loads(report), table, plot)
