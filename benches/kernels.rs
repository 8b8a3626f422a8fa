//! Each engine on each usable kernel, and the one-page example, on one thread.

#[path = "../examples/subtrees.rs"]
#[expect(dead_code, reason = "the example's `main` is not called")]
mod example;

use std::ops::ControlFlow;

use criterion::{Criterion, SamplingMode};
use queencount::{Board, Counter, Engine, Kernel};

/// Times `job`, and checks what it counts every time.
fn on_each_kernel(criterion: &mut Criterion, name: &str, expected: u128, job: impl Fn(Counter) -> u128) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for kernel in Kernel::usable() {
        group.bench_function(kernel.name(), |bencher| {
            bencher.iter(|| assert_eq!(job(Counter::new().threads(1).kernel(kernel)), expected));
        });
    }
    group.finish();
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    for (engine, n, total) in [(Engine::Backtrack, 14, 365_596), (Engine::Checkerboard, 18, 666_090_624)] {
        let count = |counter: Counter| counter.engine(engine).count(n).unwrap().total;
        on_each_kernel(criterion, &format!("{engine} {n}"), total, count);
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    criterion.benchmark_group("example 14").sample_size(10).sampling_mode(SamplingMode::Flat).bench_function(
        "plain",
        |bencher| {
            let total = || example::solve(14, 2, false).iter().map(|branch| branch.count).sum::<u64>();
            bencher.iter(|| assert_eq!(one_thread.install(total), 365_596));
        },
    );
    on_each_kernel(criterion, "branches 18", 666_090_624, |counter| {
        counter.engine(Engine::Checkerboard).branches(1).count(18).unwrap().total
    });
    for (split, rows, term) in
        [("6-6", 0x333333, 446_977_386), ("5-7", 0x787c8, 115_941_378), ("4-8", 0x126609, 1_178_054)]
    {
        on_each_kernel(criterion, &format!("term 24 split {split}"), term, |counter| {
            counter.term(24, rows).unwrap().total
        });
    }
    on_each_kernel(criterion, "list 13", 73_712, |counter| {
        let mut listed = 0;
        let outcome = counter.list(&Board::new(13).unwrap(), |batch| {
            listed += batch.len() as u128;
            ControlFlow::Continue(())
        });
        outcome.unwrap();
        listed
    });
    criterion.final_summary();
}
