//! What a transcript cannot show of streams: reloading, the passing of minutes, and the reply limit.

use glasskey_engine::{Engine, Options};
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::{Native, Session};
use std::cell::RefCell;
use std::rc::Rc;

fn call(session: &mut Session, line: &str) -> Value {
    session.call("", &line.split(' ').collect::<Vec<_>>())
}

fn start(options: Options) -> (Rc<RefCell<Engine>>, Session) {
    let native = Native::new(Options { journal: true, ..options });
    (native.engine.clone(), Session::new(Box::new(native)))
}

#[test]
fn a_reload_keeps_what_a_replica_is_not_told() {
    let (engine, mut original) = start(Options::default());
    (1..=6).for_each(|ms| _ = call(&mut original, &format!("XADD s {ms} a 1")));
    for line in [
        "XGROUP CREATE s g 0",
        "XREADGROUP GROUP g ann STREAMS s >",
        "XREADGROUP GROUP g ann COUNT 2 STREAMS s 0",
        "XAUTOCLAIM s g bob 600000 0",
        "XACK s g 2",
        "XTRIM s MINID ~ 3 ACKED",
        "XDEL s 6",
        "XDELEX s DELREF IDS 1 6",
        "XCLAIM s g ann 0 5 3 4 TIME 7",
    ] {
        assert!(!matches!(call(&mut original, line), Value::Error(_)), "{line}");
        original.wait(10);
    }
    let expected = call(&mut original, "XINFO STREAM s FULL");
    let batch = engine.borrow_mut().take_journal().unwrap();
    engine.borrow_mut().begin_snapshot();
    let slice = engine.borrow_mut().next_slice(usize::MAX).unwrap();
    for from_journal in [true, false] {
        let (engine, mut copy) = start(Options { seed: 9, ..Options::default() });
        copy.wait(3_600_000);
        if from_journal { engine.borrow_mut().replay(&batch) } else { engine.borrow_mut().load_slice(&slice.bytes) }
            .unwrap();
        assert_eq!(call(&mut copy, "XINFO STREAM s FULL"), expected);
        let claimed = call(&mut copy, "XREADGROUP GROUP g cy CLAIM 0 STREAMS s >");
        let ids = claimed.items()[0].items()[1].items().iter().map(|entry| entry.items()[0].bytes().unwrap());
        assert_eq!(ids.collect::<Vec<_>>(), [b"5-0", b"3-0", b"4-0", b"1-0"]);
    }
}

#[test]
fn a_message_is_forgotten_after_the_duration() {
    let (_, mut session) = start(Options::default());
    let first = call(&mut session, "XADD s IDMP shop m * a 1");
    session.wait(99_000);
    assert_eq!(call(&mut session, "XADD s IDMP shop m * a 1"), first);
    session.wait(2_000);
    let info = call(&mut session, "XINFO STREAM s");
    assert_eq!(info.items()[20..22], [Value::Bulk(b"iids-tracked".into()), Value::Integer(0)]);
    assert_ne!(call(&mut session, "XADD s IDMP shop m * a 1"), first);
}

#[test]
fn repeating_an_entry_cannot_pass_the_reply_limit() {
    let (engine, mut session) = start(Options { data_limit: 100_000, ..Options::default() });
    call(&mut session, &format!("XADD s 1 a {}", "x".repeat(10_000)));
    call(&mut session, "XGROUP CREATE s g 0");
    for line in [
        "XCLAIM s g ann 0 1 1 1 1 1 1 FORCE",
        "XREADGROUP GROUP g ann STREAMS s s s s s s 0 0 0 0 0 0",
        "XREADGROUP GROUP g ann CLAIM 0 STREAMS s s s s s s > > > > > >",
    ] {
        let reply = call(&mut session, line);
        assert_eq!(reply, Value::Error(b"ERR reply is larger than the reply limit of 50000 bytes".into()), "{line}");
    }
    let (other, mut copy) = start(Options::default());
    other.borrow_mut().replay(&engine.borrow_mut().take_journal().unwrap()).unwrap();
    assert_eq!(call(&mut copy, "XINFO STREAM s FULL"), call(&mut session, "XINFO STREAM s FULL"));
}
