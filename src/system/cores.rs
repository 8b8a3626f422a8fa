//! The hardware threads, and how they sit on cores, sockets and caches. Only Linux tells all of that.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use core_affinity::CoreId;
use sysinfo::System;

use super::control_group;

/// The call that binds a thread takes a mask of this many bits.
const PINNABLE: usize = 1024;

/// The hardware threads that this process can keep busy, under its affinity and every quota above it.
pub(crate) fn usable_cores() -> usize {
    let allowed = match Topology::detect().usable.len() {
        0 if cfg!(windows) => in_all_groups(num_cpus::get(), num_cpus::get_physical(), physical_cores()),
        0 => num_cpus::get(),
        listed => listed,
    };
    let quota = control_group::processor_limit().map(|thousandths| thousandths.div_ceil(1000) as usize);
    allowed.min(quota.unwrap_or(allowed)).max(1)
}

/// Where Linux does not list them.
pub(super) fn physical_cores() -> usize {
    System::physical_core_count().unwrap_or_else(num_cpus::get_physical)
}

/// Windows has its hardware threads in groups of at most 64, and its usual calls see only one. From Windows 11 and Server 2022, a
/// process runs on them all. The other groups have as many threads to a core.
fn in_all_groups(threads_in_group: usize, cores_in_group: usize, all_cores: usize) -> usize {
    threads_in_group * all_cores.max(cores_in_group) / cores_in_group.max(1)
}

/// Binds this thread to a hardware thread, and returns whether it could.
pub(crate) fn pin_to(id: usize) -> bool {
    id < PINNABLE && core_affinity::set_for_current(CoreId { id })
}

/// One level of a core's caches for data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cache {
    /// From 1.
    pub(crate) level: u32,
    /// The size of one such cache.
    pub(crate) bytes: u64,
    /// The hardware threads that share it.
    pub(crate) shared_by: u32,
}

pub(crate) struct Topology {
    root: PathBuf,
    pub(super) online: BTreeSet<usize>,
    /// Those that this process may run on.
    usable: BTreeSet<usize>,
}

impl Topology {
    pub(crate) fn detect() -> Self {
        // The system call for the affinity has a mask of fixed size, and fails on a larger machine.
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
        Self::of(Path::new("/sys/devices/system/cpu"), allowed.filter(|_| cfg!(target_os = "linux")))
    }

    /// The `allowed` may name some that are offline.
    fn of(root: &Path, allowed: Option<&str>) -> Self {
        let online = listed(&fs::read_to_string(root.join("online")).unwrap_or_default());
        let usable = &listed(allowed.unwrap_or_default()) & &online;
        Self { root: root.to_owned(), online, usable }
    }

    fn read(&self, thread: usize, file: impl AsRef<Path>) -> Option<String> {
        Some(fs::read_to_string(self.root.join(format!("cpu{thread}")).join(file)).ok()?.trim().to_owned())
    }

    /// A mask of the hardware threads on the same core.
    fn siblings(&self, thread: usize) -> Option<String> {
        self.read(thread, "topology/thread_siblings")
    }

    /// The hardware threads that so many `workers` are bound to in turn, if they can be.
    pub(crate) fn to_pin(&self, workers: usize) -> Option<Vec<usize>> {
        self.physical_first().filter(|all| all.iter().take(workers).all(|&thread| thread < PINNABLE))
    }

    /// The usable hardware threads: one of each core, then a second of each, and so on.
    fn physical_first(&self) -> Option<Vec<usize>> {
        let mut taken = HashMap::<String, usize>::new();
        let place = |&thread: &usize| {
            Some((*taken.entry(self.siblings(thread)?).and_modify(|taken| *taken += 1).or_default(), thread))
        };
        let places = self.usable.iter().map(place).collect::<Option<BTreeSet<_>>>()?;
        (!places.is_empty()).then(|| places.into_iter().map(|(_, thread)| thread).collect())
    }

    /// How many different texts these `threads` have in a `file`.
    fn kinds(&self, threads: &BTreeSet<usize>, file: &str) -> Option<usize> {
        let texts = BTreeSet::from_iter(threads.iter().filter_map(|&thread| self.read(thread, file)));
        Some(texts.len()).filter(|&kinds| kinds > 0)
    }

