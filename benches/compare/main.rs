//! Times the engines beside plain baselines and other programs, in alternating runs, and checks every count.

mod chart;
#[path = "../common/mod.rs"]
mod common;
mod contender;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::median;
use contender::Contender;
use queencount::Machine;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Times the engines beside plain baselines and other programs, in processor time on one thread
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench compare --")]
struct Options {
    /// The boards
    #[arg(value_name = "N", default_value = "16")]
    sizes: Vec<u32>,
    /// Rounds, each of which runs every contender once
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Our contenders besides checkerboard [default: those that take under a minute]
    #[arg(long, value_delimiter = ',', num_args = 0..)]
    with: Option<Vec<contender::Own>>,
    /// Another program, as in 'name=./counter {n} --threads 1'; it must print the count; repeatable
    #[arg(long, value_name = "NAME=COMMAND", value_parser = contender::peer)]
    peer: Vec<Contender>,
    /// Draw the times
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// `cargo bench` passes this flag to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

/// How a contender did on one board, in medians over the rounds.
struct Standing {
    name: String,
    seconds: f64,
    /// The contender's time over that of the checkerboard engine.
    ratio: f64,
}

fn compare(options: &Options, n: u32) -> Result<Vec<Standing>> {
    let own = options.with.clone().unwrap_or_else(|| contender::Own::quick_at(n));
    let own = [contender::Own::Checkerboard].into_iter().chain(own).map(Contender::Own);
    let contenders = Vec::from_iter(own.chain(options.peer.clone()));
    let expected = queencount::count(n)?;
    let round = |_| contenders.iter().map(|contender| contender.time(n, expected)).collect();
    let rounds: Vec<Vec<f64>> = (0..options.rounds).map(round).collect::<Result<_>>()?;

    println!("\nN={n}: medians of {} round(s), and of each round's ratio to checkerboard", options.rounds);
    let mut standings = Vec::new();
    for (place, contender) in contenders.iter().enumerate() {
        let name = contender.name();
        let times = rounds.iter().map(|round| round[place]);
        let least = times.clone().fold(f64::INFINITY, f64::min);
        let most = times.clone().fold(0.0, f64::max);
        let seconds = median(times);
        let ratio = median(rounds.iter().map(|round| round[place] / round[0]));
        println!("{name:<28}{seconds:>9.3} s {ratio:>9.2}x   ({least:.3} to {most:.3} s)");
        standings.push(Standing { name: name.to_owned(), seconds, ratio });
    }
    Ok(standings)
}

fn compare_all(options: &Options) -> Result<()> {
    let boards: Vec<_> =
        options.sizes.iter().map(|&n| Ok((n, compare(options, n)?))).collect::<Result<_>>()?;
    options.svg.as_ref().map_or(Ok(()), |path| chart::draw(path, &boards))
}

fn main() -> ExitCode {
    let options = Options::parse();
    let machine = Machine::detect();
    println!("{}, {} kernel", machine.processor, machine.kernels[0]);
    if let Err(error) = compare_all(&options) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
