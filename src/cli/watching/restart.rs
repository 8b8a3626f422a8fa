//! The commands that restart the shards of a count or an audit that are stalled or not begun, as they were run before.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::shard_list::ShardList;
use super::status::{ShardJournal, ShardStates, Status};
use crate::journal::{AuditNote, Ledger};
use crate::puzzle::Breakdown;

/// Slurm's default `MaxArraySize` allows no higher index than this.
const SHARDS_PER_ARRAY: u32 = 1000;

/// Stands for the audited journals, where an audit's own do not name them.
pub const UNKNOWN_JOURNAL: &str = "JOURNAL";

/// The commands, for a shell, GNU parallel and Slurm. The struct is also the `restart` object of the JSON.
#[derive(Serialize)]
pub struct Restart {
    /// The K of the shards.
    shards: u32,
    /// The shards to restart, as `sbatch --array` takes them.
    array: String,
    /// Commands that together restart all the shards, and need only `queencount` and a shell.
    pub commands: Vec<String>,
    /// The command that restarts the shards by `parallel.sh`, if that script can.
    pub with_parallel: Option<String>,
    /// The commands that restart the shards by `slurm-array.sh`, if that script can: one for each thousand shards.
    pub with_slurm: Vec<String>,
    /// Whether a command has [`UNKNOWN_JOURNAL`] in it, for the user to replace.
    #[serde(skip)]
    pub lacks_audited_journal: bool,
}

fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

/// Quotes a path for a shell. A path that starts with a dash would pass for a flag, and so gets `./` in front.
fn quoted_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    quoted(&if text.is_empty() || text.starts_with('-') { format!("./{text}") } else { text.into_owned() })
}

/// The directory that holds `path`, which is `.` for a bare name.
fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|directory| !directory.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name that the scripts give a shard's journal.
fn usual_name(index: impl std::fmt::Display, shards: u32) -> String {
    format!("{index}-of-{shards}.journal")
}

/// What the commands are worked out from.
struct CommandWriter<'a> {
    ledger: &'a Ledger,
    status: &'a Status,
    /// The shards of the K that was run last.
    current: &'a ShardStates,
    /// Where the journals of new shards go.
    directory: &'a Path,
}

impl Restart {
    /// `None` if every shard is finished or running.
    pub fn of(ledger: &Ledger, status: &Status) -> Option<Self> {
        // After a change of K, the old shards are silent and need no restart. A merged journal has no run of its own.
        let current =
            status.shard_states.iter().max_by_key(|states| (states.shards > 1, states.last_seen))?;
        let list = current.to_restart();
        if list.is_empty() {
            return None;
        }
        let directory = directory_of(&current.journals.first()?.path);
        let writer = CommandWriter { ledger, status, current, directory };
        let commands = writer.commands(&list);
        let has_scripts = writer.scripts_can_restart(&list);
        Some(Self {
            shards: current.shards,
            array: list.to_string(),
            with_parallel: has_scripts.then(|| writer.with_parallel(&list)),
            with_slurm: if has_scripts { writer.with_slurm(&list) } else { Vec::new() },
            lacks_audited_journal: list
                .indices()
                .any(|index| writer.audit_of(index).is_some_and(|audit| audit.journals.is_empty())),
            commands,
        })
    }
}

