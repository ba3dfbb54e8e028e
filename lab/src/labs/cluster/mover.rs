//! Moves slots with the commands that `redis-cli --cluster reshard` sends, many slots to a packet.

use crate::cluster::Name;
use crate::line::{Heard, Line};
use crate::log::Tone;
use crate::network::Socket;
use crate::{Address, Io, News, Program, Time};
use glasskey_engine::Value;
use glasskey_protocol::resp;
use std::collections::VecDeque;

const PATIENCE: Time = 6_000;
/// When it goes slowly, the pause after each step.
const PAUSE: Time = 2_000;
/// How many slots' keys go in one round. The source serves nobody while they do.
const MIGRATIONS: usize = 3;

strings! {
    opened(slot: u16, from: &str, to: &str): "Slot {slot} is open: IMPORTING on {to}, MIGRATING on {from}. {from} still owns it.",
        "槽 {slot} 进入迁移状态：{to} 上是 IMPORTING，{from} 上是 MIGRATING。它仍归 {from} 所有。";
    migrated(key: &str, to: &str): "MIGRATE has moved {key} to {to}.", "MIGRATE 已把 {key} 迁移到 {to}。";
    given(slots: usize, from: &str, to: &str): "SETSLOT NODE: slots pass from {from} to {to}, now that their keys have moved. Slots: {slots}.",
        "SETSLOT NODE：这些槽的键已迁完，{to} 从 {from} 接管了 {slots} 个槽。";
    failed(node: &str, why: &str): "Moving slots stops at {node}: {why}. No key is lost, and rebalancing finishes the open slots.",
        "槽迁移在 {node} 处中止：{why}。没有键丢失，再次均衡会完成未结束的迁移。";
    silence: "it does not answer", "它没有响应";
}

#[derive(Clone)]
pub struct Party {
    pub name: Name,
    pub address: Address,
}

pub struct Batch {
    pub slots: Vec<u16>,
    pub from: Party,
    pub to: Party,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Step {
    #[default]
    Import,
    Export,
    List,
    Migrate,
    Give,
    Release,
}

#[derive(Default)]
pub struct Mover {
    pub batches: VecDeque<Batch>,
    pub step: Step,
    /// One key at a time, with pauses.
    is_slow: bool,
    /// The slots that may still have keys at the source, with some of those keys.
    left: VecDeque<(u16, Vec<Vec<u8>>)>,
    line: Option<Line<u16>>,
    /// When to send the step, or to give up on it.
    due: Option<Time>,
}

impl Mover {
    pub fn is_busy(&self) -> bool {
        !self.batches.is_empty()
    }

    pub fn begin(&mut self, now: Time, batches: Vec<Batch>, is_slow: bool) {
        *self = Self {
            due: Some(now).filter(|_| !batches.is_empty()),
            batches: batches.into(),
            is_slow,
            ..Self::default()
        };
    }

    fn send(&mut self, io: &mut Io<'_>) {
        let Batch { slots, from, to } = &self.batches[0];
        let words =
            |words: &[&dyn ToString]| words.iter().map(|word| word.to_string().into_bytes()).collect::<Vec<_>>();
        let set = |how: &str, whom: &Party| {
            slots.iter().map(|slot| (*slot, words(&[&"CLUSTER", &"SETSLOT", slot, &how, &whom.name]))).collect()
        };
        let (most, left) = (if self.is_slow { 1 } else { 100 }, self.left.iter());
        let migrate = words(&[&"MIGRATE", &to.address.ip, &to.address.port, &"", &0, &1500, &"REPLACE", &"KEYS"]);
        let (party, commands): (_, Vec<_>) = match self.step {
            Step::Import => (to, set("IMPORTING", from)),
            Step::Export => (from, set("MIGRATING", to)),
            Step::List => {
                let unlisted = left.filter(|(_, keys)| keys.is_empty());
                (from, unlisted.map(|(slot, _)| (*slot, words(&[&"CLUSTER", &"GETKEYSINSLOT", slot, &most]))).collect())
            }
            Step::Migrate => {
                let listed = left.filter(|(_, keys)| !keys.is_empty()).take(MIGRATIONS);
                (from, listed.map(|(slot, keys)| (*slot, [&migrate[..], keys].concat())).collect())
            }
            Step::Give => (to, set("NODE", to)),
            Step::Release => (from, set("NODE", to)),
        };
        let mut bytes = Vec::new();
        commands.iter().for_each(|(_, words)| resp::encode_command(words, &mut bytes));
        self.line.take_if(|line| line.address != party.address).map(|mut line| line.close(io));
        let line = self.line.get_or_insert_with(|| Line::new(party.address.clone()));
        line.send_encoded(io, bytes, commands.iter().map(|&(slot, _)| slot));
        self.due = Some(io.now() + PATIENCE);
    }

