//! What a sentinel has apart from the groups that it watches: its id, its epoch and the events it has yet to tell.

use super::text::Text;
use crate::log::Tone;
use crate::{Address, Io, Time};
use glasskey_engine::random::Random;
use glasskey_language::Language;

/// The longest that a sentinel usually waits before it stands for election.
///
/// Redis does not wait: its timer's jitter is far longer than its network's delay, so one candidate is nearly always
/// first. A lab's links are slower than that jitter, and without this nearly every vote would split.
pub const HESITATION: Time = 1_500;

pub(super) struct Event {
    /// It is the channel too.
    pub name: &'static str,
    pub payload: String,
    /// For the lab's log, in English and Chinese.
    pub reason: Option<(Tone, [String; 2])>,
}

pub struct Mind {
    pub id: String,
    /// The greatest that it has heard of.
    pub epoch: i64,
    pub hesitation: Time,
    pub(super) now: Time,
    pub(super) events: Vec<Event>,
    /// The bits of SENTINEL SIMULATE-FAILURE.
    pub(super) failures: u8,
    pub(super) has_crashed: bool,
    pub(super) name: String,
    /// What people call each address. Only the log uses it.
    names: Vec<(String, String)>,
    random: Random,
}

impl Mind {
    pub(super) fn new(name: &str, mut random: Random) -> Self {
        let id = (0..5).map(|_| format!("{:08x}", random.bits() as u32)).collect();
        let (epoch, now, events, failures, has_crashed, names) = Default::default();
        Self { id, epoch, hesitation: HESITATION, now, events, failures, has_crashed, name: name.into(), names, random }
    }

    pub(super) fn wake(&mut self, io: &Io<'_>) {
        self.now = io.unix_now();
        let new = &io.world.nodes[self.names.len()..];
        self.names.extend(new.iter().map(|node| (node.address.ip.clone(), node.name.clone())));
    }

    pub(super) fn restart(&mut self) {
        (self.events, self.failures, self.has_crashed) = Default::default();
    }

    pub(super) fn name_of(&self, address: &Address) -> String {
        let known = self.names.iter().find(|(ip, _)| *ip == address.ip);
        known.map_or_else(|| address.to_string(), |(_, name)| name.clone())
    }

    pub(super) fn since(&self, then: Time) -> Time {
        self.now - then
    }

    /// Now, or up to so much later.
    pub(super) fn soon(&mut self, longest: Time) -> Time {
        self.now + self.random.below(longest as usize + 1) as Time
    }

    pub(super) fn emit(&mut self, name: &'static str, payload: String) {
        self.events.push(Event { name, payload, reason: None });
    }

    /// Emits an event, and logs a sentence whose subject is this sentinel.
    pub(super) fn tell(&mut self, name: &'static str, payload: String, tone: Tone, reason: &dyn Fn(Text) -> String) {
        let texts = [Language::English, Language::Chinese].map(|it| format!("{} {}", self.name, reason(Text(it))));
        self.events.push(Event { name, payload, reason: Some((tone, texts)) });
    }

    pub(super) fn raise_epoch(&mut self, epoch: i64) {
        if epoch > self.epoch {
            self.epoch = epoch;
            self.emit("+new-epoch", epoch.to_string());
        }
    }
}