    pub(super) fn physical_cores(&self) -> Option<usize> {
        self.kinds(&self.online, "topology/thread_siblings")
    }

    pub(super) fn usable_physical_cores(&self) -> Option<usize> {
        self.kinds(&self.usable, "topology/thread_siblings")
    }

    pub(super) fn sockets(&self) -> Option<usize> {
        self.kinds(&self.online, "topology/physical_package_id")
    }

    pub(super) fn numa_nodes(&self) -> Option<usize> {
        Some(listed(&fs::read_to_string(self.root.with_file_name("node").join("online")).ok()?).len())
    }

    pub(super) fn governor(&self) -> Option<String> {
        let all = BTreeSet::from_iter(
            self.usable.iter().filter_map(|&thread| self.read(thread, "cpufreq/scaling_governor")),
        );
        (!all.is_empty()).then(|| Vec::from_iter(all).join(" and "))
    }

    pub(super) fn threads_per_core(&self) -> Option<u32> {
        self.usable.iter().filter_map(|&thread| self.siblings(thread)).map(|mask| members(&mask)).max()
    }

    /// Those of the first usable core.
    pub(super) fn caches(&self) -> Vec<Cache> {
        let read =
            |index: usize, file: &str| self.read(*self.usable.first()?, format!("cache/index{index}/{file}"));
        let cache = |index| {
            Some(Cache {
                level: read(index, "level")?.parse().ok()?,
                bytes: 1024 * read(index, "size")?.strip_suffix('K')?.parse::<u64>().ok()?,
                shared_by: members(&read(index, "shared_cpu_map")?),
            })
        };
        let kinds = (0..).map_while(|index| Some((index, read(index, "type")?)));
        kinds.filter(|(_, kind)| kind != "Instruction").filter_map(|(index, _)| cache(index)).collect()
    }
}

/// The members of a list such as `0-3,8`.
fn listed(list: &str) -> BTreeSet<usize> {
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    list.trim().split(',').filter_map(range).flatten().collect()
}

/// The bits of a mask in hex.
fn members(mask: &str) -> u32 {
    mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn physical_cores_come_before_their_siblings_within_the_usable_set() {
        let root = tempfile::tempdir().unwrap();
        for thread in 0..8 {
            for (file, text) in [
                ("topology/thread_siblings", format!("00,{:02x}\n", 3 << (thread / 2 * 2))),
                ("topology/physical_package_id", format!("{}\n", thread / 4)),
                ("cpufreq/scaling_governor", if thread < 4 { "powersave\n" } else { "performance\n" }.into()),
                ("cache/index0/type", "Instruction\n".into()),
                ("cache/index1/type", "Unified\n".into()),
                ("cache/index1/level", "3\n".into()),
                ("cache/index1/size", "32768K\n".into()),
                ("cache/index1/shared_cpu_map", "0f\n".into()),
            ] {
                let path = root.path().join(format!("cpu{thread}/{file}"));
                fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
            }
        }
        fs::write(root.path().join("online"), "0-3,6-7\n").unwrap();
        let topology = Topology::of(root.path(), Some("\t1-3,5-9"));
        assert_eq!(topology.physical_first(), Some(vec![1, 2, 6, 3, 7]));
        assert_eq!(
            (topology.physical_cores(), topology.threads_per_core(), topology.sockets()),
            (Some(3), Some(2), Some(2))
        );
        assert_eq!(topology.governor().unwrap(), "performance and powersave");
        assert_eq!(topology.caches(), [Cache { level: 3, bytes: 32 << 20, shared_by: 4 }]);
        assert_eq!(Topology { root: root.path().join("none"), ..topology }.physical_first(), None);
        assert_eq!(Topology::of(root.path(), Some("0-1,7")).usable_physical_cores(), Some(2));
    }

    #[test]
    fn every_group_of_processors_counts() {
        assert_eq!(
            [in_all_groups(16, 12, 12), in_all_groups(64, 32, 96), in_all_groups(36, 18, 36)],
            [16, 192, 72]
        );
    }

    #[test]
    fn a_machine_may_have_more_hardware_threads_than_a_mask_has_bits() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("online"), "0-1535,1537-2047\n").unwrap();
        assert_eq!(Topology::of(root.path(), Some("512-4095")).usable.len(), 1535);
        assert!(!pin_to(PINNABLE));
    }
}
