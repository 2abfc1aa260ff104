//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests run the same `cases` cases every time. `PROPTEST_RNG_SEED` picks others.
pub fn seeded(cases: u32) -> Config {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(1939), ..config },
        RngSeed::Fixed(_) => config,
    }
}
