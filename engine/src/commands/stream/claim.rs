//! Taking over pending entries.

use super::deliveries::{Notes, Visit};
use super::{edit_group, find_group, reply_entry, reply_id};
use crate::commands::prelude::*;
use crate::number::parse_int;
use crate::types::stream::{Entry, Group, Id, Log};

pub const ROWS: &[Command] = &[
    Command::new("xclaim", -6, xclaim)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .tips("nondeterministic_output")
        .syntax(
            "key group consumer min-idle-time id... [IDLE ms:int] [TIME unix-time-milliseconds:time] \
             [RETRYCOUNT count:int] [FORCE] [JUSTID] [LASTID lastid]",
        )
        .doc("5.0.0", "O(log N) per ID, for N pending entries", "Give pending entries to another consumer."),
    Command::new("xautoclaim", -6, xautoclaim)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | DELETE)])
        .tips("nondeterministic_output")
        .syntax("key group consumer min-idle-time start [COUNT count:int] [JUSTID]")
        .doc("6.2.0", "O(count)", "Find entries that have been pending too long, and give them to a consumer."),
];

/// XAUTOCLAIM looks at up to this many pending entries for each that it may return.
const ATTEMPTS: usize = 10;

fn int(word: &[u8], what: &str, command: &str) -> Result<i64> {
    parse_int(word).ok_or_else(|| format!("ERR Invalid {what} argument for {command}").into())
}

fn reply_claimed(out: &mut Reply, entry: Entry, just_id: bool) -> Replied {
    if just_id { reply_id(out, entry.id) } else { reply_entry(out, entry) }
}

#[derive(Default)]
struct Options {
    time: Option<i64>,
    count: Option<i64>,
    force: bool,
    just_id: bool,
    last_id: Id,
}

impl Options {
    fn parse(mut args: Args, now: i64) -> Result<Self> {
        let mut options = Self::default();
        while let Some(option) = args.keyword() {
            match (&*option, args.is_empty()) {
                (b"force", _) => options.force = true,
                (b"justid", _) => options.just_id = true,
                (b"idle", false) => options.time = Some(now.wrapping_sub(int(args.word()?, "IDLE option", "XCLAIM")?)),
                (b"time", false) => options.time = Some(int(args.word()?, "TIME option", "XCLAIM")?),
                (b"retrycount", false) => options.count = Some(int(args.word()?, "RETRYCOUNT option", "XCLAIM")?),
                (b"lastid", false) => options.last_id = Id::parse(args.word()?)?,
                _ => return Err(Error::join(&[b"ERR Unrecognized XCLAIM option '", option.raw, b"'"])),
            }
        }
        // A client's clock may be wrong, so an impossible time is no error.
        let time = options.time.filter(|time| (0..=now).contains(time));
        Ok(Self { time, count: options.count.filter(|&count| count >= 0), ..options })
    }
}

fn xclaim(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, consumer, now) = (args.word()?, args.word()?, args.word()?, cx.now);
    find_group(cx, key, name, Access::Read)?;
    let least = int(args.word()?, "min-idle-time", "XCLAIM")?.max(0);
    let ids: Vec<_> = args.clone().map_while(|word| Some((Id::parse(word).ok()?, word))).collect();
    args.split(ids.len());
    let options = Options::parse(args.clone(), now)?;
    // An ID may be repeated, so the data does not bound the reply. What is claimed stays pending, and is not lost.
    out.enforce_limit(true);
    let (mark, mut len, mut notes) = (out.mark(), 0, Notes::new(cx, name));
    edit_group(cx, key, name, &mut |group, log| {
        let moves = options.last_id > group.last_id;
        group.last_id = group.last_id.max(options.last_id);
        let mut visit = Visit::new(group, key, consumer, now, &mut notes);
        for &(id, word) in &ids {
            let Some(entry) = log.get(id) else {
                visit.drop_deleted(id, Some(word));
                continue;
            };
            let count = match visit.group.pending().get(&id) {
                Some(pending) if pending.has_waited(least, now) => pending.count,
                None if options.force => 1,
                _ => continue,
            };
            let count = options.count.unwrap_or(count.saturating_add((!options.just_id).into()));
            visit.take(id, Some(word), options.time.unwrap_or(now), count);
            reply_claimed(out, entry, options.just_id);
            len += 1;
        }
        if moves && visit.claims == 0 {
            visit.note_bookmark();
        }
        let changes = visit.claims.max(moves.into());
        visit.end(changes)
    })?;
    notes.journal(cx, args.whole());
    Ok(out.head(mark, |out| out.array(len)))
}

