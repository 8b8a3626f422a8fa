import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import queencount as q


def units_in(journal):
    return len(journal.read_text().splitlines()) - 1 if journal.exists() else 0


def interrupted(arguments, is_ready):
    # A test run in the background would hand its ignoring of Ctrl-C down.
    with subprocess.Popen(
        ["env", "--default-signal", *arguments], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(is_ready() or time.sleep(0.01) for _ in range(6000))
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[1], process.returncode
        finally:
            process.kill()


def test_ctrl_c_raises_with_the_journal_saved(tmp_path):
    journal, units = tmp_path / "j", 0
    for _ in range(2):
        script = f"import queencount; queencount.count(25, journal={str(journal)!r})"
        errors, _ = interrupted([sys.executable, "-c", script], lambda: units_in(journal) > units)  # noqa: B023
        assert errors.endswith("KeyboardInterrupt\n")
        units = units_in(journal)
    assert len({line.split()[0] for line in journal.read_text().splitlines()}) == units + 1


def test_the_command_handles_ctrl_c_itself(tmp_path):
    journal, command = tmp_path / "j", Path(sys.executable).with_name("queencount")
    errors, code = interrupted([command, "25", "--journal", journal], lambda: units_in(journal) > 0)
    assert code == 3
    assert errors.endswith(f"  {command} 25 --journal {journal}\n")


@pytest.mark.parametrize(
    "call",
    [
        lambda: q.count(27),
        lambda: q.estimate(26, sample_for="1h"),
        lambda: q.scale(25),
        lambda: sum(1 for _ in q.solutions(32)),
    ],
)
def test_a_signals_exception_ends_any_work(call):
    def ring(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(TimeoutError):
        call()
    signal.signal(signal.SIGALRM, before)


def test_progress_comes_on_the_callers_thread_and_its_exception_stops_the_count(tmp_path):
    seen = []
    assert q.count(18, progress=lambda progress: seen.append((threading.get_ident(), progress))) == 666090624
    assert {thread for thread, _ in seen} == {threading.get_ident()}
    assert seen[-1][1].fraction == 1

    def stop(progress):
        raise LookupError(progress)

    # The second call finds the journal free.
    for _ in range(2):
        with pytest.raises(LookupError):
            q.count(25, progress=stop, journal=tmp_path / "j")


def test_other_threads_run_during_a_count():
    has_run = threading.Event()
    timer = threading.Timer(0.01, has_run.set)
    timer.start()
    # With no callback, only a released GIL lets the timer run.
    q.count(19, threads=1)
    assert has_run.is_set()


def test_the_status_line_shows_the_time_left_and_is_cleared(capsys):
    report = q._request.report(True)
    report(0.5, 2.0, 2.0, "50.0% done")
    report(1.0, 4.0, 0.0, "100.0% done")
    assert capsys.readouterr().err == "\r50.0% done\r          \r"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_after_a_fork():
    expected, begun = list(q.solutions(11)), q.solutions(11)
    assert (q.count(16), next(begun)) == (14772512, expected[0])
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(q.count, [8, 15, 16]).get(timeout=60) == [92, 2279184, 14772512]
    child = os.fork()
    if child == 0:
        os._exit(list(begun) != expected[1:])
    assert os.waitpid(child, 0)[1] == 0
    assert list(begun) == expected[1:]


def test_a_listing_goes_on_after_an_interruption(monkeypatch):
    class Interrupted:
        def next_batch(self):
            raise KeyboardInterrupt

        def stop(self):
            pass

    expected, listing, listed = list(q.solutions(12)), q.solutions(12), []
    for _ in range(3):
        listed.append(next(listing))
        monkeypatch.setattr(listing, "_listing", Interrupted())
        with pytest.raises(KeyboardInterrupt):
            listed.extend(listing)
    assert [*listed, *listing] == expected
    assert list(listing) == []
