//! A real server on which a long wait takes no time: every time to live is shortened instead.

use super::{Server, Session, Tcp, process};
use glasskey_protocol::resp::encode_command;

/// A wait of up to this many milliseconds is real, so that idle times and blocking timeouts see it too.
const LONGEST_SLEEP: u32 = 1_500;
/// How often, and how many times running, it looks whether a blocked client has timed out.
const POLL: (u32, u32) = (20, 150);

const SHORTEN: &str = "for _, key in ipairs(redis.call('KEYS', '*')) do
    if redis.call('TYPE', key).ok == 'hash' then
        for _, field in ipairs(redis.call('HKEYS', key)) do
            local left = redis.call('HPTTL', key, 'FIELDS', 1, field)[1]
            if left > 0 then redis.call('HPEXPIRE', key, math.max(left - ARGV[1], 0), 'FIELDS', 1, field) end
        end
    end
    local left = redis.call('PTTL', key)
    if left > 0 then redis.call('PEXPIRE', key, left - ARGV[1]) end
end";

pub struct Hurried {
    server: Tcp,
    polls: u32,
}

impl Hurried {
    pub fn start() -> Session {
        Session::new(Box::new(Self { server: Tcp::owning(process::redis()), polls: 0 }))
    }
}

impl Server for Hurried {
    fn connect(&mut self) -> usize {
        self.server.connect()
    }

    fn send(&mut self, connection: usize, bytes: &[u8]) {
        self.polls = 0;
        self.server.send(connection, bytes);
    }

    fn close(&mut self, connection: usize) {
        self.server.close(connection);
    }

    fn settle(&mut self) {
        self.server.settle();
    }

    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        self.server.read(connection, into)
    }

    fn read_reply(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        self.server.read_reply(connection, into)
    }

    fn wait(&mut self, milliseconds: u32) {
        if milliseconds <= LONGEST_SLEEP {
            return self.server.wait(milliseconds);
        }
        let (own, mut request) = (self.server.connect(), Vec::new());
        encode_command(&["EVAL", SHORTEN, "0", &milliseconds.to_string()], &mut request);
        self.server.send(own, &request);
        self.server.read_reply(own, &mut Vec::new());
        self.server.close(own);
    }

    fn next_timer(&mut self) -> Option<u32> {
        self.polls += 1;
        (self.polls <= POLL.1).then_some(POLL.0)
    }
}
