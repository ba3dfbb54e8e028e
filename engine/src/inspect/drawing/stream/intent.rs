//! What a command means to do with a stream, read by the command's own parser.

use super::{NAMED, SAMPLE, shown, stored};
use crate::commands::stream::add::{self, Wanted};
use crate::commands::stream::claim::{Found, Sweep};
use crate::commands::stream::{delete, most, pending, range, read, trim};
use crate::inspect::drawing::{Moment, Subject};
use crate::resp::Args;
use crate::types::Stream;
use crate::types::stream::{Group, Id, References, Threshold, Trim};
use glasskey_protocol::drawing::stream::{self as view, Action, Numbering, StreamView};

/// How far along a pending list the named entries are looked for.
const REACH: usize = 100;

#[derive(Default)]
pub struct Intent<'a> {
    pub action: Action,
    pub group: Option<&'a [u8]>,
    pub consumer: Option<&'a [u8]>,
    pub named: Vec<Id>,
    pub read: Option<Read>,
}

#[derive(Clone, Copy)]
pub struct Read {
    pub start: Id,
    pub end: Id,
    pub most: usize,
    pub is_reversed: bool,
}

impl Read {
    fn after(id: Id, end: Id, most: usize) -> Option<Self> {
        Some(Self { start: id.next()?, end, most, is_reversed: false })
    }
}

fn trim_view(Trim { threshold, approximate, references, .. }: Trim) -> view::Trim {
    let threshold = match threshold {
        Threshold::MaxLen(len) => view::Threshold::MaxLen(len),
        Threshold::MinId(id) => view::Threshold::MinId(shown(id)),
    };
    let is_approximate = approximate && references == References::Keep;
    view::Trim { threshold, is_approximate, is_respectful: references == References::Respect }
}

impl<'a> Intent<'a> {
    /// None for words that the command would refuse.
    pub fn of(subject: &Subject<'a>, stream: &Stream) -> Option<Self> {
        let (command, cx, mut args, mut intent) = (subject.command, subject.cx, subject.words.clone(), Self::default());
        args.split(1 + usize::from(command.contains('|')))?;
        if command.starts_with("xread") {
            intent.read_streams(subject, stream, args)?;
            return Some(intent);
        }
        args.next()?;
        let has_consumer = command.ends_with("claim") || command.ends_with("consumer");
        if has_consumer
            || command.starts_with("xgroup")
            || matches!(command, "xack" | "xackdel" | "xnack" | "xpending" | "xinfo|consumers")
        {
            intent.group = Some(args.next()?);
            intent.consumer = if has_consumer { args.next() } else { None };
        }
        let group = intent.group.and_then(|name| stream.groups().get(name));
        intent.action = match command {
            "xadd" => {
                let add::Options { wanted, trimming, .. } = add::Options::parse(cx, &mut args).ok()?;
                let numbering = match wanted {
                    Wanted::Any => Numbering::Whole,
                    Wanted::At(_) => Numbering::Sequence,
                    Wanted::Exactly(_) => Numbering::Given,
                };
                if let Moment::After(execution) = subject.moment {
                    intent.named.extend(Id::parse(execution.reply()?.bytes()?));
                }
                Action::Add(numbering, trimming.map(|trimming| trim_view(trimming.trim)))
            }
            "xtrim" => Action::Trim(trim_view(trim::parse(cx, &mut args).ok()?.trim)),
            "xdel" => intent.name_words(args, Action::Delete),
            "xdelex" | "xackdel" => intent.name_words(delete::parse_options(args).ok()?.1, Action::Delete),
            "xack" => intent.name_words(args, Action::Acknowledge),
            "xnack" => {
                intent.name(&mut pending::Release::parse(args).ok()?.ids.into_iter());
                Action::Release
            }
            "xclaim" => {
                let least = args.int().ok()?.max(0);
                intent.name_words(args, Action::Claim { least })
            }
            "xautoclaim" => {
                let mut sweep = Sweep::parse(args).ok()?;
                let (mut seen, mut passed) = (Vec::new(), 0);
                sweep.most = sweep.most.min(REACH);
                sweep.run(group?, &stream.log, cx.now, &mut |id, found| {
                    // Those that it passes over must leave room for those that it takes.
                    passed += usize::from(matches!(found, Found::Busy));
                    if !matches!(found, Found::Busy) || passed <= 2 {
                        seen.push(id);
                    }
                });
                intent.name(&mut seen.into_iter());
                Action::Claim { least: sweep.least }
            }
            "xrange" | "xrevrange" => {
                let is_reversed = command == "xrevrange";
                let (start, end, count) = range::parse(args, is_reversed).ok()?;
                intent.read = (count > 0).then(|| Read { start, end, most: most(count), is_reversed });
                intent.name(
                    &mut stream
                        .log
                        .range(start, end, is_reversed)
                        .take(count.clamp(0, SAMPLE as i64) as usize)
                        .map(|entry| entry.id),
                );
                Action::Range { is_reversed }
            }
            "xpending" => {
                if let Ok((least, start, end, count @ 1..)) = pending::parse_listing(&mut args) {
                    intent.consumer = args.next();
                    let own = intent.consumer.map(|name| group?.consumers().get(name));
                    let within = group?
                        .pending_from(start, own.flatten())
                        .take_while(|&(id, _)| id <= end && !matches!(own, Some(None)));
                    let listed = within.take(REACH).filter(|(_, pending)| pending.has_waited(least, cx.now));
                    intent.name(&mut listed.take(most(count)).map(|(id, _)| id));
                }
                Action::List
            }
            "xinfo|consumers" => Action::List,
            "xgroup|delconsumer" => {
                let own = group?.consumers().get(intent.consumer?).into_iter().flat_map(|own| own.pending().iter());
                intent.name(&mut own.map(|&(id, ())| id));
                Action::Other
            }
            _ => Action::Other,
        };
        Some(intent)
    }

