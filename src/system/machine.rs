//! The machine that this runs on. Only Linux tells how its hardware threads sit on cores, sockets and caches.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::control_group;
use crate::limits::VERSION;
use crate::method::Kernel;

/// What a report of times should say about the machine.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Machine {
    /// The processor's name.
    pub processor: String,
    /// The hardware threads that this process may use, under its affinity and quota.
    pub usable_cores: usize,
    /// All hardware threads.
    #[cfg_attr(feature = "serde", serde(default))]
    pub logical_cores: usize,
    /// All physical cores.
    pub physical_cores: usize,
    /// The kernels that the processor can run, the widest first.
    #[cfg_attr(feature = "serde", serde(default))]
    pub kernels: Vec<Kernel>,
    /// The physical cores that this process may run on. Where the system does not tell, it is no more than the usable cores.
    #[cfg_attr(feature = "serde", serde(default))]
    pub usable_physical_cores: usize,
    /// The sockets. Only Linux tells this.
    pub sockets: Option<usize>,
    /// The most hardware threads, or siblings, on one core.
    pub threads_per_core: Option<u32>,
    /// A core's caches for data.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) caches: Vec<Cache>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) control_group: GroupLimits,
    /// That of this crate, as it ran there.
    pub version: String,
}

/// What a control group allows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GroupLimits {
    pub(crate) cores: Option<f64>,
    pub(crate) memory_bytes: Option<u64>,
}

impl Machine {
    /// Asks the system.
    pub fn detect() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        let (topology, logical_cores) = (Topology::detect(), system.cpus().len().max(num_cpus::get()));
        Self {
            processor: brand.unwrap_or(std::env::consts::ARCH).to_owned(),
            usable_cores: num_cpus::get(),
            logical_cores,
            physical_cores: num_cpus::get_physical(),
            kernels: Kernel::usable(),
            usable_physical_cores: topology
                .usable_physical_cores()
                .unwrap_or_else(|| num_cpus::get_physical().min(num_cpus::get())),
            sockets: topology.sockets(logical_cores),
            threads_per_core: topology.threads_per_core(),
            caches: topology.caches(),
            control_group: GroupLimits {
                cores: control_group::processor_limit().map(|thousandths| thousandths as f64 / 1e3),
                memory_bytes: control_group::memory_limit(),
            },
            version: VERSION.to_owned(),
        }
    }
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
    /// The hardware threads that this process may run on.
    usable: Vec<usize>,
}

impl Topology {
    pub(crate) fn detect() -> Self {
        let usable = core_affinity::get_core_ids().into_iter().flatten().map(|core| core.id).collect();
        Self { root: PathBuf::from("/sys/devices/system/cpu"), usable }
    }

    fn read(&self, thread: usize, file: impl AsRef<Path>) -> Option<String> {
        Some(fs::read_to_string(self.root.join(format!("cpu{thread}")).join(file)).ok()?.trim().to_owned())
    }

    /// A mask of the hardware threads on the same core.
    fn siblings(&self, thread: usize) -> Option<String> {
        self.read(thread, "topology/thread_siblings")
    }

    /// The usable hardware threads: one of each core, then a second of each, and so on.
    pub(crate) fn physical_first(&self) -> Option<Vec<usize>> {
        let mut taken = HashMap::<String, usize>::new();
        let place = |&thread: &usize| {
            Some((*taken.entry(self.siblings(thread)?).and_modify(|taken| *taken += 1).or_default(), thread))
        };
        let places = self
            .usable
            .iter()
            .map(place)
            .collect::<Option<BTreeSet<_>>>()
            .filter(|places| !places.is_empty())?;
        Some(places.into_iter().map(|(_, thread)| thread).collect())
    }

    pub(super) fn usable_physical_cores(&self) -> Option<usize> {
        let cores =
            self.usable.iter().map(|&thread| self.siblings(thread)).collect::<Option<BTreeSet<_>>>()?;
        Some(cores.len()).filter(|&cores| cores > 0)
    }

    pub(super) fn threads_per_core(&self) -> Option<u32> {
        self.usable.iter().filter_map(|&thread| self.siblings(thread)).map(|mask| members(&mask)).max()
    }

    /// Those of a machine with these many hardware threads.
    pub(super) fn sockets(&self, threads: usize) -> Option<usize> {
        let sockets = BTreeSet::from_iter(
            (0..threads).filter_map(|thread| self.read(thread, "topology/physical_package_id")),
        );
        Some(sockets.len()).filter(|&sockets| sockets > 0)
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
        let topology = Topology { root: root.path().to_owned(), usable: vec![1, 2, 3, 6, 7] };
        assert_eq!(topology.physical_first(), Some(vec![1, 2, 6, 3, 7]));
        assert_eq!(
            (topology.usable_physical_cores(), topology.threads_per_core(), topology.sockets(8)),
            (Some(3), Some(2), Some(2))
        );
        assert_eq!(topology.caches(), [Cache { level: 3, bytes: 32 << 20, shared_by: 4 }]);
        assert_eq!(Topology { root: root.path().join("none"), ..topology }.physical_first(), None);
    }
}
