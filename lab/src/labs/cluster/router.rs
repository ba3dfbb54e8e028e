//! How a cluster-aware client finds a key's server: by its own copy of the slot map, which may be out of date.

use crate::app::{Redirect, Route};
use crate::cluster::{Span, slot};
use crate::line::{Heard, Line};
use crate::log::Tone;
use crate::network::Socket;
use crate::{Address, Io, News, Time};
use glasskey_engine::Value;

/// It asks for the map no more often than this, and gives up on a node after as long.
const REST: Time = 1_500;

strings! {
    learned(node: &str): "The application asks {node} for CLUSTER SLOTS, and corrects its map.", "应用向 {node} 发送 CLUSTER SLOTS，并更正了自己的槽映射。";
}

pub struct Router {
    pub map: Vec<(Span, Address)>,
    /// Without, it sends everything to one node and follows the redirects.
    pub is_learning: bool,
    pub moved: u32,
    pub asked: u32,
    seeds: Vec<Address>,
    inquiry: Option<Line<()>>,
    /// When it may next ask, if it wants to.
    rests_until: Time,
    is_stale: bool,
}

fn address(text: &str) -> Option<Address> {
    let (ip, port) = text.rsplit_once(':')?;
    Some(Address { ip: ip.into(), port: port.parse().ok()? })
}

fn range(entry: &Value) -> Option<(Span, Address)> {
    let [Value::Integer(first), Value::Integer(last), primary, ..] = entry.items() else { return None };
    let [ip, Value::Integer(port), ..] = primary.items() else { return None };
    Some(((*first as u16, *last as u16), Address { ip: str::from_utf8(ip.bytes()?).ok()?.into(), port: *port as u16 }))
}

impl Router {
    pub fn new(seeds: Vec<Address>) -> Self {
        Self {
            map: Vec::new(),
            is_learning: true,
            moved: 0,
            asked: 0,
            seeds,
            inquiry: None,
            rests_until: 0,
            is_stale: true,
        }
    }

    pub fn set_learning(&mut self, is_learning: bool) {
        (self.is_learning, self.is_stale) = (is_learning, true);
        self.map.clear();
    }

    fn inquire(&mut self, io: &mut Io<'_>) {
        if let Some(mut unanswered) = self.inquiry.take() {
            unanswered.close(io);
        }
        self.seeds.rotate_left(1);
        self.inquiry.insert(Line::new(self.seeds[0].clone())).send(io, &["CLUSTER", "SLOTS"], ());
        self.rests_until = io.now() + REST;
    }
}

impl Route for Router {
    fn target(&mut self, io: &mut Io<'_>, key: &[u8]) -> Option<Address> {
        if self.is_learning && self.is_stale && io.now() >= self.rests_until {
            self.inquire(io);
        }
        let slot = slot(key);
        let known = self.map.iter().find(|((first, last), _)| (*first..=*last).contains(&slot));
        Some(known.map_or(&self.seeds[0], |(_, owner)| owner).clone())
    }

    fn failed(&mut self, _: &mut Io<'_>, at: &Address, error: Option<&[u8]>) -> Option<Redirect> {
        if error.is_none() && *at == self.seeds[0] {
            self.seeds.rotate_left(1);
        }
        let error = String::from_utf8_lossy(error.unwrap_or_default());
        let is_asking = error.starts_with("ASK ");
        // An ASK is for one command only: the slot has not changed hands.
        self.is_stale |= !is_asking;
        let address = address(error.split(' ').nth(2).filter(|_| is_asking || error.starts_with("MOVED "))?)?;
        *if is_asking { &mut self.asked } else { &mut self.moved } += 1;
        Some(Redirect { address, is_asking })
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some(line) = self.inquiry.as_mut().filter(|line| line.socket == Some(socket)) else { return };
        let Some(Heard::Reply((), Value::Array(ranges))) = line.hear(news).pop() else { return };
        line.close(io);
        let (map, node): (Vec<_>, _) = (ranges.iter().filter_map(range).collect(), io.name_of(&line.address));
        if self.is_learning && self.map != map {
            self.map = map;
            io.note("slots", Tone::Plain, &|language| Text(language).learned(&node));
        }
        self.is_stale = false;
    }

    fn reset(&mut self) {
        self.inquiry = None;
        self.set_learning(self.is_learning);
    }
}
