//! Replication. This file is the primary's side, which a replica also has toward replicas of its own.
//!
//! The stream is the journal's feed for replicas, and the feed's buffer is the backlog. A position in the stream is an
//! offset: how many bytes have ever gone into it. Each replica is at some offset, and is sent what lies beyond.
//!
//! ```text
//!                 ├──────── backlog ────────┤
//! ················▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓
//!       ▲              ▲           ▲        ▲
//!   full resync   partial resync   acked    offset
//! ```

mod failover;
mod handshake;
mod history;
mod serving;
mod state;
mod stream;
mod sync;
mod upstream;
mod wait;

pub use failover::Failover;
pub use history::Bookmark;
pub use serving::PRIMARY_DOWN;
pub use state::{Gap, PrimaryState, ReplicaState, ReplicationState, Resync, Step};
pub use upstream::Upstream;
pub use wait::Need;

use crate::clients::ClientId;
use crate::error::{Error, Result};
use crate::journal::Sink;
use crate::random::Random;
use crate::resp::Args;
use crate::table::Row;
use crate::table::flags::WRITE;
use crate::{Ctx, NameMap};

/// What a connection has said with REPLCONF, and where it stands in the stream.
#[derive(Default)]
pub struct Link {
    pub port: i32,
    pub ip: Option<String>,
    /// It can read a file that ends with a mark, in place of one that begins with its length.
    pub reads_marked: bool,
    /// It understands an id after +CONTINUE.
    pub psync2: bool,
    pub file_only: bool,
    pub no_keys: bool,
    pub no_functions: bool,
    pub no_compression: bool,
    pub no_checksum: bool,
    pub is_replica: bool,
    /// It is this server's primary, and its handshake is over.
    pub is_primary: bool,
    /// The file that it has not yet acknowledged, which does not count toward its output limit.
    pub file_size: usize,
    /// The offset after its last write, which is what WAIT waits for.
    pub written: u64,
}

pub struct Replica {
    pub id: ClientId,
    pub acked: u64,
    /// How much it has safe in its own AOF.
    synced: u64,
    heard_at: i64,
    /// It used PSYNC, so silence means that it is gone.
    acknowledges: bool,
    sent: u64,
    /// It finds its file's end by the last bytes to arrive, so nothing may follow them until it acknowledges.
    held: bool,
    resync: Resync,
}

impl Replica {
    pub fn is_online(&self) -> bool {
        !self.held
    }

    /// Seconds since it was last heard from.
    pub fn lag(&self, now: i64) -> i64 {
        now / 1000 - self.heard_at / 1000
    }
}

pub struct Replication {
    /// Names this history of the data. An offset means nothing under another id.
    pub id: String,
    /// The id before the last promotion, and the offset up to which the two histories are one.
    pub previous: Option<(String, u64)>,
    /// Where the file that this server was loaded from says that it stands.
    pub(crate) loaded: Bookmark,
    upstream: Option<Box<Upstream>>,
    /// As a replica it may ask to continue from its id and offset: Redis's "cached master".
    pub is_resumable: bool,
    /// Its attempts to connect, and the milliseconds that its link was down before each success.
    pub attempts: u64,
    pub downtime: i64,
    resyncs: u64,
    last_resync: Option<Resync>,
    link_error: Option<String>,
    /// The keys that a writable replica's clients have written and that may expire, each with a bit for its databases.
    pub(crate) local_keys: NameMap<u16>,
    swept_at: i64,
    failover: Option<Failover>,
    pub replicas: Vec<Replica>,
    waiters: Vec<(ClientId, Need)>,
    wants_acks: bool,
    /// When the last heartbeat went out, or the last replica left.
    beat_at: i64,
    random: Random,
}

/// Forty hexadecimal digits.
fn token(random: &mut Random) -> String {
    (0..5).map(|_| format!("{:08x}", random.bits() as u32)).collect()
}

