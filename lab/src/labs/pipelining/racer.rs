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
}

impl Racer {
    pub fn new(server: Address) -> Self {
        Self { line: Line::new(server), total: 0, batch: 1, replies: Vec::new(), trips: 0, began: 0, took: None }
    }

    pub fn is_racing(&self) -> bool {
        !self.line.pending.is_empty()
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
        let (count, mut bytes) = (self.batch.min(self.total - self.replies.len()), Vec::new());
        (0..count).for_each(|_| resp::encode_command(&["INCR", KEY], &mut bytes));
        self.line.send_encoded(io, bytes, vec![(); count]);
        self.trips += 1;
    }
}

impl Program for Racer {
    fn start(&mut self, _: &mut Io<'_>) {
        self.line.hear(News::Closed);
    }

    fn hear(&mut self, io: &mut Io<'_>, _: Socket, news: News<'_>) {
        let (was_racing, mut unknown) = (self.is_racing(), 0);
        for heard in self.line.hear(news) {
            match heard {
                Heard::Reply((), reply) => self.replies.push(reply),
                Heard::Lost(()) => unknown += 1,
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
        None
    }

    fn tick(&mut self, _: &mut Io<'_>) {}
}
