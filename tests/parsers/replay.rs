//! Runs each target on some of its seeds, and on each input in `findings/` that once broke it.

use glasskey_parsers::{TARGETS, Target};
use std::fs;

/// `SEEDS=10000` runs them all.
fn most_seeds() -> usize {
    std::env::var("SEEDS").map_or(40, |count| count.parse().unwrap())
}

#[test]
fn every_target_holds_for_its_seeds() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{}", target.name);
        for seed in seeds.iter().step_by(seeds.len().div_ceil(most_seeds())) {
            println!("{}: {}", target.name, seed.escape_ascii());
            target.run(seed);
        }
    }
}

/// A file's name is its target's, a hyphen, and what was wrong.
#[test]
fn what_was_found_stays_fixed() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        println!("{name}");
        Target::named(name.split('-').next().unwrap()).run(&fs::read(entry.path()).unwrap());
    }
}
