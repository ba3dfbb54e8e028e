//! How a client finds the primary: it asks a sentinel, and asks again whenever a write fails.

use super::{FIRST_SENTINEL, GROUP};
use crate::app::{Redirect, Route};
use crate::line::{Heard, Line};
use crate::log::Tone;
use crate::network::Socket;
use crate::{Address, Io, News, Purpose, Time, World};
use glasskey_engine::Value;

/// How long a sentinel has to answer, before the next is asked.
const PATIENCE: Time = 1_000;

strings! {
    told(sentinel: &str, primary: &str): "The app asks {sentinel} for the primary, and now writes to {primary}.", "应用向 {sentinel} 询问主节点，现在改为写入 {primary}。";
}

#[derive(Default)]
pub struct Discovery {
    pub primary: Option<Address>,
    /// No write has failed since it was told.
    pub is_sure: bool,
    /// The place among the sentinels of the one to ask.
    next: usize,
    question: Option<Line<()>>,
}

fn address(reply: &Value) -> Option<Address> {
    let text = |index: usize| str::from_utf8(reply.items().get(index)?.bytes()?).ok();
    Some(Address { ip: text(0)?.into(), port: text(1)?.parse().ok()? })
}

impl Discovery {
    fn hang_up(&mut self, io: &mut Io<'_>) {
        self.question.take().map(|mut line| line.close(io));
        self.next += usize::from(!self.is_sure);
    }
}

impl Route for Discovery {
    fn target(&mut self, io: &mut Io<'_>, _: &[u8]) -> Option<Address> {
        if self.question.as_ref().and_then(Line::waits_since).is_some_and(|since| io.now() - since >= PATIENCE) {
            self.hang_up(io);
        }
        if !self.is_sure && self.question.is_none() {
            self.next %= super::sentinels(io.world).len().max(1);
            let mut line = Line::new(World::address(FIRST_SENTINEL + self.next, Purpose::Sentinel));
            line.send(io, &["SENTINEL", "get-master-addr-by-name", GROUP], ());
            self.question = Some(line);
        }
        self.primary.clone()
    }

    fn failed(&mut self, _: &mut Io<'_>, at: &Address, _: Option<&[u8]>) -> Option<Redirect> {
        self.is_sure &= self.primary.as_ref() != Some(at);
        None
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some(line) = self.question.as_mut().filter(|line| line.socket == Some(socket)) else { return };
        let Some(heard) = line.hear(news).pop() else { return };
        if let Heard::Reply((), reply) = heard
            && let Some(primary) = address(&reply)
        {
            let (sentinel, name) = (io.name_of(&line.address), io.name_of(&primary));
            if self.primary.replace(primary) != self.primary {
                io.note("discovery", Tone::Plain, &|language| Text(language).told(&sentinel, &name));
            }
            self.is_sure = true;
        }
        self.hang_up(io);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}
