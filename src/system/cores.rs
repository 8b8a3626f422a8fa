//! The hardware threads, and how they sit on cores, sockets and caches. Only Linux tells all of that.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use core_affinity::CoreId;
use sysinfo::System;

use super::control_group;
use super::core_kinds::{NAMED_KINDS, Rating, fastest_first};

/// The call that binds a thread takes a mask of this many bits.
const PINNABLE: usize = 1024;

/// The hardware threads that this thread's workers can keep busy, under its affinity and every quota above it.
pub(crate) fn usable_cores() -> usize {
    let allowed = match Topology::detect().usable.len() {
        0 if cfg!(windows) => in_all_groups(num_cpus::get(), num_cpus::get_physical(), physical_cores()),
        0 => num_cpus::get(),
        listed => listed,
    };
    let quota = control_group::processor_limit().map(|thousandths| thousandths.div_ceil(1000) as usize);
    allowed.min(quota.unwrap_or(allowed)).max(1)
}

/// The machine's physical cores, for a system that does not list them as Linux does.
pub(super) fn physical_cores() -> usize {
    System::physical_core_count().unwrap_or_else(num_cpus::get_physical)
}

/// Windows has its hardware threads in groups of at most 64, and its usual calls see only one. From Windows 11 and
/// Server 2022, a process runs on them all. The other groups are taken to have as many threads to a core.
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
    /// The hardware threads that share one such cache.
    pub(crate) shared_by: u32,
}

/// Where a bound worker runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seat {
    /// The number of the hardware thread.
    pub(crate) thread: usize,
    /// The kind of its core, from 0 for the fastest.
    pub(crate) kind: usize,
    /// The workers on its physical core, itself included.
    pub(crate) workers_on_core: usize,
}

impl Seat {
    /// What decides a seat's speed: workers whose seats are of one class should be equally fast.
    pub(crate) fn class(self) -> [usize; 2] {
        [self.kind, self.workers_on_core]
    }
}

/// The hardware threads as Linux lists them. On other systems the lists are empty.
pub(crate) struct Topology {
    /// The directory that describes the hardware threads.
    root: PathBuf,
    pub(super) online: BTreeSet<usize>,
    /// The online hardware threads that the calling thread may run on.
    usable: BTreeSet<usize>,
}

impl Topology {
    pub(crate) fn detect() -> Self {
        // The system call for the affinity has a mask of fixed size, and fails on a larger machine.
        // So the affinity is read from a file. Each thread has its own affinity, which the workers inherit.
        // Before Linux 3.17, only the main thread's file has a fixed path.
        let status = fs::read_to_string("/proc/thread-self/status")
            .or_else(|_| fs::read_to_string("/proc/self/status"));
        let status = status.unwrap_or_default();
        let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
        Self::of(Path::new("/sys/devices/system/cpu"), allowed.filter(|_| cfg!(target_os = "linux")))
    }

    /// The list of `allowed` hardware threads may name some that are offline.
    fn of(root: &Path, allowed: Option<&str>) -> Self {
        let online = listed_in(&root.join("online"));
        let usable = &listed(allowed.unwrap_or_default()) & &online;
        Self { root: root.to_owned(), online, usable }
    }

    fn read(&self, thread: usize, file: impl AsRef<Path>) -> Option<String> {
        let path = self.root.join(format!("cpu{thread}")).join(file);
        let text = fs::read_to_string(path).ok()?;
        Some(text.trim().to_owned())
    }

    /// A mask of the hardware threads on the same core.
    fn siblings(&self, thread: usize) -> Option<String> {
        self.read(thread, "topology/thread_siblings")
    }

    /// The hardware threads that so many `workers` are bound to in turn, if they can be.
    pub(crate) fn to_pin(&self, workers: usize) -> Option<Vec<usize>> {
        self.physical_first().filter(|all| all.iter().take(workers).all(|&thread| thread < PINNABLE))
    }

    /// The usable hardware threads from the fastest, each with its kind of core.
    fn by_speed(&self) -> Vec<(usize, usize)> {
        let devices = self.root.ancestors().nth(2).unwrap_or(&self.root);
        let named = NAMED_KINDS.map(|kind| listed_in(&devices.join(kind).join("cpus")));
        let speeds = |file: &str| {
            let speed = |&thread: &usize| self.read(thread, file)?.parse::<u64>().ok();
            self.usable.iter().map(speed).collect::<Option<Vec<_>>>()
        };
        // Where Linux knows nothing of the capacities, it gives them all the same, and the top clock speeds must do.
        let capacities =
            speeds("cpu_capacity").filter(|speeds| speeds.iter().any(|&speed| speed != speeds[0]));
        let speeds =
            capacities.or_else(|| speeds("cpufreq/cpuinfo_max_freq")).unwrap_or(vec![0; self.usable.len()]);
        let rating = |(&thread, speed): (&usize, u64)| {
            let named_kind = named.iter().position(|threads| threads.contains(&thread)).unwrap_or(0);
            (thread, Rating { named_kind, speed })
        };
        fastest_first(&BTreeMap::from_iter(self.usable.iter().zip(speeds).map(rating)))
    }

    /// The usable hardware threads: one of each core from the fastest, then a second of each, and so on.
    fn physical_first(&self) -> Option<Vec<usize>> {
        let mut taken = HashMap::<String, usize>::new();
        let mut threads = Vec::new();
        for (thread, _) in self.by_speed() {
            let on_its_core = taken.entry(self.siblings(thread)?).or_default();
            threads.push((*on_its_core, thread));
            *on_its_core += 1;
        }
        threads.sort_by_key(|&(siblings_before, _)| siblings_before);
        (!threads.is_empty()).then(|| threads.into_iter().map(|(_, thread)| thread).collect())
    }