/// XAUTOCLAIM's walk along the pending entries.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub least: i64,
    pub most: usize,
    start: Id,
    just_id: bool,
}

pub enum Found<'a> {
    /// With how often it has been delivered.
    Due(Entry<'a>, i64),
    Deleted,
    Busy,
}

impl Sweep {
    /// The words after the consumer.
    pub fn parse(mut args: Args) -> Result<Self> {
        let least = int(args.word()?, "min-idle-time", "XAUTOCLAIM")?.max(0);
        let (start, mut most, mut just_id) = (Id::parse_start(args.word()?)?, 100, false);
        while let Some(option) = args.keyword() {
            match &*option {
                b"count" => {
                    let count = parse_int(args.word()?).filter(|count| (1..=i64::MAX / 16).contains(count));
                    most = super::most(count.ok_or(Error::new("ERR COUNT must be > 0"))?);
                }
                b"justid" => just_id = true,
                _ => return Err(Error::SYNTAX),
            }
        }
        Ok(Self { least, most, start, just_id })
    }

    /// Returns the ID to go on from.
    pub fn run<'a>(self, group: &Group, log: &'a Log, now: i64, see: &mut dyn FnMut(Id, Found<'a>)) -> Id {
        let (mut candidates, mut left) = (group.pending().iter_from(&self.start), self.most);
        for (id, pending) in candidates.by_ref().take(self.most.saturating_mul(ATTEMPTS)) {
            let found = match log.get(*id) {
                Some(entry) if pending.has_waited(self.least, now) => Found::Due(entry, pending.count),
                Some(_) => Found::Busy,
                None => Found::Deleted,
            };
            left -= usize::from(!matches!(found, Found::Busy));
            see(*id, found);
            if left == 0 {
                break;
            }
        }
        candidates.next().map_or(Id::MIN, |&(id, _)| id)
    }
}

fn xautoclaim(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, consumer, now) = (args.word()?, args.word()?, args.word()?, cx.now);
    let found = find_group(cx, key, name, Access::Read).map(drop);
    let sweep @ Sweep { just_id, .. } = Sweep::parse(args.clone())?;
    found?;
    let mut notes = Notes::new(cx, name);
    edit_group(cx, key, name, &mut |group, log| {
        let mut visit = Visit::new(group, key, consumer, now, &mut notes);
        let (mut claimed, mut deleted) = (Vec::new(), Vec::new());
        let cursor = sweep.run(visit.group, log, now, &mut |id, found| match found {
            Found::Due(entry, count) => claimed.push((id, Some((entry, count)))),
            Found::Deleted => claimed.push((id, None)),
            Found::Busy => {}
        });
        out.array(3);
        reply_id(out, cursor);
        out.array(claimed.iter().filter(|(_, found)| found.is_some()).count());
        for (id, found) in claimed {
            if let Some((entry, count)) = found {
                visit.take(id, None, now, count.saturating_add((!just_id).into()));
                reply_claimed(out, entry, just_id);
            } else {
                visit.drop_deleted(id, None);
                deleted.push(id);
            }
        }
        out.array(deleted.len());
        deleted.into_iter().for_each(|id| _ = reply_id(out, id));
        let changes = visit.claims;
        visit.end(changes)
    })?;
    notes.journal(cx, args.whole());
    Ok(Replied)
}
