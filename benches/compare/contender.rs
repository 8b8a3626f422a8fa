//! What is timed, and how its count is checked.

use std::io::read_to_string;
use std::process::{Child, Command, Stdio};

use clap::ValueEnum;
use cpu_time::ProcessTime;
use queencount::{Audit, Counter, Journal, Ledger};
use wait4::Wait4;

use crate::Result;
use crate::common::processor_seconds;

const BINARY: &str = env!("CARGO_BIN_EXE_queencount");

#[derive(Clone, Copy, ValueEnum)]
pub enum Own {
    #[value(hide = true)]
    Checkerboard,
    /// The checkerboard engine on the AVX2 kernel
    Avx2,
    /// The checkerboard engine on the portable kernel
    Portable,
    Backtrack,
    /// The split by colour with plain search, which audit --plain runs
    Plain,
    /// Recursive bitmask backtracking with the mirror
    Textbook,
    /// The listing, to nowhere
    List,
}

impl Own {
    pub fn quick_at(n: u32) -> Vec<Self> {
        let limits = [(Self::Backtrack, 18), (Self::Plain, 18), (Self::Textbook, 17), (Self::List, 15)];
        limits.into_iter().filter(|&(_, last)| n <= last).map(|(own, _)| own).collect()
    }
}

#[derive(Clone)]
pub enum Contender {
    Own(Own),
    Peer { name: String, words: Vec<String> },
}

pub fn peer(text: &str) -> std::result::Result<Contender, &'static str> {
    let (name, command) = text.split_once('=').ok_or("write NAME=COMMAND")?;
    let words = shlex::split(command).filter(|words| !words.is_empty()).ok_or("that is no command")?;
    Ok(Contender::Peer { name: name.to_owned(), words })
}

impl Contender {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(Own::Checkerboard) => "queencount",
            Self::Own(Own::Avx2) => "queencount, AVX2",
            Self::Own(Own::Portable) => "queencount, portable",
            Self::Own(Own::Backtrack) => "queencount, backtrack",
            Self::Own(Own::Plain) => "plain colour split",
            Self::Own(Own::Textbook) => "textbook backtracking",
            Self::Own(Own::List) => "queencount list",
            Self::Peer { name, .. } => name,
        }
    }

    /// The processor seconds of one run, if it finds `expected`.
    pub fn time(&self, n: u32, expected: u128) -> Result<f64> {
        let size = n.to_string();
        let count_with =
            |flag, value| prints(Command::new(BINARY).args([&size, "-qt1", flag, value]), expected);
        let (seconds, is_right) = match self {
            Self::Own(Own::Checkerboard) => count_with("--engine", "checkerboard"),
            Self::Own(Own::Avx2) => count_with("--kernel", "avx2"),
            Self::Own(Own::Portable) => count_with("--kernel", "portable"),
            Self::Own(Own::Backtrack) => count_with("--engine", "backtrack"),
            Self::Own(Own::Plain) => plain_split(n),
            Self::Own(Own::Textbook) => timed(|| Ok(textbook(n) == expected)),
            Self::Own(Own::List) => listing(Command::new(BINARY).args(["list", &size, "-qt1"]), expected),
            Self::Peer { words, .. } => {
                let words = Vec::from_iter(words.iter().map(|word| word.replace("{n}", &size)));
                prints(Command::new(&words[0]).args(&words[1..]), expected)
            }
        }
        .map_err(|cause| format!("cannot run {}: {cause}", self.name()))?;
        if is_right {
            Ok(seconds)
        } else {
            Err(format!("{} did not count {expected} at N={n}", self.name()).into())
        }
    }
}

fn timed(is_right: impl FnOnce() -> Result<bool>) -> Result<(f64, bool)> {
    let start = ProcessTime::now();
    let is_right = is_right()?;
    Ok((start.elapsed().as_secs_f64(), is_right))
}

/// The processor seconds of a program, and whether it succeeded.
fn timed_to_its_end(mut child: Child) -> Result<(f64, bool)> {
    let used = child.wait4()?;
    Ok((processor_seconds(&used), used.status.success()))
}

fn prints(command: &mut Command, expected: u128) -> Result<(f64, bool)> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let text = read_to_string(child.stdout.take().ok_or("it has no stdout")?)?.replace([',', '\'', '_'], "");
    let (seconds, succeeded) = timed_to_its_end(child)?;
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    Ok((seconds, succeeded && numbers.any(|number| number.parse() == Ok(expected))))
}

/// The lines are counted in a run that is not timed.
fn listing(command: &mut Command, expected: u128) -> Result<(f64, bool)> {
    let lines = command.output()?.stdout.iter().filter(|&&byte| byte == b'\n').count();
    let (seconds, succeeded) = timed_to_its_end(command.stdout(Stdio::null()).spawn()?)?;
    Ok((seconds, succeeded && lines as u128 == expected))
}

fn plain_split(n: u32) -> Result<(f64, bool)> {
    let journal = tempfile::NamedTempFile::new()?;
    Counter::new().count_journaled(n, &Journal::new(journal.path()))?;
    let ledger = Ledger::open([journal.path()])?;
    let everything = Audit::new().sample(usize::MAX).plain(true);
    timed(|| Ok(Counter::new().threads(1).audit(&ledger, &everything)?.passed()))
}

fn textbook(n: u32) -> u128 {
    fn below(free: u32, rightward: u32, leftward: u32) -> u64 {
        let mut untried = free & !(rightward | leftward);
        let mut count = u64::from(free == 0);
        while untried != 0 {
            let queen = untried & untried.wrapping_neg();
            untried ^= queen;
            count += below(free ^ queen, (rightward | queen) << 1, (leftward | queen) >> 1);
        }
        count
    }
    let all = ((1u64 << n) - 1) as u32;
    let with_mirror = |column: u32| {
        let queen = 1 << column;
        let images = if 2 * column + 1 == n { 1 } else { 2 };
        images * u128::from(below(all ^ queen, queen << 1, queen >> 1))
    };
    (0..n.div_ceil(2)).map(with_mirror).sum::<u128>() + u128::from(n == 0)
}
