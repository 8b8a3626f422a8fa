//! What `merge` says of a count that has gaps: how it is going, and how to restart what is not.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::human;
use crate::journal::{Host, Ledger, Pace, ShardList, Sharing, Status, seconds_since_1970};
use crate::question::Breakdown;

/// Slurm's default `MaxArraySize` allows no higher index than this.
const SHARDS_PER_ARRAY: u32 = 1000;

/// More commands than these are left to the JSON.
const MOST_SHOWN: usize = 12;

pub struct Gaps<'a> {
    ledger: &'a Ledger,
    status: Status,
    now: u64,
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
}

impl<'a> Gaps<'a> {
    pub fn of(ledger: &'a Ledger) -> Option<Self> {
        let now = seconds_since_1970(SystemTime::now());
        Some(Self { ledger, status: ledger.status(now)?, now })
    }

    /// After a change of K, the old shards are silent and need no restart. A merged journal has no run of its own.
    fn current(&self) -> Option<&Sharing> {
        self.status.sharings.iter().max_by_key(|sharing| (sharing.shards > 1, sharing.last_sign))
    }

    fn question_flags(&self) -> Vec<String> {
        // An audit takes its question from the journal that it audits.
        let Some(board) = self.ledger.board().filter(|_| !self.status.is_audit) else { return Vec::new() };
        let mut flags = Vec::from_iter(match self.ledger.breakdown() {
            Breakdown::Branches(rows) => Some(format!("--branches={rows}")),
            Breakdown::Squares => Some("--squares".to_owned()),
            Breakdown::None => None,
        });
        flags.extend(board.queens().iter().map(|square| format!("--queen={square}")));
        flags.extend(board.blocked().iter().map(|square| format!("--block={square}")));
        flags
    }

    /// The journals whose units a restart or its merge in `directory` would not find by itself, as words for a shell.
    fn to_skip(&self, current: &Sharing, directory: &Path) -> BTreeSet<String> {
        let mut words = BTreeSet::new();
        for Sharing { shards, journals, .. } in &self.status.sharings {
            for (index, path) in journals.iter().filter(|(_, path)| path.is_file()) {
                let is_as_scripts_name = *path == directory.join(format!("{index}-of-{shards}.journal"));
                words.extend(match (*shards == current.shards, is_as_scripts_name) {
                    (true, true) => None,
                    (false, true) => Some(format!("{}/*-of-{shards}.journal", quoted(or_here(directory)))),
                    (_, false) => Some(quoted(path)),
                });
            }
        }
        words
    }

    /// They restart the shards that are stalled or not begun. An audit's need the journal that is audited, for `JOURNAL`.
    fn commands(&self, current: &Sharing) -> Vec<String> {
        let (n, list, shards) = (self.ledger.n().unwrap_or_default(), current.to_restart(), current.shards);
        let Some((_, first)) = current.journals.first().filter(|_| !list.is_empty()) else {
            return Vec::new();
        };
        let directory = first.parent().unwrap_or(Path::new(""));
        let flags = String::from_iter(self.question_flags().iter().map(|flag| format!(" {flag}")));
        let job = if self.status.is_audit { "audit JOURNAL".to_owned() } else { n.to_string() };
        let skipping = |words: Vec<String>| {
            if words.is_empty() { String::new() } else { format!(" --skip-done {}", words.join(" ")) }
        };
        if shards == 1 && first.file_name().is_none_or(|name| name != "0-of-1.journal") {
            let others = current.journals[1..].iter().map(|(_, path)| quoted(path)).collect();
            let all = if self.status.is_audit { " --all" } else { "" };
            return vec![format!(
                "queencount {job}{all}{flags} --journal {}{}",
                quoted(first),
                skipping(others)
            )];
        }
        let (skip, place) =
            (skipping(Vec::from_iter(self.to_skip(current, directory))), quoted(or_here(directory)));
        let indices = Vec::from_iter(list.indices());
        let arrays = indices.chunk_by(|a, b| a / SHARDS_PER_ARRAY == b / SHARDS_PER_ARRAY).map(|block| {
            let offset = block[0] / SHARDS_PER_ARRAY * SHARDS_PER_ARRAY;
            let array = ShardList::from_iter(block.iter().map(|index| index - offset));
            let offset = if offset == 0 { String::new() } else { format!(" --offset {offset}") };
            format!(
                "sbatch --array={array} cluster/slurm-array.sh{offset} {job} {shards} {place}{flags}{skip}"
            )
        });
        let by_parallel = format!("cluster/parallel.sh --shards {list} {job} {shards} {place}");
        let for_the_count =
            if flags.is_empty() && skip.is_empty() { String::new() } else { format!(" --{flags}{skip}") };
        [by_parallel + &for_the_count].into_iter().chain(arrays).collect()
    }

