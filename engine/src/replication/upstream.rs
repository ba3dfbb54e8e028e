//! Being a replica: the change of role, and keeping the link to the primary alive.

use super::handshake::Transfer;
use super::state::Step;
use crate::Ctx;
use crate::clients::ClientId;
use crate::error::Error;
use crate::journal::Sink;
use crate::outbound::Purpose;

/// Between acknowledgements, and between attempts to connect, in milliseconds.
const PERIOD: i64 = 1000;
/// A link that was up is dialled again at once, unless it is younger than this.
const SHORTEST_RETRY: i64 = 100;

/// A replica's link to its primary. Times are on the server's clock.
#[derive(Default)]
pub struct Upstream {
    pub host: String,
    pub port: u16,
    pub step: Step,
    pub(super) client: Option<ClientId>,
    /// When the last attempt began, and how long after that the next may.
    dialled: (i64, i64),
    acked_at: i64,
    /// The primary knows only SYNC, and so nothing of offsets.
    pub(super) is_legacy: bool,
    pub transfer: Transfer,
    /// The bytes of a transaction that is not yet whole.
    pub(super) unapplied: Vec<u8>,
    /// When the link last came up or went down; none if it has never been up.
    pub changed_at: Option<i64>,
    /// Since the link was last up.
    pub attempts: u64,
}

impl Ctx {
    #[inline]
    pub fn is_replica(&self) -> bool {
        self.settings.is_replica
    }

    pub fn upstream(&self) -> Option<&Upstream> {
        self.replication.upstream.as_deref()
    }

    /// Whether this is a replica whose link is not up.
    pub fn is_cut_off(&self) -> bool {
        self.upstream().is_some_and(|upstream| upstream.step != Step::Streaming)
    }

    /// Obeys the `replicaof` that the server was started with. Its data then belongs to no known history.
    pub(crate) fn adopt_replicaof(&mut self) {
        let address = String::from_utf8_lossy(self.settings.text("replicaof")).into_owned();
        match address.split_once(' ').filter(|_| self.dialler.is_allowed) {
            Some((host, port)) => {
                self.follow_primary(host, port.parse().unwrap_or(0));
                self.replication.is_resumable = self.backlog().is_some();
            }
            None => self.become_primary(),
        }
    }

    /// REPLICAOF. A primary offers its own history, which the other server may have shared until now.
    pub fn follow_primary(&mut self, host: &str, port: u16) {
        // The earlier writes of a transaction were made as a primary.
        self.journal.end_unit(true);
        self.drop_link("it was told to follow another primary");
        self.replication.is_resumable |= !self.is_replica();
        let changed_at = self.upstream().and_then(|upstream| upstream.changed_at);
        let upstream = Upstream { host: host.into(), port, changed_at, ..Upstream::default() };
        self.replication.upstream = Some(Box::new(upstream));
        self.settings.set_primary(Some((host, port)));
        self.journal.muted |= Sink::Replicas.bit();
        let blocked = self.clients.open().filter(|client| client.blocked.is_some());
        for id in blocked.map(|client| client.id).collect::<Vec<_>>() {
            let error = "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)";
            self.give_up(id, Some(Error::new(error)));
            self.hang_up(id);
        }
        self.version += 1;
    }

    /// REPLICAOF NO ONE. A new history begins, and the old one stays good up to this point.
    pub fn become_primary(&mut self) {
        if !self.is_replica() {
            return;
        }
        self.drop_link("it was promoted");
        self.replication.upstream = None;
        self.replication.local_keys.clear();
        self.settings.set_primary(None);
        self.journal.muted &= !Sink::Replicas.bit();
        let id = self.fresh_id();
        self.branch_history(id);
        if self.backlog().is_some() {
            self.journal.open(Sink::Replicas);
        }
        self.replication.beat_at = self.now;
        self.version += 1;
    }

