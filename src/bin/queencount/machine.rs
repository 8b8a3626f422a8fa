//! The machine, for people and for programs.

use queencount::{Cache, Machine};
use serde_json::{Value, json};

use crate::human;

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
    let processor_limit = machine.processor_limit.map(|limit| format!("{} cores", limit as f64 / 1e3));
    let limits = processor_limit.into_iter().chain(machine.memory_limit.map(human::bytes));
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
    ];
    all.into_iter()
        .filter(|(_, parts)| !parts.is_empty())
        .map(|(name, parts)| (name, parts.join(", ")))
        .collect()
}

pub fn as_json(machine: &Machine) -> Value {
    let cache =
        |cache: &Cache| json!({ "level": cache.level, "bytes": cache.bytes, "shared_by": cache.shared_by });
    json!({
        "processor": machine.processor,
        "usable_cores": machine.usable_cores,
        "logical_cores": machine.logical_cores,
        "physical_cores": machine.physical_cores,
        "usable_physical_cores": machine.usable_physical_cores,
        "sockets": machine.sockets,
        "threads_per_core": machine.threads_per_core,
        "caches": Vec::from_iter(machine.caches.iter().map(cache)),
        "control_group": { "cores": machine.processor_limit.map(|limit| limit as f64 / 1e3), "memory_bytes": machine.memory_limit },
        "kernels": Vec::from_iter(machine.kernels.iter().map(|kernel| kernel.name())),
        "version": queencount::VERSION,
    })
}
