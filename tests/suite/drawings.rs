//! Every drawing, after commands of every kind. `SEEDS=500` runs more cases than CI does.

use glasskey_tests::differential::drawn::faults;
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn any_command_is_drawn_soundly_and_looking_changes_nothing() {
    let seeds = std::env::var("SEEDS").map_or(24, |seeds| seeds.parse().unwrap());
    let mut titles = BTreeSet::new();
    let faults: BTreeMap<_, _> = (0..seeds).flat_map(|seed| faults(seed, &mut titles)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(titles.len(), 15, "{titles:?}");
}
