//! Real processes that are signalled, killed, doubled, or short of disk or memory.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::shell::{BINARY, Ran, Shell};

/// Kills its process if a test fails first.
struct Running(Option<Child>);

impl Running {
    fn start(shell: &Shell, arguments: &str) -> Self {
        Self(Some(shell.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    fn signal(self, name: &str) -> Ran {
        let id = self.0.as_ref().unwrap().id();
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -{name} {id}")])
                .status()
                .unwrap()
                .success()
        );
        self.wait()
    }

    fn wait(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }

    fn stderr_lines(&mut self) -> impl Iterator<Item = String> {
        BufReader::new(self.0.as_mut().unwrap().stderr.as_mut().unwrap()).lines().map(Result::unwrap)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.take().map(|mut child| child.kill().and_then(|()| child.wait()));
    }
}

fn wait_until(is_ready: impl Fn() -> bool) {
    assert!((0..60_000).any(|_| {
        sleep(Duration::from_millis(1));
        is_ready()
    }));
}

fn limited(shell: &Shell, limit: &str, arguments: &str) -> Ran {
    let script = format!("ulimit {limit} && exec \"$0\" {arguments}");
    shell.program("sh").args(["-c", &script, BINARY]).output().unwrap().into()
}

/// Under `nohup`, a child inherits the ignoring of SIGHUP, and rightly keeps it.
fn hangups_reach_children() -> bool {
    cfg!(target_os = "linux")
        && !std::process::Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

#[test]
fn each_signal_saves_and_exits_3() {
    let shell = Shell::new();
    for signal in ["INT", "TERM", "USR1"].into_iter().chain(hangups_reach_children().then_some("HUP")) {
        let (before, running) =
            (shell.read("j").lines().count(), Running::start(&shell, "23 --journal j -t 1"));
        wait_until(|| shell.read("j").lines().count() > before + 1);
        shell.refuses("23 --journal j", "in use");
        shell.run("merge j").ends(3, "no total yet");
        let saved = running.signal(signal).ends(3, "To resume");
        assert!(
            saved.out.is_empty()
                && saved.err.contains(&format!("with {} of", shell.read("j").lines().count() - 1))
        );
    }
}

#[test]
fn kills_at_random_moments_lose_no_finished_unit() {
    let (shell, mut random, mut kills) = (Shell::new(), fastrand::Rng::with_seed(9), 0);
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

    shell.write("old", "precious");
    limited(&shell, "-f 1", "list 10 -o old").ends(1, "cannot write to old");
    assert_eq!((shell.read("old"), shell.files()), ("precious".to_owned(), 2));
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_do_not_fit_in_memory_are_dropped_or_refused() {
    limited(&Shell::new(), "-v 800000", "28 -t 64 --journal j --time-limit 100ms").ends(3, "of 64 threads");
    limited(&Shell::new(), "-v 150000", "28").ends(2, "MB of memory");
}

#[test]
fn a_very_long_count_says_how_long_and_suggests_a_journal() {
    let shell = Shell::new();
    let mut running = Running::start(&shell, "count 30 -t 1");
    let lines = Vec::from_iter(running.stderr_lines().take(4));
    assert!(lines[0].ends_with("years left") && lines[3].contains("count 30 --journal"), "{lines:?}");
    assert_eq!(running.signal("INT").ends(3, "stopped").out, "");
}

#[test]
fn an_interrupted_listing_leaves_the_old_file() {
    let shell = Shell::new();
    shell.write("old", "precious");
    let running = Running::start(&shell, "list 22 -t 1 -o old");
    wait_until(|| shell.files() == 2);
    running.signal("INT").ends(3, "stopped");
    assert_eq!((shell.read("old"), shell.files()), ("precious".to_owned(), 1));
}

#[test]
fn an_interrupted_study_exports_its_finished_runs() {
    let shell = Shell::new();
    // Nothing tells when the first run ends, so the wait doubles until one has.
    let mut attempts = (0..12).map(|attempt| {
        let mut running = Running::start(&shell, "scale 14 -t 1 --repeat 10000 --export-csv runs");
        assert!(running.stderr_lines().next().is_some());
        sleep(Duration::from_millis(50 << attempt));
        running.signal("INT").ends(3, "stopped")
    });
    assert!(attempts.any(|ran| ran.out.contains("stopped early")));
    assert!(shell.read("runs").lines().nth(1).unwrap().starts_with("14,checkerboard,"));
}
