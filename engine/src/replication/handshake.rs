//! From a new connection to the stream, as a replica.
//!
//! ```text
//! PING ─► AUTH, REPLCONF... ─► PSYNC id next-byte ─┬─ +CONTINUE id ─────────────────────┬─► the stream
//!                                                  └─ +FULLRESYNC id offset ─► RDB file ┘
//! ```

use super::history::{Bookmark, is_id};
use super::state::{Gap, Resync, Step};
use crate::Ctx;
use crate::journal::Sink;
use crate::number::parse_int;

/// No reply in the handshake is longer than this.
const LONGEST_LINE: usize = 4096;
const MARK_LEN: usize = 40;

/// How a file says where it ends.
#[derive(Clone, Copy)]
enum End {
    Length(usize),
    Mark([u8; MARK_LEN]),
}

/// An RDB file on its way from the primary.
#[derive(Default)]
pub struct Transfer {
    /// Where in which history the file stands.
    bookmark: Bookmark,
    gap: Gap,
    /// None until its header has come.
    end: Option<End>,
    file: Vec<u8>,
}

impl Transfer {
    /// How many bytes have come, and how many there will be if the primary has said.
    pub fn progress(&self) -> (usize, Option<usize>) {
        (self.file.len(), if let Some(End::Length(len)) = self.end { Some(len) } else { None })
    }

    /// Returns how many of these bytes are the file's, if they end it.
    fn take(&mut self, end: End, input: &[u8]) -> Option<usize> {
        let had = self.file.len();
        match end {
            End::Length(len) => {
                self.file.extend_from_slice(&input[..input.len().min(len - had)]);
                (self.file.len() == len).then_some(len - had)
            }
            End::Mark(mark) => {
                self.file.extend_from_slice(input);
                let from = had.saturating_sub(MARK_LEN - 1);
                let len = from + self.file[from..].windows(MARK_LEN).position(|at| at[0] == mark[0] && at == mark)?;
                self.file.truncate(len);
                Some(len + MARK_LEN - had)
            }
        }
    }
}

fn refusal(what: &str, reply: &[u8]) -> String {
    format!("the primary answered {what} with: {}", String::from_utf8_lossy(&reply[..reply.len().min(200)]))
}

impl Ctx {
    fn set_step(&mut self, step: Step) {
        self.replication.upstream.iter_mut().for_each(|upstream| upstream.step = step);
        self.version += 1;
    }

    pub(crate) fn greet_primary(&mut self) {
        if self.upstream().is_some_and(|upstream| upstream.step == Step::Connecting) {
            self.clients.current_mut().traffic.note(0, self.now);
            self.tell_primary(&[b"PING"]);
            self.set_step(Step::Ping);
        }
    }

