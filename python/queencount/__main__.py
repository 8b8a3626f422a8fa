"""The `queencount` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command on this process's arguments, and returns its exit code."""
    # The command handles Ctrl-C itself. Python's handler would raise KeyboardInterrupt after it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = "queencount" if __name__ == "__main__" else sys.argv[0]
    return _native.main([program, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
