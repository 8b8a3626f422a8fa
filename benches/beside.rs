//! Compares two programs that run at once on one core, so that both meet the same noise.
//!
//!     cargo bench --bench beside -- 21 22 --other ../old/target/release/queencount
//!     cargo bench --bench beside -- 24 --other ../old/target/release/queencount --estimate 20s --rounds 3
//!     cargo bench --bench beside -- 26 --audit 9973
//!
//! The core is the first that this process may use, so `taskset` chooses it.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Parser;
use common::{median, processor_seconds};
use serde_json::Value;
use wait4::Wait4;

const PROGRAM: &str = env!("CARGO_BIN_EXE_queencount");

#[derive(Parser)]
struct Options {
    #[arg(default_value = "20")]
    sizes: Vec<u32>,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Another queencount, for whole counts beside this one's [default: this one again]
    #[arg(long, value_name = "PROGRAM")]
    other: Option<PathBuf>,
    /// Compare the times that `estimate` projects from samples this long, taken in turn, for boards too large to count
    #[arg(long, value_name = "TIME")]
    estimate: Option<String>,
    /// Compare the count of one shard of K with its audit
    #[arg(long, value_name = "K", conflicts_with_all = ["other", "estimate"])]
    audit: Option<u32>,
    /// `cargo bench` passes this flag to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

struct Run {
    processor_seconds: f64,
    report: Value,
}

fn command(program: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).args(["--quiet", "--json", "--threads", "1"]);
    command
}

fn run_at_once<const PROGRAMS: usize>(commands: [Command; PROGRAMS]) -> [Run; PROGRAMS] {
    commands.map(|mut command| command.stdout(Stdio::piped()).spawn().unwrap()).map(|mut child| {
        let report = serde_json::from_reader(child.stdout.take().unwrap()).unwrap();
        let used = child.wait4().unwrap();
        assert!(used.status.success());
        Run { processor_seconds: processor_seconds(&used), report }
    })
}

fn counts(n: u32, programs: [&Path; 2]) -> [f64; 2] {
    let [own, other] = run_at_once(programs.map(|program| command(program, &format!("count {n}"))));
    assert_eq!(own.report["count"], other.report["count"]);
    assert!(
        own.report["resumed"] != true && other.report["resumed"] != true,
        "a stopped count was resumed: run again"
    );
    [own.processor_seconds, other.processor_seconds]
}

/// The two programs run in turn. The other one may go by the wall clock, and half of a core would then double its estimate.
fn estimates(n: u32, programs: [&Path; 2], length: &str) -> [f64; 2] {
    programs.map(|program| {
        let [run] = run_at_once([command(program, &format!("estimate {n} --sample-for {length}"))]);
        3600.0 * run.report["core_hours"].as_f64().unwrap()
    })
}

fn count_and_audit(n: u32, shard: &str) -> [f64; 2] {
    let directory = tempfile::tempdir().unwrap();
    let in_directory = |arguments: String| {
        let mut command = command(Path::new(PROGRAM), &arguments);
        command.current_dir(directory.path());
        command
    };
    let count = |journal: &str| in_directory(format!("count {n} --shard {shard} --journal {journal}"));
    run_at_once([count("first")]);
    run_at_once([count("second"), in_directory("audit first --all".to_owned())])
        .map(|run| run.processor_seconds)
}

fn main() {
    let Options { sizes, rounds, other, estimate, audit, .. } = Options::parse();
    assert!(core_affinity::set_for_current(core_affinity::get_core_ids().unwrap()[0]));
    let programs = [Path::new(PROGRAM), other.as_deref().unwrap_or(Path::new(PROGRAM))];
    let [first, second] = if audit.is_some() { ["count", "audit"] } else { ["this", "other"] };
    println!(" N  {first:>7}, s  {second:>7}, s  {second} over {first}");
    for n in sizes {
        let round = |round: u32| match (audit, &estimate) {
            (Some(shards), _) => {
                let index = u64::from(shards) * u64::from(2 * round + 1) / u64::from(2 * rounds);
                count_and_audit(n, &format!("{index}/{shards}"))
            }
            (None, Some(length)) => estimates(n, programs, length),
            (None, None) => counts(n, programs),
        };
        let rounds = Vec::from_iter((0..rounds).map(round));
        let [first, second] = [0, 1].map(|place| median(rounds.iter().map(|seconds| seconds[place])));
        println!(
            "{n:2}  {first:10.2}  {second:10.2}  {:.3}",
            median(rounds.iter().map(|[first, second]| second / first))
        );
    }
}
