//! The conversation between a page and one workspace, over a `MessagePort`.
//!
//! Messages are plain objects (`{ send: { client, bytes } }`, or a bare string such as `"close"`), so that
//! JavaScript can speak the protocol without the UI's wasm.

use crate::Bytes;
use crate::clock::ClockChange;
use crate::damage::Damage;
use crate::transfer::{News, Order};
use crate::view::{Excerpt, Query, View};
use serde::{Deserialize, Serialize};

/// Names a connection on one port. The page picks it, and never reuses it.
pub type Connection = u32;

/// A socket's bytes are acknowledged, in either direction, once this many have gathered.
pub const SOCKET_STEP: u32 = 64 << 10;

/// How to open a workspace. It travels with the port.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Open {
    /// The name it is saved under; memory only without one.
    pub name: Option<String>,
    /// Decides random replies and skiplist levels. A saved workspace keeps the seed it was made with.
    pub seed: Option<u32>,
    /// The most data it may hold, in bytes.
    pub data_limit: Option<u32>,
}

/// From the page. Requests may be sent at once: they wait, in order, until the workspace is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// Opens a client connection. One with a label is a console: its output comes with its [`Status`], and the
    /// drawings call it by that label.
    Connect {
        client: Connection,
        label: Option<String>,
        /// To carry on from an earlier engine: each [`SessionUpdate`] since the last whole one.
        #[serde(default)]
        session: Vec<Bytes>,
        /// In a lab, the node to connect to in place of the port's own.
        #[serde(default)]
        address: Option<String>,
    },
    /// Opens a connection for a program's socket, with the addresses of its end and of the server's. It ends with its
    /// engine, and its commands wait while too much of its output is unread.
    Accept {
        client: Connection,
        remote: String,
        local: String,
    },
    /// A socket has taken this many more bytes of its output.
    Delivered {
        client: Connection,
        bytes: u32,
    },
    /// A socket will send no more. It is closed once its commands have run, or one of them blocks.
    Finish {
        client: Connection,
    },
    /// Gives a console another label.
    Rename {
        client: Connection,
        label: String,
    },
    /// Raw RESP from a client.
    Send {
        client: Connection,
        bytes: Bytes,
    },
    Disconnect {
        client: Connection,
    },
    /// Asks for a view, which comes back under the same id. Views arrive in the order asked.
    Inspect {
        id: u32,
        query: Query,
    },
    /// Changes the workspace's clock, or only reads it. A [`View::Clock`] comes back under the same id, after the output
    /// of all that fell due.
    Clock {
        id: u32,
        change: Option<ClockChange>,
    },
    /// Undoes or redoes. A [`View::History`] comes back under the same id, once the data that it leads to is saved.
    Travel {
        id: u32,
        to: crate::history::Travel,
    },
    /// Begins an import or an export under a new id, or goes on with one.
    Transfer {
        id: u32,
        order: Order,
    },
    /// Puts back every setting's default, removes every ACL user and password and ends a pause. The data stays.
    ResetSettings,
    /// From the owner's page: serves another page too, on the `BroadcastChannel` of this name.
    Admit {
        guest: u32,
        channel: String,
    },
    /// From a guest that has begun to listen: asks for the [`Storage`] that it may have been sent too early.
    Knock,
    /// From the owner's page: makes a guest `Leave`.
    Dismiss {
        guest: u32,
    },
    /// Ends this page's connections and leaves the workspace to the others; answered by [`Event::Left`].
    Leave,
    /// Replaces the worker, whatever it is doing. The page acts on this and the next, and no workspace sees them.
    Stop,
    /// Tries again after [`Event::Crashed`].
    Restart,
    /// Holds back every client's writes for this long, as CLIENT PAUSE does, so that a copy stays true.
    PauseWrites {
        millis: u32,
    },
    /// Ends the workspace once everything is saved; answered by [`Event::Ended`].
    Close,
}

