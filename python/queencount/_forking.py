"""Keeps a running count's journal from the processes that are forked meanwhile.

A child shares each open file of its parent, and so its lock. If the parent were then killed, the count could
not resume for as long as the child lived.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_journals: list[str | bytes] = []


@contextmanager
def kept_from_children(journal: str | os.PathLike[str] | None) -> Iterator[None]:
    paths = [] if journal is None else [os.path.abspath(journal)]
    _journals.extend(paths)
    try:
        yield
    finally:
        for path in paths:
            _journals.remove(path)


if sys.platform != "win32":
    import fcntl

    def _is_a_counts_own(descriptor: int, journal: str | bytes) -> bool:
        flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
        is_appended_to = flags & os.O_APPEND != 0 and flags & os.O_RDWR != 0
        return is_appended_to and os.path.samestat(os.fstat(descriptor), os.stat(journal))

    def _close_journals() -> None:
        for journal in _journals:
            for descriptor in map(int, os.listdir("/dev/fd")):
                # The listing has its own descriptor, which is closed by now.
                with suppress(OSError):
                    if _is_a_counts_own(descriptor, journal):
                        os.close(descriptor)

    os.register_at_fork(after_in_child=_close_journals)
