//! Command scripts, read as a paste is. An import cannot be looked over before it runs, so where a paste would guess,
//! it refuses.

use super::runner::{Outcome, Runner, damaged};
use super::{File, Reader, Stage, Writer, aof};
use crate::Ctx;
use crate::persistence::rewrite::{Style, rewrite_key};
use crate::resp::{Parsed, Parser, Request};
use crate::snapshot::Origin;
use crate::table;
use crate::types::Object;
use crate::types::bytes::append;
use crate::types::dict::Node;
use glasskey_protocol::paste::odd::Class;
use glasskey_protocol::paste::{self, Doubt, Item, Kind, Statement};
use glasskey_protocol::transfer::{Failure, Format};
use glasskey_protocol::words::SplitError;
use std::cmp::Ordering;
use std::collections::binary_heap::{BinaryHeap, PeekMut};
use std::ops::Range;

/// How many bytes at the start of a file must look like text.
const SNIFFED: usize = 256;
/// About how many bytes of text are made at a time.
const PIECE: usize = 256 << 10;

pub fn open(files: &[File]) -> Option<Box<dyn Reader>> {
    let [File { bytes, .. }] = files else { return None };
    let is_text = !bytes.is_empty() && bytes.iter().take(SNIFFED).all(|&byte| byte >= b'\t');
    (is_text || is_utf16(bytes)).then(|| Box::new(ScriptReader::default()) as _)
}

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

#[derive(Default)]
struct ScriptReader {
    /// None until the file is at hand.
    lines: Option<paste::Reader>,
    runner: Runner,
    request: Request,
    has_commands: bool,
    /// The line at which redis-cli would have stopped reading.
    exit: Option<usize>,
}

impl Reader for ScriptReader {
    fn read(&mut self, files: &[File], stage: &mut Stage) -> Result<Option<usize>, Failure> {
        let File { name, bytes } = &files[0];
        stage.report.format = Format::Script;
        if is_utf16(bytes) {
            return Err(damaged("the file is UTF-16 text: save it as UTF-8").in_file(name));
        }
        let mut lines = self.lines.take().unwrap_or_else(|| paste::Reader::new(bytes));
        if self.stride(&mut lines, bytes, stage).map_err(|(line, cause)| cause.at_line(name, line))? {
            return Ok(Some(self.lines.insert(lines).position()));
        }
        for tally in &lines.account.0 {
            let what = match tally.kind {
                Kind::TrailingComment => "a comment after the command was left out; to keep such words, quote them",
                Kind::Gutter => "a line number was left out",
                Kind::Prose => "text that is not a command was left out",
                Kind::Shell | Kind::Server => "a shell command was not run",
                Kind::FixedSetting => "a line of redis.conf was left out",
                _ => continue,
            };
            stage.note(format!("At line {}, {what}. Such lines in all: {}.", tally.line, tally.count));
        }
        if let Some(line) = self.runner.open_transaction() {
            return Err(damaged("this MULTI has no EXEC").at_line(name, line));
        }
        if !self.has_commands {
            return Err(damaged("the file has no commands").in_file(name));
        }
        self.runner.finish(stage).map(|()| None).map_err(|(line, cause)| cause.at_line(name, line))
    }
}

impl ScriptReader {
    /// True if there is more.
    fn stride(&mut self, lines: &mut paste::Reader, text: &[u8], stage: &mut Stage) -> Outcome<bool> {
        self.runner.begin_stride(&stage.cx);
        while self.runner.catch_up(stage)? {
            let (start, is_in_article) = (lines.position(), lines.is_in_article());
            let Some((line, item)) = lines.read(text, &|name| Some(table::find_full(name)?.syntax)) else {
                return Ok(false);
            };
            if let Some(line) = self.exit.filter(|_| !matches!(item, Item::Nothing)) {
                stage.note(format!("The script quits at line {line}, so what follows was not run."));
                return Ok(false);
            }
            let refuse = |detail| Err((line, damaged(detail)));
            match item {
                Item::Command { statement, client, .. } => self.take(statement, client, line, stage)?,
                Item::Close(client) => self.runner.close(&mut stage.cx, client),
                Item::Exit => self.exit = Some(line),
                Item::NotUtf8 => {
                    return refuse("the text is not UTF-8, but perhaps GBK or Windows-1252: save the file as UTF-8");
                }
                Item::Unread(Kind::Directive) => return refuse("no command begins with @"),
                Item::Unread(Kind::ShellOnly) => {
                    return refuse("this call of redis-cli needs a shell: write out the commands that it would send");
                }
                Item::Unread(Kind::Prose) if !is_in_article => {
                    return refuse("this is neither a command nor a reply: take it out, or put # before it");
                }
                Item::Unread(_) | Item::Nothing => {}
            }
            self.runner.spend(lines.position() - start);
        }
        Ok(true)
    }

    fn take(&mut self, statement: &Statement, client: &str, line: usize, stage: &mut Stage) -> Outcome {
        if let Some(doubt) = statement.doubt {
            return Err((line, damaged(&explain(doubt))));
        }
        if let Some(place) = statement.placeholder() {
            let placeholder = &statement.text()[place];
            let shown = &placeholder[..placeholder.floor_char_boundary(60)];
            return Err((line, damaged(&format!("this is a template: fill in {shown}, or quote it if it is data"))));
        }
        self.request.clear();
        statement.arguments().for_each(|word| self.request.push(word));
        let args = self.request.args();
        let Some(name) = args.get(0) else { return Ok(()) };
        self.has_commands = true;
        // redis-cli answers these itself.
        if name.eq_ignore_ascii_case(b"clear") || name.eq_ignore_ascii_case(b"help") {
            return Ok(());
        }
        if name.first().is_some_and(u8::is_ascii_digit) && name.iter().all(u8::is_ascii_digit) {
            return Err((
                line,
                damaged("the line begins with a number, which may be a line number or a repeat count: take it out"),
            ));
        }
        self.runner.submit(stage, client, args, line)
    }
}

