//! A long count that saves itself.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::forge::{forge, miscount};
use crate::running::{Running, after, wait_until};
use crate::shell::{Ran, Shell};

const N23: &str = "state/queencount/n23.journal";

/// Makes an automatic journal that holds a `share` of the count, such as `0/2`. With that there, even a small board saves itself.
fn begun(n: u32, share: &str) -> (Shell, String) {
    let shell = Shell::new();
    let name = format!("state/queencount/n{n}.journal");
    fs::create_dir_all(shell.path("state/queencount")).unwrap();
    shell.out(&format!("{n} --journal share --shard {share}"));
    shell.run(&format!("merge share -o {name}"));
    (shell, name)
}

/// The state directory's files whose names have this `start`.
fn files(shell: &Shell, start: &str) -> Vec<String> {
    let names = fs::read_dir(shell.path("state/queencount"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with(start)).map(|name| format!("state/queencount/{name}")).collect()
}

#[track_caller]
fn only_file(shell: &Shell, start: &str) -> String {
    let [file] = files(shell, start).try_into().unwrap();
    file
}

fn units_in(shell: &Shell, journal: &str) -> u64 {
    shell.run(&format!("merge {journal} --json")).json()["units_done"].as_u64().unwrap()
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
    for directory in ["state", "state/queencount"] {
        assert_eq!(fs::metadata(shell.path(directory)).unwrap().permissions().mode() & 0o777, 0o700);
    }
}

#[test]
fn a_count_that_resumed_says_so_and_keeps_its_journal_under_another_name() {
    let (shell, name) = begun(15, "0/2");
    shell.run("15 --journal named").ends(0, &name);
    let ran = shell.run("15 --json").ends(0, "resumes from");
    let finished = only_file(&shell, "n15.finished-");
    let report = ran.ends(0, &finished).json();
    shell.out(&format!("audit {finished} --all"));
    assert_eq!(shell.out(&format!("merge {finished}")), "2279184\n");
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
fn a_range_resumes_at_its_unfinished_board_and_finishes_its_journals_only_at_its_end() {
    let shell = Shell::new();
    let running = Running::start(&shell, "19,23 -t 1");
    wait_until(|| shell.read(N23).lines().count() > 1);
    assert_eq!(running.signal("TERM").ends(3, "N=23 stopped").out, "19 4968057848\n");
    let again = shell.run("19,23 --time-limit 1s --json").ends(3, "N=23: the count resumes").json();
    assert_eq!(json!([again[0]["count"], again[0]["units_computed"]]), json!(["4968057848", 0]));
    assert!(files(&shell, "n19.finished").is_empty());
    shell.run("18..19").ends(0, "N=19: the finished journal is kept");
    assert_eq!(files(&shell, "n19").len(), 1);
}

#[test]
fn a_time_limit_saves_any_count_that_can_be_saved_and_refuses_the_others() {
    let shell = Shell::new();
    shell.run("21 --time-limit 0s").ends(3, "saves its work in").ends(3, "N=21 stopped with 0 of");
    assert_eq!(shell.out("15 --time-limit 1h"), "2279184\n");
    assert_eq!(files(&shell, "n"), ["state/queencount/n21.journal"]);
    for flags in ["--no-journal", "--engine backtrack", "--branches 1 --profile"] {
        shell.refuses(&format!("21 --time-limit 1h {flags}"), "would lose the count's work");
    }
}

#[test]
fn a_file_that_cannot_be_used_is_set_aside_and_its_sound_units_are_taken_over() {
    type Damage = fn(&str) -> String;
    let damages: [(Damage, bool); 4] = [
        (|journal| journal.replacen("n=15", "n=1x", 1), true),
        (|journal| journal.split_once('\n').unwrap().1.to_owned(), true),
        (|_| "my notes\n".to_owned(), false),
        (
            |journal| {
                journal.to_owned()
                    + miscount(journal, "40").lines().find(|line| line.starts_with("40 ")).unwrap()
            },
            false,
        ),
    ];
    for (damage, has_sound_units) in damages {
        let (shell, name) = begun(15, "0/2");
        let damaged = damage(&shell.read(&name));
        shell.write(&name, &damaged);
        let report = shell.run("15 --json").ends(0, "n15.set-aside-").json();
        assert_eq!(json!([report["count"], report["resumed"]]), json!(["2279184", has_sound_units]));
        assert_eq!(shell.read(&only_file(&shell, "n15.set-aside-")), damaged);
        assert_eq!(units_in(&shell, &only_file(&shell, "n15.finished-")), report["units"]);
    }
}

#[test]
fn a_journal_that_another_run_or_host_is_writing_is_left_to_it() {
    let (shell, name) = begun(15, "0/2");
    let other_run = fs::File::open(shell.path(&name)).unwrap();
    other_run.lock().unwrap();
    let before = shell.read(&name);
    assert_eq!(shell.run("15").ends(0, "resumes from").ends(0, "n15.on-").out, "2279184\n");
    assert_eq!(shell.read(&name), before);

    for (finished_at, is_live) in [(u32::MAX, true), (1, false)] {
        let (shell, name) = begun(15, "0/2");
        let journal = shell.read(&name);
        let last_unit = journal.lines().last().unwrap().split(' ').next().unwrap();
        let theirs = forge(&journal, last_unit, |words| {
            words[3] = finished_at.to_string();
            words[6] = "other-host".into();
        });
        shell.write(&name, &theirs);
        let ran = shell.run("15").ends(0, "resumes from");
        assert_eq!([ran.err.contains("n15.on-"), shell.read(&name) == theirs], [is_live; 2]);
    }
}

#[test]
fn a_run_takes_over_the_work_of_other_hosts_files() {
    let (shell, name) = begun(15, "0/3");
    shell.out("15 --journal more --shard 1/3");
    shell.run("merge more -o state/queencount/n15.on-elsewhere.journal");
    let done = units_in(&shell, &name) + units_in(&shell, "more");
    let report = shell.json("15");
    assert_eq!(report["units_computed"], report["units"].as_u64().unwrap() - done);
    assert_eq!([files(&shell, "n15.set-aside-").len(), files(&shell, "n15").len()], [1, 2]);
}

#[test]
fn a_journal_that_cannot_be_written_does_not_stop_the_count() {
    let (shell, name) = begun(15, "0/300");
    let full: Ran = after(&shell, "ulimit -f 2", "15").output().unwrap().into();
    assert!(full.ends(0, "goes on without saving").out == "2279184\n" && shell.path(&name).exists());

    let shell = Shell::new();
    shell.write("state", "no directory");
    let mut running = Running::start(&shell, "23 -t 1");
    assert!(running.stderr_lines().next().unwrap().starts_with("warning: cannot create"));
    fs::remove_file(shell.path("state")).unwrap();
    wait_until(|| shell.read(N23).lines().count() > 1);
    running.signal("TERM").ends(3, "To resume");
}

#[test]
fn a_named_journals_directory_is_made() {
    let shell = Shell::new();
    assert_eq!([shell.out("12 --journal a/b/j"), shell.out("merge a/b/j")], ["14200\n"; 2]);
}

/// Syncing fails with the code in `SYNC_ERROR`.
const CANNOT_SYNC: &str = "
#include <errno.h>
#include <stdlib.h>
int fsync(int file) { errno = atoi(getenv(\"SYNC_ERROR\")); return -1; }
int fdatasync(int file) { return fsync(file); }
";

#[test]
fn a_file_system_that_cannot_sync_takes_every_result_but_a_failed_sync_is_an_error() {
    let shell = Shell::new();
    shell.write("stand-in.c", CANNOT_SYNC);
    assert!(
        shell
            .program("cc")
            .args(["-shared", "-fPIC", "-o", "stand-in.so", "stand-in.c"])
            .status()
            .unwrap()
            .success()
    );
    for (error, code) in [(libc::ENOTSUP, 0), (libc::EINVAL, 0), (libc::EIO, 1)] {
        for arguments in ["list 6 -o FILE", "8 --squares --export-csv FILE", "12 --journal FILE"] {
            let name = format!("{error}-{}", arguments.len());
            let mut command = shell.command(&arguments.replace("FILE", &name));
            command.env("LD_PRELOAD", shell.path("stand-in.so")).env("SYNC_ERROR", error.to_string());
            let ran = Ran::from(command.output().unwrap()).ends(code, "");
            assert!(code == 1 || ran.err.is_empty() && !shell.read(&name).is_empty(), "{ran:?}");
        }
    }
}
