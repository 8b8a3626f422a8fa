//! The machine, in words.

use super::human;
use crate::system::{Cache, Machine};

/// What only some systems tell, each with its name.
pub fn details(machine: &Machine) -> Vec<(&'static str, String)> {
    let cache = |&Cache { level, bytes, shared_by, .. }: &Cache| {
        let size = if bytes.is_multiple_of(1 << 20) {
            format!("{} MiB", bytes >> 20)
        } else {
            format!("{} KiB", bytes >> 10)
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
