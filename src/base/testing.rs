//! What the unit tests and the suite share.

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

/// Property tests run the same `cases` cases every time. `PROPTEST_RNG_SEED` picks others.
pub fn seeded(cases: u32) -> Config {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(1939), ..config },
        RngSeed::Fixed(_) => config,
    }
}

/// The paths of all files under `folder`, from there and with `/` between names, in order.
pub fn files_under(folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            paths.extend(files_under(&entry.path()).iter().map(|path| format!("{name}/{path}")));
        } else {
            paths.push(name);
        }
    }
    paths.sort();
    paths
}
