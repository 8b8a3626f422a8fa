//! Projects the core-hours of whole counts from real shards, beside those of another build.
//!
//!     cargo bench --bench shards -- 25 26 --shards 1999 --rounds 3 --other ../old/target/release/queencount
//!
//! Each round runs one shard with each program in turn, on one thread. Its processor time is divided by its share of
//! the work, as `merge` gives that: with few units to a shard, 1/K would be rougher.
//!
//! `estimate` runs just before and after this build's shard, as the machine's own speed drifts.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Parser;
use common::{median, processor_seconds};
use serde_json::Value;
use wait4::Wait4;

#[derive(Parser)]
struct Options {
    #[arg(default_value = "25")]
    sizes: Vec<u32>,
    #[arg(long, value_name = "K", default_value_t = 1999, value_parser = clap::value_parser!(u32).range(1..))]
    shards: u32,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Another queencount
    #[arg(long, value_name = "PROGRAM")]
    other: Option<PathBuf>,
    /// Keep the journals in this directory, which must have none yet
    #[arg(long, value_name = "DIRECTORY")]
    keep: Option<PathBuf>,
    /// `cargo bench` passes this flag to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

/// The core-hours of a whole count, as one round projects them.
struct Round {
    estimate: f64,
    own: f64,
    other: Option<f64>,
}

fn json_of(command: &mut Command) -> Value {
    serde_json::from_slice(&command.arg("--json").output().unwrap().stdout).unwrap()
}

/// Prints the core-hours that `estimate` gives, and returns them.
fn estimate(program: &Path, n: u32) -> f64 {
    let mut command = Command::new(program);
    command.args(["estimate", &n.to_string(), "--threads", "1", "--sample-for", "15s"]);
    let hours = json_of(&mut command)["core_hours"].as_f64().unwrap();
    println!("{n:2}  {:>13}  {hours:45.1}  {}", "estimate", program.display());
    hours
}

/// Prints what the shard took, and returns the projected core-hours.
fn project(program: &Path, n: u32, shard: &str, journal: &Path) -> f64 {
    assert!(!journal.exists(), "{} would be resumed", journal.display());
    let mut count = Command::new(program);
    count
        .args(["count", &n.to_string(), "--quiet", "--threads", "1", "--shard", shard, "--journal"])
        .arg(journal);
    let used = count.stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert!(used.status.success());
    let merged = json_of(Command::new(program).arg("merge").arg(journal));
    let seconds = processor_seconds(&used);
    let megabytes = used.rusage.maxrss as f64 / 1e6;
    let hours = seconds / merged["fraction"].as_f64().unwrap() / 3600.0;
    let units = merged["units_done"].as_u64().unwrap();
    println!(
        "{n:2}  {shard:>13}  {units:5}  {seconds:7.1}  {megabytes:7.0}  {hours:20.1}  {}",
        program.display()
    );
    hours
}

fn main() {
    let Options { sizes, shards, rounds, other, keep, .. } = Options::parse();
    let scratch = tempfile::tempdir().unwrap();
    let directory = keep.as_deref().unwrap_or(scratch.path());
    let own = Path::new(env!("CARGO_BIN_EXE_queencount"));
    println!(" N          shard  units  seconds  peak MB  projected core-hours  program");
    for n in sizes {
        let round = |round: u32| {
            let shard =
                format!("{}/{shards}", u64::from(shards) * u64::from(2 * round + 1) / u64::from(2 * rounds));
            let run = |program: &Path, name: &str| {
                project(program, n, &shard, &directory.join(format!("n{n}-round{round}-{name}.journal")))
            };
            let before = estimate(own, n);
            let hours = run(own, "own");
            let after = estimate(own, n);
            Round {
                estimate: before.midpoint(after),
                own: hours,
                other: other.as_deref().map(|other| run(other, "other")),
            }
        };
        let rounds = Vec::from_iter((0..rounds).map(round));
        println!("N={n}: {:.1} core-hours, projected", median(rounds.iter().map(|round| round.own)));
        println!(
            "N={n}: `estimate` gives {:.2} times that",
            median(rounds.iter().map(|round| round.estimate / round.own))
        );
        if other.is_some() {
            let speeds = rounds.iter().filter_map(|round| Some(round.other? / round.own));
            println!("N={n}: {:.2} times the other's speed", median(speeds));
        }
    }
}
