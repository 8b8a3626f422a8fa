//! The machine that this runs on.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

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
}

impl Machine {
    /// Asks the system.
    pub fn detect() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Self {
            processor: brand.unwrap_or(std::env::consts::ARCH).to_owned(),
            usable_cores: num_cpus::get(),
            logical_cores: system.cpus().len().max(num_cpus::get()),
            physical_cores: num_cpus::get_physical(),
            kernels: Kernel::usable(),
        }
    }
}
