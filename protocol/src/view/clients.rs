//! Clients taking turns on the one thread.

use super::{Excerpt, Peer};
use serde::{Deserialize, Serialize};

/// Consoles are always noted. Asking makes the engine note programs too, for [`ClientsView::LEASE`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClientsView {
    /// Oldest first. What happened in the course of a command follows it, one deeper.
    pub turns: Vec<Turn>,
    /// How many commands have run since the engine started, noted or not.
    pub ran: u64,
    pub connected: u32,
    pub blocked: u32,
    /// A key that no database has and that nobody watches or waits for.
    pub spare_key: String,
}

impl ClientsView {
    /// In milliseconds.
    pub const LEASE: u32 = 5_000;

    pub fn peers(&mut self, visit: &dyn Fn(&mut Peer)) {
        for turn in &mut self.turns {
            visit(&mut turn.client);
            turn.queues.iter_mut().flat_map(|queue| &mut queue.first).for_each(visit);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// No other turn has it.
    pub id: u64,
    pub depth: u8,
    pub kind: TurnKind,
    pub client: Peer,
    /// From CLIENT SETNAME.
    pub name: String,
    /// How many commands had run when it began and when it ended, which tells how many were not noted.
    pub began: u64,
    pub ended: u64,
    /// The same for a client's commands that reached the server together.
    pub arrival: u64,
    /// The command's name in the table; for a broken watch, the keyspace event.
    pub command: String,
    /// The start of the command, without its passwords.
    pub line: String,
    /// The start of the reply in RESP, without what may hold a password. Empty if none was sent.
    pub reply: Excerpt,
    /// The key that it blocked on, was woken by, or lost its watch on.
    pub key: Option<Excerpt>,
    /// The first few of the waited-for keys that it wrote.
    pub readied: Vec<Excerpt>,
    /// The client's state, and some of the queues of blocked clients, as it left them.
    pub stance: Stance,
    pub queues: Vec<Queue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TurnKind {
    Ran,
    /// Put in its transaction's queue.
    Queued,
    /// Turned down before it could run or be queued.
    Refused,
    Blocked,
    /// Its blocked command ran again and was answered.
    Woken,
    TimedOut,
    /// Something other than a key or the clock ended its wait.
    Released,
    /// A key that it watches changed.
    Broken,
    Left,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    /// The first of the keys that it watches, and how many those are.
    pub watched: Vec<Excerpt>,
    pub watches: u32,
    pub is_broken: bool,
    /// How many commands its open transaction holds.
    pub queued: Option<u32>,
}

/// The clients blocked on one key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    pub db: u8,
    pub key: Excerpt,
    /// In the order they will be served.
    pub first: Vec<Peer>,
    pub len: u32,
}
