//! From a client's bytes to a handler, and the one path by which every command is called.

use crate::Ctx;
use crate::clients::{Client, ClientId, may_write};
use crate::context::Call;
use crate::error::{Error, Result};

use crate::resp::{Args, Parsed, Reply};
use crate::table::flags::*;
use crate::table::{self, Row, chief_key};

use glasskey_protocol::view::TurnKind;

/// A client with this much output waits until the host has taken it, so that a pipeline of large reads needs no more
/// memory than one of them. So does every client while this much has been pushed.
const OUTPUT_PAUSE: usize = 4 << 20;
/// Of a program's pipeline, only the commands that end in this many last bytes are followed: the rest would never be seen.
const FOLLOWED_TAIL: usize = 128;

impl Client {
    /// How much output may gather before its commands wait.
    pub(crate) fn output_room(&self) -> usize {
        OUTPUT_PAUSE.saturating_sub(if self.is_program { self.traffic.unread } else { 0 })
    }
}

impl Ctx {
    /// Runs a client's waiting input and then `bytes`, for as long as it may.
    pub(crate) fn feed(&mut self, id: ClientId, bytes: &[u8]) {
        if !self.clients.enter(id) {
            return;
        }
        self.clients.current_mut().traffic.note(bytes.len(), self.now);
        let mut waiting = std::mem::take(&mut self.client().input);
        if waiting.is_empty() {
            let used = self.run_input(bytes);
            waiting.extend_from_slice(&bytes[used..]);
        } else {
            waiting.extend_from_slice(bytes);
            let used = self.run_input(&waiting);
            waiting.drain(..used);
            if used > 0 {
                waiting.shrink_to(waiting.len() * 2);
            }
        }
        if waiting.len() as u64 > self.settings.query_buffer_limit && !self.client().link.is_primary {
            self.stats.query_limit_disconnections += 1;
            self.hang_up(id);
        }
        if !self.client().closing {
            self.client().input = waiting;
        }
    }

    /// Returns how many bytes it ran.
    fn run_input(&mut self, input: &[u8]) -> usize {
        if self.migration.is_under_way() && !input.is_empty() && self.hold_for_migration() {
            return 0;
        }
        let client = self.client();
        if let Some(purpose) = client.outbound {
            return if client.closing { input.len() } else { self.hear_peer(purpose, input) };
        }
        let (id, mut parser, mut out) = (client.id, std::mem::take(&mut client.parser), client.out.detach());
        let (mut used, room, is_program) = (0, client.output_room(), client.is_program);
        while used < input.len() && !self.client().is_held() && !self.client().closing {
            if out.bytes().len() >= room || self.clients.pushed >= OUTPUT_PAUSE {
                if is_program && out.bytes().len() >= room {
                    self.client().is_stalled = true;
                } else {
                    self.clients.runnable.push_back(id);
                }
                break;
            }
            parser.stranger = self.must_log_in();
            match parser.parse(&input[used..], self.settings.proto_max_bulk_len) {
                Ok(Parsed::Command(words, len)) => {
                    if !words.is_empty() {
                        let mark = out.mark();
                        if used + len == input.len() && self.client().label.is_some() {
                            self.witness.wake();
                        }
                        if is_program {
                            self.follow_program(input.len() - used - len < FOLLOWED_TAIL);
                        }
                        self.dispatch(words, &mut out);
                        if self.client().postponed {
                            break;
                        }
                        if self.client().blocked.is_none() {
                            self.client().hush(&mut out, mark);
                        }
                        self.observe_request();
                        out.absorb(&mut self.client().out);
                    }
                    used += len;
                }
                Ok(Parsed::Partial) => break,
                Err(error) => {
                    self.count_rejection(None, &error);
                    out.error(&error);
                    self.hang_up(id);
                }
            }
        }
        self.client().parser = parser;
        self.restore_output(out);
        used
    }

    fn follow_program(&mut self, is_followed: bool) {
        self.client().is_followed = is_followed;
        if is_followed {
            self.witness.wake_for_program(self.real);
        }
    }

    /// Gives the current client back the buffer that its replies were written to, followed by its pushes.
    pub(crate) fn restore_output(&mut self, mut out: Reply) {
        out.enforce_limit(false);
        if let Some(own) = self.clients.output(self.clients.current().id) {
            out.absorb(own);
            *own = out;
        }
    }

    #[inline]
    fn dispatch(&mut self, words: Args<'_>, out: &mut Reply) {
        let row = table::resolve(&words);
        self.client().last_command = row.as_ref().ok().copied();
        if self.client().link.is_replica {
            return self.hear_replica(row.ok(), words);
        }
        if self.mode.is_some() && self.answer_in_mode(&words, out) {
            return;
        }
        let row = match row {
            Ok(row) => row,
            Err(error) => return self.reject(None, &words, &error, out),
        };
        let admitted = self.admit(row, &words);
        // What was evicted to make room is told before the reply.
        self.client().push_first(out);
        if let Err(error) = admitted {
            return self.reject(Some(row), &words, &error, out);
        }
        if self.is_paused() && self.postpone(row, &words) {
            return;
        }
        if let Some(transaction) = self.client().transaction.as_mut().filter(|_| !row.is(NOT_QUEUED)) {
            transaction.growth += if row.is(DENYOOM) { words.size() } else { 0 };
            transaction.queue.push((row, words.clone().collect()));
            out.status("QUEUED");
            return self.note_unrun(TurnKind::Queued, Some(row), &words, b"+QUEUED\r\n");
        }
        self.run(row, words.clone(), out);
        if let Some(wait) = self.wait.take() {
            self.park(wait, row, words.clone());
            self.note_unrun(TurnKind::Blocked, Some(row), &words, b"");
        }
        self.serve_blocked();
    }

