//! The memory that real counts take, against what `estimate` allows them.

use std::process::Stdio;
use std::time::Duration;

use crate::shell::Shell;

/// What the program takes before it counts anything: its code, and that of the system's libraries.
const AT_REST: u64 = 8_000_000;

/// The most bytes that the process has had in memory, by its last report before it ends.
fn peak(shell: &Shell, arguments: &str) -> u64 {
    let mut child = shell.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let status = format!("/proc/{}/status", child.id());
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let text = std::fs::read_to_string(&status).unwrap_or_default();
        if let Some(line) = text.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak = 1024 * line.trim_end_matches("kB").trim().parse::<u64>().unwrap();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 3)), "{arguments}");
    peak
}

fn check(counts: &[&str], seconds: u32) {
    for count in counts {
        let shell = Shell::new();
        let allowed =
            shell.json(&format!("estimate {count} --sample-for 0s"))["memory_bytes"].as_u64().unwrap();
        let peak = peak(&shell, &format!("{count} --journal j --time-limit {seconds}s"));
        println!("{count}: {peak} of {allowed}");
        assert!(
            AT_REST < peak && peak <= AT_REST + allowed,
            "{count}: {peak} bytes, and {allowed} are allowed"
        );
    }
}

#[test]
fn a_count_keeps_within_its_allowance() {
    check(&["19 -t 1", "18 -t 8"], 60);
}

#[test]
#[ignore = "slow tier"]
fn counts_of_large_boards_and_of_other_questions_keep_within_their_allowance() {
    let totals = ["20 -t 1", "20 -t 16", "22 -t 1", "23 -t 2", "24 -t 1", "25 -t 1", "26 -t 2", "28 -t 1"];
    check(&totals, 12);
    check(&["20 -t 1 --squares", "20 -t 1 --branches 2", "25 -t 1 --block 0,1"], 8);
}
