//! What an administrator decides: to add a shard, and which slots should move where.

use super::mover::{Batch, Mover, Party};
use super::{SHARDS, TOOL, mover, views};
use crate::cluster::{self, Name};
use crate::log::Tone;
use crate::{Action, World};

/// The most slots that are open at once.
const BATCH: usize = 700;

strings! {
    balanced: "The primaries already have even shares of the slots.", "各主节点的槽数已经均衡。";
    busy: "Slots are already being moved.", "已有槽正在迁移。";
    unsettled: "No slots are moved until the running nodes agree on who has them, and every owner is up.", "只有在运行中的节点对槽的归属达成一致、且所有持有者都在线时，才会迁移槽。";
}

/// False if it has been added already.
pub fn add_shard(world: &mut World) -> bool {
    let is_new = world.nodes.len() == SHARDS[3][0];
    let known = views(world).next().map_or(0, |(id, _)| id);
    let meet = format!("CLUSTER MEET {} {}", world.nodes[known].address.ip, world.nodes[known].address.port);
    for name in ["node-7", "node-8"].into_iter().filter(|_| is_new) {
        let id = cluster::add(world, name, &[]);
        world.run(id, &meet);
    }
    is_new
}

/// False while gossip has yet to introduce the new shard's nodes to each other.
pub fn attach_replica(world: &mut World) -> bool {
    let [primary, replica] = SHARDS[3];
    let Some(name) = cluster::view(&world.nodes[primary]).map(|view| view.myself) else { return false };
    let has_met = views(world).any(|(id, view)| id == replica && view.members.contains_key(&name));
    if has_met {
        world.run(replica, &format!("CLUSTER REPLICATE {name}"));
    }
    has_met
}

/// A primary, and the slots that it has.
type Share = (Party, Vec<u16>);

/// The primaries, if the cluster is fit to be changed; and the migrations that were left open.
fn survey(world: &World) -> Option<(Vec<Share>, Vec<Batch>)> {
    let primaries: Vec<_> = views(world).map(|(_, view)| view).filter(|view| view.me().is_primary()).collect();
    let first = primaries.first()?;
    let knows_all = |view: &cluster::State| primaries.iter().all(|other| view.members.contains_key(&other.myself));
    let party = |name: Name| Some(Party { name, address: first.members.get(&name)?.address() });
    let is_here = |name: Name| primaries.iter().any(|view| view.myself == name);
    let is_fit = primaries.iter().all(|view| view.is_ok() && view.owners == first.owners && knows_all(view))
        && first.voters().all(|(name, _)| is_here(name));
    // A failover may have replaced either end since.
    let mut open: Vec<_> = primaries
        .iter()
        .flat_map(|view| {
            let (arriving, leaving) = (view.importing.keys().map(|&slot| (slot, view.myself)), view.migrating.iter());
            arriving.chain(leaving.map(|(&slot, &to)| (slot, view.head_of(to))))
        })
        .collect();
    open.sort_by_key(|&(slot, _)| slot);
    open.dedup_by_key(|&mut (slot, _)| slot);
    let mut batches: Vec<Batch> = Vec::new();
    for (slot, to) in open {
        let Some(from) = first.owners.get(slot).filter(|&from| from != to && is_here(to)) else { continue };
        match batches.iter_mut().find(|batch| (batch.from.name, batch.to.name) == (from, to)) {
            Some(batch) => batch.slots.push(slot),
            None => batches.push(Batch { slots: vec![slot], from: party(from)?, to: party(to)? }),
        }
    }
    let share = |name| Some((party(name)?, first.owners.of(name).flat_map(|(first, last)| first..=last).collect()));
    Some((primaries.iter().map(|view| share(view.myself)).collect::<Option<_>>()?, batches)).filter(|_| is_fit)
}

pub fn is_fit(world: &World) -> bool {
    !mover(world).is_busy() && survey(world).is_some()
}

/// A move that stopped just before its last command left its source migrating a slot that it no longer has.
fn close_finished(world: &mut World) {
    let mut finished = Vec::new();
    for (id, view) in views(world) {
        let gone = view.migrating.keys().filter(|&&slot| view.owners.get(slot) != Some(view.myself));
        finished.extend(gone.map(|&slot| (id, slot)));
    }
    finished.into_iter().for_each(|(id, slot)| world.run(id, &format!("CLUSTER SETSLOT {slot} STABLE")));
}

/// Migrations that were left open come first, and then nothing else is done.
fn order(world: &mut World, is_slow: bool, plan: &dyn Fn(Vec<Share>) -> Vec<Batch>) {
    if is_fit(world) {
        close_finished(world);
    }
    let batches = survey(world).map(|(shares, open)| if open.is_empty() { plan(shares) } else { open });
    let refusal: fn(Text) -> &'static str = match batches {
        _ if mover(world).is_busy() => Text::busy,
        None => Text::unsettled,
        Some(batches) if batches.is_empty() => Text::balanced,
        Some(batches) => {
            world.perform(&Action::Start(TOOL));
            let now = world.now;
            return world.nodes[TOOL]
                .program_mut::<Mover>()
                .expect("the tool moves slots")
                .begin(now, batches, is_slow);
        }
    };
    world.note(Some(TOOL), "reshard", Tone::Warning, &|language| refusal(Text(language)).into());
}

/// To the other primary that has the fewest.
pub fn move_slot(world: &mut World, slot: u16) {
    order(world, true, &|shares| {
        let (owner, others): (Vec<_>, Vec<_>) = shares.into_iter().partition(|(_, slots)| slots.contains(&slot));
        let ends = owner.into_iter().zip(others.into_iter().min_by_key(|(_, slots)| slots.len()));
        ends.map(|((from, _), (to, _))| Batch { slots: vec![slot], from, to }).collect()
    });
}

pub fn rebalance(world: &mut World) {
    order(world, false, &|mut shares| {
        let (even, mut batches) = (usize::from(cluster::SLOTS) / shares.len(), Vec::new());
        for taker in 0..shares.len() {
            for giver in 0..shares.len() {
                let count = even.saturating_sub(shares[taker].1.len()).min(shares[giver].1.len().saturating_sub(even));
                let slots: Vec<_> = shares[giver].1.drain(..count).collect();
                let batch = |slots: &[u16]| Batch {
                    slots: slots.into(),
                    from: shares[giver].0.clone(),
                    to: shares[taker].0.clone(),
                };
                batches.extend(slots.chunks(BATCH).map(batch));
                shares[taker].1.extend(slots);
            }
        }
        batches
    });
}