impl Replication {
    pub(crate) fn new(seed: u32) -> Self {
        let mut random = Random::new(!u64::from(seed));
        Self {
            id: token(&mut random),
            previous: None,
            loaded: Bookmark::default(),
            upstream: None,
            is_resumable: false,
            attempts: 0,
            downtime: 0,
            resyncs: 0,
            last_resync: None,
            link_error: None,
            local_keys: NameMap::default(),
            swept_at: 0,
            failover: None,
            replicas: Vec::new(),
            waiters: Vec::new(),
            wants_acks: false,
            beat_at: 0,
            random,
        }
    }

    /// Whether a client is blocked in WAIT or WAITAOF.
    pub(crate) fn is_awaited(&self) -> bool {
        !self.waiters.is_empty()
    }
}

impl Ctx {
    fn backlog_size(&self) -> usize {
        self.settings.durability.backlog_size.min(self.settings.data_limit / 8)
    }

    /// How many of the stream's last bytes a partial resync can have. None until a replica has asked.
    pub fn backlog(&self) -> Option<usize> {
        let kept = self.journal.fed(Sink::Replicas).len().min(self.backlog_size());
        self.journal.is_open(Sink::Replicas).then_some(kept)
    }

    /// Each replica, with the address that it listens on.
    pub fn replicas(&self) -> impl Iterator<Item = (&Replica, &str, i32)> {
        self.replication.replicas.iter().filter_map(|replica| {
            let client = self.clients.get(replica.id)?;
            let host = client.socket.as_ref().and_then(|[remote, _]| remote.rsplit_once(':'));
            let host = host.map_or("local", |(host, _)| host.trim_matches(['[', ']']));
            Some((replica, client.link.ip.as_deref().unwrap_or(host), client.link.port))
        })
    }

    /// The replicas that count toward `min-replicas-to-write`, if that is in force.
    pub fn good_replicas(&self) -> Option<usize> {
        let settings = &self.settings.durability;
        let good = self.replication.replicas.iter().filter(|replica| replica.lag(self.now) <= settings.max_lag_seconds);
        (settings.min_replicas > 0 && settings.max_lag_seconds > 0).then(|| good.count())
    }

    /// Fails on a read-only replica, and on a primary that has too few replicas for a write.
    pub fn require_writable(&self) -> Result<()> {
        match self.good_replicas() {
            _ if self.is_replica() => self.require_writable_replica(),
            Some(good) if good < self.settings.durability.min_replicas => {
                Err(Error::new("NOREPLICAS Not enough good replicas to write."))
            }
            _ => Ok(()),
        }
    }

    /// The same, if the current client's command would write.
    #[inline]
    pub(crate) fn admit_by_replicas(&mut self, row: &Row, words: &Args<'_>) -> Result<()> {
        if self.is_replica() {
            return self.admit_on_replica(row, words);
        }
        if self.settings.durability.min_replicas == 0 {
            return Ok(());
        }
        let writes = row.is(WRITE) || self.clients.current().due_at(row).iter().any(|(row, _)| row.is(WRITE));
        if writes { self.require_writable() } else { Ok(()) }
    }

    /// Sends replicas a command that is about the link, and not about the data. Only between units of the journal.
    fn tell_replicas(&mut self, words: &[&[u8]]) {
        self.journal.write_for_replicas(None, |record| _ = record.words(words.iter().copied()));
        self.journal.end_unit(false);
    }

    fn beat_deadline(&self) -> Option<i64> {
        let settings = &self.settings.durability;
        let period =
            if self.replication.replicas.is_empty() { settings.backlog_seconds } else { settings.ping_seconds };
        // A replica passes on its primary's heartbeat, and during a failover the offset must stand still.
        (period > 0 && !self.is_replica() && !self.is_failing_over())
            .then(|| self.after(self.replication.beat_at, period.saturating_mul(1000)))
    }

    fn silence_deadline(&self, replica: &Replica) -> Option<i64> {
        self.link_timeout(replica.id).filter(|_| replica.acknowledges)
    }

    /// When a link will have been silent for `repl-timeout`. Any byte counts: an end that is busy sends newlines.
    fn link_timeout(&self, id: ClientId) -> Option<i64> {
        Some(self.heard_at(id)? + (self.settings.durability.timeout_seconds + 1) * 1000)
    }

