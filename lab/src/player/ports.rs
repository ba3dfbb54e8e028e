//! Lets the page's consoles and key browser take a node for a workspace, by speaking its messages.
//!
//! What a console sends is an action, so that it is played again. A view is not: looking changes nothing.

use super::tape::Tape;
use crate::{Action, NodeId, World};
use glasskey_engine::{Engine, Options};
use glasskey_protocol::message::{Connection, Event, Request, Storage};
use glasskey_protocol::view::{Query, View};

const FULL: &str = "ERR this run is full: rewind or restart the lab";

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
    /// Or else why it could not connect.
    console: Result<u32, String>,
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

/// The node at this address, or else the port's own, if its server is running.
fn server(world: &World, own: NodeId, address: Option<String>) -> Result<NodeId, String> {
    let address = address.or_else(|| Some(world.nodes.get(own)?.address.to_string())).unwrap_or_default();
    let found = world.nodes.iter().position(|node| node.engine.is_some() && node.address.to_string() == address);
    found.ok_or_else(|| format!("Could not connect to Redis at {address}: it is down"))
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
            Request::Connect { client, label, address, .. } => {
                let console = server(&tape.run.bench.world, node, address).and_then(|node| {
                    self.dismiss_ghosts(tape);
                    // Every console that is open was opened by an earlier action.
                    let console = tape.run.actions.len() as u32;
                    tape.perform(Action::Connect { console, node, label }).then_some(console).ok_or(FULL.into())
                });
                self.seats.push(Seat { port, client, console });
            }
            Request::Send { client, bytes } => {
                let Some(at) = seat(client) else { return true };
                let send = |console| tape.perform(Action::Send { console, bytes }).then_some(()).ok_or(FULL.into());
                if let Err(error) = self.seats[at].console.clone().and_then(send) {
                    let bytes = format!("-{error}\r\n").into_bytes().into();
                    self.events
                        .push((port, Event::Output { client, bytes, status: None, session: None, settled: None }));
                    self.events.push((port, Event::Closed { client }));
                    self.seats.remove(at);
                    return error != FULL;
                }
            }
            Request::Disconnect { client } => {
                if let Some(console) = seat(client).and_then(|at| self.seats.remove(at).console.ok()) {
                    tape.perform(Action::Disconnect { console });
                }
            }
            _ => {}
        }
        true
    }

    /// Before a new action, closes the consoles that only the recording had. One might be blocked, and take an element.
    pub fn dismiss_ghosts(&mut self, tape: &mut Tape) {
        for console in tape.run.bench.world.consoles.numbers() {
            if self.seats.iter().all(|seat| seat.console != Ok(console)) {
                tape.perform(Action::Disconnect { console });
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
            let Some(at) = self.seats.iter().position(|seat| seat.console == Ok(*client)) else { continue };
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
