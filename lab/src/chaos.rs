//! Seeded faults, for the simulations that hold each lab to its promises.

use crate::network::USUAL_DELAY;
use crate::{Action, Halt, NodeId, Run, Time};
use glasskey_engine::random::Random;
use std::ops::Range;

/// `SEEDS=1000` runs more seeds than `usual`, and `SEED=n` repeats one.
pub fn seeds(usual: u32) -> Range<u32> {
    let number = |name| std::env::var(name).ok()?.parse().ok();
    number("SEED").map_or(0..number("SEEDS").unwrap_or(usual), |seed| seed..seed + 1)
}

/// A fault among these nodes, or the end of one.
pub fn fault(random: &mut Random, nodes: &[NodeId]) -> Action {
    let [one, other] = [(); 2].map(|()| nodes[random.below(nodes.len())]);
    match random.below(12) {
        0 => Action::Halt(one, Halt::Stop),
        1 => Action::Halt(one, Halt::Kill),
        2 => Action::Halt(one, Halt::PowerCut),
        3..=6 => Action::Start(one),
        7 => Action::Isolate(one),
        8 => Action::HealAll,
        9 if one != other => Action::Delay(one, other, random.below(2_000) as u32),
        _ if one != other => Action::Cut(one, other),
        _ => Action::HealAll,
    }
}

/// Does so many faults, each followed by up to `gap` milliseconds.
pub fn shake(run: &mut Run, random: &mut Random, nodes: &[NodeId], faults: usize, gap: Time) {
    for _ in 0..faults {
        run.perform(fault(random, nodes));
        run.pass(random.below(gap as usize) as Time);
    }
}

/// Starts every node, and puts every link right.
pub fn heal(run: &mut Run) {
    run.perform(Action::HealAll);
    for one in 0..run.bench.world.nodes.len() {
        run.perform(Action::Start(one));
        (0..one).for_each(|other| run.perform(Action::Delay(one, other, USUAL_DELAY)));
    }
}
