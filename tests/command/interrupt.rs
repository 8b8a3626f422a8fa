//! Real processes that are signalled, killed, doubled, or short of disk or memory.

use std::thread::sleep;
use std::time::Duration;

use crate::running::{Running, limited, wait_until};
use crate::shell::Shell;

#[cfg(target_os = "linux")]
#[test]
fn each_signal_saves_and_exits_3() {
    let shell = Shell::new();
    for signal in ["INT", "TERM", "USR1", "HUP"] {
        // Under `nohup` or in the background, a child would inherit the ignoring of a signal, and rightly keep it.
        let mut command = shell.program("env");
        command.args(["--default-signal", crate::shell::BINARY, "21", "--journal", "j", "-t", "1"]);
        let before = shell.read("j").lines().count();
        let running = Running::of(command);
        wait_until(|| shell.read("j").lines().count() > before + 1);
        shell.refuses("21 --journal j", "in use");
        shell.run("merge j").ends(3, "no total yet");
        let saved = running.signal(signal).ends(3, "To resume");
        assert!(
            saved.out.is_empty()
                && saved.err.contains(&format!("with {} of", shell.read("j").lines().count() - 1))
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let shell = Shell::new();
    let command = crate::running::after(&shell, "trap '' INT TERM USR1 HUP", "19 --journal j -t 1");
    let running = Running::of(command);
    wait_until(|| shell.read("j").lines().count() > 1);
    for signal in ["INT", "TERM", "USR1", "HUP"] {
        running.send(signal);
    }
    assert_eq!(running.wait().ends(0, "").out, "4968057848\n");
}

#[test]
fn kills_at_random_moments_lose_no_finished_unit() {
    let shell = Shell::new();
    let mut random = fastrand::Rng::with_seed(9);
    let mut kills = 0;
    while kills < 60 {
        shell.write("j", "");
        let total = loop {
            let before = shell.read("j");
            let running = Running::start(&shell, &format!("17 --journal j -t {}", random.u32(1..4)));
            if random.bool() {
                wait_until(|| shell.read("j").len() > before.len() || shell.run("merge j").code == Some(0));
            }
            sleep(Duration::from_micros(random.u64(..8000)));
            let ran = running.signal("KILL");
            assert!(shell.read("j").starts_with(&before));
            if ran.code.is_some() || !ran.out.is_empty() {
                break ran.out;
            }
            kills += 1;
        };
        assert_eq!([total, shell.out("merge j")], ["95815104\n"; 2]);
    }
}

#[test]
fn writers_that_start_together_never_give_a_wrong_total() {
    for _ in 0..10 {
        let shell = Shell::new();
        for ran in [(); 3].map(|()| Running::start(&shell, "16 --journal j")).map(Running::wait) {
            assert!(ran.out == "14772512\n" || ran.code == Some(2) && ran.err.contains("in use"), "{ran:?}");
        }
        assert_eq!(shell.out("merge j"), "14772512\n");
    }
}

#[test]
fn a_disk_that_fills_up_loses_nothing_that_was_written() {
    let shell = Shell::new();
    for blocks in 0..4 {
        assert_eq!(
            limited(&shell, &format!("-f {blocks}"), "15 --journal j").ends(1, "cannot write j").out,
            ""
        );
    }
    let kept = shell.run("merge j --json").ends(3, "").json()["units_done"].as_u64().unwrap();
    let report = shell.json("15 --journal j");
    assert!(kept > 10 && report["count"] == "2279184");
    assert_eq!(report["units_computed"], report["units"].as_u64().unwrap() - kept);

    let shell = Shell::new();
    shell.write("old", "precious");
    limited(&shell, "-f 1", "list 10 -o old").ends(1, "cannot write to old");
    assert_eq!((shell.read("old"), shell.files()), ("precious".to_owned(), 1));
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_do_not_fit_in_memory_are_dropped_or_refused() {
    limited(&Shell::new(), "-v 800000", "28 -t 64 --journal j --time-limit 100ms").ends(3, "of 64 threads");
    limited(&Shell::new(), "-v 150000", "28").ends(2, "MB of memory");
}

#[cfg(target_os = "linux")]
#[test]
fn under_any_limit_on_memory_a_count_is_right_or_is_refused() {
    for (arguments, total) in
        [("17 -t 8", "95815104\n"), ("13 --split-rows 7", "73712\n"), ("16 --journal j", "14772512\n")]
    {
        for flag in ["-v", "-d"] {
            let codes = [16, 24, 32, 48, 64, 90, 160, 400].map(|megabytes| {
                let ran = limited(&Shell::new(), &format!("{flag} {megabytes}000"), arguments);
                let is_refused = ran.code == Some(2) && ran.err.contains("MB of memory");
                assert!(ran.out == total || is_refused, "{arguments} {flag} {megabytes}: {ran:?}");
                ran.code
            });
            assert_eq!([codes[4], codes[7]], [Some(0); 2], "{arguments} {flag}");
        }
    }
    let tight = limited(&Shell::new(), "-v 30000", "18");
    assert!(tight.out == "666090624\n" || tight.code == Some(2), "{tight:?}");
    limited(&Shell::new(), "-d 40000", "20").ends(2, "MB of memory");
    limited(&Shell::new(), "-d 40000", "32").ends(2, "MB of memory");
}

#[test]
fn a_very_long_search_says_how_long_and_suggests_a_journal() {
    let shell = Shell::new();
    let mut running = Running::start(&shell, "count 30 -t 1 --engine backtrack");
    let lines = Vec::from_iter(running.stderr_lines().take(4));
    assert!(lines[0].ends_with("years left") && lines[3].contains("count 30 --journal"), "{lines:?}");
    assert_eq!(running.signal("TERM").ends(3, "stopped").out, "");
}

#[test]
fn an_interrupted_listing_leaves_the_old_file() {
    let shell = Shell::new();
    shell.write("old", "precious");
    let running = Running::start(&shell, "list 22 -t 1 -o old");
    wait_until(|| shell.files() == 2);
    running.signal("TERM").ends(3, "stopped");
    assert_eq!((shell.read("old"), shell.files()), ("precious".to_owned(), 1));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_study_exports_its_finished_runs() {
    let shell = Shell::new();
    let study = Running::start(&shell, "scale 16 -t 1 --repeat 10000 --export-csv runs");
    let warm_up_or_later = study.wait_for_run_after(None);
    let timed_run = study.wait_for_run_after(Some(&warm_up_or_later));
    study.wait_for_run_after(Some(&timed_run));
    assert!(study.signal("TERM").ends(3, "stopped").out.contains("stopped early"));
    assert!(shell.read("runs").lines().nth(1).unwrap().starts_with("16,checkerboard,"));
}

#[test]
fn a_burn_in_reports_each_core_whether_it_ends_or_is_interrupted() {
    let shell = Shell::new();
    let report = shell.json("selftest --for 0s -t 2");
    assert!(
        report["passed"] == true
            && report["checked"].as_u64() > Some(0)
            && report["cores"][1]["pace"].is_f64()
            && report["cores"][1]["points"].as_f64() > Some(0.0)
            && report["date"].is_string()
            && report["machine"] == shell.json("info")
    );

    let mut running = Running::start(&shell, "selftest --for 1h -t 2");
    assert!(running.stderr_lines().next().unwrap().contains("left"));
    assert!(running.signal("TERM").ends(3, "").out.contains("stopped: no disagreement"));
}
