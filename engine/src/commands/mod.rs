//! The commands. Each is one table row and one function, in one file.
//!
//! ```text
//! pub const ROWS: &[Command] = &[Command::new("sadd", -3, sadd)
//!     .flags(WRITE | DENYOOM | FAST)
//!     .keys(&[Keys::at(1, RW | INSERT)])
//!     .syntax("key member...")
//!     .doc("1.0.0", "O(1) per member", "Add members to a set.")];
//!
//! fn sadd(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
//!     let key = args.word()?;
//!     let added = cx.upsert(key, |set: &mut Set, limits| {
//!         let added = args.filter(|member| set.insert(member, limits)).count();
//!         Ok(Edit::counted(added, Event::set("sadd")))
//!     })?;
//!     Ok(out.count(added))
//! }
//! ```
//!
//! - Parse everything, then change. An `Err` replaces whatever was already replied.
//! - Read with `cx.read`, `read_string`, `read_all` or `lookup`. Edit a structure with `cx.update`, `upsert` or `edit`.
//!   Replace, expire or remove a whole key through `cx.slot` or `cx.store`. These keep every book.
//! - A command that changed something is journalled as it was sent. If it would not replay to the same data (it is
//!   random, blocking or relative to now), say what it did with `cx.journal_as`.
//! - To block, call `cx.block` and reply nothing.
//! - Before allocating more than the client sent, ask `cx.reserve` for data or `out.room_for` for a reply.

pub mod array;
pub mod bitmap;
pub mod bloom;
mod cluster;
mod command;
pub mod config;
mod connection;
mod counts;
mod debug;
mod diagnostics;
pub mod expiry;
mod generic;
pub mod geo;
mod hash;
mod hyperloglog;
pub mod info;
pub mod list;
mod lolwut;
mod module;
mod monitor;
mod persistence;
pub(crate) mod pubsub;
mod replication;
pub mod sample;
pub mod scan;
mod scripting;
mod server;
mod set;
pub mod sorted_set;
pub(crate) mod stream;
pub mod string;
pub(crate) mod throttle;
mod transactions;
mod users;

use crate::table::flags::acl;
use crate::table::{Command, Group};

/// What every file of commands needs.
pub mod prelude {
    pub use crate::Ctx;
    pub use crate::clients::blocking::Timeout;
    pub use crate::error::{Error, Result};
    pub use crate::keyspace::{Access, Edit, Event, Ttl};
    pub use crate::resp::{Args, Keyword, Replied, Reply, int_arg, int_arg_in};
    pub use crate::table::flags::*;
    pub use crate::table::{Command, Keys, Outcome};
    pub use crate::types::{Element, Kind, Limits, Value};

    /// Tips that tell a cluster client to send a command everywhere, and to expect success from all.
    pub const ALL_NODES: &str = "request_policy:all_nodes response_policy:all_succeeded";
    pub const ALL_SHARDS: &str = "request_policy:all_shards response_policy:all_succeeded";
}

pub(crate) static GROUPS: &[Group] = &[
    Group { name: "string", acl: acl::STRING, rows: string::ROWS },
    Group { name: "bitmap", acl: acl::BITMAP, rows: bitmap::ROWS },
    Group { name: "list", acl: acl::LIST, rows: list::ROWS },
    Group { name: "hash", acl: acl::HASH, rows: hash::ROWS },
    Group { name: "set", acl: acl::SET, rows: set::ROWS },
    Group { name: "sorted-set", acl: acl::SORTEDSET, rows: sorted_set::ROWS },
    Group { name: "array", acl: acl::ARRAY, rows: array::ROWS },
    Group { name: "stream", acl: acl::STREAM, rows: stream::ROWS },
    Group { name: "hyperloglog", acl: acl::HYPERLOGLOG, rows: &[hyperloglog::ROWS] },
    Group { name: "geo", acl: acl::GEO, rows: geo::ROWS },
    // The commands of a module are a group named after it.
    Group { name: "bf", acl: acl::BLOOM, rows: bloom::ROWS },
    Group { name: "redis-cell", acl: 0, rows: &[throttle::ROWS] },
    Group { name: "generic", acl: 0, rows: generic::ROWS },
    Group { name: "pubsub", acl: 0, rows: &[pubsub::ROWS] },
    Group { name: "transactions", acl: acl::TRANSACTION, rows: &[transactions::ROWS] },
    Group { name: "scripting", acl: acl::SCRIPTING, rows: scripting::ROWS },
    Group { name: "connection", acl: acl::CONNECTION, rows: &[connection::ROWS, connection::client::ROWS] },
    Group { name: "cluster", acl: 0, rows: &[cluster::ROWS] },
    Group { name: "server", acl: 0, rows: SERVER },
];

const SERVER: &[&[Command]] = &[
    cluster::SERVER_ROWS,
    command::ROWS,
    config::ROWS,
    debug::ROWS,
    diagnostics::hot_keys::ROWS,
    diagnostics::latency::ROWS,
    diagnostics::memory::ROWS,
    diagnostics::slow_log::ROWS,
    info::ROWS,
    lolwut::ROWS,
    module::ROWS,
    monitor::ROWS,
    persistence::ROWS,
    replication::ROWS,
    server::ROWS,
    users::ROWS,
];
