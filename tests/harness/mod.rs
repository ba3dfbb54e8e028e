//! The servers under test behind one interface, and the player of transcripts.

mod native;
pub mod process;
mod relay;
mod replica;
pub mod script;
mod session;
mod tcp;

pub use native::Native;
pub use relay::Relay;
pub use replica::Replica;
pub use session::{Arrivals, Session};
pub use tcp::Tcp;

/// A server's connections, as bytes. The methods panic if the server itself fails.
pub trait Server {
    fn connect(&mut self) -> usize;
    fn send(&mut self, connection: usize, bytes: &[u8]);
    fn close(&mut self, connection: usize);
    /// Returns once the server has acted on everything sent so far.
    fn settle(&mut self);
    /// Appends what has arrived, and returns whether the connection is still open.
    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool;
    /// Like [`read`](Self::read), but for a reply that is due: it waits for something to arrive.
    fn read_reply(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        self.settle();
        self.read(connection, into)
    }
    fn wait(&mut self, milliseconds: u32);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The redis-server on PATH.
    Redis,
    /// The engine in this process.
    Native,
    /// The shipped wasm, under `glasskey serve`.
    Wasm,
    /// A server already running on this loopback port. It is used as it is found.
    Port(u16),
}

impl Target {
    /// A clean server, which ends with the session.
    pub fn start(self) -> Session {
        Session::new(match self {
            Target::Redis => Box::new(Tcp::owning(process::redis())),
            Target::Native => Box::new(Native::new(Default::default())),
            Target::Wasm => Box::new(Tcp::owning(process::wasm())),
            Target::Port(port) => Box::new(Tcp::attach(port)),
        })
    }
}
