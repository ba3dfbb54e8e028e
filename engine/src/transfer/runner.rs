//! Running a file's commands on the stage.
//!
//! A file is untrusted. Its commands are held to the limits on data and scripts, never block, and are run only if they
//! concern data or functions. A transaction is run a command at a time, so that the import can be cancelled in the
//! middle of one: nobody else sees the stage.

use super::{STRIDE, Stage};
use crate::clients::ClientId;
use crate::error::Error;
use crate::rdb::payload;
use crate::resp::{Args, Parsed, Parser, Reply, Request};
use crate::table::flags::{FAST, READONLY, WRITE};
use crate::table::{self, Row, absent};
use crate::{Ctx, NameMap, script};
use glasskey_protocol::transfer::{Cause, Warning};
use glasskey_protocol::words;
use std::collections::VecDeque;

/// How long a stride may take, in microseconds, however few its bytes.
const STRIDE_TIME: u64 = 4_000;
/// How many clients a transcript may name.
const MOST_CLIENTS: usize = 100;

/// Where a command is: a line or a byte, as the reader counts.
pub type Place = usize;
pub type Outcome<T = ()> = Result<T, (Place, Cause)>;

pub fn damaged(detail: &str) -> Cause {
    Cause::Damaged { detail: detail.into() }
}

struct Session {
    name: String,
    client: ClientId,
    transaction: Option<Transaction>,
}

#[derive(Default)]
struct Transaction {
    opened: Place,
    /// The queued commands in RESP, how many of those bytes have been run, and the places of the rest.
    commands: Vec<u8>,
    done: usize,
    places: VecDeque<Place>,
}

#[derive(Default)]
pub struct Runner {
    sessions: Vec<Session>,
    /// The transaction whose EXEC has come.
    executing: Transaction,
    reply: Reply,
    /// The keys that commands we lack have named, each after its database's number, and where the first was.
    lacking: NameMap<()>,
    first_skip: Option<Place>,
    /// The rows that were not run.
    passed_over: Vec<&'static Row>,
    /// When the stride began, and how many more bytes of commands it may run.
    began: u64,
    allowance: usize,
}

impl Runner {
    pub fn begin_stride(&mut self, cx: &Ctx) {
        (self.began, self.allowance) = ((cx.stopwatch)(), STRIDE);
    }

    /// Counts bytes toward the stride.
    pub fn spend(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_sub(bytes);
    }

    /// Goes on with a transaction that is being run. True if there is time for another command after that.
    pub fn catch_up(&mut self, stage: &mut Stage) -> Outcome<bool> {
        if !self.executing.places.is_empty() {
            let (mut queue, mut parser) = (std::mem::take(&mut self.executing), Parser::default());
            while self.allowance > 0
                && let Ok(Parsed::Command(words, len)) = parser.parse(&queue.commands[queue.done..], u64::MAX)
                && let Some(place) = queue.places.pop_front()
            {
                self.run_at(stage, words, place)?;
                self.spend(len);
                queue.done += len;
            }
            self.executing = queue;
        }
        Ok(self.allowance > 0)
    }

    /// Runs or queues a command of the client with this name. Only once it has caught up.
    pub fn submit(&mut self, stage: &mut Stage, client: &str, words: Args<'_>, place: Place) -> Outcome {
        let session = self.enter(&mut stage.cx, client).map_err(|cause| (place, cause))?;
        let transaction = &mut self.sessions[session].transaction;
        let name = words.get(0).and_then(table::find).map(|row| row.name);
        match (name.unwrap_or_default(), transaction.as_mut()) {
            ("quit" | "reset", _) => {
                self.close(&mut stage.cx, client);
                return Ok(());
            }
            ("multi", None) => *transaction = Some(Transaction { opened: place, ..Transaction::default() }),
            ("exec", Some(_)) => {
                self.executing = transaction.take().filter(|_| stage.cx.watches_hold()).unwrap_or_default();
            }
            ("discard", _) => *transaction = None,
            ("multi" | "watch", _) | (_, None) => {}
            (_, Some(queue)) => {
                words.write(&mut queue.commands);
                queue.places.push_back(place);
                return Ok(());
            }
        }
        self.run_at(stage, words, place)
    }

