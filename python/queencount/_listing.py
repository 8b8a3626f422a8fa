"""Solutions as they are asked for."""

from __future__ import annotations

import os
from collections.abc import Iterator

from . import _native
from ._request import Request
from ._results import Solution


class Solutions(Iterator[Solution]):
    """Unlike a generator, it goes on after Ctrl-C, and does not seem to have ended."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._listing = _native.Listing(request)
        # A fork leaves the listing's thread behind, and an exception ends it. Then there is no such process.
        self._process: int | None = os.getpid()
        self._fetched = 0
        self._batch: Iterator[Solution] = iter(())
        self._has_ended = False

    def __next__(self) -> Solution:
        while True:
            for solution in self._batch:
                return solution
            if self._has_ended:
                raise StopIteration
            self._fetch()

    def _fetch(self) -> None:
        process, self._process = self._process, None
        to_skip = 0
        if process != os.getpid():
            self._listing, to_skip = _native.Listing(self._request), self._fetched
        batch = self._listing.next_batch()
        while batch and len(batch) <= to_skip:
            to_skip -= len(batch)
            batch = self._listing.next_batch()
        fetched = self._fetched + len(batch) - to_skip
        self._batch, self._fetched, self._has_ended = map(Solution, batch[to_skip:]), fetched, not batch
        self._process = os.getpid()
