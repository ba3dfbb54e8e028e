//! Plays a generated case on the head of a chain of our engines, and checks that the data reaches its tail.

use super::duel::LAPSE_MS;
use super::generate::{self, Step};
use super::{scripted, subjects};
use crate::harness::Mesh;
use glasskey_engine::Options;
use glasskey_engine::random::Random;
use glasskey_protocol::words::join;

const STEPS_PER_CHECK: usize = 8;

/// Returns how many commands it played, or the case up to the first difference.
pub fn play(seed: u64) -> Result<usize, String> {
    let steps = generate::case(seed, &subjects::subjects().iter().collect::<Vec<_>>(), "KEA");
    let (mesh, mut nodes) = Mesh::start::<3>(seed, &Options::default());
    let (mut random, mut log, mut blocked) = (Random::new(seed), format!("# Seed {seed}\n"), Vec::new());
    nodes[0].show("probe", ["CONFIG SET repl-diskless-sync yes", "CONFIG SET repl-diskless-sync no"][random.below(2)]);
    nodes[1].show("probe", "REPLICAOF 127.0.0.1 0");
    nodes[2].show("probe", "REPLICAOF 127.0.0.1 1");
    for steps in steps.chunks(STEPS_PER_CHECK) {
        // The commands of one stretch in four reach the replicas late, by either kind of resync.
        if random.below(4) == 0 {
            let node = 1 + random.below(2);
            mesh.isolate(Some(node));
            nodes[node].show("probe", "CLIENT KILL TYPE master");
            nodes[node].show("probe", ["PING", "PING", "DEBUG CHANGE-REPL-ID"][random.below(3)]);
        }
        for step in steps {
            let (client, args) = match step {
                Step::Send(client, args) => (*client, args),
                Step::Lapse(args) => ("clock", args),
            };
            nodes[0].close_each(&blocked.extract_if(.., |name| *name == client).collect::<Vec<_>>());
            let args = scripted::wrap(client, args);
            log += &format!("{client}> {}\n", join(&args));
            nodes[0].send(client, &args);
            blocked.extend(nodes[0].receive(client).is_empty().then_some(client));
            mesh.wait(if let Step::Lapse(_) = step { LAPSE_MS } else { 0 });
        }
        mesh.isolate(None);
        mesh.wait(2500);
        let digests = nodes.each_mut().map(|node| node.show("probe", "DEBUG DIGEST"));
        let places = [0, 1, 2].map(|node| mesh.state(node)).map(|state| (state.id, state.offset));
        if digests.iter().any(|digest| *digest != digests[0]) || places.iter().any(|place| *place != places[0]) {
            return Err(format!("{log}# {digests:?}\n# {places:?}"));
        }
    }
    match nodes[1].info("unexpected_error_replies").as_str() {
        "0" => Ok(steps.len()),
        _ => Err(log + &nodes[1].show("probe", "INFO errorstats commandstats")),
    }
}
