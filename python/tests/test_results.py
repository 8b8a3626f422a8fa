import copy
import itertools
import json
import pickle
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

import queencount as q

COMMAND = str(Path(sys.executable).with_name("queencount"))


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def brute_force(n):
    def is_solution(columns):
        return all(len({column + sign * row for row, column in enumerate(columns)}) == n for sign in (1, -1))

    return list(filter(is_solution, itertools.permutations(range(n))))


@pytest.mark.parametrize("n", range(8))
def test_results_are_those_of_brute_force(n):
    expected = brute_force(n)
    assert list(q.solutions(n)) == expected
    assert q.count(n) == len(expected)
    assert [columns for columns in itertools.permutations(range(n)) if q.check(columns)] == expected
    assert q.squares(n) == [
        [sum(s[row] == column for s in expected) for column in range(n)] for row in range(n)
    ]
    assert q.unique(n) == len(list(q.solutions(n, unique=True)))


def test_squares_are_pairs_or_names_and_integers_may_be_numpys():
    expected = [s for s in brute_force(8) if s[0] == 1 and s[3] != 2]
    board = {"queens": np.array([[0, 1]]), "blocked": ["C5"]}
    assert list(q.solutions(np.int64(8), **board)) == expected
    assert q.count(8, **board) == sum(q.branches(8, 2, **board).values()) == len(expected) < 8


def test_a_listing_of_many_batches_is_the_commands():
    lines = command("list", "12").stdout.splitlines()
    assert [" ".join(map(str, solution)) for solution in q.solutions(12)] == lines


def test_columns_off_the_board_are_no_solution():
    for columns in ([2, 4, 1, 3], [1, -1, 0, 2], [1, 3 + 2**32, 0, 2]):
        assert q.check(columns) is False
        assert "off the 4x4 board" in q.flaw(columns)
    assert q.check([*range(1, 1000, 2), *range(0, 1000, 2)])


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (lambda: q.count(-1), "-1"),
        (lambda: q.count(10**5000), "33"),
        (lambda: q.count(8, threads=0), "8 -t 0"),
        (lambda: q.count(8, threads=5000), "8 -t 5000"),
        (lambda: q.count(8, queens=["a1", (5, 2)]), "8 --queen a1 --queen 5,2"),
        (lambda: q.solutions(8, blocked=[(-1, 0)]), "8 --block -1,0"),
        (lambda: q.branches(8, rows=3), "8 --branches 3"),
        (lambda: q.estimate(8, sample_for="soon"), "estimate 8 --sample-for soon"),
        (lambda: q.scale(8, repeat=0), "scale 8 --repeat 0"),
    ],
)
def test_a_bad_value_is_refused_in_the_commands_words(call, arguments):
    with pytest.raises(ValueError, match=r"\w") as refusal:
        call()
    assert str(refusal.value) in command(*arguments.split()).stderr


@pytest.mark.parametrize(
    "call",
    [
        lambda: q.count(8.0),
        lambda: q.count("8"),
        lambda: q.count(True),
        lambda: q.count(8, queens="b4"),
        lambda: q.count(8, queens=(0, 1)),
        lambda: q.count(8, queens=[(0, 1, 2)]),
        lambda: q.count(8, progress="yes"),
        lambda: q.count(8, journal=5),
        lambda: q.count(8, engine=None),
        lambda: q.check("1302"),
        lambda: q.check({1, 3, 0, 2}),
        lambda: q.check([1.5]),
        lambda: q.scale(8, threads=4),
    ],
)
def test_a_bad_type_is_refused(call):
    with pytest.raises(TypeError):
        call()


def test_a_journal_is_the_commands_and_its_faults_are_named(tmp_path):
    journal = tmp_path / "j"
    assert q.count(14, journal=journal) == int(command("merge", str(journal)).stdout) == 365596
    with pytest.raises(ValueError, match="N=14"):
        q.count(13, journal=journal)
    assert q.count(8, journal=tmp_path / "new" / "j") == 92
    with pytest.raises(OSError, match="cannot"):
        q.count(8, journal=journal / "j")
    journal.write_text(journal.read_text().replace("\n7 ", "\n7 1"))
    with pytest.warns(RuntimeWarning, match="damaged"):
        assert q.count(14, journal=str(journal)) == 365596


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_pictures_are_the_commands_and_outlive_a_pickle(tmp_path):
    solution, squares, study = next(q.solutions(6)), q.squares(6), q.scale(10, threads=[2], repeat=2)
    for result in (solution, squares, study):
        assert ET.fromstring(result._repr_svg_()).tag.endswith("svg")
        for twin in (pickle.loads(pickle.dumps(result)), copy.copy(result)):
            assert (twin, twin._repr_svg_()) == (result, result._repr_svg_())
    assert squares._repr_svg_() == command("6", "--squares", "--export-svg", "-").stdout
    (tmp_path / "study").write_text(json.dumps(study.report))
    assert "speedup" in command("compare", str(tmp_path / "study")).stdout
    assert "Karp-Flatt" in repr(study)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_standard_study_has_a_score():
    assert q.scale(threads=[1], repeat=1).score["one_thread"] > 0


def test_the_command_has_its_exit_codes():
    ran = [command("8"), command("check", "0", "1"), command("33"), command("--version")]
    assert [each.returncode for each in ran] == [0, 1, 2, 0]
    assert [ran[0].stdout, ran[3].stdout] == ["92\n", f"queencount {q.__version__}\n"]
    assert subprocess.check_output([sys.executable, "-m", "queencount", "4..5"]) == b"4 2\n5 10\n"


@pytest.mark.parametrize("rows", [1, 2])
def test_each_branch_has_the_solutions_and_the_count_that_the_command_gives(rows):
    listed = json.loads(command("list", "8", "--block", "0,0", "--branches", str(rows), "--json").stdout)
    found = list(q.branch_solutions(8, rows, blocked=[(0, 0)]))
    assert {branch.columns: branch.count for branch in found} == q.branches(8, rows, blocked=[(0, 0)])
    assert [branch.solutions for branch in found] == [
        [tuple(row.index("Q") for row in board) for board in branch["solutions"]] for branch in listed
    ]
    with pytest.raises(ValueError, match="1 or 2"):
        q.branch_solutions(8, 3)


def test_an_estimate_takes_a_breakdown_and_a_study_its_split_rows():
    total, squares, branches = (
        q.estimate(21, sample_for=0, **asked) for asked in [{}, {"squares": True}, {"branches": 2}]
    )
    assert len({total.memory_bytes, squares.memory_bytes, branches.memory_bytes}) == 3
    with pytest.raises(ValueError, match="cannot be combined"):
        q.estimate(12, branches=1, squares=True)
    report = q.scale(10, threads=[1], repeat=1, split_rows=1).report
    assert (report["engine"], report["split_rows"], report["tasks"]) == ("backtrack", 1, 5)


def test_a_board_is_drawn_with_its_coordinates_at_any_size_that_can_be_seen():
    def drawn(n, tag):
        # Columns two apart are a solution wherever N is prime to 6.
        svg = q.Solution(2 * row % n for row in range(n))._repr_svg_()
        return svg and [element.text for element in ET.fromstring(svg).findall(f"{{*}}{tag}")]

    assert drawn(5, "text") == list("0011223344")
    assert [len(drawn(n, "use")) for n in (5, 35, 301)] == [5, 35, 301]
    assert drawn(301, "text")[::2] == [str(line) for line in range(0, 301, 20)]
    assert drawn(1001, "use") is None
    assert q.Solution([0, 1, 2, 3])._repr_svg_() is None