/// From the workspace. In a saved one, an event waits until every write before it is committed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    /// The first event, and again whenever the state changes.
    Storage(Storage),
    /// Whole RESP replies and pushes. For a console `bytes` may be empty, when only its status changed.
    Output {
        client: Connection,
        bytes: Bytes,
        status: Option<Status>,
        #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
        session: Option<SessionUpdate>,
        /// How many bytes the connection has sent this engine, modulo 2^32, if none of them awaits an answer.
        settled: Option<u32>,
    },
    /// The server closed this connection: by QUIT, a protocol error, or because its session could not be restored.
    Closed {
        client: Connection,
    },
    /// The engine has dealt with this many more bytes from a socket, and wants more.
    Taken {
        client: Connection,
        bytes: u32,
    },
    /// Something that a view may show has changed. Sent once, and not again until after the next `Inspect`.
    Changed,
    View {
        id: u32,
        view: View,
    },
    Transfer {
        id: u32,
        news: News,
    },
    /// How far the journal has got: sent when a console connects, and then after the replies that moved it. If a new
    /// engine starts from the last position heard, no unanswered command's writes were kept.
    Position(u64),
    /// Whether the worker has been at one thing for long enough to offer [`Request::Stop`].
    Busy(bool),
    /// The engine is being replaced. No earlier request will be answered, and each ran whole or not at all. Connections
    /// carry on as they were at their last output; `Storage` says when the data is back.
    Interrupted {
        cause: Cause,
        message: String,
    },
    /// From an engine, it trapped. From a page's link, no engine can be kept running: requests so far are dropped, and
    /// later ones wait for [`Request::Restart`].
    Crashed {
        message: String,
    },
    /// From a page's link, just before a `Crashed` that no `Restart` will mend.
    Evicted(Eviction),
    /// This page has had all its replies, and is served no more.
    Left,
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Trapped,
    Hung,
    Stopped,
    /// The second part of its wasm could not be downloaded.
    Unfetched,
    OwnerChanged,
}

/// Why a page may not go on using a workspace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Eviction {
    /// A newer version has it open.
    Outdated,
    Deleted,
    Renamed {
        to: String,
    },
}

/// A change in what a connection has set up: its database, user, subscriptions and so on. Only an engine reads it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SessionUpdate {
    pub bytes: Bytes,
    /// It replaces the earlier updates, rather than following them.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Storage {
    /// No name was given.
    Memory,
    Saved,
    /// A commit has been under way for long enough to notice.
    Saving,
    /// The browser denies IndexedDB, so the workspace runs in memory.
    Denied {
        reason: String,
    },
    /// Another engine has claimed the store, and this one refuses every command. Its page hands over, and shows nothing.
    Elsewhere,
    /// The last commit failed: its commands got an error, and the data is as it was before them.
    Failed {
        reason: String,
    },
    /// Storage is full, so commands that add data are refused. Without `deletes` there is no room even for those.
    Full {
        deletes: bool,
    },
    /// The store is damaged, and is left untouched. What is sound of it can be read and exported.
    Damaged {
        reason: String,
        damage: Box<Damage>,
    },
    /// The store is from a newer version, and is left untouched. Every command gets an error.
    Newer {
        reason: String,
    },
    /// The browser fails to read the store, and is asked again now and then. Every command gets an error.
    Unreadable {
        reason: String,
    },
}

/// What a console's prompt and the inspector need to know about a client.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub db: u32,
    pub resp3: bool,
    pub transaction: bool,
    pub subscribed: bool,
    pub monitoring: bool,
    pub blocked: bool,
    /// The last command, among those just run, that named a key or a channel.
    pub focus: Option<Focus>,
    /// The first few of those commands that ran and failed, in a transaction or a script too.
    pub failed_calls: Vec<FailedCall>,
}

/// A command that failed, and its keys as they were at that moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedCall {
    /// Without its passwords.
    pub words: Vec<Bytes>,
    pub error: Bytes,
    /// Those of its keys that existed.
    pub keys: Vec<KeyFact>,
    /// A script called it.
    pub scripted: bool,
}

impl FailedCall {
    pub const MOST: usize = 8;
    /// A command of more bytes than this is left out.
    pub const LONGEST: usize = 8192;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyFact {
    pub key: Bytes,
    /// What TYPE says.
    pub kind: String,
    /// A string's value.
    pub text: Excerpt,
}

impl Status {
    /// Whether it is sent things that it did not just ask for.
    pub fn is_listening(&self) -> bool {
        self.subscribed || self.monitoring
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    /// The command's name in the table: `zadd`, `object|encoding`.
    pub command: String,
    /// Its group in the table: `bitmap`, `pubsub`, `sorted-set`.
    pub group: String,
    pub db: u32,
    /// The key it wrote, or else its first key; none for pub/sub and SCAN.
    pub key: Option<Bytes>,
}
