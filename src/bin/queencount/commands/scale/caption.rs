//! The lines that every view of a study shares.

use queencount::Scaling;

use crate::human;

/// What was timed, in a line.
pub fn title(scaling: &Scaling) -> String {
    let Scaling { n, engine, kernel, .. } = scaling;
    let grain = scaling
        .split_rows
        .map(|rows| format!(" split at {}", human::several(rows, "row")))
        .unwrap_or_default();
    let state = if scaling.finished { "" } else { ", stopped early" };
    format!("N={n}, {engine}{grain}, {}, {kernel} kernel{state}", human::several(scaling.tasks, "task"))
}

/// What it ran on, in a line.
pub fn machine(scaling: &Scaling) -> String {
    let queencount::Machine { processor, usable_cores, logical_cores, physical_cores, .. } = &scaling.machine;
    format!(
        "{processor}; {logical_cores} logical and {physical_cores} physical cores, {usable_cores} usable; {} kernel; queencount {}",
        scaling.kernel,
        queencount::VERSION
    )
}
