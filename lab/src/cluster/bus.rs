//! A node's end of the cluster bus: its links, and the round of chores that it does ten times a second.

use super::routing::Router;
use super::state::{BUS_OFFSET, Contact, Link, Task};
use super::{Name, State, message};
use crate::log::Tone;
use crate::network::Socket;
use crate::{Address, Io, News, Program, Time};
use glasskey_engine::Ctx;
use std::cell::RefCell;
use std::rc::Rc;

const ROUND: Time = 100;
/// Redis dials a lost node every round, which would fill the picture.
const REDIAL: i64 = 500;
const SHORTEST_HANDSHAKE: i64 = 1_000;
/// Once a second, the longest unheard of so many random nodes is pinged.
const SAMPLE: usize = 5;

pub struct Bus {
    pub state: Rc<RefCell<State>>,
    due: Time,
    rounds: u64,
}

impl Bus {
    pub fn new(state: State) -> Self {
        Self { state: Rc::new(RefCell::new(state)), due: 0, rounds: 0 }
    }

    /// Lends the state and the engine, and then runs the tasks.
    fn work(&self, io: &mut Io<'_>, work: &mut dyn FnMut(&mut State, &mut Ctx)) {
        let (mut state, now) = (self.state.borrow_mut(), io.unix_now());
        let Some(engine) = &mut io.node().engine else { return };
        let cx = engine.context_at(now);
        state.refresh(cx, now);
        work(&mut state, cx);
        if std::mem::take(&mut state.has_news) {
            state.announce();
        }
        for task in std::mem::take(&mut state.tasks) {
            match task {
                Task::Dial(name) => {
                    let Some(member) = state.members.get_mut(&name) else { continue };
                    let socket = io.dial(&Address { port: member.contact.bus_port, ..member.address() });
                    member.link = socket.map(|socket| Link { socket, created: now, is_connected: false });
                }
                Task::Send(socket, bytes) => io.send(socket, bytes),
                Task::Close(socket) => io.close(socket),
                Task::Note(mut entry) => {
                    (entry.at, entry.node) = (io.now(), Some(io.id));
                    io.world.log.push(entry);
                }
            }
        }
    }
}

impl Program for Bus {
    fn start(&mut self, io: &mut Io<'_>) {
        let (now, node) = (io.unix_now(), io.node());
        let Address { ip, port } = node.address.clone();
        let contact = Contact { ip, port, bus_port: port + BUS_OFFSET, label: node.name.clone() };
        self.state.borrow_mut().reload(now);
        self.work(io, &mut |state, cx| {
            cx.mode = Some(Rc::new(Router::new(self.state.clone())));
            state.me_mut().contact = contact.clone();
            state.resume_role(cx);
        });
        // Real nodes do not keep step with each other.
        self.due = io.now() + io.random().below(ROUND as usize) as Time;
        self.rounds = io.random().below(10) as u64;
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        self.work(io, &mut |state, cx| match (&news, state.dialled(socket)) {
            (News::Accepted, _) => _ = state.inbound.insert(socket, (None, state.now)),
            (News::Connected, Some(name)) => {
                state.member(name).link.iter_mut().for_each(|link| link.is_connected = true);
                state.ping(name);
            }
            (News::Data(bytes), _) if let Some((header, body)) = message::decode(bytes) => {
                state.receive(cx, socket, &header, body);
                state.judge_cluster(cx);
            }
            (_, Some(name)) => state.drop_link(name),
            (_, None) => {
                state.inbound.remove(&socket);
                state.tasks.push(Task::Close(socket));
            }
        });
    }

    fn deadline(&self) -> Option<Time> {
        let state = self.state.borrow();
        Some(if state.tasks.is_empty() && !state.has_news { self.due } else { 0 })
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        let is_due = self.due <= io.now();
        if is_due {
            (self.due, self.rounds) = (io.now() + ROUND, self.rounds + 1);
        }
        self.work(io, &mut |state, cx| {
            if is_due {
                state.do_round(cx, self.rounds.is_multiple_of(10));
            }
        });
    }

    fn port(&self) -> Option<u16> {
        Some(self.state.borrow().me().contact.bus_port)
    }
}

impl State {
    /// The node that we dialled this socket to.
    pub(super) fn dialled(&self, socket: Socket) -> Option<Name> {
        self.members.iter().find(|(_, it)| it.link.is_some_and(|link| link.socket == socket)).map(|(&name, _)| name)
    }

    fn do_round(&mut self, cx: &mut Ctx, is_new_second: bool) {
        self.forgotten.retain(|_, until| *until > self.now);
        self.me_mut().never_stands = cx.settings.number("cluster-replica-no-failover") == 1;
        for name in self.others() {
            self.tend_link(name);
        }
        if is_new_second {
            self.ping_at_random();
        }
        self.find_suspects();
        self.tend_manual(cx);
        self.tend_election(cx);
        self.adopt_orphan(cx);
        self.judge_cluster(cx);
        self.turn_away_waiters(cx);
    }

    fn tend_link(&mut self, name: Name) {
        let (now, timeout) = (self.now, self.timeout);
        let member = self.member(name);
        if member.handshake.is_some_and(|(since, _)| now - since > timeout.max(SHORTEST_HANDSHAKE)) {
            let address = member.address().to_string();
            self.note("handshake-timeout", Tone::Warning, &|text, me| text.handshake_timeout(me, &address));
            return self.remove(name);
        }
        match (member.link, member.ping_sent) {
            (None, _) if member.contact.ip.is_empty() || now - member.dialled_at < REDIAL => {}
            (None, _) => {
                // A node that cannot even be dialled is as silent as one that ignores a PING.
                (member.dialled_at, member.ping_sent) = (now, member.ping_sent.or(Some(now)));
                self.tasks.push(Task::Dial(name));
            }
            (Some(_), None) if now - member.pong_at > timeout / 2 => self.ping(name),
            // The fault may be the connection's alone.
            (Some(link), Some(sent))
                if now - link.created > timeout && now - sent.max(member.heard_at) > timeout / 2 =>
            {
                self.drop_link(name);
            }
            _ => {}
        }
    }

    fn ping_at_random(&mut self) {
        let mut idle = self.others();
        idle.retain(|name| self.members[name].link.is_some() && self.members[name].ping_sent.is_none());
        let sample = (0..SAMPLE.min(idle.len())).map(|_| idle[self.random.below(idle.len())]);
        if let Some(name) = sample.min_by_key(|name| self.members[name].pong_at) {
            self.ping(name);
        }
    }
}