    /// The checks that come before a command is run or queued, in Redis's order.
    #[inline]
    fn admit(&mut self, row: &'static Row, words: &Args<'_>) -> Result<()> {
        if !row.accepts(words.len()) {
            return Err(Error::arity(row.name));
        }
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        if row.is(PROTECTED) && !self.settings.debug_enabled {
            return Err(Error::new(
                "ERR DEBUG command not allowed. If the enable-debug-command option is set to \"local\", you can run it \
                 from a local connection, otherwise you need to set this option in the configuration file, and then \
                 restart the server.",
            ));
        }
        if row.is(NO_MULTI) && self.client().transaction.is_some() {
            return Err(Error::new("ERR Command not allowed inside a transaction"));
        }
        self.authorize(row, words)?;
        if let Some(mode) = self.mode.clone() {
            mode.admit(self, row, words)?;
        }
        self.make_room(row)?;
        self.scripts.admit(self.is_over_maxmemory(), row, words)?;
        self.admit_by_store(row, words)?;
        self.admit_by_replicas(row, words)?;
        let client = self.clients.current();
        if client.monitoring && (row.is(READONLY) || may_write(row)) {
            return Err(Error::new("ERR Replica can't interact with the keyspace"));
        }
        if client.subscriptions.any() && !client.resp3() && !row.is(WHILE_SUBSCRIBED) {
            return Err(Error::while_subscribed(row.name));
        }
        // A transaction that would pass the data limit is refused whole, while it is being queued.
        match &client.transaction {
            Some(transaction) if row.is(DENYOOM) => self.reserve((transaction.growth + words.size()) as u64),
            _ => Ok(()),
        }
    }

    #[cold]
    fn reject(&mut self, row: Option<&Row>, words: &Args<'_>, error: &Error, out: &mut Reply) {
        let id = self.client().id;
        // A web page can be made to send HTTP to this port, with commands in its body.
        if words.get(0).is_some_and(|name| name.eq_ignore_ascii_case(b"post") || name.eq_ignore_ascii_case(b"host:")) {
            return self.hang_up(id);
        }
        let mark = out.mark();
        if row.is_some_and(|row| row.name == "exec") {
            self.client().transaction = None;
            self.unwatch(id);
            let abort = error.aborting_exec();
            self.count_rejection(row, &abort);
            out.error(&abort);
        } else {
            if let Some(transaction) = &mut self.client().transaction {
                transaction.spoiled = true;
            }
            self.count_rejection(row, error);
            out.error(error);
        }
        self.note_unrun(TurnKind::Refused, row, words, out.since(mark));
    }

    /// Runs a command for the current client, as one unit of the journal.
    #[inline]
    pub(crate) fn run(&mut self, row: &'static Row, words: Args<'_>, out: &mut Reply) {
        self.db = self.client().db;
        self.may_block = true;
        out.begin(self.settings.reply_limit());
        let moved = if self.history.is_on {
            self.call_as_step(row, words, out, !row.is(ANY_KEYS))
        } else {
            self.call(row, words, out);
            self.journal.end_unit(!row.is(ANY_KEYS))
        };
        if moved {
            self.client().link.written = self.journal.offset;
        }
        self.catch_up();
    }

    /// Calls a handler, for a client, a transaction or replay. A failure replaces whatever it had replied.
    pub(crate) fn call(&mut self, row: &'static Row, words: Args<'_>, out: &mut Reply) {
        let caller = std::mem::take(&mut self.call);
        let (db, mark) = (self.db, out.mark());
        let (began, replied) = (self.begin_measure(), out.bytes().len());
        let (is_console, turn_start) = (self.client().label.is_some(), self.turn_start());
        let begun = if self.witness.is_alert() { self.begin_execution(row, &words) } else { None };
        let mut args = words.clone();
        args.split(row.depth);
        self.clients.untouched = self.client().no_touch && row.name != "touch";
        out.enforce_limit(row.is(READONLY));
        let room = if row.is(DENYOOM) && row.is(WRITE) { self.reserve(args.size() as u64) } else { Ok(()) };
        let outcome = room.and_then(|()| (row.handler)(self, args, out));
        if let Err(error) = outcome.and_then(|_| out.room_for(0)) {
            self.count_failure(row, &error);
            self.note_failed_call(row, &words, &error);
            out.rewind(mark);
            out.error(&error);
        } else if let Some(begun) = begun {
            self.end_execution(*begun, &out.bytes()[replied..]);
        }
        out.enforce_limit(false);
        let Call { wrote, journalled } = std::mem::replace(&mut self.call, caller);
        if wrote && !journalled {
            self.journal.write(Some(db), false, |record| _ = record.words(words.clone()));
        }
        self.end_measure(row, &words, began, out.bytes().len().saturating_sub(replied));
        self.observe_call(row, &words);
        self.end_turn(turn_start, is_console, row, &words, (out, mark));
        if is_console || self.client().is_followed {
            self.follow(row, words);
        }
    }

    /// Notes what a console's or a program's command was about, for the inspector.
    fn follow(&mut self, row: &Row, words: Args<'_>) {
        let key = chief_key(&row.find_keys(words));
        if key.is_some() || row.is(PUBSUB) || row.name == "scan" {
            self.client().focus = Some(row.focus(self.db, key));
        }
    }
}
