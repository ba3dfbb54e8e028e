//! Sessions: what a connection has set up, described so that another engine can put it back.
//!
//! A session is a log of records, each a tag and one field. A field is a little-endian 32-bit length and that many
//! bytes. The last `STATE` record counts, and the others subscribe and unsubscribe, so one more subscription costs one
//! more record however many there are. It is never stored, and holds no password.
//!
//! No command knows about sessions: the state is compared when a client's output is handed over.

use super::pubsub::Topic;
use super::tracking::{Mode, Tracking};
use super::{Client, ClientId, Silence, Transaction};
use crate::{Ctx, DATABASES};
use glasskey_protocol::message::SessionUpdate;

/// The tag of a subscription is its topic's number, plus this if it has ended.
const ENDED: u8 = 4;
/// Also the format's version: a session with an unknown tag is refused.
const STATE: u8 = 8;
/// A redirect to a connection that is gone for good.
const NOBODY: ClientId = ClientId::MAX;
const MODES: [Mode; 4] = [Mode::EveryRead, Mode::OptIn, Mode::OptOut, Mode::Broadcast];

/// What the host has been told of a connection whose session it keeps.
#[derive(Default)]
pub struct Reported {
    /// The last `STATE` field; empty if the whole session must be told.
    state: Vec<u8>,
    scratch: Vec<u8>,
    /// The records not yet handed over, and how many there are in all.
    unreported: Vec<u8>,
    records: usize,
    /// It has the id that it had in an earlier engine.
    kept_id: bool,
}

impl Reported {
    fn add(&mut self, tag: u8, field: &[u8]) {
        self.unreported.push(tag);
        put(&mut self.unreported, field);
        self.records += 1;
    }

    pub(super) fn note_subscription(&mut self, topic: Topic, name: &[u8], ended: bool) {
        self.add(topic as u8 + if ended { ENDED } else { 0 }, name);
    }

    pub(super) fn start_again(&mut self) {
        self.state.clear();
    }
}

fn put(out: &mut Vec<u8>, field: &[u8]) {
    out.extend_from_slice(&(field.len() as u32).to_le_bytes());
    out.extend_from_slice(field);
}

fn take_array<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(take_array(bytes)?);
    bytes.split_off(..length as usize)
}

/// Its records, and a `None` after them if it is cut short.
fn records(mut session: &[u8]) -> impl Iterator<Item = Option<(u8, &[u8])>> {
    std::iter::from_fn(move || {
        let tag = *session.split_off_first()?;
        Some(take(&mut session).map(|field| (tag, field)))
    })
}

fn last_state(session: &[u8]) -> Option<&[u8]> {
    records(session).flatten().filter(|&(tag, _)| tag == STATE).last().map(|(_, state)| state)
}

impl Client {
    fn write_state(&self, out: &mut Vec<u8>) {
        let untracked = Tracking::default();
        let tracking = self.tracking.as_deref().unwrap_or(&untracked);
        let silence = match self.silence {
            Silence::None => 0,
            Silence::For(commands) => commands,
            Silence::Always => u8::MAX,
        };
        out.extend_from_slice(&self.id.to_le_bytes());
        out.extend_from_slice(&tracking.redirect.to_le_bytes());
        out.extend_from_slice(&[self.db as u8, silence, tracking.mode as u8]);
        let switches = [
            self.link.is_replica,
            self.transaction.is_some(),
            self.watches.any(),
            self.resp3(),
            self.login.authenticated,
            self.no_evict,
            self.no_touch,
            self.monitoring,
            self.tracking.is_some(),
            tracking.no_loop,
            tracking.exception,
        ];
        out.extend_from_slice(&switches.map(u8::from));
        let names = [&self.login.user, &self.name, &self.lib_name, &self.lib_version];
        names.into_iter().chain(&tracking.prefixes).for_each(|name| put(out, name));
    }

    /// How its session has changed since this was last asked, if the host keeps it.
    pub(crate) fn take_session(&mut self) -> Option<SessionUpdate> {
        let mut reported = self.reported.take()?;
        let mut state = std::mem::take(&mut reported.scratch);
        state.clear();
        self.write_state(&mut state);
        let update = (state != reported.state || !reported.unreported.is_empty()).then(|| {
            let subscriptions = self.subscriptions.count(Topic::Channel) + self.subscriptions.count(Topic::Shard);
            let whole = reported.state.is_empty() || reported.records > 2 * subscriptions;
            if whole {
                (reported.unreported, reported.records) = (Vec::new(), 0);
                for topic in Topic::ALL {
                    self.subscriptions.names(topic).for_each(|name| reported.note_subscription(topic, name, false));
                }
            }
            if whole || state != reported.state {
                reported.add(STATE, &state);
            }
            SessionUpdate { bytes: std::mem::take(&mut reported.unreported).into(), whole }
        });
        reported.scratch = std::mem::replace(&mut reported.state, state);
        self.reported = Some(reported);
        update
    }

    /// How many bytes it has sent, modulo 2^32, if every one of them has been run and answered.
    pub(crate) fn settled(&self) -> Option<u32> {
        (self.input.is_empty() && !self.is_held()).then_some(self.traffic.bytes_in as u32)
    }
}

impl Ctx {
    /// Starts to keep a new connection's session, from `session` unless that is empty. Returns its id, which is the
    /// one it had if that is free.
    pub(crate) fn resume_session(&mut self, new: ClientId, session: &[u8]) -> ClientId {
        let old = last_state(session).and_then(|mut state| take_array(&mut state)).map(ClientId::from_le_bytes);
        let old = old.filter(|&old| (1..NOBODY / 2).contains(&old) && (old == new || self.clients.get(old).is_none()));
        let Some(client) = self.clients.get_mut(new).filter(|client| !client.closing) else { return new };
        client.reported = Some(Box::new(Reported { kept_id: old.is_some(), ..Reported::default() }));
        let id = old.unwrap_or(new);
        self.clients.renumber(new, id);
        if !session.is_empty() {
            self.restore_session(id, session);
            self.resume_tracking(id);
        }
        id
    }