impl CommandWriter<'_> {
    /// The journal of shard `index`, if that is a file which the shard can resume from.
    fn journal_of(&self, index: u32) -> Option<&ShardJournal> {
        self.current.journals.iter().find(|begun| begun.index == index && begun.path.is_file())
    }

    /// What the shard was asked, or if it has not said, what the others were.
    fn audit_of(&self, index: u32) -> Option<&AuditNote> {
        self.journal_of(index).and_then(|begun| begun.audit.as_ref()).or(self.status.audit.as_ref())
    }

    /// Whether a journal has the directory and the name that the scripts would give it.
    fn has_usual_name(&self, begun: &ShardJournal, shards: u32) -> bool {
        directory_of(&begun.path) == self.directory && begun.path.ends_with(usual_name(begun.index, shards))
    }

    /// The N of a count, or `audit` and its journals.
    fn subject(&self, audit: Option<&AuditNote>) -> String {
        match audit.map(|audit| &audit.journals[..]) {
            None => self.ledger.n().unwrap_or_default().to_string(),
            Some([]) => format!("audit {UNKNOWN_JOURNAL}"),
            Some(journals) => {
                format!("audit {}", Vec::from_iter(journals.iter().map(|path| quoted(path))).join(" "))
            }
        }
    }

    /// The flags that say what is counted, or by which route it is audited. Each has a space before it.
    fn flags(&self, audit: Option<&AuditNote>) -> String {
        let mut flags = Vec::new();
        if let Some(audit) = audit {
            flags.extend(audit.plain.then(|| "--plain".to_owned()));
            flags.extend(audit.kernel.iter().map(|kernel| format!("--kernel={}", quoted(kernel))));
        } else if let Some(question) = self.ledger.question() {
            let board = question.board();
            flags.extend(match question.breakdown() {
                Breakdown::Branches(rows) => Some(format!("--branches={rows}")),
                Breakdown::Squares => Some("--squares".to_owned()),
                Breakdown::None => None,
            });
            flags.extend(board.queens().iter().map(|square| format!("--queen={square}")));
            flags.extend(board.blocked().iter().map(|square| format!("--block={square}")));
        }
        String::from_iter(flags.iter().map(|flag| format!(" {flag}")))
    }

    /// The flags that the scripts see to by themselves: which units an audit picks, or what lets a new shard join a count.
    fn flags_without_scripts(&self, audit: Option<&AuditNote>) -> String {
        let mut flags = Vec::new();
        if let Some(audit) = audit {
            flags.extend(audit.all.then(|| "--all".to_owned()));
            flags.extend(audit.sample.map(|sample| format!("--sample={sample}")));
            flags.extend(audit.seed.map(|seed| format!("--seed={seed}")));
            flags.extend(audit.units.iter().map(|unit| format!("--unit={unit}")));
            flags.extend(audit.hosts.iter().map(|host| format!("--host={}", quoted(host))));
        } else {
            flags.extend(self.ledger.chosen_format().map(|format| format!("--journal-format={format}")));
            let has_given_squares = self.ledger.board().is_some_and(|board| board.constraints().is_some());
            flags.extend(has_given_squares.then(|| "--engine=checkerboard".to_owned()));
        }
        String::from_iter(flags.iter().map(|flag| format!(" {flag}")))
    }

    /// `--skip-done` with every other journal, such as those of another K. The current shards under their usual names do not overlap,
    /// and so are left out, as is the journal `own` of the shard itself.
    fn skipping(&self, own: Option<&Path>) -> String {
        let mut words = BTreeSet::new();
        for ShardStates { shards, journals, .. } in &self.status.shard_states {
            for begun in
                journals.iter().filter(|begun| begun.path.is_file() && Some(begun.path.as_path()) != own)
            {
                if !self.has_usual_name(begun, *shards) {
                    words.insert(quoted_path(&begun.path));
                } else if *shards != self.current.shards {
                    words.insert(format!("{}/{}", quoted_path(self.directory), usual_name('*', *shards)));
                }
            }
        }
        if words.is_empty() {
            String::new()
        } else {
            format!(" --skip-done {}", Vec::from_iter(words).join(" "))
        }
    }

    /// The command that runs one shard. `index` and `journal` are words for a shell.
    fn command(&self, audit: Option<&AuditNote>, index: &str, journal: &str, own: Option<&Path>) -> String {
        let shards = self.current.shards;
        let shard =
            if shards > 1 { format!(" --shard {index}/{shards} --unless-running") } else { String::new() };
        let flags = self.flags(audit) + &self.flags_without_scripts(audit);
        format!("queencount {}{flags}{shard} --journal {journal}{}", self.subject(audit), self.skipping(own))
    }

    /// A command for each shard that was run in a way of its own, and one for all the others.
    fn commands(&self, list: &ShardList) -> Vec<String> {
        let shards = self.current.shards;
        let usual_audit = self.status.audit.as_ref();
        let mut commands = Vec::new();
        let mut usual = Vec::new();
        for index in list.indices() {
            match self.journal_of(index) {
                Some(begun) if !self.has_usual_name(begun, shards) || self.audit_of(index) != usual_audit => {
                    let journal = quoted_path(&begun.path);
                    commands.push(self.command(
                        self.audit_of(index),
                        &index.to_string(),
                        &journal,
                        Some(&begun.path),
                    ));
                }
                _ => usual.push(index),
            }
        }
        let of_usual = |index: &str| {
            let journal = format!("{}/{}", quoted_path(self.directory), usual_name(index, shards));
            self.command(usual_audit, index, &journal, None)
        };
        commands.extend(match usual[..] {
            [] => None,
            [index] => Some(of_usual(&index.to_string())),
            _ => Some(format!("for i in {}; do {} || break; done", as_words(&usual), of_usual("$i"))),
        });
        commands
    }

    /// Whether the scripts can restart `list`. The scripts run all shards alike, and audit every unit of one journal.
    fn scripts_can_restart(&self, list: &ShardList) -> bool {
        let audit = self.status.audit.as_ref();
        let is_one_run = self.current.shards == 1 && !self.has_usual_name(&self.current.journals[0], 1);
        !is_one_run
            && audit.is_none_or(|audit| audit.all && audit.hosts.is_empty() && audit.journals.len() <= 1)
            && list.indices().all(|index| self.audit_of(index) == audit)
    }

    /// What both scripts take first, and the flags that they hand on.
    fn for_scripts(&self) -> (String, String) {
        let audit = self.status.audit.as_ref();
        let arguments =
            format!("{} {} {}", self.subject(audit), self.current.shards, quoted_path(self.directory));
        (arguments, self.flags(audit) + &self.skipping(None))
    }

    fn with_parallel(&self, list: &ShardList) -> String {
        let (arguments, flags) = self.for_scripts();
        let flags = if flags.is_empty() { flags } else { format!(" --{flags}") };
        format!("cluster/parallel.sh --shards {list} {arguments}{flags}")
    }

    fn with_slurm(&self, list: &ShardList) -> Vec<String> {
        let (arguments, flags) = self.for_scripts();
        let indices = Vec::from_iter(list.indices());
        let command = |thousand: &[u32]| {
            let offset = thousand[0] / SHARDS_PER_ARRAY * SHARDS_PER_ARRAY;
            let array = ShardList::from_iter(thousand.iter().map(|index| index - offset));
            let offset = if offset == 0 { String::new() } else { format!(" --offset {offset}") };
            format!("sbatch --array={array} cluster/slurm-array.sh{offset} {arguments}{flags}")
        };
        indices.chunk_by(|a, b| a / SHARDS_PER_ARRAY == b / SHARDS_PER_ARRAY).map(command).collect()
    }
}

/// Rising numbers, as a shell takes them: `3 5 $(seq 8 15)`.
fn as_words(numbers: &[u32]) -> String {
    let word = |run: &[u32]| match run {
        [first, _, _, .., last] => format!("$(seq {first} {last})"),
        _ => Vec::from_iter(run.iter().map(u32::to_string)).join(" "),
    };
    Vec::from_iter(numbers.chunk_by(|&a, &b| a + 1 == b).map(word)).join(" ")
}