    fn enter(&mut self, cx: &mut Ctx, name: &str) -> Result<usize, Cause> {
        let known = self.sessions.iter().position(|session| session.name == name);
        let index = known.unwrap_or(self.sessions.len());
        if index == MOST_CLIENTS {
            return Err(damaged(&format!("more than {MOST_CLIENTS} clients are named")));
        }
        if known.is_none() {
            // The stage has the workspace's settings but none of its replicas.
            cx.settings.durability.min_replicas = 0;
            cx.start_meters();
            cx.meters.is_off = true;
            self.sessions.push(Session { name: name.into(), client: cx.clients.add(None), transaction: None });
        }
        cx.clients.enter(self.sessions[index].client);
        Ok(index)
    }

    /// The client's next command will be in database 0, and outside any transaction.
    pub fn close(&mut self, cx: &mut Ctx, name: &str) {
        if let Some(index) = self.sessions.iter().position(|session| session.name == name) {
            let client = self.sessions.swap_remove(index).client;
            cx.release(client);
            cx.clients.remove(client);
        }
    }

    /// Where a MULTI is that has had no EXEC.
    pub fn open_transaction(&self) -> Option<Place> {
        self.sessions.iter().find_map(|session| Some(session.transaction.as_ref()?.opened))
    }

    pub fn has_skipped(&self) -> bool {
        self.first_skip.is_some()
    }

    /// Completes the report. Commands that we lack fail the import only now, so that it can list them all.
    pub fn finish(&self, stage: &mut Stage) -> Outcome {
        if let Some(place) = self.first_skip.filter(|_| !stage.options.skip_modules) {
            return Err((place, Cause::Modules(Box::new(std::mem::take(&mut stage.report.skipped)))));
        }
        stage.report.expired += stage.cx.stats.expired_keys;
        stage.report.expired_fields += stage.cx.stats.expired_fields;
        if !self.passed_over.is_empty() {
            let names: Vec<_> = self.passed_over.iter().map(|row| row.name).collect();
            let names = names.join(", ").replace('|', " ").to_ascii_uppercase();
            stage.note(format!("An import takes only data and functions, so these commands were not run: {names}."));
        }
        Ok(())
    }

    fn run_at(&mut self, stage: &mut Stage, words: Args<'_>, place: Place) -> Outcome {
        self.run(stage, words).map_err(|cause| (place, cause))?;
        if !self.lacking.is_empty() {
            self.first_skip.get_or_insert(place);
        }
        Ok(())
    }

    fn run(&mut self, stage: &mut Stage, words: Args<'_>) -> Result<(), Cause> {
        let cx = &mut stage.cx;
        (cx.db, cx.may_block) = (cx.client().db, false);
        let row = match table::resolve(&words) {
            Ok(row) if row.accepts(words.len()) => row,
            Ok(row) => return Err(refused(words, Error::arity(row.name).text())),
            Err(_) if is_foreign(words.named(0), cx.loading) => {
                self.skip(stage, &String::from_utf8_lossy(words.named(0)).to_ascii_uppercase(), words.named(1));
                return Ok(());
            }
            Err(error) => return Err(refused(words, error.text())),
        };
        if !concerns_data(row) {
            if self.passed_over.iter().all(|known| known.id != row.id) {
                self.passed_over.push(row);
            }
            return Ok(());
        }
        let (keys, changes) = (cx.keys().len(), cx.stats.changes);
        self.reply.clear();
        self.reply.begin(cx.settings.reply_limit());
        cx.call(row, words.clone(), &mut self.reply);
        // SET is not flagged as fast, but takes no longer than its bytes do.
        if !row.is(FAST) && row.name != "set" && (cx.stopwatch)().wrapping_sub(self.began) > STRIDE_TIME {
            self.allowance = 0;
        }
        // In a script, a time that has passed deletes at once.
        if matches!(row.name, "expireat" | "pexpireat") && cx.keys().len() < keys {
            stage.report.expired += 1;
        }
        match self.reply.bytes() {
            [b'-', error @ .., b'\r', b'\n'] => {
                let error = error.to_vec();
                self.judge(stage, row, words, &error, changes)
            }
            _ => stage.check_room(),
        }
    }

