import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import queencount as q


def python(script, *arguments):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", script, *arguments]
    return subprocess.run(command, check=False, capture_output=True, text=True, timeout=120)


def test_threads_that_share_a_listing_get_each_solution_once():
    expected = list(q.solutions(12))
    for _ in range(5):
        listing = q.solutions(12)
        with ThreadPoolExecutor(4) as pool:
            shares = list(pool.map(list, [listing] * 4))
        assert sorted(solution for share in shares for solution in share) == expected


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_listing_cannot_be_copied(duplicate):
    listing = q.solutions(6)
    with pytest.raises(TypeError, match="make a list"):
        duplicate(listing)
    assert len(list(listing)) == 4


@pytest.mark.parametrize(
    "call",
    [
        lambda stop: q.count(27, stop=stop),
        lambda stop: q.unique(27, stop=stop),
        lambda stop: q.branches(25, stop=stop),
        lambda stop: q.squares(25, stop=stop),
        lambda stop: q.estimate(26, sample_for="1h", stop=stop),
        lambda stop: q.scale(25, stop=stop),
        lambda stop: sum(1 for _ in q.solutions(32, stop=stop)),
    ],
)
def test_an_event_stops_work_on_another_thread(call):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(call, stop)
        threading.Timer(0.2, stop.set).start()
        with pytest.raises(q.Stopped):
            work.result(timeout=120)
    with pytest.raises(TypeError, match="Event"):
        call(True)


@pytest.mark.parametrize(
    "call",
    ["q.count(26)", "q.count(26, progress=lambda _: time.sleep(0.2))", "sum(1 for _ in q.solutions(32))"],
)
def test_python_exits_quietly_while_a_daemon_thread_counts(call):
    # The object's slow end keeps Python exiting for longer than the thread waits between two looks.
    script = f"""
import threading, time, queencount as q
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.4)
time.slow = Slow()
threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.3)
"""
    ran = python(script)
    assert (ran.returncode, ran.stderr) == (0, "")


@pytest.mark.parametrize("end", ["raise LookupError", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_a_process_that_is_forked_during_a_count_does_not_keep_its_journal(tmp_path, end):
    script = f"""
import os, signal, sys, time, queencount as q
def fork(_):
    ready, is_ready = os.pipe()
    child = os.fork()
    if child == 0:
        os.closerange(0, 3)
        os.write(is_ready, b".")
        time.sleep(120)
        os._exit(0)
    os.read(ready, 1)
    print(child, flush=True)
    {end}
q.count(25, journal=sys.argv[1], progress=fork)
"""
    child, stop = int(python(script, tmp_path / "j").stdout), threading.Event()
    try:
        with pytest.raises(q.Stopped):
            q.count(25, journal=tmp_path / "j", progress=lambda _: stop.set(), stop=stop)
    finally:
        os.kill(child, signal.SIGKILL)


def test_a_child_that_returns_from_a_progress_function_gets_an_exception():
    script = """
import os, queencount as q
children = []
def fork(_):
    if not children:
        children.append(os.fork())
try:
    count = q.count(19, threads=1, progress=fork)
    os.wait()
    print(count)
except RuntimeError as error:
    print(error, q.count(8), flush=True)
"""
    assert python(script).stdout.splitlines() == [
        "this process was forked during the work, which goes on only in its parent 92",
        "4968057848",
    ]


def test_the_default_threads_are_those_that_the_caller_may_use():
    def on_one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        return q.estimate(16, sample_for=0).threads

    if q.estimate(16, sample_for=0).threads < 2:
        pytest.skip("it needs two cores")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(on_one_core).result() == 1
