//! Following a cluster's MOVED and ASK, as `redis-cli -c` does: it connects to the node that is named, sends the
//! command again, and stays there.

use super::{Job, Session};
use crate::console::Command;
use crate::console::scrollback::{Body, Note};
use glasskey_protocol::message::Status;

/// Two nodes may name each other for as long as time is paused.
const MOST_HOPS: u8 = 16;
/// Each reply of a repeated command may be a redirect, so none can be sent ahead or merely counted.
pub const FOLLOWED_RUN: u64 = 1_000;

/// Where a console in a lab is connected.
#[derive(Default)]
pub struct Route {
    /// Its own node's address.
    pub home: Option<String>,
    pub follows: bool,
    /// The node that it was last sent to, if that is another.
    pub away: Option<String>,
    /// Its connection is to the node that it has left.
    pub has_moved: bool,
    /// The next connection begins with ASKING.
    pub(super) is_asking: bool,
    hops: u8,
}

/// Whether it is an ASK, the slot and the address.
fn redirect(wire: &[u8]) -> Option<(bool, u16, &str)> {
    let mut words = str::from_utf8(wire.strip_prefix(b"-")?).ok()?.split_ascii_whitespace();
    let kind = words.next().filter(|kind| matches!(*kind, "MOVED" | "ASK"))?;
    Some((kind == "ASK", words.next()?.parse().ok()?, words.next()?))
}

impl Session {
    /// False if the reply is not one to follow.
    pub(super) fn follow(&mut self, args: &Command, wire: &[u8]) -> bool {
        let hops = std::mem::take(&mut self.route.hops);
        let Some((is_asking, slot, address)) = redirect(wire).filter(|_| self.route.follows && hops < MOST_HOPS) else {
            return false;
        };
        self.scrollback.answer(Body::Note(Note::Redirected(slot, address.into())));
        self.move_to(Some(address).filter(|&address| self.route.home.as_deref() != Some(address)));
        (self.route.is_asking, self.route.hops) = (is_asking, hops + 1);
        self.queue.push_front(Job::Again(args.clone()));
        true
    }

    /// What a click does is meant for the node whose keys are on show.
    pub(super) fn go_home(&mut self) {
        if self.route.away.is_some() {
            self.move_to(None);
        }
    }

    pub fn set_following(&mut self, follows: bool) {
        self.route.follows = follows;
        self.go_home();
    }

    fn move_to(&mut self, address: Option<&str>) {
        if self.status.transaction {
            self.scrollback.print(Body::Note(Note::TransactionLost));
        }
        (self.route.away, self.route.has_moved) = (address.map(String::from), true);
        (self.status, self.is_watching) = (Status { resp3: self.status.resp3, ..Status::default() }, false);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{sent, with_lines};
    use super::*;
    use crate::console::click::Click;
    use crate::console::command;
    use crate::console::copying::transcript;
    use glasskey_protocol::format::Escapes;

    fn following(lines: &[&str]) -> Session {
        let mut session = with_lines(lines);
        session.route = Route { home: Some("a:1".into()), follows: true, ..Route::default() };
        session
    }

    #[test]
    fn a_redirect_is_followed_and_the_prompt_says_where_to() {
        let mut session = following(&["SET k 1", "SET j 2"]);
        assert_eq!(sent(&mut session).unwrap(), "SET k 1");
        session.receive(b"-MOVED 7 b:1\r\n", Some(&Status::default()));
        assert_eq!((sent(&mut session).unwrap(), session.greeting().len()), ("SET k 1".into(), 0));
        session.receive(b"-ASK 7 c:1\r\n", None);
        assert_eq!((sent(&mut session).unwrap(), session.greeting()), ("SET k 1".into(), vec![command(&[&"ASKING"])]));
        session.receive(b"+OK\r\n+OK\r\n", None);
        session.advance();
        let redirected = "-> Redirected to slot [7] located at";
        let expected = format!("a:1> SET k 1\n{redirected} b:1\n{redirected} c:1\nOK\nc:1> SET j 2\n");
        assert_eq!(transcript(&session.scrollback, Escapes::Readable), expected);
    }

    #[test]
    fn nodes_that_name_each_other_end_in_the_error() {
        let mut session = following(&["GET k"]);
        let mut hops = 0;
        while sent(&mut session).is_some() {
            session.receive([b"-MOVED 7 b:1\r\n", b"-MOVED 7 a:1\r\n"][hops % 2], None);
            hops += 1;
        }
        assert_eq!(hops, 17);
        assert!(transcript(&session.scrollback, Escapes::Readable).ends_with("(error) MOVED 7 b:1\n"));
    }

    #[test]
    fn a_transaction_is_left_behind_and_a_click_goes_home() {
        let mut session = following(&["GET k"]);
        session.status.transaction = true;
        session.advance();
        session.receive(b"-MOVED 7 b:1\r\n", Some(&Status { transaction: true, ..Status::default() }));
        assert_eq!(session.scrollback.entries().last().unwrap().body, Some(Body::Note(Note::TransactionLost)));
        assert_eq!(session.prompt(), "b:1> ");
        session.advance();
        session.receive(b"$-1\r\n", None);
        session.enqueue(vec![Job::Click(Click::new(command(&[&"DEL", &"j"]), None))]);
        session.advance();
        assert_eq!(session.prompt(), "a:1> ");
    }
}
