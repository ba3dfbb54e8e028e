//! XREAD and XREADGROUP.

use super::deliveries::{Notes, Visit};
use super::{most, no_key_or_group, reply_entries, reply_entry, reply_id, reply_id_and_fields};
use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::number::parse_int;
use crate::resp::Request;
use crate::types::Stream;
use crate::types::stream::{Entry, Group, Id, Log, Pending};

pub const ROWS: &[Command] = &[
    Command::new("xread", -4, xread)
        .flags(READONLY | BLOCKING)
        .keys(&[Keys::after("STREAMS", 1, RO | ACCESS).through(-1).share(2)])
        .syntax("[COUNT count:int] [BLOCK milliseconds:int] STREAMS key... id...")
        .doc("5.0.0", "O(M) for M entries returned", "Get the entries after an ID from each stream, or wait for some."),
    Command::new("xreadgroup", -7, xreadgroup)
        .flags(WRITE | BLOCKING)
        .keys(&[Keys::after("STREAMS", 4, RO | ACCESS).through(-1).share(2)])
        .syntax(
            "GROUP group consumer [COUNT count:int] [BLOCK milliseconds:int] [CLAIM min-idle-time:int] [NOACK] \
             STREAMS key... id...",
        )
        .doc(
            "5.0.0",
            "O(M) for M entries returned",
            "Take new entries for a group's consumer, or read its pending ones.",
        ),
];

/// A blocked CLAIM with nothing pending looks again no sooner than this, in milliseconds.
const CLAIM_INTERVAL: i64 = 100;

#[derive(Default)]
pub struct Options<'a> {
    pub count: i64,
    timeout: Option<Timeout>,
    /// The group and the consumer.
    pub reader: Option<(&'a [u8], &'a [u8])>,
    pub min_idle: Option<i64>,
    pub no_ack: bool,
    keys: Args<'a>,
    ids: Args<'a>,
}

impl<'a> Options<'a> {
    pub fn parse(mut args: Args<'a>, now: i64, in_group: bool) -> Result<Self> {
        let mut options = Self::default();
        let needs_group = |option: &[u8]| match in_group {
            true => Ok(()),
            false => Err(Error::join(&[
                b"ERR The ",
                option,
                b" option is only supported by XREADGROUP. You called XREAD instead.",
            ])),
        };

        loop {
            match (&*args.keyword().ok_or(Error::SYNTAX)?, args.len()) {
                (b"count", 1..) => options.count = args.int()?,
                (b"block", 1..) => options.timeout = Some(Timeout::millis(args.word()?, now)?),
                (b"claim", 1..) => {
                    needs_group(b"CLAIM")?;
                    options.min_idle = match parse_int(args.word()?) {
                        None => return Err(Error::new("ERR min-idle-time is not an integer or out of range")),
                        Some(..0) => return Err(Error::new("ERR min-idle-time must be a positive integer")),
                        least => least,
                    };
                }
                (b"group", 2..) => {
                    needs_group(b"GROUP")?;
                    options.reader = Some((args.word()?, args.word()?));
                }
                (b"noack", _) => options.no_ack = needs_group(b"NOACK").map(|()| true)?,
                (b"streams", 1..) => break,
                _ => return Err(Error::SYNTAX),
            }
        }
        if args.len() % 2 == 1 {
            let (name, ids) = if in_group { ("xreadgroup", "ID or '>'") } else { ("xread", "ID, '+', or '$'") };
            let error =
                format!("ERR Unbalanced '{name}' list of streams: for each stream key an {ids} must be specified.");
            return Err(error.into());
        }
        Ok(Self { keys: args.split(args.len() / 2).unwrap_or_default(), ids: args, ..options })
    }

    pub fn streams(&self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + use<'a> {
        self.keys.clone().zip(self.ids.clone())
    }
}