    fn silence(&self, last_sign: u64) -> Duration {
        Duration::from_secs(self.now.saturating_sub(last_sign))
    }

    /// Each line comes after a line break.
    pub fn as_text(&self, has_hosts: bool) -> String {
        let Status { patience, pace, time_left, hosts, sharings, .. } = &self.status;
        let in_words = |pace: &Pace| {
            format!(
                "{} units an hour, or the whole count in {}",
                human::number(pace.units),
                human::seconds(3600.0 / pace.fraction)
            )
        };
        let mut text = match pace.zip(*time_left) {
            Some((pace, left)) => format!("\nlately {}; about {} left", in_words(&pace), human::time(left)),
            None => String::new(),
        };
        let width = hosts.iter().map(|host| host.name.len()).max().unwrap_or(0);
        for Host { name, units, last_sign, pace } in hosts.iter().filter(|_| has_hosts) {
            let (units, silence) = (human::several(*units, "unit"), self.silence(*last_sign));
            let when = if silence.is_zero() { "just now".to_owned() } else { human::time(silence) + " ago" };
            text += &format!("\n  {name:width$}  {units}, the last {when}, at {}", in_words(pace));
        }
        for Sharing { shards, finished, running, stalled, not_begun, .. } in sharings {
            text += &format!("\nof {}:", human::several(*shards, "shard"));
            let silent = format!(" (silent for over {})", human::time(*patience));
            for (list, state, why) in [
                (finished, "finished", ""),
                (running, "running", ""),
                (stalled, "stalled", &silent),
                (not_begun, "not begun", ""),
            ] {
                if !list.is_empty() {
                    text += &format!("\n  {} {state}: {list}{why}", list.len());
                }
            }
        }
        let commands = self.current().map(|current| self.commands(current)).unwrap_or_default();
        if let [first, arrays @ ..] = &commands[..] {
            let audited = if self.status.is_audit { ", with the audited file for JOURNAL" } else { "" };
            text += &format!("\nto start what is stalled or not begun{audited}:\n  {first}");
            if !arrays.is_empty() {
                text += "\nor with Slurm, adding your --cpus-per-task and --time after sbatch:";
                text.extend(arrays.iter().take(MOST_SHOWN).map(|array| format!("\n  {array}")));
            }
            if arrays.len() > MOST_SHOWN {
                text += &format!("\n  and {} more, which --json gives", arrays.len() - MOST_SHOWN);
            }
        }
        text
    }

    pub fn as_json(&self) -> Value {
        let Status { patience, pace, time_left, hosts, sharings, .. } = &self.status;
        let of_pace =
            |pace: &Pace| json!({ "units_per_hour": pace.units, "fraction_per_hour": pace.fraction });
        let of_host = |Host { name, units, last_sign, pace }: &Host| {
            let silence = self.silence(*last_sign).as_secs();
            json!({ "host": name, "units": units, "pace": of_pace(pace), "last_sign": last_sign, "silent_seconds": silence })
        };
        let states = |Sharing { shards, finished, running, stalled, not_begun, .. }: &Sharing| {
            let [finished, running, stalled, not_begun] =
                [finished, running, stalled, not_begun].map(ShardList::to_string);
            json!({ "shards": shards, "finished": finished, "running": running, "stalled": stalled, "not_begun": not_begun })
        };
        let unfinished = sharings.iter().filter(|sharing| !sharing.unfinished().is_empty());
        let restart = self.current().filter(|current| !current.to_restart().is_empty()).map(|current| {
            json!({ "shards": current.shards, "array": current.to_restart().to_string(), "commands": self.commands(current) })
        });
        json!({
            "unfinished": Vec::from_iter(
                unfinished.map(|sharing| json!({ "shards": sharing.shards, "array": sharing.unfinished().to_string() }))
            ),
            "pace": pace.as_ref().map(of_pace),
            "seconds_left": time_left.map(|left| left.as_secs_f64()),
            "hosts": Vec::from_iter(hosts.iter().map(of_host)),
            "stalled_after_seconds": patience.as_secs(),
            "shard_states": Vec::from_iter(sharings.iter().map(states)),
            "restart": restart,
        })
    }
}

fn or_here(directory: &Path) -> &Path {
    if directory.as_os_str().is_empty() { Path::new(".") } else { directory }
}