    /// Takes a connection back to an earlier session of its own, or to a new connection's. A transaction is spoiled
    /// rather than left, so that the rest of it cannot run alone; one that has ended since stays ended.
    pub(crate) fn rewind_session(&mut self, id: ClientId, session: &[u8]) {
        let Some(client) = self.clients.get(id).filter(|client| !client.closing) else { return };
        let (in_transaction, watching) = (client.transaction.is_some(), client.watches.any());
        let mut fresh = Reported::default();
        if session.is_empty() {
            let (mut client, mut state) = (Client::default(), Vec::new());
            self.acl.log_out(&mut client);
            client.write_state(&mut state);
            fresh.add(STATE, &state);
        }
        self.restore_session(id, if session.is_empty() { &fresh.unreported } else { session });
        self.doom_transaction(id, in_transaction, watching);
    }

    /// A connection that cannot be given exactly what it had is closed.
    fn restore_session(&mut self, id: ClientId, session: &[u8]) {
        self.unsubscribe_all(id);
        self.stop_tracking(id);
        self.stop_monitoring(id);
        self.clients.output(id);
        if !self.clients.enter(id) || self.apply_session(session).is_none() {
            self.hang_up(id);
        }
        self.version += 1;
    }

    fn apply_session(&mut self, session: &[u8]) -> Option<()> {
        self.apply_state(last_state(session)?)?;
        let id = self.client().id;
        for record in records(session) {
            let (tag, name) = record?;
            if tag != STATE {
                let topic = *Topic::ALL.get(usize::from(tag & !ENDED))?;
                _ = if tag & ENDED == 0 { self.subscribe(topic, name) } else { self.unsubscribe(id, topic, name) };
            }
        }
        let client = self.clients.current_mut();
        client.reported.as_mut()?.start_again();
        self.acl.guard(client);
        // The user may have lost a channel, or gone, in a change that was saved but never answered.
        self.acl.user(&client.login.user).is_some_and(|user| user.may_hear_all(client)).then_some(())
    }

    fn apply_state(&mut self, mut state: &[u8]) -> Option<()> {
        let state = &mut state;
        let [_, redirect] = [take_array(state)?, take_array(state)?].map(ClientId::from_le_bytes);
        let [db, silence, mode] = take_array(state)?;
        let [replica, in_transaction, watching, resp3, authenticated] = take_array(state)?.map(|byte| byte != 0);
        let [no_evict, no_touch, monitoring, tracking, no_loop, exception] = take_array(state)?.map(|byte| byte != 0);
        let (db, client) = (usize::from(db), self.clients.current_mut());
        // A replica's stream cannot be taken up again, nor a wait moved to another database.
        if replica || db >= DATABASES || (client.blocked.is_some() && client.db != db) {
            return None;
        }
        for name in [&mut client.login.user, &mut client.name, &mut client.lib_name, &mut client.lib_version] {
            *name = take(state)?.into();
        }
        (client.db, client.login.authenticated) = (db, authenticated);
        (client.no_evict, client.no_touch) = (no_evict, no_touch);
        client.out.set_resp3(resp3);
        client.silence = match silence {
            0 => Silence::None,
            u8::MAX => Silence::Always,
            commands => Silence::For(commands),
        };
        let id = client.id;
        self.doom_transaction(id, in_transaction, watching);
        if monitoring {
            self.start_monitoring();
        }
        if tracking {
            let prefixes = std::iter::from_fn(|| take(state).map(Vec::from)).collect();
            let mode = *MODES.get(usize::from(mode))?;
            self.start_tracking(Tracking { mode, redirect, broken_redirect: false, no_loop, exception, prefixes });
        }
        Some(())
    }

    /// What was queued and what was watched are forgotten, so the next EXEC must run nothing.
    fn doom_transaction(&mut self, id: ClientId, in_transaction: bool, watching: bool) {
        self.unwatch(id);
        if let Some(client) = self.clients.get_mut(id) {
            client.transaction = in_transaction.then(|| Transaction { spoiled: true, ..Transaction::default() });
            client.watches.broken = watching;
        }
    }

    /// Who read what is forgotten, so each cache is told to empty itself as soon as both its connections are back.
    fn resume_tracking(&mut self, id: ClientId) {
        let has_kept_id = |client: &Client| client.reported.as_ref().is_some_and(|reported| reported.kept_id);
        let redirect = self.clients.get(id).and_then(|client| Some(client.tracking.as_ref()?.redirect));
        match redirect.map(|redirect| (redirect, self.clients.get(redirect).map(has_kept_id))) {
            None => {}
            Some((0, _) | (_, Some(true))) => self.clients.invalidate(id, None),
            // No new connection may take the number of the one that it waits for.
            Some((redirect, None)) if redirect < NOBODY / 2 => {
                self.clients.last_id = self.clients.last_id.max(redirect)
            }
            Some(_) => {
                let tracking = self.clients.get_mut(id).and_then(|client| client.tracking.as_mut());
                tracking.into_iter().for_each(|tracking| tracking.redirect = NOBODY);
                self.clients.invalidate(id, None);
            }
        }
        let waiting = self.clients.iter().filter(|client| client.id != id && client.redirect() == i64::from(id));
        for tracker in waiting.map(|client| client.id).collect::<Vec<_>>() {
            self.clients.invalidate(tracker, None);
        }
    }
}