fn xread(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let options = Options::parse(args.clone(), cx.now, false)?;
    let positions = options.streams().map(|(key, id)| position(cx.read(key)?, id)).collect::<Result<Vec<_>>>()?;
    let (mark, mut served) = (out.mark(), 0);
    for (key, &position) in options.keys.clone().zip(&positions) {
        let Some(Stream { log, .. }) = cx.read(key)? else { continue };
        if log.last().is_some_and(|last| last.id > position) {
            out.section(key);
            reply_entries(out, &mut log.after(position), most(options.count));
            out.room_for(0)?;
            served += 1;
        }
    }
    if served > 0 {
        return Ok(out.head(mark, |out| out.sections(served)));
    }
    let Some(wait) = options.timeout.and_then(|timeout| cx.wait_for(options.keys.clone(), Kind::Stream, timeout))
    else {
        return Ok(out.null_array());
    };
    // Were `$` read again on waking, it would pass over the entry that did the waking.
    let mut request: Request = args.whole().take(args.whole().len() - positions.len()).collect();
    for (id, position) in options.ids.zip(positions) {
        if until_nul(id) == b"$" { request.push(&position.text()) } else { request.push(id) }
    }
    wait.rerun_as = Some(request);
    Ok(Replied)
}

/// The ID that XREAD reads on from.
pub fn position(stream: Option<&Stream>, word: &[u8]) -> Result<Id> {
    match until_nul(word) {
        b"$" => Ok(stream.map_or(Id::MIN, |stream| stream.log.last_id)),
        b"+" => Ok(stream.and_then(|stream| stream.log.last()?.id.previous()).unwrap_or(Id::MIN)),
        b">" => Err(Error::new(
            "ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.",
        )),
        _ => Id::parse(word),
    }
}

/// The ID from which XREADGROUP reads a consumer's history; none for new entries. To Redis `>` is the greatest ID.
pub fn history_start(word: &[u8]) -> Result<Option<Id>> {
    match until_nul(word) {
        b">" => Ok(None),
        sign @ (b"$" | b"+") => Err(Error::join(&[
            b"ERR The ",
            sign,
            b" ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by \
              specifying a proper ID, or use the > ID to get new messages. The ",
            sign,
            b" ID would just return an empty result set.",
        ])),
        _ => Id::parse(word).map(Id::next),
    }
}

fn xreadgroup(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let mut options = Options::parse(args.clone(), cx.now, true)?;
    let (name, consumer) = options.reader.ok_or(Error::new("ERR Missing GROUP option for XREADGROUP"))?;
    let missing = |key| no_key_or_group(key, name, " in XREADGROUP with GROUP option");
    for (key, id) in options.streams() {
        cx.read::<Stream>(key)?.and_then(|stream| stream.groups().get(name)).ok_or_else(|| missing(key))?;
        history_start(id)?;
    }
    let (mark, now, mut notes) = (out.mark(), cx.now, Notes::new(cx, name));
    let (mut served, mut is_new, mut oldest, mut room) = (0, false, None, Ok(()));
    for (key, id) in options.streams() {
        let history = history_start(id)?;
        // In Redis, reading a history turns CLAIM off for the streams that follow too.
        options.min_idle = options.min_idle.filter(|_| history.is_none());
        // A key may be repeated, so the data does not bound a reply that has pending entries in it.
        out.enforce_limit(history.is_some() || options.min_idle.is_some() && options.keys.len() > 1);
        let visit = |group: &mut Group, log: &Log| {
            let mut visit = Visit::new(group, key, consumer, now, &mut notes);
            let (section, _) = (out.mark(), out.section(key));
            let entries = out.mark();
            let len = match history {
                Some(start) => read_history(&mut visit, log, start, most(options.count), out),
                None => read_new(&mut visit, log, &options, out),
            };
            if history.is_some() || len > 0 {
                out.head(entries, |out| out.array(len));
                served += 1;
            } else {
                out.rewind(section);
                let waiting = options.min_idle.and_then(|_| claimable(visit.group, log).next());
                oldest = oldest.into_iter().chain(waiting.map(|(_, pending)| pending.time)).min();
            }
            if visit.is_new && (options.no_ack || visit.claims == 0) {
                visit.note_consumer();
            }
            is_new |= visit.is_new;
            visit.end(usize::from(history.is_none() && len > 0))
        };
        let edit = |stream: &mut Stream, _: &Limits| stream.edit_group(name, visit).ok_or_else(|| missing(key));
        cx.edit_as(key, Access::Read, None, edit, |_, ()| {})?;
        room = room.and(out.room_for(0));
    }
    // Polling an idle stream changes only when the consumer was seen, which is not worth a write to storage.
    if served > 0 || is_new {
        notes.journal(cx, args.whole());
    }
    room?;
    if served > 0 {
        return Ok(out.head(mark, |out| out.sections(served)));
    }
    let Some(wait) = options.timeout.and_then(|timeout| cx.wait_for(options.keys, Kind::Stream, timeout)) else {
        return Ok(out.null_array());
    };
    wait.needs_keys = true;
    wait.alarm = options.min_idle.and_then(|least| match oldest {
        Some(time) => time.checked_add(least).map(|due| due.max(now + 1)),
        None => now.checked_add(least.max(CLAIM_INTERVAL)),
    });
    Ok(Replied)
}