fn explain(doubt: Doubt) -> String {
    match doubt {
        Doubt::Quote(SplitError::Unclosed(_)) => "a quote is never closed".into(),
        Doubt::Quote(SplitError::Glued(_)) => {
            "a quote is left open, or its closing quote is not followed by a space".into()
        }
        Doubt::Hashtag => "what follows # may be a comment or data: put a space after the #, or quote the word".into(),
        Doubt::Odd(character) => {
            let name = match Class::of(character) {
                Some(Class::Space) => "a no-break or full-width space",
                Some(Class::Quote) => "a curly quote",
                Some(Class::Invisible) => "an invisible character",
                _ => "a typographic sign",
            };
            let code = u32::from(character);
            format!("{name} (U+{code:04X}) is outside quotes: make it plain, or put the word in straight quotes")
        }
    }
}

/// There are no comments in it, since redis-cli would send them to the server.
pub fn writer(cx: &Ctx) -> Box<dyn Writer> {
    Box::new(ScriptWriter { commands: aof::header(cx), ..ScriptWriter::default() })
}

/// Keys are written in order of database and name, so none is until all have come. They wait as RESP, since escapes
/// can make the text four times as large. Each piece's keys are sorted while they are in the processor's cache, and
/// these runs are merged at the end.
#[derive(Default)]
struct ScriptWriter {
    /// The keys since the last piece, each as its name and then its commands.
    bytes: Vec<u8>,
    unsorted: Vec<Waiting>,
    runs: BinaryHeap<Run>,
    /// The commands being turned into text, and how many of their bytes have been.
    commands: Vec<u8>,
    done: usize,
    db: u8,
    request: Request,
}

/// A key, and where it lies among the bytes of its run.
struct Waiting {
    /// Its database and its first bytes, which settle most comparisons.
    start: u128,
    name: Range<usize>,
    end: usize,
}

impl Waiting {
    fn rank<'a>(&self, bytes: &'a [u8]) -> (u128, &'a [u8]) {
        (self.start, &bytes[self.name.clone()])
    }
}

/// Keys in falling order. The greatest run is the one with the least key.
struct Run {
    /// The start of that key, kept here so that comparing runs looks nowhere else.
    least: u128,
    bytes: Box<[u8]>,
    keys: Vec<Waiting>,
}

impl Ord for Run {
    fn cmp(&self, other: &Self) -> Ordering {
        other.least.cmp(&self.least).then_with(|| {
            let [own, other] = [self, other].map(|run| run.keys.last().map(|key| key.rank(&run.bytes)));
            other.cmp(&own)
        })
    }
}

impl PartialOrd for Run {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Run {}

impl ScriptWriter {
    fn end_run(&mut self) {
        let (bytes, mut keys) = (std::mem::take(&mut self.bytes), std::mem::take(&mut self.unsorted));
        keys.sort_unstable_by(|one, other| other.rank(&bytes).cmp(&one.rank(&bytes)));
        if let Some(least) = keys.last().map(|key| key.start) {
            self.runs.push(Run { least, bytes: bytes.into(), keys });
        }
    }

    /// Makes the least key's commands the ones to write, and returns its database.
    fn next_key(&mut self) -> Option<u8> {
        let mut run = self.runs.peek_mut()?;
        let Waiting { start, name, end } = run.keys.pop()?;
        run.bytes[name.end..end].clone_into(&mut self.commands);
        self.done = 0;
        match run.keys.last() {
            Some(next) => run.least = next.start,
            None => drop(PeekMut::pop(run)),
        }
        Some(start.to_be_bytes()[0])
    }
}

impl Writer for ScriptWriter {
    fn key(&mut self, db: Origin, object: &Object) {
        let (key, mut start) = (object.key(), [0; 16]);
        start.iter_mut().zip([db.number as u8].iter().chain(key)).for_each(|(place, byte)| *place = *byte);
        let name = self.bytes.len()..self.bytes.len() + key.len();
        append(&mut self.bytes, key);
        rewrite_key(object, Style::Script, &mut self.request, &mut |words| words.write(&mut self.bytes));
        self.unsorted.push(Waiting { start: u128::from_be_bytes(start), name, end: self.bytes.len() });
    }

    fn take(&mut self, last: bool) -> Vec<u8> {
        self.end_run();
        let (mut text, mut parser) = (Vec::new(), Parser::default());
        while last && text.len() < PIECE {
            if let Ok(Parsed::Command(words, len)) = parser.parse(&self.commands[self.done..], u64::MAX) {
                for word in words {
                    append(&mut text, paste::spell(word).as_bytes());
                    text.push(b' ');
                }
                text.pop();
                text.push(b'\n');
                self.done += len;
                continue;
            }
            let Some(db) = self.next_key() else { break };
            if std::mem::replace(&mut self.db, db) != db {
                text.extend_from_slice(format!("\nSELECT {db}\n").as_bytes());
            }
        }
        text
    }

    fn has_more(&self) -> bool {
        self.done < self.commands.len() || !self.runs.is_empty()
    }
}
