//! What many threads cost: the processor time and peak memory of a count on them, and the projected speedup.
//!
//!     cargo bench --bench threads -- 20 --threads 16,64 --rounds 3 --project 2,256
//!
//! The threads may be more than the cores. Each round runs every thread count once, in a process of its own.

mod common;

use std::process::{Command, Stdio};

use clap::Parser;
use common::{median, processor_seconds};
use serde_json::Value;
use wait4::Wait4;

const PROGRAM: &str = env!("CARGO_BIN_EXE_queencount");

#[derive(Parser)]
struct Options {
    #[arg(default_value_t = 20)]
    n: u32,
    /// One thread is always run, as the baseline
    #[arg(long, value_delimiter = ',', default_value = "16,64")]
    threads: Vec<usize>,
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Thread counts to project, from one more run on one thread
    #[arg(long, value_name = "LIST")]
    project: Option<String>,
    /// `cargo bench` passes this flag to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

struct Run {
    seconds: f64,
    processor_seconds: f64,
    megabytes: f64,
}

fn count(n: u32, threads: usize) -> Run {
    let mut command = Command::new(PROGRAM);
    command
        .args(["count", &n.to_string(), "--quiet", "--no-journal", "--threads", &threads.to_string()])
        .stdout(Stdio::null());
    let start = std::time::Instant::now();
    let used = command.spawn().unwrap().wait4().unwrap();
    // A count checks itself against the published one.
    assert!(used.status.success());
    Run {
        seconds: start.elapsed().as_secs_f64(),
        processor_seconds: processor_seconds(&used),
        megabytes: used.rusage.maxrss as f64 / 1e6,
    }
}

fn main() {
    let Options { n, mut threads, rounds, project, .. } = Options::parse();
    threads.insert(0, 1);
    let rounds =
        Vec::from_iter((0..rounds).map(|_| Vec::from_iter(threads.iter().map(|&threads| count(n, threads)))));
    println!("N={n}\nthreads  seconds  processor seconds  over one thread's  peak MB");
    for (place, threads) in threads.iter().enumerate() {
        let typical = |value: &dyn Fn(&[Run]) -> f64| median(rounds.iter().map(|round| value(round)));
        println!(
            "{threads:7}  {:7.2}  {:17.2}  {:17.3}  {:7.0}",
            typical(&|round| round[place].seconds),
            typical(&|round| round[place].processor_seconds),
            typical(&|round| round[place].processor_seconds / round[0].processor_seconds),
            typical(&|round| round[place].megabytes),
        );
    }

    let Some(project) = project else { return };
    let arguments =
        ["scale", &n.to_string(), "--threads", "1", "--repeat", "1", "--json", "--project", &project];
    let study: Value =
        serde_json::from_slice(&Command::new(PROGRAM).args(arguments).output().unwrap().stdout).unwrap();
    let alone = median(rounds.iter().map(|round| round[0].seconds));
    println!("\nProjected\nthreads  seconds  speedup in the study  over `count`  start, ms");
    for projection in study["projections"].as_array().unwrap() {
        let [threads, seconds, speedup, start] =
            ["threads", "seconds", "speedup", "start_seconds"].map(|key| projection[key].as_f64().unwrap());
        println!("{threads:7}  {seconds:7.3}  {speedup:20.1}  {:12.1}  {:9.2}", alone / seconds, 1e3 * start);
    }
}