    /// An error fails the import, but for the few that a sound file can give.
    fn judge(
        &mut self,
        stage: &mut Stage,
        row: &Row,
        words: Args<'_>,
        error: &[u8],
        changes: u64,
    ) -> Result<(), Cause> {
        let cx = &mut stage.cx;
        if error.starts_with(cx.full().text()) {
            return Err(Cause::DataTooLarge { limit: cx.settings.data_limit as u64 });
        }
        match row.name {
            // The key must have been skipped.
            "rename" | "renamenx" if error == Error::NO_KEY.text() && stage.report.skipped.count > 0 => {
                self.skip(stage, "RENAME", words.named(2));
                if row.name == "rename" { self.delete(stage, words.named(2)) } else { Ok(()) }
            }
            "restore" | "restore-asking" if let Some(module) = payload::lacking_module(words.named(3)) => {
                self.skip(stage, &module, words.named(1));
                self.delete(stage, words.named(1))
            }
            // A rewrite records a producer's message even if its entry was deleted.
            "xidmprecord" if cx.loading && error.starts_with(b"ERR No such message") => Ok(()),
            // Before Redis 7 the AOF could hold scripts themselves, among them any that wrote and then failed.
            "eval" | "evalsha" if cx.loading && cx.stats.changes > changes && script::tripped().is_none() => {
                stage.note("A script in the file failed after it had written. As in Redis, its writes stand.".into());
                stage.check_room()
            }
            _ => Err(refused(words, error)),
        }
    }

    /// `module` names the command or the type that we lack.
    fn skip(&mut self, stage: &mut Stage, module: &str, key: &[u8]) {
        let (db, skipped) = (stage.cx.db, &mut stage.report.skipped);
        let is_listed = || skipped.keys.iter().any(|known| known.db as usize == db && **known.key == *key);
        if self.lacking.insert([&[db as u8], key].concat().into(), ()).is_none() && !is_listed() {
            skipped.add(db, key, module);
        }
    }

    fn delete(&mut self, stage: &mut Stage, key: &[u8]) -> Result<(), Cause> {
        self.run(stage, Request::from_iter([b"DEL", key]).args())
    }
}

/// Whether a name that we do not know is another server's command. People misspell, so in a script it must look like a
/// module's.
fn is_foreign(name: &[u8], in_aof: bool) -> bool {
    let is_name = name.len() <= 64
        && name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte));
    is_name && table::find(name).is_none() && (in_aof || name.contains(&b'.') || absent::note(name).is_some())
}

/// The others concern the server or its clients, and the stage's are thrown away.
fn concerns_data(row: &Row) -> bool {
    !matches!(row.group.name, "server" | "connection" | "pubsub" | "cluster")
        || row.is(WRITE)
        || row.is(READONLY)
        || matches!(row.name, "select" | "ping" | "echo" | "time")
}

/// Quotes the beginning of the command, then its error.
fn refused(words: Args<'_>, error: &[u8]) -> Cause {
    const WORDS: usize = 8;
    const BYTES: usize = 48;
    let mut detail = String::new();
    for word in words.clone().take(WORDS) {
        detail.extend([&*words::quote(&word[..word.len().min(BYTES)]), if word.len() > BYTES { "... " } else { " " }]);
    }
    detail.extend([if words.len() > WORDS { "... " } else { "" }, "failed: ", &String::from_utf8_lossy(error)]);
    Cause::Command { detail }
}

impl Stage {
    /// Adds a warning, unless the report has it already.
    pub(super) fn note(&mut self, text: String) {
        let is_same = |warning: &Warning| matches!(warning, Warning::Note { text: known } if *known == text);
        if !self.report.warnings.iter().any(is_same) {
            self.report.warnings.push(Warning::Note { text });
        }
    }
}
