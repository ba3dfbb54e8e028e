//! The engine in this process, on a clock that moves only when a test waits.

use super::Server;
use glasskey_engine::{ClientId, Engine, Options};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{SystemTime, UNIX_EPOCH};

pub struct Native {
    /// Shared, so that a test can take the journal while a session runs commands.
    pub engine: Rc<RefCell<Engine>>,
    pub now: i64,
    connections: Vec<Connection>,
}

struct Connection {
    /// None once it is closed.
    client: Option<ClientId>,
    arrived: Vec<u8>,
}

fn stopwatch() -> u64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_micros() as u64
}

impl Native {
    /// The clock starts at the real time, so that a date is past or future as it is for the other targets.
    pub fn new(options: Options) -> Native {
        let mut engine = Engine::new(Options { stopwatch, ..options });
        engine.configure("enable-debug-command", "yes").map_err(drop).expect("a known setting");
        let now = SystemTime::now().duration_since(UNIX_EPOCH).expect("a clock set after 1970").as_millis() as i64;
        Native { engine: Rc::new(RefCell::new(engine)), now, connections: Vec::new() }
    }

    /// Ticks only when the engine asks, as a host does, so that a missing deadline shows.
    fn run_until(&mut self, end: i64) {
        let mut engine = self.engine.borrow_mut();
        for _ in 0..1_000_000 {
            engine.drain_output(|output| {
                let to = self.connections.iter_mut().find(|connection| connection.client == Some(output.client));
                let to = to.expect("output for an open connection");
                to.arrived.extend_from_slice(output.bytes);
                to.client.take_if(|_| output.closed);
            });
            let Some(deadline) = engine.deadline().filter(|&deadline| deadline <= end) else {
                self.now = end;
                return;
            };
            self.now = self.now.max(deadline);
            engine.tick(self.now);
        }
        panic!("the engine never stops asking for a tick");
    }
}

impl Server for Native {
    fn connect(&mut self) -> usize {
        self.connections.push(Connection { client: Some(self.engine.borrow_mut().connect(None)), arrived: Vec::new() });
        self.connections.len() - 1
    }

    fn send(&mut self, connection: usize, bytes: &[u8]) {
        if let Some(client) = self.connections[connection].client {
            self.engine.borrow_mut().receive(client, bytes, self.now);
        }
    }

    fn close(&mut self, connection: usize) {
        if let Some(client) = self.connections[connection].client.take() {
            self.engine.borrow_mut().disconnect(client);
        }
    }

    fn settle(&mut self) {
        self.run_until(self.now);
    }

    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        into.append(&mut self.connections[connection].arrived);
        self.connections[connection].client.is_some()
    }

    fn wait(&mut self, milliseconds: u32) {
        self.run_until(self.now + i64::from(milliseconds));
    }

    fn next_timer(&mut self) -> Option<u32> {
        let engine = self.engine.borrow();
        let deadline = engine.deadline().filter(|_| engine.is_awaited())?;
        Some(u32::try_from(deadline - self.now).unwrap_or(u32::MAX))
    }
}
