//! What each branch of a search cost, as a table and as JSON.

use std::io;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::output::stdout_failure;
use super::study::{Passage, document, headings};
use super::{human, json};
use crate::engines::backtrack::{BranchCost, Profile};
use crate::puzzle::Breakdown;
use crate::puzzle::{Branch, Count};

/// A count with its profile, and the threads that were asked for, which may be more than it had tasks.
pub struct Profiled {
    pub count: Count,
    pub profile: Profile,
    pub threads: usize,
}

fn spaced(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ")
}

impl Profiled {
    fn branches(&self) -> impl Iterator<Item = (&Branch, BranchCost)> {
        self.count
            .branches
            .iter()
            .map(|branch| (branch, self.profile.branches.get(&branch.columns).cloned().unwrap_or_default()))
    }

    /// The busiest worker's nodes over the mean, the speedup that this allows, and the most on any number of threads.
    fn balance(&self) -> [f64; 3] {
        let speedup = self.profile.speedup_on(self.threads);
        [self.threads as f64 / speedup, speedup, self.profile.speedup_on(usize::MAX)]
    }

    pub fn print(&self) -> Outcome {
        let mut table = vec![headings("columns,count,nodes,seconds,worker,mirror image of")];
        for (Branch { columns, count }, BranchCost { nodes, time, workers, mirror_of }) in self.branches() {
            let worker = match workers.len() {
                0 => "-".to_owned(),
                1 => spaced(workers),
                _ => "several".to_owned(),
            };
            let seconds = format!("{:.4}", time.as_secs_f64());
            let image = mirror_of.map_or("-".to_owned(), spaced);
            table.push(vec![spaced(columns), count.to_string(), nodes.to_string(), seconds, worker, image]);
        }
        let ([imbalance, speedup, most], threads) = (self.balance(), human::several(self.threads, "thread"));
        let tasks = human::several(self.profile.nodes_by_task.len(), "task");
        let summary = [
            ("total", self.count.total.to_string()),
            (
                "nodes",
                format!(
                    "{} in {tasks}; a mirror image takes its count from the branch that was searched",
                    self.profile.nodes()
                ),
            ),
            ("imbalance", format!("{imbalance:.2} on {threads}: the busiest worker's nodes over the mean")),
            ("speedup", format!("at most {speedup:.2} on {threads}, and {most:.2} on any number")),
        ];
        document::write_text(vec![Passage::Table(table), Passage::Facts(summary.into())], &mut io::stdout())
            .map_err(stdout_failure)
    }

    pub fn as_json(&self, breakdown: Breakdown) -> Value {
        let branch = |(branch, BranchCost { nodes, time, workers, mirror_of }): (&Branch, BranchCost)| {
            let worker = workers.first().filter(|_| workers.len() == 1);
            json::joined(
                json::of(branch),
                json!({ "nodes": nodes, "seconds": time.as_secs_f64(), "worker": worker, "mirror_of": mirror_of }),
            )
        };
        let [imbalance, speedup, most_speedup] = self.balance();
        let profile = json!({
            "tasks": self.profile.nodes_by_task.len(),
            "nodes": self.profile.nodes(),
            "threads": self.threads,
            "imbalance": imbalance,
            "speedup": speedup,
            "most_speedup": most_speedup,
        });
        let count = json::of_plain_count(&self.count, breakdown);
        json::joined(
            count,
            json!({ "branches": Vec::from_iter(self.branches().map(branch)), "profile": profile }),
        )
    }
}
