//! A long count that saves itself.

use std::fs;

use serde_json::json;

use crate::forge::miscount;
use crate::running::{Running, after, wait_until};
use crate::shell::{Ran, Shell};

const N23: &str = "state/queencount/n23.journal";

/// A small board takes the same path if its journal is there. This one has a `share` of the count, such as `0/2`.
fn begun(n: u32, share: &str) -> (Shell, String) {
    let (shell, name) = (Shell::new(), format!("state/queencount/n{n}.journal"));
    fs::create_dir_all(shell.path("state/queencount")).unwrap();
    shell.out(&format!("{n} --journal share --shard {share}"));
    shell.run(&format!("merge share -o {name}"));
    (shell, name)
}

#[test]
fn a_long_count_saves_itself_and_the_same_command_resumes() {
    let shell = Shell::new();
    let mut units = 0;
    for remark in ["saves its work in", "resumes from"] {
        let running = Running::start(&shell, "23 -t 1");
        wait_until(|| shell.read(N23).lines().count() > units + 1);
        let ran = running.signal("TERM").ends(3, remark).ends(3, N23).ends(3, "To resume");
        assert!(units == 0 || ran.err.contains(&format!("with {units} of")), "{ran:?}");
        units = shell.read(N23).lines().count() - 1;
    }
}

#[test]
fn a_count_that_resumed_says_so_and_removes_its_journal() {
    let (shell, name) = begun(15, "0/2");
    shell.run("15 --journal named").ends(0, &name);
    let report = shell.run("15 --json").ends(0, "resumes from").json();
    assert_eq!(json!([report["count"], report["resumed"]]), json!(["2279184", true]));
    assert!(report["units_computed"].as_u64() < report["units"].as_u64() && !shell.path(&name).exists());
    assert_eq!(shell.json("15")["resumed"], false);

    for (arguments, out) in [("15 --unique", "285053\n"), ("count 14..15", "14 365596\n15 2279184\n")] {
        let (shell, name) = begun(15, "0/2");
        assert!(shell.run(arguments).ends(0, "resumes").out == out && !shell.path(&name).exists());
    }
}

#[test]
fn the_journal_stays_until_a_right_result_is_printed() {
    let (shell, name) = begun(14, "0/1");
    after(&shell, "exec >/dev/full", "14").output().map(Ran::from).unwrap().ends(1, "stdout");
    shell.write(&name, &miscount(&shell.read(&name), "40"));
    assert_eq!(shell.run("14").ends(1, "differs from the published").ends(1, "is kept").out, "");
    assert!(shell.path(&name).exists());
}

#[test]
fn nothing_is_written_for_short_counts_studies_and_searches_or_with_no_journal() {
    let shell = Shell::new();
    for arguments in [
        "17",
        "scale 14 --repeat 1",
        "estimate 24 --sample-for 0s",
        "count 23 --queen 0,0 --queen 1,2 --queen 2,4 --queen 3,6 --queen 4,8 --queen 5,10 --queen 6,12 --queen 7,14",
    ] {
        shell.out(arguments);
    }
    let mut running = Running::start(&shell, "26 -t 1 --no-journal");
    assert!(running.stderr_lines().next().unwrap().contains("left"));
    running.signal("TERM").ends(3, "stopped before the end");
    assert_eq!(shell.files(), 0);

    let (shell, name) = begun(15, "0/2");
    for flag in ["--no-journal", "--engine backtrack", "--split-rows 2"] {
        assert!(shell.json(&format!("15 {flag}"))["resumed"] == false && shell.path(&name).exists());
    }
}

#[test]
fn a_journal_that_is_in_use_or_cannot_be_written_does_not_stop_the_count() {
    let (shell, name) = begun(15, "0/2");
    let other_run = fs::File::open(shell.path(&name)).unwrap();
    other_run.lock().unwrap();
    assert!(shell.run("15").ends(0, "in use").out == "2279184\n" && shell.path(&name).exists());

    let (shell, name) = begun(15, "0/300");
    let full: Ran = after(&shell, "ulimit -f 2", "15").output().unwrap().into();
    assert!(full.ends(0, "goes on without saving").out == "2279184\n" && !shell.path(&name).exists());

    let shell = Shell::new();
    shell.write("state", "no directory");
    let mut running = Running::start(&shell, "26 -t 1");
    let lines = Vec::from_iter(running.stderr_lines().take(2));
    assert!(lines[0].starts_with("warning: cannot create") && lines[1].contains("left"), "{lines:?}");
}
