//! What a caller may want to pass on, though the work goes on.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::puzzle::limits::MB;

/// Something worth telling the user, given to [`Counter::on_notice`](crate::Counter::on_notice).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The threads asked for would not fit in memory, so fewer run.
    #[non_exhaustive]
    FewerThreads {
        /// The threads asked for.
        asked: usize,
        /// The threads that run.
        used: usize,
        /// The bytes that each needs.
        each: u64,
        /// The bytes that are free.
        free: u64,
    },
    /// `RAYON_NUM_THREADS` holds this text, which is no number, and so is ignored.
    BadThreadVariable(String),
    /// How long a scaling study will take. The notice comes once, before any run.
    #[non_exhaustive]
    StudyTime {
        /// The timed runs.
        runs: usize,
        /// The time that is left.
        time: Duration,
    },
    /// A scaling study will take far longer than it said.
    #[non_exhaustive]
    StudyIsLate {
        /// The time that is left, at the pace so far.
        left: Duration,
        /// Whether other programs have taken the cores from its runs.
        is_busy: bool,
    },
    /// A scaling study's runs are too short to mean anything.
    #[non_exhaustive]
    ShortRuns {
        /// What one run took.
        time: Duration,
        /// A board that takes long enough.
        suggested_n: u32,
    },
    /// A journal has lines that fail their checksums. Those lines are not trusted.
    #[non_exhaustive]
    DamagedLines {
        /// The journal.
        path: PathBuf,
        /// How many lines are damaged.
        count: u64,
        /// The number of the first damaged line, from 1.
        first: u64,
    },
    /// This journal has no whole header yet, and so no units.
    EmptyJournal(PathBuf),
    /// The file system cannot lock the journal, so nothing keeps a second writer out.
    #[non_exhaustive]
    NoLock {
        /// The journal.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
    /// A count [saves itself](crate::Counter::save_in). The notice comes once, before the work.
    #[non_exhaustive]
    Saving {
        /// The journal.
        path: PathBuf,
        /// The units that earlier runs have done.
        units_done: u32,
        /// The units of the whole count.
        units: u32,
    },
    /// A count that saves itself could not use the file that stood in its journal's place, and has begun a new one.
    #[non_exhaustive]
    SetAside {
        /// What is wrong with the file.
        cause: String,
        /// Where the file is now.
        moved_to: PathBuf,
    },
    /// A count that saves itself cannot write its journal, for this reason. It goes on, and keeps trying.
    NotSaving(String),
    /// A count that saves itself has finished with no whole journal in the usual place. The text says where its units are.
    NotSaved(String),
    /// The journal lost lines, or its name, under a running count, which has repaired it and goes on.
    #[non_exhaustive]
    JournalMended {
        /// The journal.
        path: PathBuf,
        /// What happened to the journal.
        change: String,
        /// The units that were lost from its end, and have been written again.
        restored: u32,
        /// The units that were taken out from among others. They are taken to be wrong, and are computed again.
        dropped: u32,
    },
    /// The times of a scaling study or an estimate may mislead.
    #[non_exhaustive]
    Doubtful {
        /// The [name](crate::Scaling::name) of the series, or an estimate's board.
        series: String,
        /// Why the times may mislead.
        doubt: String,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewerThreads { asked, used, each, free } => {
                let each = each / MB;
                let free = free / MB;
                write!(
                    out,
                    "using {used} of {asked} threads: each needs {each} MB of memory, and {free} MB is free"
                )
            }
            Self::BadThreadVariable(text) => {
                write!(out, "ignoring RAYON_NUM_THREADS={text:?}, which is no number")
            }
            Self::StudyTime { runs, time } => {
                write!(out, "the study's {runs} runs will take about {:.0} s", time.as_secs_f64().ceil())
            }
            Self::StudyIsLate { left, is_busy } => {
                let cause = if *is_busy {
                    "other programs are taking the cores"
                } else {
                    "its runs are slower than its first sample"
                };
                let left = humantime::format_duration(Duration::from_secs(left.as_secs()));
                write!(out, "the study is taking longer than it said, since {cause}: about {left} is left")
            }
            Self::ShortRuns { time, suggested_n } => write!(
                out,
                "a run takes {time:.1?}, too short to say much about scaling: try N={suggested_n}"
            ),
            Self::DamagedLines { path, count: 1, first } => {
                write!(out, "{}: line {first} is damaged, and is not counted", path.display())
            }
            Self::DamagedLines { path, count, first } => write!(
                out,
                "{}: line {first} and {} more are damaged, and are not counted",
                path.display(),
                count - 1
            ),
            Self::EmptyJournal(path) => {
                write!(out, "{} has no whole header, and so no units", path.display())
            }
            Self::JournalMended { path, change, restored, dropped } => write!(
                out,
                "{} {change} while it was being written: {restored} lost unit(s) are back in it, and {dropped} deleted one(s) will be computed again",
                path.display()
            ),
            Self::Saving { path, units_done: 0, .. } => {
                write!(
                    out,
                    "the count saves its work in {}: after a stop, the same command resumes",
                    path.display()
                )
            }
            Self::Saving { path, units_done, units } => {
                write!(
                    out,
                    "the count resumes from {}, with {units_done} of {units} units done",
                    path.display()
                )
            }
            Self::SetAside { cause, moved_to } => write!(
                out,
                "{cause}. It is kept as {}, and a new journal has any of its units that are sound",
                moved_to.display()
            ),
            Self::NotSaving(cause) => write!(
                out,
                "{cause}. The count goes on without saving, and keeps trying: until that works, a stop could lose its work"
            ),
            Self::NotSaved(cause) => out.write_str(cause),
            Self::Doubtful { series, doubt } => write!(out, "{series}: {doubt}"),
            Self::NoLock { path, cause } => write!(
                out,
                "cannot lock {} ({cause}): going on, but a second writer would repeat this work",
                path.display()
            ),
        }
    }
}
