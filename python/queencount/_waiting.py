"""Waits for native work on the caller's thread, which is where signals are seen and callbacks are called."""

from __future__ import annotations

import warnings

from . import _native
from ._request import Request


def result(work: _native.Work, request: Request) -> list[str]:
    """Any exception stops the work, and is raised once that has ended, so that its journal is saved and free."""
    try:
        while (reports := work.wait()) is not None:
            texts, progress = reports
            for text in texts:
                warnings.warn(text, RuntimeWarning, stacklevel=3)
            if progress is not None and request.progress is not None:
                request.progress(*progress)
            request.check_stop()
    except BaseException:
        work.stop()
        raise
    return work.result()
