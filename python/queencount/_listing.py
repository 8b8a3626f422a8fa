"""Solutions as they are asked for."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NoReturn

from . import _native
from ._request import Request
from ._results import Branch, Solution


class Solutions(Iterator[Solution]):
    """Unlike a generator, it goes on after Ctrl-C, and does not seem to have ended.

    Threads may share it. Each solution then goes to one of them.
    """

    def __init__(self, request: Request) -> None:
        self._request = request
        self._listing = _native.Listing(request)
        # A fork leaves the listing's thread behind, and an exception ends it. Then there is no such process.
        self._process: int | None = os.getpid()
        self._fetched = 0
        self._batch: Iterator[Solution] = iter(())
        self._has_ended = False
        # One for each process, since a thread that a fork leaves behind never releases its lock.
        self._locks: dict[int, threading.Lock] = {}

    def __next__(self) -> Solution:
        while True:
            batch = self._batch
            # No Python code runs within this step, so no two threads get the same solution.
            for solution in batch:
                return solution
            with self._locks.setdefault(os.getpid(), threading.Lock()):
                # Another thread may have fetched the next batch meanwhile.
                if self._batch is batch:
                    if self._has_ended:
                        raise StopIteration
                    self._fetch()

    def move_one_to(self, found: list[Solution]) -> bool:
        """Appends the next solution, if there is one. No Ctrl-C can fall between taking it and storing it."""
        before = len(found)
        while True:
            found.extend(islice(self._batch, 1))
            if len(found) > before or self._has_ended:
                return len(found) > before
            self._fetch()

    def __reduce__(self) -> NoReturn:
        raise TypeError("solutions that are being listed cannot be copied or pickled: make a list of them")

    def _next_batch(self) -> list[bytes]:
        try:
            while True:
                self._request.check_stop()
                if (batch := self._listing.next_batch()) is not None:
                    return batch
        except BaseException:
            self._listing.stop()
            raise

    def _fetch(self) -> None:
        process, self._process = self._process, None
        to_skip = 0
        if process != os.getpid():
            self._listing, to_skip = _native.Listing(self._request), self._fetched
        batch = self._next_batch()
        while batch and len(batch) <= to_skip:
            to_skip -= len(batch)
            batch = self._next_batch()
        fetched = self._fetched + len(batch) - to_skip
        self._batch, self._fetched, self._has_ended = map(Solution, batch[to_skip:]), fetched, not batch
        self._process = os.getpid()


class BranchSolutions(Iterator[Branch]):
    """The solutions, gathered by branch. Like `Solutions`, it goes on after Ctrl-C, and threads may share it."""

    def __init__(self, request: Request, branches: list[tuple[int, ...]]) -> None:
        self._solutions = Solutions(request)
        self._waiting = deque(branches)
        # Solutions of the next branch, and then perhaps one of a later branch.
        self._found: list[Solution] = []
        self._locks: dict[int, threading.Lock] = {}

    def __next__(self) -> Branch:
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            if not self._waiting:
                raise StopIteration
            columns = self._waiting[0]

            def has_passed_the_branch() -> bool:
                return bool(self._found) and self._found[-1][: len(columns)] != columns

            while not has_passed_the_branch() and self._solutions.move_one_to(self._found):
                pass
            count = len(self._found) - has_passed_the_branch()
            branch = Branch(columns, count, self._found[:count])
            self._found = self._found[count:]
            self._waiting.popleft()
            return branch

    def __reduce__(self) -> NoReturn:
        raise TypeError("branches that are being listed cannot be copied or pickled: make a list of them")
