//! A server on a loopback port.

use super::Server;
use super::process::Process;
use std::cell::Cell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread;
use std::time::Duration;

/// The least that Redis reads from one client in a turn of its event loop.
const READ_PER_TURN: usize = 16 * 1024;

pub struct Tcp {
    port: u16,
    /// Its round trips count the turns of the server's event loop, which proves silence without a sleep.
    pacer: BufReader<TcpStream>,
    connections: HashMap<usize, Connection>,
    opened: usize,
    /// The turns that the server needs to accept new clients and to read what was sent, beyond the usual two.
    backlog: usize,
    /// The server has replied since the last thing happened to it.
    has_replied: bool,
    buffer: Vec<u8>,
    process: Option<Process>,
}

struct Connection {
    stream: TcpStream,
    blocks: Cell<bool>,
}

impl Connection {
    /// Changing the mode is a system call, and most uses keep it.
    fn blocking(&self, blocks: bool) -> &TcpStream {
        if self.blocks.replace(blocks) != blocks {
            self.stream.set_nonblocking(!blocks).expect("an open socket");
        }
        &self.stream
    }
}

impl Tcp {
    /// Uses a server that is already running.
    pub fn attach(port: u16) -> Tcp {
        let pacer = BufReader::new(dial(port));
        let (connections, opened, backlog, has_replied, process) = Default::default();
        Tcp { port, pacer, connections, opened, backlog, has_replied, buffer: vec![0; 1 << 16], process }
    }

    pub(super) fn owning(process: Process) -> Tcp {
        let mut server = Tcp::attach(process.port);
        server.process = Some(process);
        server
    }

    fn turn(&mut self) {
        let sent = self.pacer.get_mut().write_all(b"*1\r\n$4\r\nPING\r\n");
        match sent.and_then(|()| self.pacer.read_line(&mut String::new())) {
            Ok(1..) => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => panic!("the server stopped answering"),
            // CLIENT KILL can hit the pacer too.
            _ => self.pacer = BufReader::new(dial(self.port)),
        }
    }
}

fn dial(port: u16) -> TcpStream {
    let stream = TcpStream::connect(("127.0.0.1", port)).expect("the server should be listening");
    stream.set_nodelay(true).expect("an open socket");
    stream.set_read_timeout(Some(Duration::from_secs(60))).expect("an open socket");
    stream
}

impl Server for Tcp {
    fn connect(&mut self) -> usize {
        self.opened += 1;
        self.connections.insert(self.opened, Connection { stream: dial(self.port), blocks: Cell::new(true) });
        self.backlog += 2;
        self.opened
    }

    fn send(&mut self, connection: usize, bytes: &[u8]) {
        let mut stream = self.connections[&connection].blocking(true);
        // A write fails when the server has hung up, which the next read reports.
        let _ = stream.write_all(bytes);
        self.backlog += bytes.len() / READ_PER_TURN;
        self.has_replied = false;
    }

    /// Waits for the server to hang up in turn, which takes Node several turns of its loop.
    fn close(&mut self, connection: usize) {
        let mut stream = self.connections.remove(&connection).expect("an open connection").stream;
        self.has_replied = false;
        // An error means that the server has hung up already.
        let _ = stream
            .set_nonblocking(false)
            .and(stream.shutdown(Shutdown::Write))
            .and_then(|()| stream.read_to_end(&mut Vec::new()));
    }

    /// The first reply may be written ahead of the others of its turn; the second cannot be.
    fn settle(&mut self) {
        let backlog = std::mem::take(&mut self.backlog);
        for _ in 0..if std::mem::take(&mut self.has_replied) { 1 } else { 2 + backlog } {
            self.turn();
        }
    }

    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        let mut stream = self.connections[&connection].blocking(false);
        stream.read_to_end(into).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    fn read_reply(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        let mut stream = self.connections[&connection].blocking(true);
        let outcome = stream.read(&mut self.buffer);
        assert!(
            !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock),
            "the server stopped answering"
        );
        let len = outcome.unwrap_or(0);
        into.extend_from_slice(&self.buffer[..len]);
        self.has_replied = true;
        len > 0
    }

    fn wait(&mut self, milliseconds: u32) {
        self.has_replied = false;
        thread::sleep(Duration::from_millis(milliseconds.into()));
    }
}
