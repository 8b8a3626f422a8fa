//! What each branch of a search cost, as a table and as JSON.

use std::io;

use serde::Serialize;

use super::failure::Outcome;
use super::human;
use super::json::{AnswerJson, MethodJson};
use super::output::stdout_failure;
use super::study::{Passage, document, headings};
use crate::compute::ProfiledCount;
use crate::engines::backtrack::BranchCost;
use crate::puzzle::{Branch, Breakdown};

/// A count with its profile.
pub struct Profiled(pub ProfiledCount);

/// How evenly the tasks' nodes could be shared among the threads.
#[derive(Serialize)]
struct Balance {
    tasks: usize,
    nodes: u64,
    threads: usize,
    /// The most nodes that one thread would get, over the mean.
    imbalance: f64,
    /// The speedup that this imbalance allows.
    speedup: f64,
    /// The speedup on any number of threads, which the largest task limits.
    most_speedup: f64,
}

#[derive(Serialize)]
pub struct ProfiledJson<'a> {
    #[serde(flatten)]
    answer: AnswerJson<'a, BranchJson<'a>>,
    #[serde(flatten)]
    method: MethodJson,
    profile: Balance,
}

#[derive(Serialize)]
struct BranchJson<'a> {
    #[serde(flatten)]
    branch: &'a Branch,
    nodes: u64,
    seconds: f64,
    worker: Option<usize>,
    mirror_of: Option<Vec<u8>>,
}

/// The numbers, with a space between each two.
fn spaced(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ")
}

impl Profiled {
    fn cost_of(&self, branch: &Branch) -> BranchCost {
        self.0.profile.branches.get(&branch.columns).cloned().unwrap_or_default()
    }

    fn balance(&self) -> Balance {
        let threads = self.0.threads;
        let speedup = self.0.profile.speedup_on(threads);
        Balance {
            tasks: self.0.profile.nodes_by_task.len(),
            nodes: self.0.profile.nodes(),
            threads,
            imbalance: threads as f64 / speedup,
            speedup,
            most_speedup: self.0.profile.speedup_on(usize::MAX),
        }
    }

    pub fn print(&self) -> Outcome {
        let mut table = vec![headings("columns,count,nodes,seconds,worker,mirror image of")];
        for branch @ Branch { columns, count } in &self.0.count.branches {
            let BranchCost { nodes, time, workers, mirror_of } = self.cost_of(branch);
            let worker = match workers.len() {
                0 => "-".to_owned(),
                1 => spaced(workers),
                _ => "several".to_owned(),
            };
            let seconds = format!("{:.4}", time.as_secs_f64());
            let image = mirror_of.map_or("-".to_owned(), spaced);
            table.push(vec![spaced(columns), count.to_string(), nodes.to_string(), seconds, worker, image]);
        }
        let Balance { tasks, nodes, threads, imbalance, speedup, most_speedup: most } = self.balance();
        let threads = human::several(threads, "thread");
        let tasks = human::several(tasks, "task");
        let summary = [
            ("total", self.0.count.total.to_string()),
            (
                "nodes",
                format!(
                    "{nodes} in {tasks}; a mirror image takes its count from the branch that was searched"
                ),
            ),
            (
                "imbalance",
                format!(
                    "{imbalance:.2} on {threads}: the most nodes on one thread over the mean, if each task went to the first free thread"
                ),
            ),
            ("speedup", format!("at most {speedup:.2} on {threads}, and {most:.2} on any number")),
        ];
        document::write_text(vec![Passage::Table(table), Passage::Facts(summary.into())], &mut io::stdout())
            .map_err(stdout_failure)
    }

    pub fn as_json(&self, breakdown: Breakdown) -> ProfiledJson<'_> {
        let describe = |branch| {
            let BranchCost { nodes, time, workers, mirror_of } = self.cost_of(branch);
            let worker = workers.first().copied().filter(|_| workers.len() == 1);
            BranchJson { branch, nodes, seconds: time.as_secs_f64(), worker, mirror_of }
        };
        ProfiledJson {
            answer: AnswerJson::with_branches(&self.0.count, breakdown, describe),
            method: MethodJson::of(&self.0.count),
            profile: self.balance(),
        }
    }
}
