//! The library, through its public interface.

mod boards;
mod branches;
mod brute_force;
mod counts;
mod journals;
mod notation;
mod printers;
mod shapes;
mod solutions;
mod spoilt;
mod studies;
mod terms;
mod tight;

use proptest::test_runner::{Config, RngSeed};

/// Every run tries the same cases.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1850), failure_persistence: None, ..Config::default() }
}
