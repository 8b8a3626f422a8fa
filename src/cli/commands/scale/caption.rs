//! The lines that every view of a study shares.

use crate::cli::{human, machine};
use crate::limits::VERSION;
use crate::scaling::Scaling;
use crate::system::Machine;

/// What was timed, in a line.
pub fn title(all: &[Scaling]) -> String {
    let Scaling { n, engine, kernel, split_rows, tasks, sample, label, .. } = &all[0];
    let mut parts = vec![match all {
        [_] => {
            let grain = split_rows
                .map(|rows| format!(" split at {}", human::several(rows, "row")))
                .unwrap_or_default();
            format!("N={n}, {engine}{grain}, {}, {kernel} kernel", human::several(*tasks, "task"))
        }
        _ => format!("{} series", all.len()),
    }];
    parts.extend(sample.as_ref().map(|sample| {
        format!(
            "a sample{}, not a whole count",
            if sample.is_weak() { " for each thread (weak scaling)" } else { "" }
        )
    }));
    parts.extend(all[0].is_pinned.then(|| "pinned".to_owned()));
    parts.extend((!all[0].finished).then(|| "stopped early".to_owned()));
    label.as_ref().map(|label| format!("Study {label}: ")).unwrap_or_default() + &parts.join(", ")
}

/// What it ran on, in a line.
pub fn machine(all: &[Scaling]) -> String {
    let Machine { processor, usable_cores, logical_cores, physical_cores, .. } = &all[0].machine;
    let mut parts = vec![format!(
        "{processor}; {logical_cores} logical and {physical_cores} physical cores, {usable_cores} usable"
    )];
    parts.extend(
        all.iter()
            .all(|scaling| scaling.kernel == all[0].kernel)
            .then(|| format!("{} kernel", all[0].kernel)),
    );
    parts.push(format!("queencount {}", VERSION));
    parts.extend(machine::details(&all[0].machine).into_iter().map(|(name, text)| format!("{name}: {text}")));
    parts.join("; ")
}

pub fn warnings(all: &[Scaling]) -> Vec<String> {
    let of_series = |scaling: &Scaling| {
        Vec::from_iter(
            scaling.warnings.iter().map(|doubt| format!("Warning: {}{doubt}", prefix(all, scaling))),
        )
    };
    all.iter().flat_map(of_series).collect()
}

/// What a line about one of several series starts with.
pub fn prefix(all: &[Scaling], scaling: &Scaling) -> String {
    if all.len() > 1 { format!("{}: ", scaling.name) } else { String::new() }
}

/// How the runs of a series are marked in the data.
pub fn sampling(scaling: &Scaling) -> Option<&str> {
    scaling.sample.as_ref().map(|sample| sample.scaling.as_str())
}
