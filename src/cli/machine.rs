//! The machine, in words.

use super::human;
use crate::simd::Kernel;
use crate::system::{Cache, Machine};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// What a timed run was on, and when, as names with their texts. NUMA and the governor are listed even where they are unknown.
pub fn facts(machine: &Machine, kernel: Option<Kernel>, date: Option<&str>) -> Vec<(&'static str, String)> {
    let Machine { processor, usable_cores, logical_cores, physical_cores, version, .. } = machine;
    let cores = format!("{logical_cores} logical and {physical_cores} physical cores, {usable_cores} usable");
    let mut facts = vec![("processor", processor.clone()), ("cores", cores)];
    facts.extend(kernel.map(|kernel| ("kernel", kernel.to_string())));
    facts.extend(details(machine));
    let untold = [("NUMA", machine.numa_nodes.is_none()), ("governor", machine.governor.is_none())];
    for (name, is_untold) in untold {
        if is_untold {
            facts.push((name, "unknown".to_owned()));
        }
    }
    facts.push(("version", format!("queencount {version}")));
    facts.extend(date.map(|date| ("date", date.to_owned())));
    facts
}

/// The facts that only some systems tell, as names with their texts.
pub fn details(machine: &Machine) -> Vec<(&'static str, String)> {
    let cache = |&Cache { level, bytes, shared_by, .. }: &Cache| {
        let size = if bytes.is_multiple_of(MIB) {
            format!("{} MiB", bytes / MIB)
        } else {
            format!("{} KiB", bytes / KIB)
        };
        format!("L{level} {size} for {}", human::several(shared_by, "thread"))
    };
    let processor_limit = machine.control_group.cores.map(|cores| human::several(cores, "core"));
    let limits = processor_limit.into_iter().chain(machine.control_group.memory_bytes.map(human::bytes));
    let all = [
        ("sockets", Vec::from_iter(machine.sockets.map(|sockets| sockets.to_string()))),
        (
            "siblings",
            Vec::from_iter(
                machine.threads_per_core.map(|threads| human::several(threads, "thread") + " a core"),
            ),
        ),
        ("caches", machine.caches.iter().map(cache).collect()),
        ("limits", limits.collect()),
        ("memory", Vec::from_iter(machine.memory_bytes.map(human::bytes))),
        ("NUMA", Vec::from_iter(machine.numa_nodes.map(|nodes| human::several(nodes, "node")))),
        ("governor", Vec::from_iter(machine.governor.clone())),
        ("host", Vec::from_iter(machine.host.clone())),
        ("system", Vec::from_iter(machine.system.clone())),
        ("compiler", Vec::from_iter(machine.compiler.clone())),
    ];
    all.into_iter()
        .filter(|(_, parts)| !parts.is_empty())
        .map(|(name, parts)| (name, parts.join(", ")))
        .collect()
}
