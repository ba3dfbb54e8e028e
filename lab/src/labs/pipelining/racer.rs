//! A client that sends a batch of commands, and the next once that is answered.

use super::{Text, millis};
use crate::line::{Heard, Line};
use crate::log::Tone;
use crate::network::Socket;
use crate::{Address, Io, News, Program, Time};
use glasskey_engine::Value;
use glasskey_protocol::resp;

pub const KEY: &str = "visits";

pub struct Racer {
    line: Line<()>,
    pub total: usize,
    pub batch: usize,
    pub replies: Vec<Value>,
    pub trips: usize,
    began: Time,
    /// How long its race took, once that has ended.
    pub took: Option<Time>,
    /// Each batch goes as two packets, this far apart.
    pub gap: Option<Time>,
    /// When the second is due, and how many commands it has.
    rest: Option<(Time, usize)>,
}

impl Racer {
    pub fn new(server: Address) -> Self {
        let (total, replies, trips, began, took, gap, rest) = Default::default();
        Self { line: Line::new(server), total, batch: 1, replies, trips, began, took, gap, rest }
    }

    pub fn is_racing(&self) -> bool {
        !self.line.pending.is_empty() || self.rest.is_some()
    }

    pub fn race(&mut self, io: &mut Io<'_>, total: usize, batch: usize) {
        if self.is_racing() {
            self.line.close(io);
        }
        self.replies.clear();
        (self.total, self.batch, self.trips, self.began, self.took) = (total, batch.min(total), 0, io.now(), None);
        self.send(io);
    }

    fn send(&mut self, io: &mut Io<'_>) {
        let count = self.batch.min(self.total - self.replies.len());
        self.rest = self.gap.filter(|_| count > 1).map(|gap| (io.now() + gap, count / 2));
        self.send_packet(io, count - self.rest.map_or(0, |(_, later)| later));
        self.trips += 1;
    }

    fn send_packet(&mut self, io: &mut Io<'_>, count: usize) {
        let mut bytes = Vec::new();
        (0..count).for_each(|_| resp::encode_command(&["INCR", KEY], &mut bytes));
        self.line.send_encoded(io, bytes, vec![(); count]);
    }
}

impl Program for Racer {
    fn start(&mut self, _: &mut Io<'_>) {
        self.line.hear(News::Closed);
        self.rest = None;
    }

    fn hear(&mut self, io: &mut Io<'_>, _: Socket, news: News<'_>) {
        let (was_racing, mut unknown) = (self.is_racing(), 0);
        for heard in self.line.hear(news) {
            match heard {
                Heard::Reply((), reply) => self.replies.push(reply),
                Heard::Lost(()) => (unknown, self.rest) = (unknown + 1, None),
                Heard::Unasked(_) => {}
            }
        }
        let (name, done, took) = (io.node().name.clone(), self.replies.len(), io.now() - self.began);
        match was_racing && !self.is_racing() {
            true if unknown > 0 => {
                io.note("broken", Tone::Bad, &|language| Text(language).broken(&name, done, unknown))
            }
            true if done < self.total => self.send(io),
            true => {
                self.took = Some(took);
                io.note("done", Tone::Good, &|language| Text(language).finished(&name, &millis(took), self.trips));
            }
            false => {}
        }
    }

    fn deadline(&self) -> Option<Time> {
        self.rest.map(|(due, _)| due)
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        self.rest.take().into_iter().for_each(|(_, count)| self.send_packet(io, count));
    }
}
