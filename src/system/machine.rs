//! The machine that this runs on.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::control_group;
use super::topology::{Cache, Topology};
use crate::kernel::Kernel;

/// What a report of times should say about the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's name.
    pub processor: String,
    /// The hardware threads that this process may use, under its affinity and quota.
    pub usable_cores: usize,
    /// All hardware threads.
    pub logical_cores: usize,
    /// All physical cores.
    pub physical_cores: usize,
    /// The kernels that the processor can run, the widest first.
    pub kernels: Vec<Kernel>,
    /// The physical cores that this process may run on. Where the system does not tell, it is no more than the usable cores.
    pub usable_physical_cores: usize,
    /// The sockets. Only Linux tells this, and the rest.
    pub sockets: Option<usize>,
    /// The most hardware threads, or siblings, on one core.
    pub threads_per_core: Option<u32>,
    /// A core's caches for data.
    pub caches: Vec<Cache>,
    /// A control group's limit on processor time, in thousandths of a core.
    pub processor_limit: Option<u64>,
    /// A control group's limit on memory, in bytes.
    pub memory_limit: Option<u64>,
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
            processor_limit: control_group::processor_limit(),
            memory_limit: control_group::memory_limit(),
        }
    }
}