    fn take_reply(&mut self, io: &mut Io<'_>, slot: u16, reply: &Value) {
        let Some(index) = self.left.iter().position(|&(other, _)| other == slot) else { return };
        let keys = &mut self.left[index].1;
        if self.step == Step::Migrate {
            let (key, to) = (keys.pop().unwrap_or_default(), io.name_of(&self.batches[0].to.address));
            keys.clear();
            if self.is_slow {
                let key = glasskey_language::readable::name(&key);
                io.note("migrated", Tone::Plain, &|language| Text(language).migrated(&key, &to));
            }
        } else if reply.items().is_empty() {
            self.left.remove(index);
        } else {
            *keys = reply.items().iter().filter_map(Value::bytes).map(Vec::from).collect();
        }
    }

    fn go_on(&mut self, io: &mut Io<'_>) {
        let (batch, has_listed) = (&self.batches[0], self.left.iter().any(|(_, keys)| !keys.is_empty()));
        let [from, to] = [&batch.from, &batch.to].map(|party| io.name_of(&party.address));
        let pause = if self.is_slow && matches!(self.step, Step::Export | Step::Migrate) { PAUSE } else { 0 };
        self.step = match self.step {
            Step::Import => Step::Export,
            Step::Export => {
                if self.is_slow {
                    io.note("migrating", Tone::Plain, &|language| Text(language).opened(batch.slots[0], &from, &to));
                }
                self.left = batch.slots.iter().map(|&slot| (slot, Vec::new())).collect();
                Step::List
            }
            Step::List | Step::Migrate if has_listed => Step::Migrate,
            Step::List | Step::Migrate if self.left.is_empty() => Step::Give,
            Step::List | Step::Migrate => Step::List,
            Step::Give => Step::Release,
            Step::Release => {
                io.note("resharded", Tone::Good, &|language| Text(language).given(batch.slots.len(), &from, &to));
                self.batches.pop_front();
                Step::Import
            }
        };
        self.due = Some(io.now() + pause);
        if !self.is_busy() {
            self.stop(io);
        }
    }

    fn stop(&mut self, io: &mut Io<'_>) {
        std::mem::take(self).line.map(|mut line| line.close(io));
    }

    fn give_up(&mut self, io: &mut Io<'_>, error: Option<&[u8]>) {
        let node = self.line.as_ref().map(|line| io.name_of(&line.address)).unwrap_or_default();
        io.note("reshard-failed", Tone::Bad, &|language| {
            Text(language).failed(&node, &error.map_or(Text(language).silence().into(), String::from_utf8_lossy))
        });
        self.stop(io);
    }
}

impl Program for Mover {
    fn start(&mut self, _: &mut Io<'_>) {
        *self = Self::default();
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some(line) = self.line.as_mut().filter(|line| line.socket == Some(socket)) else { return };
        let heard = line.hear(news);
        let is_answered = !heard.is_empty() && line.pending.is_empty();
        for heard in heard {
            match heard {
                Heard::Reply(_, Value::Error(error)) => return self.give_up(io, Some(&error)),
                Heard::Reply(slot, reply) => self.take_reply(io, slot, &reply),
                Heard::Lost(_) | Heard::Unasked(_) => return self.give_up(io, None),
            }
        }
        if is_answered {
            self.go_on(io);
        }
    }

    fn deadline(&self) -> Option<Time> {
        self.due
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        match self.line.as_ref().and_then(Line::waits_since) {
            Some(_) => self.give_up(io, None),
            None => self.send(io),
        }
    }
}
