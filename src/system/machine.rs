//! The machine that this runs on, as a report describes it.

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::control_group;
use super::cores::{Cache, Topology, physical_cores, usable_cores};
use crate::puzzle::limits::VERSION;
use crate::simd::Kernel;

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
    /// The physical cores that this process may run on. Where the system does not tell, the number is no more than the
    /// usable cores.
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
    /// The machine's name.
    pub host: Option<String>,
    /// The operating system, its kernel and the architecture.
    pub system: Option<String>,
    /// What built this crate.
    pub compiler: Option<String>,
    /// All the machine's memory.
    pub memory_bytes: Option<u64>,
    /// The NUMA nodes. Only Linux tells this.
    pub numa_nodes: Option<usize>,
    /// What sets the clock speed of the usable cores, such as `performance`. Only Linux tells this, and seldom in a
    /// virtual machine.
    pub governor: Option<String>,
    /// The version of this crate that ran on the machine.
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
    /// Asks the system about this machine.
    pub fn detect() -> Self {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        let topology = Topology::detect();
        let usable_cores = usable_cores();
        let logical_cores =
            if topology.online.is_empty() { system.cpus().len() } else { topology.online.len() };
        let physical_cores = topology.physical_cores().unwrap_or_else(physical_cores);
        Self {
            processor: brand.unwrap_or(std::env::consts::ARCH).to_owned(),
            usable_cores,
            logical_cores: logical_cores.max(usable_cores),
            physical_cores,
            kernels: Kernel::usable(),
            usable_physical_cores: topology
                .usable_physical_cores()
                .unwrap_or(physical_cores.min(usable_cores)),
            sockets: topology.sockets(),
            threads_per_core: topology.threads_per_core(),
            caches: topology.caches(),
            control_group: GroupLimits {
                cores: control_group::processor_limit().map(|thousandths| thousandths as f64 / 1e3),
                memory_bytes: control_group::memory_limit(),
            },
            host: System::host_name(),
            system: System::long_os_version()
                .map(|name| format!("{name}, {}, {}", System::kernel_long_version(), std::env::consts::ARCH)),
            compiler: Some(env!("QUEENCOUNT_COMPILER").to_owned()),
            memory_bytes: Some(system.total_memory()).filter(|&bytes| bytes > 0),
            numa_nodes: topology.numa_nodes(),
            governor: topology.governor(),
            version: VERSION.to_owned(),
        }
    }
}
