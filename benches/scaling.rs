//! Each engine on 1, 2, 4, … threads, up to the usable cores.

use criterion::{BenchmarkId, Criterion, SamplingMode};
use queencount::{Counter, Engine, Machine};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let cores = Machine::detect().usable_cores;
    for (engine, n) in [(Engine::Backtrack, 16), (Engine::Checkerboard, 18)] {
        let mut group = criterion.benchmark_group(format!("threads, {engine} {n}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for threads in (1..=cores).filter(|&threads| threads.is_power_of_two() || threads == cores) {
            // A count checks itself against the published one.
            let counter = Counter::new().engine(engine).threads(threads);
            group.bench_function(BenchmarkId::from_parameter(threads), |bencher| {
                bencher.iter(|| counter.count(n).unwrap())
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