    /// Closes the connection to the primary, if there is one.
    pub(super) fn drop_link(&mut self, why: &str) {
        if let Some(id) = self.upstream().and_then(|upstream| upstream.client) {
            self.hang_up(id);
            self.replication.link_error = Some(why.into());
        }
    }

    /// The same, after bytes that leave it unknown what the data should be: only a full resync can follow.
    pub(super) fn distrust_link(&mut self, why: &str) {
        self.drop_link(why);
        self.replication.is_resumable = false;
        self.replication.upstream.iter_mut().for_each(|upstream| upstream.dialled = (self.now, PERIOD));
    }

    pub(crate) fn lose_primary(&mut self, id: ClientId) {
        let replication = &mut self.replication;
        let Some(upstream) = replication.upstream.as_mut().filter(|upstream| upstream.client == Some(id)) else {
            return;
        };
        let why = if upstream.step == Step::Connecting { "it could not connect" } else { "the connection was closed" };
        if upstream.step == Step::Streaming {
            (upstream.changed_at, upstream.attempts, upstream.dialled.1) = (Some(self.now), 0, SHORTEST_RETRY);
        }
        (upstream.client, upstream.step, upstream.is_legacy) = (None, Step::Waiting, false);
        (upstream.transfer, upstream.unapplied) = Default::default();
        replication.link_error = Some(why.into());
        self.version += 1;
    }

    /// Milliseconds since anything came over the link.
    pub fn primary_silence(&self) -> Option<i64> {
        Some(self.now - self.heard_at(self.upstream()?.client?)?)
    }

    fn primary_timeout(&self) -> Option<i64> {
        self.link_timeout(self.upstream()?.client?)
    }

    /// When it next dials or acknowledges.
    fn next_chore(&self, upstream: &Upstream) -> Option<i64> {
        match upstream.step {
            Step::Waiting => Some(self.after(upstream.dialled.0, upstream.dialled.1)),
            Step::Streaming if !upstream.is_legacy => Some(self.after(upstream.acked_at, PERIOD)),
            _ => None,
        }
    }

    pub(super) fn upstream_deadline(&self) -> Option<i64> {
        [self.next_chore(self.upstream()?), self.primary_timeout(), self.local_expiry()].into_iter().flatten().min()
    }

    pub(super) fn tend_upstream(&mut self) {
        self.expire_local_keys();
        if self.primary_timeout().is_some_and(|when| when <= self.now) {
            self.drop_link("the primary was silent for longer than repl-timeout");
        }
        let is_due = |upstream: &&Upstream| self.next_chore(upstream).is_some_and(|when| when <= self.now);
        let Some(upstream) = self.upstream().filter(is_due) else { return };
        if upstream.step == Step::Streaming {
            return self.send_ack();
        }
        let (host, port) = (upstream.host.clone(), upstream.port);
        let client = Some(self.dial(Purpose::Primary, &host, port));
        self.replication.attempts += 1;
        if let Some(upstream) = &mut self.replication.upstream {
            (upstream.client, upstream.step, upstream.dialled) = (client, Step::Connecting, (self.now, PERIOD));
            upstream.attempts += 1;
        }
    }

    pub(super) fn tell_primary(&mut self, words: &[&[u8]]) {
        if let Some(out) = self.upstream().and_then(|upstream| upstream.client).and_then(|id| self.clients.output(id)) {
            out.array(words.len());
            words.iter().for_each(|word| _ = out.bulk(word));
        }
    }

    /// Tells the primary how much has been applied, and with an AOF how much is safe in it.
    pub fn send_ack(&mut self) {
        let Some(upstream) = self.replication.upstream.as_mut() else { return };
        if upstream.step == Step::Streaming && !upstream.is_legacy {
            upstream.acked_at = self.now;
            let (applied, synced) = (self.journal.offset.to_string(), self.synced_offset().to_string());
            let words = ["REPLCONF", "ACK", &applied, "FACK", &synced].map(str::as_bytes);
            self.tell_primary(&words[..if self.settings.durability.append_only { 5 } else { 3 }]);
        }
    }
}
