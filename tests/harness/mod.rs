//! The servers under test behind one interface, and the player of transcripts.

mod hosted;
mod hurried;
mod mesh;
mod native;
pub mod process;
mod relay;
mod replica;
pub mod script;
mod tcp;

pub use glasskey_check::{Arrivals, Server, Session};
pub use hosted::Hosted;
pub use hurried::Hurried;
pub use mesh::Mesh;
pub use native::Native;
pub use relay::Relay;
pub use replica::Replica;
pub use tcp::Tcp;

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
