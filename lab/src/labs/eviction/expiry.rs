//! Two servers get the same short-lived sessions. One removes a dead key only when it is asked for it.

use super::{Mirror, expiry_picture, next_second};
use crate::log::Tone;
use crate::network::Socket;
use crate::plot::Series;
use crate::{Io, Lab, News, NodeId, Program, Purpose, Sight, Time, World};
use glasskey_drawings::Story;

pub const LAZY: NodeId = 0;
pub const APP: NodeId = 2;
/// Sessions' names are used again after this many.
pub const SESSIONS: usize = 240;

strings! {
    on_lookup(node: &str): "{node} was asked for a session whose time had passed, so it removed the key and answered as if it had never been there.",
        "{node} 被问到一个已过期的会话，于是删除了该键，并当作它不存在来回复。";
    in_background(node: &str): "{node}'s background job has removed a dead session that nobody asked for.", "{node} 的后台任务删除了一个无人访问的过期会话。";
}

/// It opens a session with three requests in four, and with the fourth looks up an old one.
struct Logins {
    lines: Mirror<()>,
    opened: usize,
    due: Time,
}

pub fn key(session: usize) -> String {
    format!("session:{}", session + 1)
}

impl Program for Logins {
    fn start(&mut self, io: &mut Io<'_>) {
        self.lines.reset();
        self.due = io.now();
    }

    fn hear(&mut self, _: &mut Io<'_>, socket: Socket, news: News<'_>) {
        self.lines.hear(socket, news);
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.due)
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        if !io.pace(&mut self.due) {
            return;
        }
        if io.random().below(4) == 0 {
            let session = io.random().below(self.opened.clamp(1, SESSIONS));
            return self.lines.send(io, &["GET", &key(session)], ());
        }
        let life = (2 + io.random().below(5)).to_string();
        self.lines.send(io, &["SET", &key(self.opened % SESSIONS), "signed-in", "EX", &life], ());
        self.opened += 1;
    }
}

#[derive(Default)]
pub struct Expiry {
    /// How many keys each server holds, dead or alive.
    pub held: [Series; APP],
    /// For each server: whether it has removed a key on a lookup, and in the background.
    told: [[bool; 2]; APP],
    due: Time,
}

pub fn build(world: &mut World) -> Box<dyn Lab> {
    for name in ["redis-1", "redis-2"] {
        world.add(name, Purpose::Server, &[("save", "")], None);
    }
    world.run(LAZY, "DEBUG SET-ACTIVE-EXPIRE 0");
    world.add("app", Purpose::Client, &[], Some(Box::new(Logins { lines: Mirror::new(APP), opened: 0, due: 0 })));
    world.workload = 10;
    Box::new(Expiry::default())
}

/// For each session that a server holds, whether it is alive. Looking removes none.
pub fn sessions(world: &World, server: NodeId) -> impl Iterator<Item = Option<bool>> {
    let (keys, now) = (world.nodes[server].context().map(|cx| cx.keyspace.keys(0)), world.unix_now());
    (0..SESSIONS).map(move |session| Some(keys?.get(key(session).as_bytes())?.expiry().is_none_or(|when| when >= now)))
}

pub fn dead(world: &World, server: NodeId) -> usize {
    sessions(world, server).filter(|&session| session == Some(false)).count()
}

/// How many keys a server has removed on a lookup, and in the background.
pub fn removed(world: &World, server: NodeId) -> [u64; 2] {
    let stats = world.nodes[server].context().map(|cx| &cx.stats);
    stats.map_or([0; 2], |stats| [stats.expired_keys - stats.expired_keys_active, stats.expired_keys_active])
}

impl Lab for Expiry {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        expiry_picture::story(self, world, sight)
    }

    fn observe(&mut self, world: &mut World) {
        for (server, way) in (0..APP).flat_map(|server| [(server, 0), (server, 1)]) {
            if removed(world, server)[way] > 0 && !std::mem::replace(&mut self.told[server][way], true) {
                let (name, say) = (world.nodes[server].name.clone(), [Text::on_lookup, Text::in_background][way]);
                world.note(Some(server), "expired", Tone::Plain, &|language| say(Text(language), &name));
            }
        }
        if world.now >= self.due {
            self.due = next_second(world.now);
            for (held, node) in self.held.iter_mut().zip(&world.nodes) {
                held.push(node.context().map(|cx| cx.keyspace.keys(0).len() as u32));
            }
        }
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.due)
    }
}
