//! Why a request is refused before any work begins.

use std::path::PathBuf;

use super::limits::{MAX_DRAWN, MAX_FILES, MAX_N, MAX_SUBTREES, MB};
use super::square::Square;
use crate::simd::Kernel;

/// Why a request was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum InputError {
    #[error("N={0} is too large: N goes from 0 to {MAX_N}")]
    BoardTooLarge(u32),
    #[error("cannot use {threads} threads: give 1 to {most}")]
    ThreadCount { threads: usize, most: usize },
    #[error("this processor lacks the {} kernel; it has {}", .0, usable_kernels())]
    MissingKernel(Kernel),
    #[error("the rows {rows:#x} are wider than the board: N={n} has {n} rows, one for each bit")]
    RowsOffBoard { n: u32, rows: u64 },
    #[error("cannot report branches of {rows} row(s) at N={n}: give 1 or 2, and no more than N")]
    BranchRows { n: u32, rows: u32 },
    #[error("cannot split at {rows} rows: give {least} to {n}, the rows of the board{}", if *.least > 1 { ", as the branches have two" } else { "" })]
    SplitRows { n: u32, rows: u32, least: u32 },
    #[error(
        "splitting at {rows} rows makes more than {MAX_SUBTREES} tasks, at that row or at an earlier one: take fewer rows"
    )]
    TooManySubtrees { rows: u32 },
    #[error("{text:?} is no {kind}: give one of {choices}")]
    NoSuchName { text: String, kind: &'static str, choices: String },
    #[error("{0} cannot be combined with {1}")]
    Conflict(&'static str, &'static str),
    #[error("{0:?} is no square: write ROW,COL from 0 (as in 4,1) or its name in chess (as in b4)")]
    NoSquare(String),
    #[error("the square {square} is off the {n}x{n} board")]
    SquareOffBoard { n: u32, square: String },
    #[error("the queens on {} and {} attack each other", .queens[0].describe(*.n), .queens[1].describe(*.n))]
    QueensAttack { n: u32, queens: [Square; 2] },
    #[error("the square {} has a queen and is blocked too", .square.describe(*.n))]
    QueenOnBlock { n: u32, square: Square },
    #[error("{threads} thread(s) would need {} MB of memory, and {} MB is free", .needed / MB, .free / MB)]
    NotEnoughMemory { threads: usize, needed: u64, free: u64 },
    #[error("algebraic notation has letters for {MAX_FILES} columns, so it cannot express N={0}")]
    TooFewLetters(u32),
    #[error("there are more than {MAX_DRAWN} solutions, too many to draw on one sheet")]
    TooManyToDraw,
    #[error("cannot run {rounds} rounds: give 1 to {most}")]
    Rounds { rounds: u32, most: u32 },
    #[error("{0:?} is no shard: write I/K with I from 0 to K-1, as in 0/16")]
    NoShard(String),
    #[error("{} {fault}", .path.display())]
    Journal { path: PathBuf, fault: String },
    #[error("{} is in use by another process", .0.display())]
    JournalInUse(PathBuf),
    #[error("the journals hold no unit to audit")]
    NothingToAudit,
    #[error("the journals do not hold unit {unit}; this count's units are 0 to {}", .units - 1)]
    UnitNotHeld { unit: u32, units: u32 },
    #[error(
        "cannot pin the workers here: that needs Linux, its list of cores under /sys, and cores numbered below 1024"
    )]
    CannotPin,
    #[error(
        "a journal needs the checkerboard engine, which would take days or years on this board, where backtracking takes \
         about {seconds} s of one core or less: count without --journal, or add --engine checkerboard"
    )]
    SlowWithJournal { seconds: u64 },
    #[error("this count has no journal format {asked}: give {available}")]
    NoSuchFormat { asked: u32, available: String },
}

fn usable_kernels() -> String {
    let names = Vec::from_iter(Kernel::usable().iter().map(|kernel| kernel.name()));
    names.join(", ")
}
