//! A loopback port for a session's server, so that real programs can reach the engine in this process.

use super::Session;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

const PATIENCE_MS: u32 = 20_000;

pub struct Relay {
    listener: TcpListener,
    links: Vec<(TcpStream, usize)>,
}

impl Relay {
    pub fn listen() -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        listener.set_nonblocking(true).expect("an open socket");
        Relay { listener, links: Vec::new() }
    }

    pub fn port(&self) -> u16 {
        self.listener.local_addr().expect("a bound socket").port()
    }

    /// Carries bytes both ways until `done`. The server's own clock does not move.
    pub fn run_until(&mut self, session: &mut Session, mut done: impl FnMut(&mut Session) -> bool) {
        for _ in 0..PATIENCE_MS {
            if done(session) {
                return;
            }
            self.carry(session);
            thread::sleep(Duration::from_millis(1));
        }
        panic!("the relay waited in vain");
    }

    fn carry(&mut self, session: &mut Session) {
        let server = session.server();
        self.links.extend(self.listener.accept().map(|(stream, _)| (stream, server.connect())));
        self.links.retain_mut(|(stream, connection)| {
            let (mut request, mut reply) = (Vec::new(), Vec::new());
            stream.set_nonblocking(true).expect("an open socket");
            let open = stream.read_to_end(&mut request).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
            server.send(*connection, &request);
            server.settle();
            let open = server.read(*connection, &mut reply) && open;
            let open = stream.set_nonblocking(false).and_then(|()| stream.write_all(&reply)).is_ok() && open;
            if !open {
                server.close(*connection);
            }
            open
        });
    }
}
