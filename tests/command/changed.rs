//! A journal that is removed, edited or replaced under a running count.

use crate::forge::header_field;
use crate::running::{Running, wait_until};
use crate::shell::{Ran, Shell};

/// Starts the command, and suspends it with some units in its journal `j` and more to come.
///
/// Nothing can hold a count at a given unit, so a count that has come too far by the time it stands still is begun again.
fn suspended_early(shell: &Shell, arguments: &str) -> Running {
    loop {
        shell.write("j", "");
        let running = Running::start(shell, arguments);
        wait_until(|| shell.read("j").lines().count() > 5);
        running.suspend();
        let journal = shell.read("j");
        let units: usize = header_field(&journal, "units=").parse().unwrap();
        // The smallest shard in these tests has a third of the units.
        if journal.lines().count() < units / 4 {
            return running;
        }
    }
}

/// Runs `script` while the command stands still, and lets the command go on to its end.
fn disturbed(shell: &Shell, arguments: &str, script: &str) -> Ran {
    let running = suspended_early(shell, arguments);
    assert!(shell.program("sh").args(["-c", script]).status().unwrap().success());
    running.resume();
    running.wait()
}

#[test]
fn what_is_lost_is_written_again_and_what_is_deleted_is_computed_again() {
    for (script, warning) in [
        ("rm j", "was removed"),
        ("mv j old", "was removed"),
        (": > j", "was overwritten"),
        ("head -c 100 j > t && cat t > j", "and 0 deleted"),
        ("sed 2d j > t && mv t j", "and 1 deleted"),
        ("sed 2,3d j > t && cat t > j", "and 2 deleted"),
        // The file stays as long as it was.
        ("sed '2s/ /_/' j > t && cat t > j", "and 1 deleted"),
    ] {
        let shell = Shell::new();
        let report =
            disturbed(&shell, "19 --journal j --shard 1/3 -t 1 --json", script).ends(0, warning).json();
        let merged = shell.run("merge j --json").ends(3, "--array=0,2").json();
        assert_eq!(merged["units_done"], report["units"], "{script}");
        let again = report["units_computed"].as_u64().unwrap() - report["units"].as_u64().unwrap();
        assert!(
            again == 0 && !warning.contains(['1', '2']) || warning == format!("and {again} deleted"),
            "{script}"
        );
    }
}

#[test]
fn a_whole_count_and_an_audit_end_with_a_whole_journal() {
    let shell = Shell::new();
    assert_eq!(disturbed(&shell, "19 --journal j -t 1", "rm j").ends(0, "removed").out, "4968057848\n");
    assert_eq!(shell.out("merge j"), "4968057848\n");
    shell.out("18 --journal counted");
    disturbed(&shell, "audit counted --all --journal j -t 1", "sed 3d j > t && mv t j").ends(0, "1 deleted");
    assert_eq!(shell.out("merge j"), "666090624\n");
}

/// The count would take an hour, so it must notice while it runs.
#[test]
fn a_file_that_cannot_be_repaired_is_left_alone_and_the_work_is_saved_beside_it() {
    for (script, cause) in [
        ("echo notes > t && mv t j", "j was replaced"),
        ("sed 1d j > t && cat t > j", "not a queencount journal"),
        ("cp other j", "is a journal of N=8"),
        ("rm j && mkdir j", "not a regular file"),
    ] {
        let shell = Shell::new();
        shell.out("8 --journal other");
        let ran = disturbed(&shell, "23 --journal j -t 1", &format!("{script}; cat j > before; true"))
            .ends(1, cause);
        let saved = ran.err.split("saved in ").nth(1).unwrap().trim();
        assert!(
            shell.run(&format!("merge {saved} --json")).ends(3, "").json()["units_done"].as_u64().unwrap()
                >= 5
        );
        assert!(ran.out.is_empty() && shell.read("j").starts_with(&shell.read("before")));
    }
}
