//! The background workload: an application that writes numbered orders, each under a key of its own, and remembers
//! which were acknowledged. So what a failure lost can be counted exactly.

use crate::line::{Heard, Line};
use crate::network::Socket;
use crate::{Address, Io, News, Node, NodeId, Program, Purpose, Time, World};
use glasskey_engine::Value;
use glasskey_protocol::resp;
use std::any::Any;

/// How long it waits for a reply.
pub const PATIENCE: Time = 3_000;
const MOST_REDIRECTS: u8 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Pending,
    Acknowledged {
        at: Time,
        by: NodeId,
    },
    /// With the error's code, as `READONLY`.
    Refused(String),
    /// It had nowhere to go, or its connection ended first, so it may or may not have been written.
    Unanswered,
}

pub fn order_key(number: usize) -> String {
    format!("order:{number}")
}

/// Where to send a refused write again.
pub struct Redirect {
    pub address: Address,
    /// With ASKING before it.
    pub is_asking: bool,
}

/// How the application finds its server.
pub trait Route: Any {
    fn target(&mut self, io: &mut Io<'_>, key: &[u8]) -> Option<Address>;

    /// A write met this error, or with none got no reply.
    fn failed(&mut self, _io: &mut Io<'_>, _at: &Address, _error: Option<&[u8]>) -> Option<Redirect> {
        None
    }

    /// The news of a socket that the route dialled.
    fn hear(&mut self, _io: &mut Io<'_>, _socket: Socket, _news: News<'_>) {}

    /// The application has started, and has no sockets.
    fn reset(&mut self) {}
}

/// Always the same server.
impl Route for Address {
    fn target(&mut self, _: &mut Io<'_>, _: &[u8]) -> Option<Address> {
        Some(self.clone())
    }
}

#[derive(Clone, Copy)]
struct Attempt {
    number: usize,
    redirects: u8,
}

pub struct App {
    /// Of each order, from order 1.
    pub fates: Vec<Fate>,
    /// What each order's key holds.
    pub value: String,
    route: Box<dyn Route>,
    /// An ASKING is no attempt.
    lines: Vec<Line<Option<Attempt>>>,
    due: Time,
}

impl App {
    /// Adds one to the world, as a node named `name`.
    pub fn add(world: &mut World, name: &str, route: impl Route) -> NodeId {
        let app = Self { fates: Vec::new(), value: "paid".into(), route: Box::new(route), lines: Vec::new(), due: 0 };
        world.add(name, Purpose::Client, &[], Some(Box::new(app)))
    }

    pub fn route<T: Route>(&self) -> Option<&T> {
        (&*self.route as &dyn Any).downcast_ref()
    }

    pub fn route_mut<T: Route>(&mut self) -> Option<&mut T> {
        (&mut *self.route as &mut dyn Any).downcast_mut()
    }

    pub fn set_route(&mut self, route: impl Route) {
        self.route = Box::new(route);
    }

    /// The numbers of the orders that were acknowledged.
    pub fn acknowledged(&self) -> impl Iterator<Item = usize> {
        (1..).zip(&self.fates).filter(|(_, fate)| matches!(fate, Fate::Acknowledged { .. })).map(|(number, _)| number)
    }

    /// Those of them that none of these nodes has.
    pub fn missing_from(&self, nodes: &[&Node]) -> Vec<usize> {
        let has = |key: &str| nodes.iter().any(|node| node.has_key(key.as_bytes()));
        self.acknowledged().filter(|&number| !has(&order_key(number))).collect()
    }

    fn send(&mut self, io: &mut Io<'_>, attempt: Attempt, Redirect { address, is_asking }: Redirect) {
        let index = self.lines.iter().position(|line| line.address == address).unwrap_or_else(|| {
            self.lines.push(Line::new(address));
            self.lines.len() - 1
        });
        let mut bytes = Vec::new();
        if is_asking {
            resp::encode_command(&["ASKING"], &mut bytes);
        }
        resp::encode_command(&["SET", &order_key(attempt.number), &self.value], &mut bytes);
        self.lines[index].send_encoded(io, bytes, is_asking.then_some(None).into_iter().chain([Some(attempt)]));
    }

    fn settle(&mut self, io: &mut Io<'_>, line: usize, heard: Vec<Heard<Option<Attempt>>>) {
        let address = self.lines[line].address.clone();
        for heard in heard {
            let (attempt, fate) = match heard {
                Heard::Reply(Some(attempt), Value::Error(error)) => {
                    let redirect = self.route.failed(io, &address, Some(&error));
                    if let Some(redirect) = redirect.filter(|_| attempt.redirects < MOST_REDIRECTS) {
                        self.send(io, Attempt { redirects: attempt.redirects + 1, ..attempt }, redirect);
                        continue;
                    }
                    let code = error.split(|&byte| byte == b' ').next().unwrap_or_default();
                    (attempt, Fate::Refused(String::from_utf8_lossy(code).into()))
                }
                Heard::Reply(Some(attempt), _) => {
                    (attempt, Fate::Acknowledged { at: io.now(), by: io.world.find(&address.ip).unwrap_or(io.id) })
                }
                Heard::Lost(Some(attempt)) => {
                    self.route.failed(io, &address, None);
                    (attempt, Fate::Unanswered)
                }
                _ => continue,
            };
            self.fates[attempt.number - 1] = fate;
        }
    }
}

impl Program for App {
    fn start(&mut self, io: &mut Io<'_>) {
        self.fates.iter_mut().filter(|fate| **fate == Fate::Pending).for_each(|fate| *fate = Fate::Unanswered);
        self.lines.clear();
        self.route.reset();
        self.due = io.now();
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some(line) = self.lines.iter().position(|line| line.socket == Some(socket)) else {
            return self.route.hear(io, socket, news);
        };
        let heard = self.lines[line].hear(news);
        self.settle(io, line, heard);
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.due)
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        for line in 0..self.lines.len() {
            if self.lines[line].waits_since().is_some_and(|since| io.now() - since >= PATIENCE) {
                let heard = self.lines[line].close(io);
                self.settle(io, line, heard);
            }
        }
        if io.pace(&mut self.due) {
            let number = self.fates.len() + 1;
            let target = self.route.target(io, order_key(number).as_bytes());
            self.fates.push(if target.is_some() { Fate::Pending } else { Fate::Unanswered });
            if let Some(address) = target {
                self.send(io, Attempt { number, redirects: 0 }, Redirect { address, is_asking: false });
            }
        }
    }
}