    fn heard_at(&self, id: ClientId) -> Option<i64> {
        Some(self.clients.get(id)?.traffic.times?.1)
    }

    #[inline]
    pub(crate) fn replication_deadline(&self) -> Option<i64> {
        if !self.journal.is_open(Sink::Replicas) && !self.is_replica() {
            return None;
        }
        let silences = self.replication.replicas.iter().filter_map(|replica| self.silence_deadline(replica));
        silences
            .chain([self.beat_deadline(), self.failover_deadline(), self.upstream_deadline()].into_iter().flatten())
            .min()
    }

    /// Called between commands.
    #[inline]
    pub(crate) fn tend_replicas(&mut self) {
        if !self.replication.waiters.is_empty() {
            self.serve_waiters();
        }
        if self.journal.is_open(Sink::Replicas) {
            glasskey_protocol::later(|| self.do_replica_work());
        }
        if self.is_replica() {
            glasskey_protocol::later(|| self.tend_upstream());
        }
    }

    fn do_replica_work(&mut self) {
        // One that never finishes loading would keep the whole stream in memory.
        let oldest = self.journal.offset.saturating_sub(self.settings.reply_limit() as u64);
        while let Some(lost) = self.replication.replicas.iter().find(|replica| {
            (replica.held && replica.sent < oldest)
                || self.silence_deadline(replica).is_some_and(|when| when <= self.now)
        }) {
            self.hang_up(lost.id);
        }
        if self.beat_deadline().is_some_and(|when| when <= self.now) {
            if self.replication.replicas.is_empty() {
                return self.clear_replication();
            }
            self.replication.beat_at = self.now;
            self.tell_replicas(&[b"ping"]);
        }
        if !self.is_failing_over()
            && std::mem::take(&mut self.replication.wants_acks)
            && !self.replication.replicas.is_empty()
        {
            self.tell_replicas(&[b"REPLCONF", b"GETACK", b"*"]);
        }
        self.send_stream();
        self.trim_backlog();
        self.tend_failover();
    }

    fn send_stream(&mut self) {
        let (stream, end) = (self.journal.fed(Sink::Replicas), self.journal.offset);
        for replica in self.replication.replicas.iter_mut().filter(|replica| !replica.held && replica.sent < end) {
            let unsent = end - std::mem::replace(&mut replica.sent, end);
            if let Some(out) = self.clients.output(replica.id) {
                out.unframed(&stream[stream.len() - unsent as usize..]);
            }
            self.stats.durability.bytes_replicated += unsent;
        }
    }

    /// It waits until half can go, so that each byte is moved once at most.
    fn trim_backlog(&mut self) {
        let unsent = self.replication.replicas.iter().map(|replica| (self.journal.offset - replica.sent) as usize);
        let keep = unsent.fold(self.backlog_size(), usize::max);
        let stream = &mut self.journal.feed(Sink::Replicas).bytes;
        if stream.len() / 2 > keep {
            *stream = stream.split_off(stream.len() - keep);
        }
    }

    /// A client is leaving. If it is a replica, it is first sent what it is owed.
    pub(crate) fn release_replica(&mut self, id: ClientId) {
        if let Some(index) = self.replication.replicas.iter().position(|replica| replica.id == id) {
            self.send_stream();
            self.replication.replicas.remove(index);
            if self.replication.replicas.is_empty() {
                self.replication.beat_at = self.now;
            }
        }
    }

    /// The data has been replaced, so a replica too must begin again with a full resync.
    pub(crate) fn clear_replication(&mut self) {
        self.end_failover();
        self.distrust_link("its data was replaced");
        self.end_history();
    }

    /// Every replica is dropped, and must begin again with a full resync.
    fn end_history(&mut self) {
        while let Some(replica) = self.replication.replicas.last_mut() {
            replica.held = true;
            let id = replica.id;
            self.hang_up(id);
        }
        self.journal.close(Sink::Replicas);
        self.journal.feed(Sink::Replicas).bytes = Vec::new();
        self.change_replication_id();
    }
}
