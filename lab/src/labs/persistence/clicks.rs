//! A client that adds to counters: many writes, and no more data.

use super::fork::{KEYS_TO_A_PAGE, PAGES};
use crate::line::{Heard, Line};
use crate::network::Socket;
use crate::{Address, Io, News, Program, Time};
use glasskey_engine::Value;

/// Enough to fill every page of the model.
pub const COUNTERS: usize = PAGES * KEYS_TO_A_PAGE;
const INTERVAL: Time = 100;
/// How long it waits for a reply.
const PATIENCE: Time = 3_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Off,
    OneKey,
    ManyKeys,
}

impl Spread {
    pub const ALL: [Self; 3] = [Self::Off, Self::OneKey, Self::ManyKeys];
}

pub fn counter_key(number: usize) -> String {
    format!("views:{number}")
}

pub struct Clicks {
    pub spread: Spread,
    pub acknowledged: u64,
    line: Line<()>,
    due: Time,
}

impl Clicks {
    pub fn new(server: Address) -> Self {
        Self { spread: Spread::Off, acknowledged: 0, line: Line::new(server), due: 0 }
    }
}

impl Program for Clicks {
    fn start(&mut self, io: &mut Io<'_>) {
        (self.line, self.due) = (Line::new(self.line.address.clone()), io.now());
    }

    fn hear(&mut self, _: &mut Io<'_>, socket: Socket, news: News<'_>) {
        if self.line.socket == Some(socket) {
            let heard = self.line.hear(news);
            self.acknowledged +=
                heard.iter().filter(|it| matches!(it, Heard::Reply((), Value::Integer(_)))).count() as u64;
        }
    }

    fn deadline(&self) -> Option<Time> {
        (self.spread != Spread::Off).then_some(self.due)
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        self.due = io.now() + INTERVAL;
        if self.line.waits_since().is_some_and(|since| io.now() - since >= PATIENCE) {
            self.line.close(io);
        }
        let number = if self.spread == Spread::OneKey { 0 } else { io.random().below(COUNTERS) };
        self.line.send(io, &["INCR", &counter_key(number)], ());
    }
}
