//! Keeps a computation within the memory that this process may have.

use std::fs;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::control_group;
use crate::error::{InputError, Result};
use crate::puzzle::limits::MB;

/// A need this small is not worth the time that asking the system for its free memory takes.
const TRIFLE: u64 = 64 * MB;

/// Each thread's stack, with what the system puts around it.
const STACK: u64 = 2_200_000;

/// The address space that glibc reserves for each thread's arena, for as long as that much is left.
const ARENA: u64 = 1 << 26;

/// The threads that report progress and sync a journal.
const HELPERS: u64 = 2;

/// Bytes that a computation needs at most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) shared: u64,
    /// For each task that is open, and how many of those some threads have at most.
    pub(crate) per_team: u64,
    pub(crate) teams_of: fn(usize) -> usize,
    pub(crate) per_thread: u64,
}

/// What a limit counts.
#[derive(Clone, Copy)]
enum Counted {
    /// Pages that are touched.
    Memory,
    /// Stacks too, as `ulimit -d` does.
    Data,
    /// Arenas too, as `ulimit -v` does.
    AddressSpace,
}

/// The bytes that some threads need under a limit, and the fewer that it leaves.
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

    pub(crate) fn on(self, threads: usize) -> u64 {
        self.shared + self.per_team * (self.teams_of)(threads) as u64 + self.per_thread * threads as u64
    }

    fn as_counted(self, counted: Counted, threads: usize, free: u64) -> u64 {
        // One worker is the caller's thread.
        let started = HELPERS + if threads > 1 { threads as u64 } else { 0 };
        let data = self.on(threads) + started * STACK;
        match counted {
            Counted::Memory => self.on(threads),
            Counted::Data => data,
            // The rest may fit in what arenas leave. But a worker that has none allocates slowly.
            Counted::AddressSpace if data < ARENA && (threads == 1 || self.per_thread == 0) => {
                data + started.min(free / ARENA) * ARENA
            }
            Counted::AddressSpace => data + started * ARENA,
        }
    }

    /// The most threads up to `asked` that fit, and if those are fewer, why one more would not.
    pub(crate) fn fit(self, asked: usize) -> (usize, Option<Shortfall>) {
        let memory = (self.on(asked) > TRIFLE).then(|| [free_memory(), control_group::memory_left()]);
        let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
        let limits = [
            (Counted::Memory, memory.into_iter().flatten().flatten().min()),
            (Counted::Data, left_under(&limits, "Max data size", "VmData:")),
            (Counted::AddressSpace, left_under(&limits, "Max address space", "VmSize:")),
        ];
        let shortfall = |threads| {
            let under = |&(counted, free): &(_, Option<u64>)| {
                free.map(|free| Shortfall { threads, needed: self.as_counted(counted, threads, free), free })
            };
            limits.iter().filter_map(under).find(|shortfall| shortfall.needed > shortfall.free)
        };
        (1..=asked).find_map(shortfall).map_or((asked, None), |first| (first.threads - 1, Some(first)))
    }

    /// Fails unless one thread fits.
    pub(crate) fn require(self) -> Result<()> {
        self.fit(1).1.map_or(Ok(()), |shortfall| Err(InputError::from(shortfall).into()))
    }
}

fn free_memory() -> Option<u64> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// What is left under one of this process's `limits`, beside what its status says that it has `taken`.
fn left_under(limits: &str, limit: &str, taken: &str) -> Option<u64> {
    let number = |text: &str, name: &str| {
        text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse::<u64>().ok()
    };
    let limit = number(limits, limit)?;
    Some(limit.saturating_sub(1024 * number(&fs::read_to_string("/proc/self/status").ok()?, taken)?))
}
