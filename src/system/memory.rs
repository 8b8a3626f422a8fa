//! Keeps a computation within the memory that this process may have.

use std::fs;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::control_group;
use crate::error::{InputError, Result};
use crate::puzzle::limits::MB;

/// A need this small is not worth the time that asking the system for its free memory takes.
const NEGLIGIBLE: u64 = 64 * MB;

/// Each thread's stack, with what the system puts around it.
const STACK: u64 = 2_200_000;

/// The address space that glibc reserves for each thread's own heap, its *arena*, for as long as that much is left.
const ARENA: u64 = 1 << 26;

/// The threads that report progress and sync a journal.
const BACKGROUND_THREADS: u64 = 2;

/// Bytes that a computation needs at most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    /// The bytes that are needed once, however many threads there are.
    pub(crate) shared: u64,
    /// The bytes for each team, which is the workers that share one open task.
    pub(crate) per_team: u64,
    /// The most teams that a number of threads can form at once.
    pub(crate) teams_of: fn(usize) -> usize,
    pub(crate) per_thread: u64,
}

/// What a limit counts.
#[derive(Clone, Copy)]
enum LimitKind {
    /// Pages that are touched.
    Memory,
    /// Touched pages and the threads' stacks, as `ulimit -d` does.
    Data,
    /// Touched pages, stacks and arenas, as `ulimit -v` does.
    AddressSpace,
}

/// The bytes that some threads need under a limit, and the fewer bytes that are free under it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortfall {
    pub(crate) threads: usize,
    pub(crate) needed: u64,
    pub(crate) free: u64,
}

impl From<Shortfall> for InputError {
    fn from(Shortfall { threads, needed, free }: Shortfall) -> Self {
        // Whole megabytes are shown, and the need must not seem to be met.
        Self::NotEnoughMemory { threads, needed: needed.next_multiple_of(MB), free }
    }
}

impl Need {
    pub(crate) const fn shared(bytes: u64) -> Self {
        Self { shared: bytes, per_team: 0, teams_of: |threads| threads, per_thread: 0 }
    }

    /// The bytes that so many threads need in all.
    pub(crate) fn on(self, threads: usize) -> u64 {
        self.shared + self.per_team * (self.teams_of)(threads) as u64 + self.per_thread * threads as u64
    }

    /// The bytes that so many threads take from a limit of this kind, under which `free` bytes are left.
    fn as_counted(self, counted: LimitKind, threads: usize, free: u64) -> u64 {
        // A single worker runs on the caller's thread, so none is started for it.
        let started = BACKGROUND_THREADS + if threads > 1 { threads as u64 } else { 0 };
        let data = self.on(threads) + started * STACK;
        match counted {
            LimitKind::Memory => self.on(threads),
            LimitKind::Data => data,
            // glibc makes an arena only while a whole one fits, and a small need may fit in what the arenas leave. But a
            // thread with no arena allocates slowly, so each of several workers with memory of its own must have one.
            LimitKind::AddressSpace if data < ARENA && (threads == 1 || self.per_thread == 0) => {
                data + started.min(free / ARENA) * ARENA
            }
            LimitKind::AddressSpace => data + started * ARENA,
        }
    }

    /// The most threads up to `asked` that fit, and if those are fewer, why one more would not.
    pub(crate) fn fit(self, asked: usize) -> (usize, Option<Shortfall>) {
        let memory = if self.on(asked) > NEGLIGIBLE { memory_left() } else { None };
        let ulimits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
        let limits = [
            (LimitKind::Memory, memory),
            (LimitKind::Data, left_under(&ulimits, "Max data size", "VmData:")),
            (LimitKind::AddressSpace, left_under(&ulimits, "Max address space", "VmSize:")),
        ];
        let shortfall = |threads| {
            let under = |&(counted, free): &(_, Option<u64>)| {
                free.map(|free| Shortfall { threads, needed: self.as_counted(counted, threads, free), free })
            };
            limits.iter().filter_map(under).find(|shortfall| shortfall.needed > shortfall.free)
        };
        match (1..=asked).find_map(shortfall) {
            Some(first) => (first.threads - 1, Some(first)),
            None => (asked, None),
        }
    }

    /// Fails unless one thread fits.
    pub(crate) fn require(self) -> Result<()> {
        match self.fit(1) {
            (_, Some(shortfall)) => Err(InputError::from(shortfall).into()),
            (_, None) => Ok(()),
        }
    }
}

/// The lesser of what the machine has free and what the control groups leave, if either is known.
fn memory_left() -> Option<u64> {
    [free_memory(), control_group::memory_left()].into_iter().flatten().min()
}

fn free_memory() -> Option<u64> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The bytes left under the line called `limit` in `limits`, less the line called `taken` in this process's status.
fn left_under(limits: &str, limit: &str, taken: &str) -> Option<u64> {
    let number = |text: &str, name: &str| {
        let after_name = text.lines().find_map(|line| line.strip_prefix(name))?;
        after_name.split_whitespace().next()?.parse::<u64>().ok()
    };
    let limit = number(limits, limit)?;
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes_taken = number(&status, taken)?;
    Some(limit.saturating_sub(1024 * kibibytes_taken))
}