    /// Where each of so many `workers` runs, if they can be bound.
    pub(crate) fn seats(&self, workers: usize) -> Option<Vec<Seat>> {
        let threads = Vec::from_iter(self.to_pin(workers)?.into_iter().cycle().take(workers));
        let kinds = HashMap::<usize, usize>::from_iter(self.by_speed());
        let mut on_core = HashMap::<Option<String>, usize>::new();
        for &thread in &threads {
            *on_core.entry(self.siblings(thread)).or_default() += 1;
        }
        let seat = |&thread: &usize| Seat {
            thread,
            kind: kinds[&thread],
            workers_on_core: on_core[&self.siblings(thread)],
        };
        Some(threads.iter().map(seat).collect())
    }

    /// How many different texts these `threads` have in a `file`.
    fn count_different(&self, threads: &BTreeSet<usize>, file: &str) -> Option<usize> {
        let texts = BTreeSet::from_iter(threads.iter().filter_map(|&thread| self.read(thread, file)));
        Some(texts.len()).filter(|&different| different > 0)
    }

    pub(super) fn physical_cores(&self) -> Option<usize> {
        self.count_different(&self.online, "topology/thread_siblings")
    }

    pub(super) fn usable_physical_cores(&self) -> Option<usize> {
        self.count_different(&self.usable, "topology/thread_siblings")
    }

    pub(super) fn sockets(&self) -> Option<usize> {
        self.count_different(&self.online, "topology/physical_package_id")
    }

    pub(super) fn numa_nodes(&self) -> Option<usize> {
        let list = fs::read_to_string(self.root.with_file_name("node").join("online")).ok()?;
        Some(listed(&list).len())
    }

    pub(super) fn governor(&self) -> Option<String> {
        let all = BTreeSet::from_iter(
            self.usable.iter().filter_map(|&thread| self.read(thread, "cpufreq/scaling_governor")),
        );
        (!all.is_empty()).then(|| Vec::from_iter(all).join(" and "))
    }

    pub(super) fn threads_per_core(&self) -> Option<u32> {
        self.usable.iter().filter_map(|&thread| self.siblings(thread)).map(|mask| count_bits(&mask)).max()
    }

    /// The data caches of the first usable core.
    pub(super) fn caches(&self) -> Vec<Cache> {
        let read =
            |index: usize, file: &str| self.read(*self.usable.first()?, format!("cache/index{index}/{file}"));
        let cache = |index| {
            Some(Cache {
                level: read(index, "level")?.parse().ok()?,
                bytes: 1024 * read(index, "size")?.strip_suffix('K')?.parse::<u64>().ok()?,
                shared_by: count_bits(&read(index, "shared_cpu_map")?),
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

/// The members of the list in a file, or none if the file cannot be read.
fn listed_in(file: &Path) -> BTreeSet<usize> {
    listed(&fs::read_to_string(file).unwrap_or_default())
}

/// How many bits are set in a mask that is written in hex.
fn count_bits(mask: &str) -> u32 {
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
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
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

    /// Six hardware threads, of which 4 and 5 are siblings, with these `files` under `devices`.
    fn seats_with(files: &[(String, String)]) -> Vec<(usize, usize, usize)> {
        let devices = tempfile::tempdir().unwrap();
        let siblings = (0..6).map(|thread| {
            (
                format!("system/cpu/cpu{thread}/topology/thread_siblings"),
                format!("{:x}", [1, 2, 4, 8, 48, 48][thread]),
            )
        });
        for (file, text) in siblings.chain([("system/cpu/online".into(), "0-5".into())]).chain(files.to_vec())
        {
            let path = devices.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let seats = Topology::of(&devices.path().join("system/cpu"), Some("0-5")).seats(6).unwrap();
        seats.iter().map(|seat| (seat.thread, seat.kind, seat.workers_on_core)).collect()
    }

    #[test]
    fn the_fastest_kind_of_core_is_pinned_first_however_linux_tells_the_kinds() {
        let of_each = |file: &str, values: [u32; 6]| {
            Vec::from_iter(
                (0..)
                    .zip(values)
                    .map(|(thread, value)| (format!("system/cpu/cpu{thread}/{file}"), value.to_string())),
            )
        };
        let clocks = |values| of_each("cpufreq/cpuinfo_max_freq", values);
        let named = [("cpu_core/cpus", "3-5"), ("cpu_atom/cpus", "0-2")]
            .map(|(file, text)| (file.to_owned(), text.to_owned()));
        for files in [
            [named.to_vec(), clocks([4400, 4400, 4400, 4600, 4700, 4700])].concat(),
            of_each("cpu_capacity", [446, 446, 446, 1000, 1024, 1024]),
            [of_each("cpu_capacity", [1024; 6]), clocks([3300, 3300, 3300, 4900, 5100, 5100])].concat(),
        ] {
            assert_eq!(
                seats_with(&files),
                [(4, 0, 2), (3, 0, 1), (0, 1, 1), (1, 1, 1), (2, 1, 1), (5, 0, 2)]
            );
        }
        assert!(
            seats_with(&[])
                .iter()
                .enumerate()
                .all(|(worker, &(thread, kind, _))| (thread, kind) == (worker, 0))
        );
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
