//! A Redis 8.8-compatible server as a pure state machine: no I/O, no threads, no clock. The same seed and inputs give
//! the same replies, natively and in WebAssembly.
//!
//! # Running commands
//!
//! A [`Database`] is a server with one client. A reply is a [`Value`], and an error reply an [`Error`].
//!
//! ```
//! use glasskey_engine::{ClockChange, Database, Value};
//!
//! let mut db = Database::default();
//! db.call(&["SET", "visits", "41", "EX", "60"])?;
//! assert_eq!(db.call(&["INCR", "visits"])?, Value::Integer(42));
//! assert!(db.call(&["LPOP", "visits"]).unwrap_err().to_string().starts_with("WRONGTYPE"));
//!
//! db.change_clock(ClockChange::Advance(60_000))?;
//! assert_eq!(db.call(&["GET", "visits"])?, Value::Nil);
//! # Ok::<(), glasskey_engine::Error>(())
//! ```
//!
//! # Hosting a server
//!
//! An [`Engine`] has any number of clients, which speak RESP. Its host passes in bytes and the real time, takes out
//! bytes, and calls [`tick`](Engine::tick) when the [`deadline`](Engine::deadline) comes.
//!
//! ```
//! use glasskey_engine::{Engine, Options};
//!
//! let (mut engine, now) = (Engine::new(Options::default()), 1_700_000_000_000);
//! let client = engine.connect(None);
//! engine.receive(client, b"BLPOP jobs 5\r\n", now);
//! assert_eq!(engine.deadline(), Some(now + 5_000));
//!
//! engine.tick(now + 5_000);
//! let mut sent = Vec::new();
//! engine.drain_output(|output| sent.push((output.client, output.bytes.to_vec())));
//! assert_eq!(sent, [(client, b"*-1\r\n".to_vec())]);
//! ```
//!
//! A script's time limit needs [`Options::stopwatch`]: without one, an endless script never returns.
//!
//! # Keeping the data
//!
//! With [`Options::journal`], every change comes out in a [`Batch`] that another engine can replay. A snapshot, from
//! [`Engine::begin_snapshot`], stands for the batches before it. [`Engine::export`] and [`Engine::import`] write and read
//! Redis's own files.
//!
//! ```
//! use glasskey_engine::{Engine, Options};
//!
//! let mut engine = Engine::new(Options { journal: true, ..Options::default() });
//! let client = engine.connect(None);
//! engine.receive(client, b"SET greeting hello\r\n", 0);
//! let batch = engine.take_journal().expect("a write");
//!
//! let mut copy = Engine::new(Options::default());
//! copy.replay(&batch)?;
//! assert_eq!(copy.key_counts()[0], 1);
//! # Ok::<(), glasskey_engine::Error>(())
//! ```

// The hidden modules are public for the host and the tests, and promise nothing. Dependencies point one way:
// `commands` use the `keyspace`, which holds `types`.

#[doc(hidden)]
pub mod acl;
mod ban;
#[doc(hidden)]
pub mod clients;
mod clock;
#[doc(hidden)]
pub mod commands;
mod context;
mod database;
mod dispatch;
mod engine;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod glob;
mod history;
mod inspect;
#[doc(hidden)]
pub mod journal;
#[doc(hidden)]
pub mod keyspace;
#[doc(hidden)]
pub mod meters;
#[doc(hidden)]
pub mod migration;
pub mod mode;
#[doc(hidden)]
pub mod number;
#[doc(hidden)]
pub mod outbound;
#[doc(hidden)]
pub mod persistence;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod rdb;
mod replay;
#[doc(hidden)]
pub mod replication;
#[doc(hidden)]
pub mod resp;
#[doc(hidden)]
pub mod salvage;
#[doc(hidden)]
pub mod script;
#[doc(hidden)]
pub mod settings;
mod snapshot;
#[doc(hidden)]
pub mod table;
pub mod transfer;
#[doc(hidden)]
pub mod types;

pub use ban::Ban;
pub use clients::ClientId;
#[doc(hidden)]
pub use context::Ctx;
pub use database::Database;
pub use engine::{Engine, Options, Output};
pub use error::Error;
pub use glasskey_protocol as protocol;
pub use glasskey_protocol::clock::{ClockChange, ClockReading};
pub use glasskey_protocol::resp::Value;
pub use history::Keepsake;
pub use journal::Batch;
pub use outbound::Dial;
pub use snapshot::Slice;

/// How many databases a server has.
pub const DATABASES: usize = 16;

/// The Redis release whose behaviour this engine has.
pub const REDIS_VERSION: &str = "8.8.0";

/// A map for the engine's own bookkeeping. Its order does not depend on the hash, and so not on the platform.
pub(crate) type NameMap<V> = indexmap::IndexMap<Box<[u8]>, V, foldhash::fast::FixedState>;
