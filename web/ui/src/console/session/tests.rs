use super::*;
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::words;

pub(super) fn with_lines(lines: &[&str]) -> Session {
    let mut session = Session::default();
    session.enqueue(lines.iter().map(|&line| Job::Line(line.into())).collect());
    session
}

/// The commands that it sends next, a line each.
pub(super) fn sent(session: &mut Session) -> Option<String> {
    let (out, mut lines) = (session.advance(), Vec::new());
    let mut rest = &out[..];
    while let Ok(Some((command, length))) = resp::parse(rest) {
        lines.push(words::join(&command.items().iter().filter_map(Value::bytes).collect::<Vec<_>>()));
        rest = &rest[length..];
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

#[test]
fn each_command_waits_for_the_last_and_meets_its_prompt() {
    let mut session = with_lines(&["SELECT 3", "GET k"]);
    assert_eq!(sent(&mut session).unwrap(), "SELECT 3");
    assert_eq!(sent(&mut session), None);
    session.receive(b"+OK\r\n", Some(&Status { db: 3, ..Status::default() }));
    assert_eq!(sent(&mut session).unwrap(), "GET k");
    let prompts: Vec<_> = session.scrollback.entries().map(|entry| entry.echo.clone().unwrap().prompt).collect();
    assert_eq!(prompts, ["redis> ", "redis[3]> "]);
}

#[test]
fn a_click_does_not_run_in_another_database_than_its_own() {
    for (reply, db, next) in [("+OK\r\n", 1, Some("DEL k".into())), ("-NOPERM\r\n", 0, None)] {
        let mut session = Session::default();
        session.enqueue(vec![Job::Select(1), Job::Click(Click::new(command(&[&"DEL", &"k"]), None))]);
        assert_eq!(sent(&mut session).unwrap(), "SELECT 1");
        session.receive(reply.as_bytes(), Some(&Status { db, ..Status::default() }));
        assert_eq!(sent(&mut session), next);
    }
}

#[test]
fn a_typed_watch_stands_until_its_transaction_ends() {
    let mut session = Session::default();
    let lines = ["WATCH k", "EXEC", "MULTI", "EXEC", "WATCH k", "UNWATCH"];
    let watching = lines.map(|line| {
        session.enqueue(vec![Job::Line(line.into())]);
        session.advance();
        session.receive(b"+OK\r\n", Some(&Status { transaction: line == "MULTI", ..Status::default() }));
        session.is_watching
    });
    assert_eq!(watching, [true, true, true, false, true, false]);
}

#[test]
fn a_click_hears_once_how_its_commands_fared() {
    use crate::console::{Outcome, Refusal};
    let outcome = |is_transaction, replies: &[&str]| {
        let heard: Rc<std::cell::RefCell<Vec<Outcome>>> = Rc::default();
        let ear = heard.clone();
        let group = Group::new(3, is_transaction, Callback::from(move |outcome| ear.borrow_mut().push(outcome)));
        let mut session = Session::default();
        let click = |name| Job::Click(Click::new(command(&[&name]), Some(group.clone())));
        session.enqueue(["A", "B", "C"].map(click).into());
        drop(group);
        for (at, reply) in replies.iter().enumerate() {
            assert!(sent(&mut session).is_some());
            let status = Status { transaction: is_transaction && at < 2, ..Status::default() };
            session.receive(reply.replace(';', "\r\n").as_bytes(), Some(&status));
        }
        let goes_on = sent(&mut session).is_some();
        session.disconnected(Note::Closed);
        (heard.take(), goes_on)
    };
    let refused = |text: &str| vec![Err(Refusal::Error(text.into()))];
    assert_eq!(outcome(false, &[":1;"; 3]), (vec![Ok(vec![Value::Integer(1); 3])], false));
    assert_eq!(outcome(false, &["-NO;"]), (refused("NO"), false));
    assert_eq!(outcome(false, &[":1;"]), (vec![Err(Refusal::Unanswered)], true));
    assert_eq!(outcome(true, &["+OK;", "+QUEUED;", "*1;:1;"]), (vec![Ok(vec![Value::Integer(1)])], false));
    assert_eq!(outcome(true, &["+OK;", "+QUEUED;", "*1;-NO;"]), (refused("NO"), false));
    assert_eq!(outcome(true, &["+OK;", "-NO;", "-EXECABORT;"]), (refused("NO"), false));
}

#[test]
fn a_message_is_not_taken_for_a_reply() {
    for (resp3, marker) in [(false, "*"), (true, ">")] {
        let mut session = with_lines(&["PING"]);
        session.status = Status { subscribed: true, resp3, ..Status::default() };
        session.advance();
        session.receive(format!("{marker}3\r\n+message\r\n+c\r\n+hi\r\n").as_bytes(), None);
        assert!(session.is_waiting());
        session.receive(b"+PONG\r\n", None);
        assert!(!session.is_waiting());
    }
}

#[test]
fn a_monitors_line_is_not_taken_for_a_reply() {
    let mut session = with_lines(&["PING"]);
    session.status = Status { monitoring: true, ..Status::default() };
    session.advance();
    session.receive(b"+1.000000 [0 local:2] \"GET\" \"k\"\r\n", None);
    assert!(session.is_waiting());
    session.receive(b"+PONG\r\n", None);
    assert!(!session.is_waiting() && !session.is_free());
}

#[test]
fn silenced_commands_are_not_waited_for() {
    let mut session = with_lines(&["CLIENT REPLY SKIP", "A", "client reply off", "B", "CLIENT REPLY ON", "C"]);
    assert_eq!(sent(&mut session).unwrap().lines().last().unwrap(), "CLIENT REPLY ON");
}

#[test]
fn the_rest_of_a_lost_transaction_never_runs() {
    let mut session = with_lines(&["MULTI", "GET a", "INCR b", "EXEC"]);
    session.advance();
    session.receive(b"+OK\r\n", Some(&Status { transaction: true, ..Status::default() }));
    session.advance();
    session.disconnected(Note::Closed);
    assert_eq!(sent(&mut session), None);
    assert_eq!(session.scrollback.entries().last().unwrap().body, Some(Body::Note(Note::Dropped(2))));
}

#[test]
fn commands_after_quit_wait_for_the_next_connection() {
    let mut session = with_lines(&["QUIT", "PING"]);
    session.advance();
    session.receive(b"+OK\r\n", None);
    assert_eq!(sent(&mut session), None);
    session.disconnected(Note::Closed);
    assert_eq!(sent(&mut session).unwrap(), "PING");
}

#[test]
fn a_new_connection_is_put_back_as_it_was_unseen() {
    let mut session = with_lines(&["HELLO 3 AUTH ann pw SETNAME x", "AUTH wrong"]);
    session.advance();
    session.receive(b"%0\r\n", Some(&Status { db: 2, resp3: true, ..Status::default() }));
    session.advance();
    session.receive(b"-WRONGPASS\r\n", None);
    session.disconnected(Note::Interrupted);
    let greeting: Vec<_> = session.greeting().iter().map(|args| words::join(args)).collect();
    assert_eq!(greeting, ["AUTH ann pw", "HELLO 3", "SELECT 2"]);
    session.receive(b"+OK\r\n%0\r\n+OK\r\n", None);
    assert_eq!(session.scrollback.entries().count(), 3);
}
