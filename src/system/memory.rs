//! Keeps a computation within the memory that this process may have.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::limits::MB;

/// A need this small is not worth the time that looking takes.
const TRIFLE: u64 = 64 * MB;

/// Address space that a thread takes and never touches: glibc's arena for it, and its stack.
const RESERVED_PER_THREAD: u64 = 72 * MB;

/// Bytes that a computation needs at most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) shared: u64,
    pub(crate) per_thread: u64,
}

impl Need {
    pub(crate) const NEGLIGIBLE: Self = Self { shared: 0, per_thread: 0 };

    pub(crate) fn on(self, threads: usize) -> u64 {
        self.shared + self.per_thread * threads as u64
    }

    /// The most threads up to `asked` that fit, and the need and the free bytes that limit them.
    pub(crate) fn fit(self, asked: usize) -> (usize, Self, u64) {
        if self.on(asked) <= TRIFLE {
            return (asked, self, TRIFLE);
        }
        let reserving = Self { per_thread: self.per_thread + RESERVED_PER_THREAD, ..self };
        let limits =
            [(self, free_memory()), (self, control_group_limit()), (reserving, address_space_limit())];
        let fit = |(need, free): (Self, Option<u64>)| {
            free.map(|free| {
                (
                    (free.saturating_sub(need.shared) / need.per_thread.max(1)).min(asked as u64) as usize,
                    need,
                    free,
                )
            })
        };
        limits.into_iter().filter_map(fit).min_by_key(|&(threads, ..)| threads).unwrap_or((
            asked,
            self,
            u64::MAX,
        ))
    }
}

pub(crate) fn free_memory() -> Option<u64> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The least limit on this process's control group and those above it. Slurm's `--mem` sets one.
fn control_group_limit() -> Option<u64> {
    least_limit(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

fn least_limit(memberships: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (mount, file, group) = match line.split_once(':')?.1.split_once(':')? {
            ("", group) => ("", "memory.max", group),
            ("memory", group) => ("memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group: &Path| {
            fs::read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    memberships.lines().filter_map(limit).min()
}

/// What `ulimit -v` allows.
fn address_space_limit() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_above_a_control_group_binds_it() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("job/step")).unwrap();
        fs::create_dir_all(root.path().join("memory/old")).unwrap();
        fs::write(root.path().join("job/memory.max"), "500\n").unwrap();
        fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        fs::write(root.path().join("memory/old/memory.limit_in_bytes"), "300\n").unwrap();
        assert_eq!(least_limit("0::/job/step\n", root.path()), Some(500));
        assert_eq!(least_limit("5:cpu:/job\n4:memory:/old\n", root.path()), Some(300));
        assert_eq!(least_limit("0::/\n", root.path()), None);
    }
}
