//! What a restart lost, found by comparing the process that ended with the one that took its place.

use super::trail::{is_appending, order_number};
use super::{SERVER, app};
use crate::app::{Fate, order_key};
use crate::disk::Source;
use crate::log::Tone;
use crate::{Halt, Time, World};
use glasskey_drawings::label::clip;
use glasskey_engine::persistence::digest::Digest;
use glasskey_engine::types::Object;
use glasskey_engine::types::dict::Node as _;
use glasskey_engine::{Ctx, DATABASES, Engine};
use glasskey_language::Language;
use glasskey_language::readable::{name, number};

/// How many runs of orders, and how many other keys, are named.
const NAMED: usize = 3;

strings! {
    nothing: "No acknowledged write was lost.", "没有丢失任何已确认的写入。";
    one(name: &str): "1 acknowledged order was lost: {name}.", "丢失了 1 个已确认的订单：{name}。";
    orders(count: &str, names: &str): "{count} acknowledged orders were lost: {names}.", "丢失了 {count} 个已确认的订单：{names}。";
    others(names: &str): "Keys that went back to an earlier state: {names}.", "退回到较早状态的键：{names}。";
    range(first: &str, last: &str): "{first} to {last}", "{first} 至 {last}";
    more(count: usize): "{count} more", "另外 {count} 个";
    comma: ", ", "、";
}

pub struct Loss {
    pub at: Time,
    pub halt: Halt,
    /// `appendfsync`, if there was an AOF.
    pub policy: Option<String>,
    pub source: Source,
    /// The orders that were acknowledged and are gone, as runs from a first to a last.
    pub runs: Vec<[usize; 2]>,
    /// Orders that are gone, and whose reply may yet arrive.
    pending: Vec<usize>,
    /// How many other keys differ, and the first of them.
    pub others: (usize, Vec<String>),
    is_told: bool,
}

fn digest(object: &Object) -> String {
    Digest::default().value(object).hex()
}

/// Calls back with each key that one has and the other lacks or has otherwise, unless it has simply expired.
fn differences(old: &Ctx, new: &Ctx, found: &mut dyn FnMut(usize, &[u8], bool)) {
    for db in 0..DATABASES {
        let (before, after) = (old.keyspace.keys(db), new.keyspace.keys(db));
        for object in before.iter().filter(|object| !new.is_expired(object)) {
            match after.get(object.key()) {
                None => found(db, object.key(), true),
                Some(twin) if twin.string().is_some() && twin.string() == object.string() => {}
                Some(twin) if digest(twin) != digest(object) => found(db, object.key(), false),
                Some(_) => {}
            }
        }
        let revived = after.iter().filter(|object| before.get(object.key()).is_none() && !new.is_expired(object));
        revived.for_each(|object| found(db, object.key(), false));
    }
}

impl Loss {
    /// The server has just started again.
    pub fn new(old: &Engine, halt: Halt, world: &World) -> Self {
        let (old, server) = (old.context(), &world.nodes[SERVER]);
        let (mut pending, mut others) = (Vec::new(), Vec::new());
        let sent = 1..=app(world).fates.len();
        differences(old, server.context().unwrap_or(old), &mut |db, key, is_gone| match order_number(key)
            .filter(|number| db == 0 && is_gone && sent.contains(number))
        {
            Some(number) => pending.push(number),
            None => others.push(clip(&name(key), 24)),
        });
        pending.sort_unstable();
        others.sort_unstable();
        let others = (others.len(), others.into_iter().take(NAMED).collect());
        let policy = is_appending(old).then(|| String::from_utf8_lossy(old.settings.text("appendfsync")).into());
        let source = server.drive.last_start.source;
        Self { at: world.now, halt, policy, source, runs: Vec::new(), pending, others, is_told: false }
    }

    /// Counts the orders whose replies have come, and logs the loss once none is awaited.
    pub fn settle(&mut self, world: &mut World) {
        if self.is_told {
            return;
        }
        let (fates, is_listening) = (&app(world).fates, world.nodes[super::APP].is_up());
        let known = self.pending.iter().take_while(|&&number| fates[number - 1] != Fate::Pending || !is_listening);
        for number in self.pending.drain(..known.count()) {
            match self.runs.last_mut() {
                _ if !matches!(fates[number - 1], Fate::Acknowledged { .. }) => {}
                Some([_, last]) if *last + 1 == number => *last = number,
                _ => self.runs.push([number; 2]),
            }
        }
        if self.pending.is_empty() {
            (self.is_told, self.pending) = (true, Vec::new());
            let (event, tone) = if self.is_nothing() { ("intact", Tone::Good) } else { ("lost", Tone::Bad) };
            world.note(Some(SERVER), event, tone, &|language| self.sentence(language));
        }
    }

    pub fn orders(&self) -> usize {
        self.runs.iter().map(|[first, last]| last - first + 1).sum()
    }

    pub fn is_nothing(&self) -> bool {
        self.runs.is_empty() && self.others.0 == 0
    }

    fn order_names(&self, text: Text) -> Vec<String> {
        let named = self.runs.iter().take(NAMED).map(|&[first, last]| match last - first {
            0 => order_key(first),
            _ => text.range(&order_key(first), &order_key(last)),
        });
        let rest: usize = self.runs.iter().skip(NAMED).map(|[first, last]| last - first + 1).sum();
        named.chain((rest > 0).then(|| text.more(rest))).collect()
    }

    fn other_names(&self, text: Text) -> Vec<String> {
        let (count, named) = &self.others;
        named.iter().cloned().chain((*count > NAMED).then(|| text.more(count - NAMED))).collect()
    }

    pub fn names(&self, language: Language) -> String {
        let text = Text(language);
        [self.order_names(text), self.other_names(text)].concat().join(text.comma())
    }

    pub fn sentence(&self, language: Language) -> String {
        let text = Text(language);
        let names = self.order_names(text).join(text.comma());
        let orders = match self.orders() {
            0 => self.is_nothing().then(|| text.nothing().into()),
            1 => Some(text.one(&names)),
            count => Some(text.orders(&number(count as u64), &names)),
        };
        let others = (self.others.0 > 0).then(|| text.others(&self.other_names(text).join(text.comma())));
        orders.into_iter().chain(others).collect::<Vec<_>>().join(language.pick(" ", ""))
    }
}