/// The pending entries that are still in the stream, those that have waited longest first.
fn claimable<'a>(group: &'a Group, log: &Log) -> impl Iterator<Item = (Id, &'a Pending)> {
    group.queue().filter(|&(id, _)| log.get(id).is_some())
}

/// What CLAIM takes: the pending entries that have been idle for the `least` time.
pub fn due<'g, 'l>(
    group: &'g Group,
    log: &'l Log,
    least: i64,
    now: i64,
) -> impl Iterator<Item = (Entry<'l>, &'g Pending)> {
    let due = group.queue().take_while(move |(_, pending)| pending.idle(now) >= least);
    due.filter_map(|(id, pending)| Some((log.get(id)?, pending)))
}

fn read_history(visit: &mut Visit, log: &Log, start: Id, most: usize, out: &mut Reply) -> usize {
    let own = visit.group.pending_from(start, visit.group.consumers().get(&*visit.consumer));
    let own: Vec<_> = own.take(most).map(|(id, pending)| (id, pending.count)).collect();
    for &(id, count) in &own {
        if let Some(entry) = log.get(id) {
            reply_entry(out, entry);
            visit.group.assign(id, Some(&visit.consumer), visit.now, count.saturating_add(1));
        } else {
            out.array(2);
            reply_id(out, id);
            out.null_array();
        }
    }
    own.len()
}

/// With CLAIM, entries that have waited long enough come first, and each entry says how long and how often.
fn read_new(visit: &mut Visit, log: &Log, options: &Options, out: &mut Reply) -> usize {
    let (now, most, bookmark) = (visit.now, most(options.count), visit.group.last_id);
    let mut reply = |entry, idle, count| {
        out.array(if options.min_idle.is_some() { 4 } else { 2 });
        reply_id_and_fields(out, entry);
        if options.min_idle.is_some() {
            out.int(idle);
            out.int(count);
        }
    };
    let mut len = 0;
    if let Some(least) = options.min_idle {
        let due = due(visit.group, log, least, now).map(|(entry, pending)| (entry, pending.idle(now), pending.count));
        for (entry, idle, count) in due.take(most).collect::<Vec<_>>() {
            visit.take(entry.id, None, now, count.saturating_add(1));
            reply(entry, idle, count);
            len += 1;
        }
    }
    for entry in log.after(bookmark).take(most - len) {
        visit.group.advance(entry.id, log);
        if !options.no_ack {
            visit.take(entry.id, None, now, 1);
        }
        reply(entry, 0, 0);
        len += 1;
    }
    if visit.group.last_id != bookmark {
        visit.note_bookmark();
    }
    len
}
