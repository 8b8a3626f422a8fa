//! The limits that Linux sets on a group of processes, such as a container or a Slurm job.

use std::fs;
use std::path::Path;

/// The directories of this process's groups and of those above them, in either version's hierarchy.
struct Groups<'a> {
    memberships: String,
    root: &'a Path,
}

impl Groups<'_> {
    fn own() -> Self {
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        Self { memberships, root: Path::new("/sys/fs/cgroup") }
    }

    /// The least that `limit` finds for any group, given a reader of its files.
    fn least(
        &self,
        controller: &str,
        limit: impl Fn(&dyn Fn(&str) -> Option<String>) -> Option<u64>,
    ) -> Option<u64> {
        let of_line = |line: &str| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            (controllers.is_empty() || controllers.split(',').any(|name| name == controller)).then_some(())?;
            let directories = Path::new(group.trim_start_matches('/'))
                .ancestors()
                .map(|group| self.root.join(controllers).join(group));
            directories
                .filter_map(|directory| limit(&|file| fs::read_to_string(directory.join(file)).ok()))
                .min()
        };
        self.memberships.lines().filter_map(of_line).min()
    }

    fn memory(&self) -> Option<u64> {
        // Version 1 writes no limit as nearly 2⁶³.
        self.least("memory", |read| {
            read("memory.max").or_else(|| read("memory.limit_in_bytes"))?.trim().parse().ok()
        })
        .filter(|&bytes| bytes < 1 << 62)
    }

    fn millicores(&self) -> Option<u64> {
        self.least("cpu", |read| {
            let text =
                read("cpu.max").or_else(|| Some(read("cpu.cfs_quota_us")? + &read("cpu.cfs_period_us")?))?;
            let mut numbers = text.split_whitespace().map(str::parse::<u64>);
            numbers.next()?.ok()?.checked_mul(1000)?.checked_div(numbers.next()?.ok()?)
        })
    }
}

/// In bytes. Slurm's `--mem` sets one.
pub(super) fn memory_limit() -> Option<u64> {
    Groups::own().memory()
}

/// In thousandths of a core. Docker's `--cpus` sets one.
pub(super) fn processor_limit() -> Option<u64> {
    Groups::own().millicores()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_above_a_control_group_binds_it() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "500\n"),
            ("job/cpu.max", "250000 100000\n"),
            ("job/step/memory.max", "max\n"),
            ("job/step/cpu.max", "max 100000\n"),
            ("memory/old/memory.limit_in_bytes", "300\n"),
            ("cpu,cpuacct/old/cpu.cfs_quota_us", "50000\n"),
            ("cpu,cpuacct/old/cpu.cfs_period_us", "100000\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        }
        let limits = |memberships: &str| {
            let groups = Groups { memberships: memberships.to_owned(), root: root.path() };
            (groups.memory(), groups.millicores())
        };
        assert_eq!(limits("0::/job/step\n"), (Some(500), Some(2500)));
        assert_eq!(limits("5:cpu,cpuacct:/old\n4:memory:/old\n"), (Some(300), Some(500)));
        assert_eq!(limits("0::/\n"), (None, None));
    }
}
