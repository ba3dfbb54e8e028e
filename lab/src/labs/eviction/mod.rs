//! How keys leave by themselves: four caches with different policies under one workload, and two ways to expire.

mod cache;
mod expiry;
mod expiry_picture;
mod picture;
mod readers;
mod scenarios;

use crate::app::PATIENCE;
use crate::line::{Heard, Line};
use crate::network::Socket;
use crate::{Io, Kind, News, Time};

strings! {
    title: "Expiry and eviction", "过期与淘汰";
    summary: "Four small caches get the very same requests, and differ only in what they throw out when they are full.",
        "四个小缓存收到完全相同的请求，区别只在于存满之后丢掉什么。";
}

pub const KIND: Kind = Kind {
    name: "eviction",
    title: |language| Text(language).title(),
    summary: |language| Text(language).summary(),
    build: cache::build,
    scenarios: scenarios::ALL,
};

/// An application's line to each of the first nodes, for the same requests.
struct Mirror<T>(Vec<Line<T>>);

impl<T: Copy> Mirror<T> {
    fn new(servers: usize) -> Self {
        Self((0..servers).map(|id| Line::new(crate::World::address(id, crate::Purpose::Server))).collect())
    }

    fn send(&mut self, io: &mut Io<'_>, words: &[&str], purpose: T) {
        for line in &mut self.0 {
            if line.waits_since().is_some_and(|since| io.now() - since >= PATIENCE) {
                line.close(io);
            }
            line.send(io, words, purpose);
        }
    }

    /// Which server it was, and what it said.
    fn hear(&mut self, socket: Socket, news: News<'_>) -> Option<(usize, Vec<Heard<T>>)> {
        let server = self.0.iter().position(|line| line.socket == Some(socket))?;
        Some((server, self.0[server].hear(news)))
    }

    fn reset(&mut self) {
        self.0.iter_mut().for_each(|line| _ = line.hear(News::Closed));
    }
}

fn next_second(now: Time) -> Time {
    now - now % 1000 + 1000
}
