//! The limits that Linux sets on a group of processes, such as a container or a Slurm job.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Linux's cgroup v1 writes "no limit" as nearly 2⁶³ bytes, so a number this large is no limit.
const NO_LIMIT: u64 = 1 << 62;

/// The directories of this process's groups and of the groups above them, in cgroup v1 or v2.
struct Groups<'a> {
    /// The text of `/proc/self/cgroup`.
    memberships: String,
    /// Where the hierarchies are mounted.
    root: &'a Path,
}

/// Reads one of a group's files.
type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Groups<'_> {
    fn own() -> Self {
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        Self { memberships, root: Path::new("/sys/fs/cgroup") }
    }

    /// The least that `limit` finds for any group under this `controller`, given a reader of the group's files.
    fn least(&self, controller: &str, limit: impl Fn(Read) -> Option<u64>) -> Option<u64> {
        let of_line = |line: &str| {
            // A line is `ID:CONTROLLERS:GROUP`. In cgroup v2 it names no controller, and serves them all.
            let (_, rest) = line.split_once(':')?;
            let (controllers, group) = rest.split_once(':')?;
            if !controllers.is_empty() && !controllers.split(',').any(|name| name == controller) {
                return None;
            }
            // Linux may mount cgroup v1's `cpuacct,cpu` as `cpu,cpuacct`, with a link for each controller.
            let sorted = Vec::from_iter(BTreeSet::from_iter(controllers.split(','))).join(",");
            let alone = if controllers.is_empty() { "" } else { controller };
            let mounts = [controllers, &sorted, alone].map(|mount| self.root.join(mount));
            let mount = mounts.iter().find(|mount| mount.exists())?;
            let directories =
                Path::new(group.trim_start_matches('/')).ancestors().map(|group| mount.join(group));
            directories
                .filter_map(|directory| limit(&|file| fs::read_to_string(directory.join(file)).ok()))
                .min()
        };
        self.memberships.lines().filter_map(of_line).min()
    }

    fn memory(&self) -> Option<u64> {
        self.least("memory", memory_limit_of)
    }

    /// Caches of files and of their names count as left, since the system gives them up before it enforces a limit.
    fn memory_left(&self) -> Option<u64> {
        self.least("memory", |read| {
            let limit = memory_limit_of(read)?;
            // In cgroup v1, the statistics that include the groups below have a prefix.
            let (used, prefix) = match number(read, "memory.current") {
                Some(used) => (used, ""),
                None => (number(read, "memory.usage_in_bytes").unwrap_or(0), "total_"),
            };
            let cached = |line: &str| match line.strip_prefix(prefix)?.split_once(' ')? {
                ("active_file" | "inactive_file" | "slab_reclaimable", bytes) => bytes.parse::<u64>().ok(),
                _ => None,
            };
            let cache = read("memory.stat").unwrap_or_default().lines().filter_map(cached).sum();
            Some(limit.saturating_sub(used.saturating_sub(cache)))
        })
    }

    /// A group may run for a quota of time in each period, so their ratio is its number of cores.
    fn millicores(&self) -> Option<u64> {
        self.least("cpu", |read| {
            let text =
                read("cpu.max").or_else(|| Some(read("cpu.cfs_quota_us")? + &read("cpu.cfs_period_us")?))?;
            let mut numbers = text.split_whitespace().map(str::parse::<u64>);
            let quota = numbers.next()?.ok()?;
            let period = numbers.next()?.ok()?;
            quota.checked_mul(1000)?.checked_div(period)
        })
    }
}

fn number(read: Read, file: &str) -> Option<u64> {
    read(file)?.trim().parse().ok()
}

/// A group's lowest limit on memory. `memory.high` counts as one: past it a group is not killed, but crawls.
fn memory_limit_of(read: Read) -> Option<u64> {
    let limits = ["memory.max", "memory.high", "memory.limit_in_bytes"].map(|file| number(read, file));
    limits.into_iter().flatten().min().filter(|&bytes| bytes < NO_LIMIT)
}

/// The bytes that this process can take before a group reaches its limit.
pub(super) fn memory_left() -> Option<u64> {
    Groups::own().memory_left()
}

/// The lowest limit on memory, in bytes. Slurm's `--mem` sets one.
pub(super) fn memory_limit() -> Option<u64> {
    Groups::own().memory()
}

/// The lowest limit on processor time, in thousandths of a core. Docker's `--cpus` sets one.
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
            ("job/memory.current", "400\n"),
            (
                "job/memory.stat",
                "anon 90\nfile 310\nshmem 10\ninactive_file 120\nactive_file 100\nslab_reclaimable 80\nslab_unreclaimable 5\n",
            ),
            ("job/slow/memory.high", "450\n"),
            ("job/slow/memory.current", "80\n"),
            ("full/memory.high", "100\n"),
            ("full/memory.current", "120\n"),
            ("memory/old/memory.usage_in_bytes", "100\n"),
            ("memory/old/memory.stat", "active_file 5\ntotal_active_file 30\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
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
            [groups.memory(), groups.memory_left(), groups.millicores()]
        };
        assert_eq!(limits("0::/job/step\n"), [500, 400, 2500].map(Some));
        assert_eq!(limits("0::/job/slow\n"), [450, 370, 2500].map(Some));
        assert_eq!(limits("0::/full\n"), [Some(100), Some(0), None]);
        for controllers in ["cpu,cpuacct", "cpuacct,cpu"] {
            assert_eq!(limits(&format!("5:{controllers}:/old\n4:memory:/old\n")), [300, 230, 500].map(Some));
        }
        assert_eq!(limits("0::/\n4:memory:/\n"), [None; 3]);
    }
}