    fn read_streams(&mut self, subject: &Subject, stream: &Stream, args: Args<'a>) -> Option<()> {
        let (now, log, key) = (subject.cx.now, &stream.log, subject.query.key.as_ref()?);
        let options = read::Options::parse(args, now, subject.command == "xreadgroup").ok()?;
        let ((_, word), most) = (options.streams().find(|(named, _)| *named == &key[..])?, most(options.count));
        let Some((name, consumer)) = options.reader else {
            let position = read::position(Some(stream), word).ok()?;
            self.action = Action::Read;
            self.read = Read::after(position, Id::MAX, most);
            self.name(&mut log.after(position).take(most.min(SAMPLE)).map(|entry| entry.id));
            return Some(());
        };
        (self.group, self.consumer) = (Some(name), Some(consumer));
        let group = stream.groups().get(name)?;
        if let Some(start) = read::history_start(word).ok()? {
            self.action = Action::History;
            let own = group.consumers().get(consumer).into_iter().flat_map(|own| own.pending().iter_from(&start));
            self.name(&mut own.take(most).map(|&(id, ())| id));
        } else {
            self.action = Action::Deliver { no_ack: options.no_ack, least: options.min_idle };
            let due = || options.min_idle.into_iter().flat_map(|least| read::due(group, log, least, now));
            let left = most - due().take(most.min(REACH)).count();
            self.read = Read::after(group.last_id, Id::MAX, left);
            let entries = due().map(|(entry, _)| entry).chain(log.after(group.last_id));
            self.name(&mut entries.take(most).map(|entry| entry.id));
        }
        Some(())
    }

    fn name(&mut self, ids: &mut dyn Iterator<Item = Id>) {
        for id in ids.take(NAMED) {
            if !self.named.contains(&id) {
                self.named.push(id);
            }
        }
    }

    fn name_words(&mut self, words: Args, action: Action) -> Action {
        self.name(&mut words.map_while(|word| Id::parse(word).ok()));
        action
    }

    /// Once a command has written, only the stream as it was can tell which entries the command chose.
    pub fn follow(&mut self, before: Option<&StreamView>, group: Option<&Group>) {
        if !matches!(self.action, Action::Add(..)) {
            self.named = before.iter().flat_map(|before| &before.named).copied().map(stored).collect();
        }
        let was = before.and_then(|before| before.group(before.group.as_ref()?));
        let moved = was.zip(group).filter(|_| matches!(self.action, Action::Deliver { .. }));
        self.read = moved.and_then(|(was, group)| Read::after(stored(was.last_id), group.last_id, usize::MAX));
    }
}
