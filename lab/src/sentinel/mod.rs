//! Redis Sentinel: a program that watches servers over ordinary connections, and a mode that answers its clients.
//!
//! ```text
//! no PONG ──▶ +sdown ──▶ a quorum agrees ──▶ +odown ──▶ a majority votes ──▶ choose ──▶ promote ──▶ repoint the rest
//!  link.rs              election.rs                                         choice.rs  failover.rs
//! ```
//!
//! Nothing else is agreed. Each sentinel repeats its configuration in hello messages (`hello.rs`), the greatest epoch
//! wins, and any server that is seen to differ from it is put right (`report.rs`). Times here are Unix times.

mod choice;
mod commands;
mod describe;
mod election;
mod failover;
mod group;
mod hello;
mod link;
mod mind;
mod mode;
mod report;
mod settings;
mod text;

pub use choice::{Candidate, Merit, Standing};
pub use failover::{Failover, Phase};
pub use group::{Group, Instance};
pub use mind::{HESITATION, Mind};
pub use text::{seconds, standing};

use crate::network::Socket;
use crate::{Halt, Io, News, NodeId, Program, Purpose, Time, World};
use glasskey_engine::clients::pubsub::Topic;
use std::cell::{Ref, RefCell};
use std::rc::Rc;

pub struct State {
    pub mind: Mind,
    pub groups: Vec<Group>,
}

pub struct Sentinel {
    /// Shared with the engine's mode.
    state: Rc<RefCell<State>>,
    due: Time,
}

impl Sentinel {
    /// Adds one to the world. It watches nothing until it is sent SENTINEL MONITOR.
    pub fn add(world: &mut World, name: &str) -> NodeId {
        let state = State { mind: Mind::new(name, world.random.fork()), groups: Vec::new() };
        let sentinel = Self { state: Rc::new(RefCell::new(state)), due: 0 };
        world.add(name, Purpose::Sentinel, &[], Some(Box::new(sentinel)))
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    pub fn set_hesitation(&mut self, longest: Time) {
        self.state.borrow_mut().mind.hesitation = longest;
    }

    /// Does some work, and then publishes and logs the events.
    fn think(&self, io: &mut Io<'_>, work: &mut dyn FnMut(&mut State, &mut Io<'_>)) {
        let mut state = self.state.borrow_mut();
        state.mind.wake(io);
        work(&mut state, io);
        let events = std::mem::take(&mut state.mind.events);
        // Whatever drops a link also has an event.
        if !events.is_empty() {
            let own = io.node().ends.iter().filter(|(_, end)| end.client.is_none()).map(|(&socket, _)| socket);
            let is_held = |socket| state.groups.iter().any(|group| group.holder_of(socket).is_some());
            own.filter(|&socket| !is_held(socket)).collect::<Vec<_>>().into_iter().for_each(|socket| io.close(socket));
        }
        let has_crashed = state.mind.has_crashed;
        drop(state);
        for event in events {
            if let Some(engine) = &mut io.node().engine {
                engine.context_mut().publish(None, Topic::Channel, event.name.as_bytes(), event.payload.as_bytes());
            }
            if let Some((tone, texts)) = event.reason {
                io.note(event.name, tone, &|language| language.pick(&texts[0], &texts[1]).clone());
            }
        }
        if has_crashed {
            io.world.halt(io.id, Halt::Kill);
        }
    }
}

impl Program for Sentinel {
    fn start(&mut self, io: &mut Io<'_>) {
        if let Some(engine) = &mut io.node().engine {
            engine.context_mut().mode = Some(Rc::new(mode::SentinelMode(self.state.clone())));
        }
        self.due = io.now();
        self.think(io, &mut |State { mind, groups }, _| {
            mind.restart();
            groups.iter_mut().for_each(|group| *group = group.as_saved(mind));
        });
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let mut news = Some(news);
        self.think(io, &mut |state, io| {
            let State { mind, groups } = state;
            let holder = groups.iter_mut().find_map(|group| Some((group.holder_of(socket)?, group)));
            if let (Some((who, group)), Some(news)) = (holder, news.take()) {
                group.hear(mind, io, who, socket, news).iter().for_each(|hello| state.take_hello(hello));
            }
        });
    }

    fn deadline(&self) -> Option<Time> {
        Some(if self.state().mind.events.is_empty() { self.due } else { 0 })
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        let is_due = io.now() >= self.due;
        if is_due {
            // An uneven beat keeps sentinels that started together from acting together.
            self.due = io.now() + 1000 / (10 + io.random().below(10) as Time);
        }
        self.think(io, &mut |State { mind, groups }, io| {
            groups.iter_mut().filter(|_| is_due).for_each(|group| group.tend(mind, io));
        });
    }
}

#[cfg(test)]
mod tests;
