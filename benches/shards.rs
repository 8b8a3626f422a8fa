//! Projects the core-hours of whole counts from real shards, beside those of another build.
//!
//!     cargo bench --bench shards -- 25 26 --shards 1999 --rounds 3 --other ../old/target/release/queencount
//!
//! Each round runs one shard with each program in turn, on one thread. Its processor time is divided by its share of
//! the work, as `merge` gives that: with few units to a shard, 1/K would be rougher.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Parser;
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
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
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
    let merged = Command::new(program).args(["merge", "--json"]).arg(journal).output().unwrap();
    let merged: Value = serde_json::from_slice(&merged.stdout).unwrap();
    let (seconds, megabytes) =
        ((used.rusage.utime + used.rusage.stime).as_secs_f64(), used.rusage.maxrss as f64 / 1e6);
    let (hours, units) =
        (seconds / merged["fraction"].as_f64().unwrap() / 3600.0, merged["units_done"].as_u64().unwrap());
    println!(
        "{n:2}  {shard:>13}  {units:5}  {seconds:7.1}  {megabytes:7.0}  {hours:20.1}  {}",
        program.display()
    );
    hours
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

fn main() {
    let (Options { sizes, shards, rounds, other, keep, .. }, scratch) =
        (Options::parse(), tempfile::tempdir().unwrap());
    let directory = keep.as_deref().unwrap_or(scratch.path());
    let programs = Vec::from_iter([env!("CARGO_BIN_EXE_queencount").into()].into_iter().chain(other));
    println!(" N          shard  units  seconds  peak MB  projected core-hours  program");
    for n in sizes {
        let round = |round: u32| {
            let shard =
                format!("{}/{shards}", u64::from(shards) * u64::from(2 * round + 1) / u64::from(2 * rounds));
            let journal = |place: usize| directory.join(format!("n{n}-round{round}-program{place}.journal"));
            Vec::from_iter(
                (0..).zip(&programs).map(|(place, program)| project(program, n, &shard, &journal(place))),
            )
        };
        let hours = Vec::from_iter((0..rounds).map(round));
        println!("N={n}: {:.1} core-hours, projected", median(hours.iter().map(|round| round[0])));
        if programs.len() > 1 {
            println!(
                "N={n}: {:.2} times the other's speed",
                median(hours.iter().map(|round| round[1] / round[0]))
            );
        }
    }
}
