//! `check` on whole files, and `--board`.

use serde_json::json;

use crate::shell::Shell;

#[test]
fn the_summary_counts_repeats_and_the_lines_that_were_passed_over() {
    let shell = Shell::new();
    let text = "Solutions:\n1 3 0 2\n[2, 4, 1, 3]\nFound 2 in 3 ms\n";
    let expected = "line 3: a repeat of the solution in line 2\n1 repeat, and 1 distinct\n2 solutions checked: 2 valid, 0 invalid; 2 lines passed over; N=4\n";
    assert_eq!(shell.feed("check", text).ends(0, "").out, expected);
    let report = shell
        .feed("check --json --complete", text)
        .ends(1, "1 is missing, and the first missing solution of N=4 is 2 0 3 1")
        .json();
    assert_eq!(
        json!([
            report["repeats"],
            report["lines_passed_over"],
            report["complete"],
            report["missing"],
            report["first_missing"]
        ]),
        json!([1, 2, false, "1", [2, 0, 3, 1]])
    );
}

#[test]
fn complete_needs_each_solution_of_one_size_once() {
    let shell = Shell::new();
    let all = shell.out("list 8");
    assert!(shell.feed("check --complete", all.clone()).ends(0, "").out.contains("every solution of N=8"));
    let missing = all.lines().nth(40).unwrap();
    shell.feed("check --complete", all.replace(missing, "")).ends(1, missing);
    shell
        .feed("check --complete", format!("{all}{missing}"))
        .ends(1, "is missing; the input has 1 repeat, first in line 93");
    shell.feed("check --complete", missing).ends(1, "91 are missing");
    shell.feed("check --complete", format!("{all}0 4 7 5 2 6 1\n")).ends(1, "N=7, not of N=8");
    shell.feed("check --complete", shell.out("list 19 --limit 1")).ends(1, "4968057847 are missing");
    shell.feed("check --complete", all + "2413").ends(2, "N=4 and N=8");
}

#[test]
fn the_sizes_are_named_and_some_can_be_required() {
    let shell = Shell::new();
    let text = "0 2 4 1 3\n1 3 0 2\n";
    shell.feed("check", text).ends(2, "line 2: this solution of N=4 stands among others of N=5");
    shell.feed("check", text).ends(2, "--size 5, or --size 4,5");
    assert!(shell.feed("check --size 4,5", text).ends(0, "").out.ends_with("; N=4, N=5\n"));
    shell.feed("check --size 4,5 --complete", shell.out("list 4") + &shell.out("list 5")).ends(0, "");
    shell.feed("check --size 4..6 --complete", shell.out("list 4") + &shell.out("list 5")).ends(1, "N=6");
    shell.refuses("check --size 0", "from 1 to 1000000");
    assert_eq!(shell.feed("check --json --size 4..5", text).json()["sizes"], json!([4, 5]));
    shell.feed("check --size 5", text).ends(1, "line 2: this is a board of N=4, not of N=5");
    shell.feed("check --size 4", "[0]\n[1, 3, 0, 2]\n").ends(1, "line 1: this is a board of N=1");
}

#[test]
fn an_argument_is_a_file_unless_it_is_a_solution() {
    let shell = Shell::new();
    shell.write("results.txt", "1 3 2 0\n");
    shell.write("2413", "1 3 2 0\n");
    shell.run("check results.txt").ends(1, "attack");
    shell.run("check 2413").ends(0, "");
    shell.refuses("check run-2413.txt", "there is no file named run-2413.txt");
    shell.refuses("check results.txt results.txt", "must be the only argument");
}

#[test]
fn a_size_that_is_given_as_an_argument_is_not_judged_as_a_solution() {
    let shell = Shell::new();
    shell.write("results.txt", "1 3 0 2\n");
    shell.refuses("check 8 --complete", "--size 8");
    shell.refuses("check 12", "--size 12");
    shell.refuses("check 4 results.txt", "--size 4");
    shell.run("check 1").ends(0, "");
    shell.run("check 2 1").ends(1, "attack");
}

#[test]
fn a_line_that_is_not_understood_exits_2_and_says_how_to_go_on() {
    let ran = Shell::new().feed("check", "1 3 0 2\n1 3 0.5 0 2\n").ends(2, "line 2: \"1 3 0.5 0 2\"");
    assert_eq!(ran.ends(2, "put \"# \" before it, or filter the file").out, "");
}

#[test]
fn an_ambiguous_line_names_both_formats() {
    let shell = Shell::new();
    let text = "1 2 4 1 3\n";
    shell.feed("check", text).ends(2, "--format columns or --format numbered");
    shell.feed("check --format numbered", text).ends(0, "");
    shell.feed("check --format columns", text).ends(1, "attack");
}

#[test]
fn a_board_comes_from_a_file_and_the_flags_add_to_it() {
    let shell = Shell::new();
    shell.write("b", "letting n = 8\nletting init = [[4, 1]]\n");
    assert_eq!(shell.run("count --board b --queen d5").ends(0, "b: 8×8, 1 queen, 0 blocked").out, "2\n");
    assert_eq!(shell.run("list --board b -q").err, "");
    assert_eq!(shell.out("list 8 --board b --block a1"), shell.out("list 8 --queen b4 --block a1"));
    assert_eq!(shell.json("estimate --board b --sample-for 1ms")["n"], 8);
    assert_eq!(shell.feed("--board -", ".*..\n....\n....\n....\n").ends(0, "").out, "1\n");
    shell.write("ragged", "...\n..\n");
    for (arguments, cause) in [
        ("9 --board b", "b: line 1: this is a board of N=8, not of N=9"),
        ("7..8 --board b", "range"),
        ("--board ragged", "ragged: line 2"),
        ("count", "<N>"),
    ] {
        shell.refuses(arguments, cause);
    }
}