    /// Takes what the primary has sent, and returns how much of it was used.
    pub(crate) fn hear_primary(&mut self, input: &[u8]) -> usize {
        let mut used = 0;
        while let Some(upstream) = self.upstream().filter(|_| !self.clients.current().closing) {
            let rest = &input[used..];
            let taken = match (upstream.step, upstream.transfer.end) {
                (Step::Streaming, _) => Ok(self.apply_stream(rest)),
                (Step::Transfer, Some(end)) => self.hear_file(end, rest),
                (step, _) => match rest.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n') {
                    Some(end) => self.hear_line(step, rest[..end].trim_ascii_end()).map(|()| end + 1),
                    None if rest.len() < LONGEST_LINE => Ok(0),
                    None => Err("the primary sent an endless line".into()),
                },
            };
            match taken {
                Ok(0) => break,
                Ok(taken) => used += taken,
                Err(why) => self.drop_link(&why),
            }
        }
        self.stats.durability.bytes_followed += used as u64;
        used
    }

    fn hear_line(&mut self, step: Step, line: &[u8]) -> Result<(), String> {
        let starts = |prefix: &str| line.starts_with(prefix.as_bytes());
        match step {
            // A primary that is busy making the file sends newlines, to show that it lives.
            _ if line.is_empty() => {}
            Step::Ping if ["+", "-NOAUTH", "-NOPERM", "-ERR operation not permitted"].into_iter().any(starts) => {
                self.introduce();
            }
            Step::Auth if starts("-") => return Err(refusal("AUTH", line)),
            Step::Auth => self.set_step(Step::Port),
            // An old primary may not know REPLCONF, and can do without.
            Step::Port if self.client().link.ip.is_some() => self.set_step(Step::Address),
            Step::Port | Step::Address => self.set_step(Step::Capabilities),
            Step::Capabilities => self.ask_to_sync(),
            Step::Psync => return self.hear_verdict(line),
            Step::Transfer => return self.hear_header(line),
            _ => return Err(refusal("PING", line)),
        }
        Ok(())
    }

    /// These go out together, and their replies are read one by one.
    fn introduce(&mut self) {
        let [user, password, ip] =
            ["masteruser", "masterauth", "replica-announce-ip"].map(|name| self.settings.text(name).to_vec());
        if !password.is_empty() {
            let words = [&b"AUTH"[..], &user, &password];
            self.tell_primary(&words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>());
        }
        let announced = self.settings.number("replica-announce-port");
        let port = if announced == 0 { self.settings.number("port") } else { announced };
        self.tell_primary(&[b"REPLCONF", b"listening-port", port.to_string().as_bytes()]);
        if !ip.is_empty() {
            self.tell_primary(&[b"REPLCONF", b"ip-address", &ip]);
            self.client().link.ip = Some(String::from_utf8_lossy(&ip).into());
        }
        self.tell_primary(&[b"REPLCONF", b"capa", b"eof", b"capa", b"psync2"]);
        self.set_step(if password.is_empty() { Step::Port } else { Step::Auth });
    }

    fn ask_to_sync(&mut self) {
        let (id, next) = match self.replication.is_resumable {
            true => (self.replication.id.clone(), (self.journal.offset + 1).to_string()),
            false => ("?".into(), "-1".into()),
        };
        let words = ["PSYNC", &id, &next, "FAILOVER"].map(str::as_bytes);
        self.tell_primary(&words[..if self.replication.failover.is_some() { 4 } else { 3 }]);
        self.set_step(Step::Psync);
    }

    fn hear_verdict(&mut self, line: &[u8]) -> Result<(), String> {
        let mut words = line.split(|&byte| byte == b' ');
        let (verdict, id, offset) = (words.next().unwrap_or_default(), words.next(), words.next());
        let id = id.filter(|id| is_id(id)).map(|id| String::from_utf8_lossy(id).into_owned());
        match (verdict, id, offset.and_then(Bookmark::offset)) {
            (b"+CONTINUE", id, _) if self.replication.is_resumable => {
                if let Some(id) = id.filter(|id| *id != self.replication.id) {
                    self.branch_history(id);
                }
                self.begin_stream(Resync::Partial);
            }
            (b"+FULLRESYNC", Some(id), Some(offset)) => self.expect_file(Bookmark { id, offset, db: 0 }),
            _ if self.replication.failover.is_some() => {
                self.abort_failover();
                self.replication.link_error = Some(refusal("PSYNC FAILOVER", line));
            }
            (b"-NOMASTERLINK" | b"-LOADING" | [b'+', ..], ..) => return Err(refusal("PSYNC", line)),
            _ => {
                self.tell_primary(&[b"SYNC"]);
                self.replication.upstream.iter_mut().for_each(|upstream| upstream.is_legacy = true);
                let id = self.fresh_id();
                self.expect_file(Bookmark { id, ..Bookmark::default() });
            }
        }
        self.end_failover();
        Ok(())
    }

    fn expect_file(&mut self, bookmark: Bookmark) {
        let gap = match bookmark.id == self.replication.id {
            _ if !self.replication.is_resumable => Gap::NoHistory,
            false => Gap::OtherHistory,
            true if bookmark.offset < self.journal.offset => Gap::Ahead,
            true => Gap::Behind,
        };
        if let Some(upstream) = &mut self.replication.upstream {
            upstream.transfer = Transfer { bookmark, gap, ..Transfer::default() };
        }
        self.set_step(Step::Transfer);
    }

    fn hear_header(&mut self, line: &[u8]) -> Result<(), String> {
        let end = match line.strip_prefix(b"$EOF:") {
            Some(mark) => mark.first_chunk().copied().map(End::Mark),
            None => match line.strip_prefix(b"$").and_then(parse_int).filter(|&len| len > 0) {
                Some(len) if len as u64 > self.settings.data_limit as u64 => return Err(self.oversized()),
                len => len.map(|len| End::Length(len as usize)),
            },
        };
        let end = end.ok_or_else(|| refusal("the request for its data", line))?;
        self.replication.upstream.iter_mut().for_each(|upstream| upstream.transfer.end = Some(end));
        Ok(())
    }

    pub(super) fn oversized(&self) -> String {
        format!("the primary's data passes this server's data limit of {} bytes", self.settings.data_limit)
    }

    fn hear_file(&mut self, end: End, input: &[u8]) -> Result<usize, String> {
        let Some(upstream) = &mut self.replication.upstream else { return Ok(0) };
        let Some(used) = upstream.transfer.take(end, input) else {
            let fits = upstream.transfer.file.len() <= self.settings.data_limit;
            return if fits { Ok(input.len()) } else { Err(self.oversized()) };
        };
        let Transfer { bookmark, gap, file, .. } = std::mem::take(&mut upstream.transfer);
        let db = self.load_primary_file(&file).map_err(|error| format!("the primary's file did not load: {error}"))?;
        self.join_history(Bookmark { db, ..bookmark });
        self.rebase_disk(file);
        self.begin_stream(Resync::Full(gap));
        self.serve_blocked();
        Ok(used)
    }

    fn begin_stream(&mut self, resync: Resync) {
        if self.backlog().is_none() {
            self.journal.open(Sink::Replicas);
        }
        let (client, replication) = (self.clients.current_mut(), &mut self.replication);
        (client.link.is_primary, client.db) = (true, self.journal.stream_db());
        (client.login.user, client.login.authenticated) = (b"(superuser)".into(), true);
        (replication.last_resync, replication.link_error) = (Some(resync), None);
        replication.resyncs += 1;
        if let Some(upstream) = &mut replication.upstream {
            replication.is_resumable = !upstream.is_legacy;
            replication.downtime += upstream.changed_at.replace(self.now).map_or(0, |since| self.now - since);
        }
        self.set_step(Step::Streaming);
        self.send_ack();
    }
}
