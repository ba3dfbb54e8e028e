//! The server's state.

use crate::acl::Acl;
use crate::clients::blocking::{Blocking, Wait};
use crate::clients::pubsub::PubSub;
use crate::clients::tracking::Tracker;
use crate::clients::turns::Turns;
use crate::clients::watch::Watchers;
use crate::clients::{Client, ClientId, Clients};
use crate::clock::Clock;
use crate::error::Error;
use crate::history::History;
use crate::inspect::witness::Witness;
use crate::journal::Journal;
use crate::keyspace::Keyspace;
use crate::meters::Meters;
use crate::migration::Migration;
use crate::outbound::Dialler;
use crate::persistence::{Counters, Disk};
use crate::random::Random;
use crate::replication::Replication;
use crate::script::Scripts;
use crate::settings::Settings;
use glasskey_protocol::view::TurnKind;

/// Everything that a command can reach. Its methods live with their subjects: the door to the keys in
/// [`keyspace`](crate::keyspace), blocking, WATCH and pub/sub in [`clients`](crate::clients).
pub struct Ctx {
    /// The workspace's clock, in Unix milliseconds. It stands still for a whole command or transaction.
    pub now: i64,
    /// The host's time, for leases and views.
    pub(crate) real: i64,
    pub(crate) clock: Clock,
    /// The host's [`stopwatch`](crate::Options::stopwatch). In wasm each reading is a call to JavaScript.
    pub stopwatch: fn() -> u64,
    /// The database that lookups use.
    pub db: usize,
    pub keyspace: Keyspace,
    pub clients: Clients,
    pub pubsub: PubSub,
    pub tracker: Tracker,
    pub acl: Acl,
    pub scripts: Scripts,
    pub settings: Settings,
    pub stats: Stats,
    pub meters: Meters,
    /// For replies. Fork it to draw while a value is borrowed.
    pub random: Random,
    /// For everything else, so that background work does not change what a seed replies.
    pub(crate) background_random: Random,
    pub(crate) journal: Journal,
    pub(crate) history: History,
    pub(crate) disk: Disk,
    pub(crate) replication: Replication,
    pub dialler: Dialler,
    pub migration: Migration,
    /// Set by a lab, for a cluster's node or a sentinel.
    pub mode: Option<std::rc::Rc<dyn crate::mode::Mode>>,
    pub(crate) shut_down: bool,
    pub(crate) witness: Witness,
    pub(crate) turns: Turns,
    pub(crate) watchers: Watchers,
    pub(crate) blocking: Blocking,
    pub(crate) call: Call,
    /// The command came straight from a client, not from a transaction.
    pub(crate) may_block: bool,
    pub(crate) wait: Option<Wait>,
    /// The commands come from the journal, and are exempt from limits.
    pub replaying: bool,
    /// The commands are what some server logged: the journal's, or those of an imported AOF, which is held to the limits.
    /// Nothing expires, and a few forms are accepted that a client may not send.
    pub loading: bool,
    /// While this is set, it is the reply to every command.
    pub(crate) refusal: Option<Error>,
    pub(crate) ban: Option<(crate::Ban, Error)>,
    /// Rises whenever something that a view may show changes.
    pub(crate) version: u64,
}

/// What the command under way has done.
#[derive(Default)]
pub(crate) struct Call {
    pub wrote: bool,
    /// It has written its own journal records.
    pub journalled: bool,
}

#[derive(Default)]
pub struct Stats {
    pub commands: u64,
    pub connections: u64,
    pub rejected_connections: u64,
    pub evicted_clients: u64,
    pub query_limit_disconnections: u64,
    pub output_limit_disconnections: u64,
    /// By [`Reason`](crate::acl::Reason).
    pub denials: [u64; 4],
    pub hits: u64,
    pub misses: u64,
    pub expired_keys: u64,
    pub expired_fields: u64,
    /// Of those, the ones that background work found.
    pub expired_keys_active: u64,
    pub expired_fields_active: u64,
    pub evicted_keys: u64,
    pub bytes_received: u64,
    pub bytes_sent: u64,
    pub evicted_scripts: u64,
    /// Elements changed: Redis's "dirty" count.
    pub changes: u64,
    pub durability: Counters,
}

impl Ctx {
    pub(crate) fn new(settings: Settings, stopwatch: fn() -> u64) -> Self {
        let mut random = Random::new(settings.limits.seed.into());
        Self {
            now: 0,
            real: 0,
            clock: Clock::REAL,
            stopwatch,
            db: 0,
            keyspace: Keyspace::default(),
            clients: Clients::default(),
            pubsub: PubSub::default(),
            tracker: Tracker::default(),
            acl: Acl::default(),
            disk: Disk::default(),
            replication: Replication::new(settings.limits.seed),
            dialler: Dialler::default(),
            migration: Migration::default(),
            mode: None,
            shut_down: false,
            scripts: Scripts::default(),
            settings,
            stats: Stats::default(),
            meters: Meters::default(),
            background_random: random.fork(),
            random,
            journal: Journal::default(),
            history: History::default(),
            witness: Witness::default(),
            turns: Turns::default(),
            watchers: Watchers::default(),
            blocking: Blocking::default(),
            call: Call::default(),
            may_block: false,
            wait: None,
            replaying: false,
            loading: false,
            refusal: None,
            ban: None,
            version: 0,
        }
    }

    pub(crate) fn set_time(&mut self, now: i64) {
        (self.now, self.journal.now) = (now, now);
    }

    /// Whether the commands are an imported AOF's, which does not say when they ran.
    pub fn is_importing(&self) -> bool {
        self.loading && !self.replaying
    }

    /// The client whose command is running.
    #[inline]
    pub fn client(&mut self) -> &mut Client {
        self.clients.current_mut()
    }

    /// Lets go of whatever a client is watching, listening to or blocked on.
    pub(crate) fn release(&mut self, id: ClientId) {
        self.unwatch(id);
        self.unsubscribe_all(id);
        self.unblock(id);
        self.stop_tracking(id);
        self.stop_monitoring(id);
        self.release_replica(id);
        self.release_peer(id);
    }

    /// The same, for a client that is leaving.
    pub(crate) fn see_off(&mut self, id: ClientId) {
        self.release(id);
        if self.clients.get(id).is_some_and(|client| !client.closing) {
            self.note_fate(TurnKind::Left, id, None);
        }
    }

    /// Closes a connection once its output has been taken.
    pub fn hang_up(&mut self, id: ClientId) {
        self.see_off(id);
        self.clients.output(id);
        if let Some(client) = self.clients.get_mut(id) {
            client.closing = true;
        }
    }
}
