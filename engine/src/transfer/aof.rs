//! Append-only files, and the RESP that `redis-cli --pipe` takes, which cannot be told from one.
//!
//! ```text
//! a part   [an RDB file] then commands in RESP, and annotations such as #TS:1700000000
//! ```
//!
//! A plain RDB file is read here too, as a part with no commands.

mod parts;

use super::runner::{Outcome, Runner, damaged};
use super::{File, Reader, Stage, Writer};
use crate::Ctx;
use crate::persistence::Loader;
use crate::persistence::rewrite::{Style, rewrite_key};
use crate::rdb::file::{is_rdb, opcode};
use crate::resp::{Args, Parsed, Parser, Request};
use crate::snapshot::Origin;
use crate::table;
use crate::types::{Object, Text};
use glasskey_protocol::transfer::{Cause, Failure, Format, Warning};

pub fn open(files: &[File]) -> Option<Box<dyn Reader>> {
    let is_one = matches!(files, [file] if is_rdb(&file.bytes) || is_resp(&file.bytes));
    let is_several = files.len() > 1 && files.iter().any(parts::is_named_as_part);
    (is_one || is_several || files.iter().any(parts::is_manifest)).then(|| Box::new(AofReader::default()) as _)
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Whether the first line other than annotations begins a command.
fn is_resp(bytes: &[u8]) -> bool {
    let mut lines = without_bom(bytes).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
    let first = lines.find(|line| line.first().is_some_and(|&byte| byte != b'#'));
    first.map_or(bytes.starts_with(b"#TS:"), |line| matches!(line, [b'*'] | [b'*', b'0'..=b'9', ..]))
}

#[derive(Default)]
struct AofReader {
    /// The indexes of the files still to be read, the current one last. Empty at first.
    parts: Vec<usize>,
    /// The bytes of the parts that have been read.
    behind: usize,
    phase: Phase,
    runner: Runner,
    parser: Parser,
    /// The first part with a command that we lack.
    first_skipping: Option<String>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Start,
    Preamble(Box<Loader>),
    /// The bytes still to be read.
    Commands(std::ops::Range<usize>),
}

impl Reader for AofReader {
    fn read(&mut self, files: &[File], stage: &mut Stage) -> Result<Option<usize>, Failure> {
        if self.parts.is_empty() {
            self.parts = parts::in_order(files, stage)?;
            self.parts.reverse();
            stage.report.format = Format::Aof;
        }
        let file = &files[self.parts[self.parts.len() - 1]];
        if let Some(at) = self.read_part(file, files.len() == 1, stage)? {
            return Ok(Some(self.behind + at));
        }
        self.parts.pop();
        (self.behind, self.phase) = (self.behind + file.bytes.len(), Phase::Start);
        self.runner.close(&mut stage.cx, "");
        if self.runner.has_skipped() {
            self.first_skipping.get_or_insert_with(|| file.name.clone());
        }
        if !self.parts.is_empty() {
            return Ok(Some(self.behind));
        }
        let name = self.first_skipping.as_deref().unwrap_or_default();
        self.runner.finish(stage).map(|()| None).map_err(|(byte, cause)| cause.at_byte(name, byte))
    }
}

/// A crash can leave a file's last blocks as zeros.
fn commands_from(bytes: &[u8], start: usize) -> Phase {
    Phase::Commands(start..bytes[start..].iter().rposition(|&byte| byte != 0).map_or(start, |last| start + last + 1))
}

impl AofReader {
    /// Returns how far it has got, or none at the part's end.
    fn read_part(&mut self, file: &File, is_alone: bool, stage: &mut Stage) -> Result<Option<usize>, Failure> {
        let File { name, bytes } = file;
        match &mut self.phase {
            Phase::Start if is_rdb(bytes) => {
                // With no commands to come, expired keys can go as they are read, and so take no room.
                let ends_as_rdb = bytes.len() > 9 && bytes[bytes.len() - 9] == opcode::END && !bytes.ends_with(b"\r\n");
                let loader = Loader::new(bytes, !(is_alone && ends_as_rdb));
                self.phase = Phase::Preamble(loader.map_err(|fault| fault.in_file(name))?.into());
            }
            Phase::Start => self.phase = commands_from(bytes, bytes.len() - without_bom(bytes).len()),
            Phase::Preamble(loader) => {
                let is_done =
                    loader.step(bytes, &mut stage.cx, &mut stage.report).map_err(|fault| fault.in_file(name))?;
                let (at, rest) = (loader.position(), &bytes[loader.position()..]);
                if is_done && is_alone && !is_resp(rest) && !rest.ends_with(b"\r\n") {
                    stage.report.format = Format::Rdb;
                    if !rest.is_empty() {
                        stage.note(format!("The {} bytes after the end of the RDB were not read.", rest.len()));
                    }
                    return Ok(None);
                }
                if is_done {
                    self.phase = commands_from(bytes, at);
                }
                return Ok(Some(at));
            }
            Phase::Commands(left) => {
                let (mut at, end) = (left.start, left.end);
                stage.cx.loading = true;
                let has_more = self.stride(&bytes[..end], &mut at, stage);
                stage.cx.loading = false;
                if has_more.map_err(|(byte, cause)| cause.at_byte(name, byte))? {
                    self.phase = Phase::Commands(at..end);
                    return Ok(Some(at));
                }
                let cut = self.runner.open_transaction().or((!bytes[at..].trim_ascii().is_empty()).then_some(at));
                match cut {
                    // Redis too forgives this only in the last part.
                    Some(byte) if self.parts.len() > 1 => return Err(Cause::Truncated.at_byte(name, byte)),
                    Some(byte) if !stage.options.allow_truncated => {
                        return Err(Cause::TruncatedTail { bytes: (bytes.len() - byte) as u64 }.at_byte(name, byte));
                    }
                    Some(byte) => {
                        stage.report.warnings.push(Warning::TruncatedTail { file: name.clone(), byte: byte as u64 })
                    }
                    None => {}
                }
                return Ok(None);
            }
        }
        Ok(Some(0))
    }

    /// Runs whole commands from `at` on. False once there are no more.
    fn stride(&mut self, bytes: &[u8], at: &mut usize, stage: &mut Stage) -> Outcome<bool> {
        self.runner.begin_stride(&stage.cx);
        while self.runner.catch_up(stage)? {
            let Some((words, len)) = record(&mut self.parser, &bytes[*at..]).map_err(|cause| (*at, cause))? else {
                return Ok(false);
            };
            if !words.is_empty() {
                self.runner.submit(stage, "", words, *at)?;
            } else if let Some(second) = timestamp(&bytes[*at..*at + len]) {
                stage.report.saved_at = Some(second);
            }
            self.runner.spend(len);
            *at += len;
        }
        Ok(true)
    }
}

fn timestamp(annotation: &[u8]) -> Option<u32> {
    str::from_utf8(annotation.strip_prefix(b"#TS:")?.trim_ascii()).ok()?.parse().ok()
}

/// The words of the command that `bytes` begin with, if it is whole, and its length. An annotation has no words.
fn record<'a>(parser: &'a mut Parser, bytes: &'a [u8]) -> Result<Option<(Args<'a>, usize)>, Cause> {
    if let [b'#', ..] = bytes {
        return Ok(bytes.iter().position(|&byte| byte == b'\n').map(|end| (Args::default(), end + 1)));
    }
    let is_inline = !bytes.starts_with(b"*");
    if !is_inline {
        match &bytes[1 + bytes[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()..] {
            [] | [b'\r'] | [b'\r', b'\n', ..] if bytes.get(1) != Some(&b'0') => {}
            [b'\n', ..] | [b'\r', ..] if bytes[1] != b'0' => {
                return Err(damaged(
                    "RESP's lines must end with CRLF, and an editor or a copy in text mode has changed them",
                ));
            }
            _ => return Err(damaged("this command's count of words is malformed")),
        }
    }
    let not_a_command = || damaged("a command should begin here");
    let (words, len) = match parser.parse(bytes, u32::MAX.into()) {
        Ok(Parsed::Command(words, len)) => (words, len),
        Ok(Parsed::Partial) => return Ok(None),
        Err(_) if is_inline => return Err(not_a_command()),
        Err(error) => {
            let error = error.to_string();
            let error = error.trim_start_matches("ERR Protocol error: ");
            return Err(damaged(&format!("this command is malformed, or a length in it is wrong: {error}")));
        }
    };
    // A pipe may have commands as they are typed, but what is not one is more likely damage.
    if is_inline && words.get(0).is_some_and(|name| table::find(name).is_none()) {
        return Err(not_a_command());
    }
    if !is_inline && !words.are_framed() {
        return Err(damaged("a word of this command does not have the length in bytes that it claims"));
    }
    Ok(Some((words, len)))
}

/// The libraries, and the choice of database 0.
pub(super) fn header(cx: &Ctx) -> Vec<u8> {
    let mut bytes = Vec::new();
    for source in cx.library_sources() {
        Request::from_iter([b"FUNCTION", &b"LOAD"[..], source]).args().write(&mut bytes);
    }
    select(0, &mut bytes);
    bytes
}

fn select(db: usize, bytes: &mut Vec<u8>) {
    Request::from_iter([b"SELECT", &*Text::digits(db as i64)]).args().write(bytes);
}

/// It writes no preamble and no annotations, so that `redis-cli --pipe` takes the file too.
pub fn writer(cx: &Ctx) -> Box<dyn Writer> {
    Box::new(AofWriter { bytes: header(cx), db: 0, request: Request::default() })
}

struct AofWriter {
    bytes: Vec<u8>,
    db: usize,
    request: Request,
}

impl Writer for AofWriter {
    fn key(&mut self, db: Origin, object: &Object) {
        if std::mem::replace(&mut self.db, db.number) != db.number {
            select(db.number, &mut self.bytes);
        }
        rewrite_key(object, Style::Aof, &mut self.request, &mut |words| words.write(&mut self.bytes));
    }

    fn take(&mut self, _: bool) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}
