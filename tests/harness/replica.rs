//! A connection that plays a replica by hand.

use super::Session;
use glasskey_check::PATIENCE_MS;
use glasskey_protocol::resp;

pub struct Replica {
    connection: usize,
    arrived: Vec<u8>,
}

impl Replica {
    pub fn connect(session: &mut Session) -> Replica {
        session.call("probe", &["CONFIG", "SET", "repl-diskless-sync-delay", "0"]);
        Replica { connection: session.server().connect(), arrived: Vec::new() }
    }

    pub fn send(&mut self, session: &mut Session, line: &str) {
        session.server().send(self.connection, format!("{line}\r\n").as_bytes());
        session.server().settle();
    }

    pub fn is_open(&mut self, session: &mut Session) -> bool {
        session.server().read(self.connection, &mut self.arrived)
    }

    pub fn close(self, session: &mut Session) {
        session.server().close(self.connection);
    }

    /// Waits until `length` finds how much to take.
    fn take(&mut self, session: &mut Session, length: impl Fn(&[u8]) -> Option<usize>) -> Vec<u8> {
        for _ in 0..PATIENCE_MS {
            self.is_open(session);
            if let Some(length) = length(&self.arrived) {
                return self.arrived.drain(..length).collect();
            }
            session.wait(1);
        }
        panic!("the replica waited in vain, with {}", self.arrived.escape_ascii());
    }

    fn take_before(&mut self, session: &mut Session, end: &[u8]) -> Vec<u8> {
        let found = |bytes: &[u8]| Some(bytes.windows(end.len()).position(|window| window == end)? + end.len());
        self.take(session, found).strip_suffix(end).expect("what was found").to_vec()
    }

    /// A primary may send bare line feeds first, to keep the link alive.
    pub fn line(&mut self, session: &mut Session) -> String {
        String::from_utf8_lossy(&self.take_before(session, b"\r\n")).trim_start().into()
    }

    pub fn call(&mut self, session: &mut Session, line: &str) -> String {
        self.send(session, line);
        self.line(session)
    }

    /// The RDB file of a full resync, in either framing.
    pub fn file(&mut self, session: &mut Session) -> Vec<u8> {
        let header = self.line(session);
        if let Some(mark) = header.strip_prefix("$EOF:") {
            return self.take_before(session, mark.as_bytes());
        }
        let length = header[1..].parse().expect("a file's length");
        self.take(session, |bytes| (bytes.len() >= length).then_some(length))
    }

    /// The commands of the stream so far, less the heartbeats.
    pub fn commands(&mut self, session: &mut Session) -> Vec<Vec<Vec<u8>>> {
        session.call("probe", &["DEBUG", "REPLICATE", "that-is-all"]);
        let stream = self.take_before(session, b"*1\r\n$11\r\nthat-is-all\r\n");
        let (mut rest, mut commands) = (&stream[..], Vec::new());
        while let Some((command, length)) = resp::parse(rest).expect("the stream should be RESP") {
            commands.push(command.items().iter().filter_map(|word| word.bytes()).map(<[u8]>::to_vec).collect());
            rest = &rest[length..];
        }
        commands.retain(|command: &Vec<_>| *command != [b"ping"]);
        commands
    }
}
