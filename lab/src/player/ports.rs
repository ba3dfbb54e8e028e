//! Lets the page's consoles and key browser take a node for a workspace, by speaking its messages.
//!
//! What a console sends is a deed, so that it is played again. A view is not: looking changes nothing.

use super::tape::Tape;
use crate::{Deed, NodeId, World};
use glasskey_engine::{Engine, Options};
use glasskey_protocol::message::{Connection, Event, Request, Storage};
use glasskey_protocol::view::{Query, View};

/// The page picks it, and never reuses it.
pub type Port = u32;

/// The take, the second, and the run and the version of the node's engine. A time to live is shown in seconds.
type Stamp = (u32, i64, Option<(u32, u64)>);

struct Viewer {
    port: Port,
    node: NodeId,
    /// As of its last view, until it has been told of a change.
    seen: Option<Stamp>,
}

struct Seat {
    port: Port,
    client: Connection,
    /// None if its node was down.
    console: Option<u32>,
}

#[derive(Default)]
pub struct Ports {
    viewers: Vec<Viewer>,
    seats: Vec<Seat>,
    /// The take that the seats belong to.
    take: u32,
    pub events: Vec<(Port, Event)>,
}

fn stamp(tape: &Tape, node: NodeId) -> Stamp {
    let engine = tape.run.bench.world.nodes.get(node).and_then(|node| node.engine.as_ref());
    (tape.takes, tape.run.now() / 1000, engine.map(|engine| (engine.context().meters.run, engine.version())))
}

fn view(world: &mut World, node: NodeId, query: &Query) -> View {
    let now = world.unix_now();
    match world.nodes.get_mut(node).and_then(|node| node.engine.as_mut()) {
        Some(engine) => {
            let before = engine.context().now;
            let view = engine.inspect(query, now);
            // The engine must not learn the time from being looked at, or a run would depend on who watched it.
            engine.inspect(&Query::Position, before);
            view
        }
        None if *query == Query::Commands => Engine::new(Options::default()).inspect(query, now),
        None => View::Unavailable,
    }
}

impl Ports {
    /// False if the run can hold no more.
    pub fn request(&mut self, tape: &mut Tape, port: Port, node: NodeId, request: Request) -> bool {
        if self.viewers.iter().all(|viewer| viewer.port != port) {
            self.viewers.push(Viewer { port, node, seen: None });
            self.events.push((port, Event::Storage(Storage::Memory)));
        }
        let seat = |client| self.seats.iter().position(|seat| (seat.port, seat.client) == (port, client));
        match request {
            Request::Inspect { id, query } => {
                self.events.push((port, Event::View { id, view: view(&mut tape.run.bench.world, node, &query) }));
                for viewer in self.viewers.iter_mut().filter(|viewer| viewer.port == port) {
                    viewer.seen.get_or_insert(stamp(tape, node));
                }
            }
            Request::Connect { client, label, .. } => {
                let is_up = tape.run.bench.world.nodes.get(node).is_some_and(|node| node.engine.is_some());
                self.dismiss_ghosts(tape, is_up);
                // Every console that is open was opened by an earlier deed.
                let console = tape.run.deeds.len() as u32;
                let is_open = is_up && tape.perform(Deed::Connect { console, node, label });
                self.seats.push(Seat { port, client, console: is_open.then_some(console) });
            }
            Request::Send { client, bytes } => {
                let Some(at) = seat(client) else { return true };
                let machine = tape.run.bench.world.nodes.get(node).filter(|node| node.engine.is_none());
                let refusal = machine.map(|node| format!("Could not connect to Redis at {}: it is down", node.address));
                if !self.seats[at].console.is_some_and(|console| tape.perform(Deed::Send { console, bytes })) {
                    let error = refusal.as_deref().unwrap_or("ERR this run is full: rewind or restart the lab");
                    let bytes = format!("-{error}\r\n").into_bytes().into();
                    self.events
                        .push((port, Event::Output { client, bytes, status: None, session: None, settled: None }));
                    self.events.push((port, Event::Closed { client }));
                    self.seats.remove(at);
                    return refusal.is_some();
                }
            }
            Request::Disconnect { client } => {
                if let Some(console) = seat(client).and_then(|at| self.seats.remove(at).console) {
                    tape.perform(Deed::Disconnect { console });
                }
            }
            _ => {}
        }
        true
    }

    /// Before a new deed, closes the consoles that only the recording had. One might be blocked, and take an element.
    pub fn dismiss_ghosts(&mut self, tape: &mut Tape, is_deed_coming: bool) {
        for console in tape.run.bench.world.consoles.numbers() {
            if is_deed_coming && self.seats.iter().all(|seat| seat.console != Some(console)) {
                tape.perform(Deed::Disconnect { console });
            }
        }
        self.collect(tape);
    }

    /// Takes what the consoles have been sent, and tells each port that has looked of any change.
    pub fn collect(&mut self, tape: &mut Tape) {
        if std::mem::replace(&mut self.take, tape.takes) != tape.takes {
            self.events.extend(self.seats.drain(..).map(|Seat { port, client, .. }| (port, Event::Closed { client })));
        }
        for mut event in std::mem::take(&mut tape.run.bench.world.consoles.events) {
            let is_last = matches!(event, Event::Closed { .. });
            let (Event::Output { client, .. } | Event::Closed { client }) = &mut event else { continue };
            let Some(at) = self.seats.iter().position(|seat| seat.console == Some(*client)) else { continue };
            *client = self.seats[at].client;
            self.events.push((self.seats[at].port, event));
            if is_last {
                self.seats.remove(at);
            }
        }
        for Viewer { port, node, seen } in &mut self.viewers {
            if seen.take_if(|seen| *seen != stamp(tape, *node)).is_some() {
                self.events.push((*port, Event::Changed));
            }
        }
    }
}
