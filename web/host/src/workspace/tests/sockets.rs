//! Flow control on the connections that stand for sockets.

use super::*;
use glasskey_protocol::message::SOCKET_STEP;

const PROGRAM: Connection = 2;
const CLOSED: Event = Event::Closed { client: PROGRAM };

fn with_program(commands: &str) -> Tab {
    let mut tab = Browser::new().open();
    tab.request(Request::Accept { client: PROGRAM, remote: "127.0.0.1:2".into(), local: "127.0.0.1:1".into() });
    tab.request(Request::Send { client: PROGRAM, bytes: Vec::from(commands).into() });
    tab
}

#[test]
fn input_is_acknowledged_once_its_writes_are_saved() {
    let commands = "INCR n\r\n".repeat(SOCKET_STEP as usize / 8);
    let (mut tab, taken) = (with_program(&commands), Event::Taken { client: PROGRAM, bytes: SOCKET_STEP });
    assert!(!tab.events.contains(&taken));
    tab.settle();
    assert!(tab.events.contains(&taken));
}

#[test]
fn commands_wait_for_their_replies_to_be_read_even_after_the_last_is_sent() {
    let mut tab = with_program(&["SETRANGE big 5000000 x\r\n", &"GET big\r\n".repeat(2), "SET done 1\r\n"].concat());
    tab.request(Request::Finish { client: PROGRAM });
    for _ in 0..2 {
        tab.wait();
        let bytes = std::mem::take(&mut tab.replies).len() as u32;
        assert_eq!((bytes / 1_000_000, tab.run("EXISTS done").as_str()), (5, ":0"));
        assert!(!tab.events.contains(&CLOSED));
        tab.request(Request::Delivered { client: PROGRAM, bytes });
    }
    tab.wait();
    assert_eq!(tab.run("EXISTS done"), "+OK :1");
    assert!(tab.events.contains(&CLOSED));
}

#[test]
fn a_failed_commit_refuses_a_programs_commands_and_closes_it() {
    let mut tab = with_program("SELECT 1\r\nSET k v\r\n");
    tab.fail_writes();
    assert_eq!(tab.settle().matches("-ERR not saved").count(), 2);
    assert!(tab.events.contains(&CLOSED));
}
