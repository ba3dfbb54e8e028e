//! ACL users in a saved workspace, and where we are stricter than Redis.

use glasskey_engine::{Engine, Options};
use glasskey_tests::harness::{Native, Session, Target};

#[test]
fn users_are_saved_without_their_passwords() {
    let native = Native::new(Options { journal: true, ..Options::default() });
    let engine = native.engine.clone();
    let mut session = Session::new(Box::new(native));
    for line in [
        r#"ACL SETUSER ann on >hunter2 %RW~* ~a) %R &( +@read -get "+select|'0" "(+set '~\"' &*)" ()"#,
        "ACL SETUSER \"\" on nopass +@all ~*",
        "ACL SETUSER gone",
        "CONFIG SET acl-pubsub-default allchannels requirepass hunter2",
        "ACL SETUSER default -rpush resetkeys ~l* %W~out",
        "AUTH \"\" any",
        "RPUSH list 1",
        "ACL SETUSER \"\" resetkeys ~list ~out %R~*",
        "SORT list GET w* STORE out",
        "ACL SETUSER \"\" resetkeys",
    ] {
        assert!(!session.show("", line).starts_with("(error)"), "{line}");
    }
    session.show("", "ACL DELUSER gone");
    let users = session.show("", "ACL LIST");
    let batch = engine.borrow_mut().take_journal().unwrap();
    engine.borrow_mut().begin_snapshot();
    let slices: Vec<_> = std::iter::from_fn(|| engine.borrow_mut().next_slice(100)).map(|slice| slice.bytes).collect();
    assert!(!String::from_utf8_lossy(&[slices.concat(), batch.bytes.clone()].concat()).contains("hunter2"));

    let replay = |engine: &mut Engine| engine.replay(&batch).unwrap();
    let load = |engine: &mut Engine| slices.iter().for_each(|slice| engine.load_slice(slice).unwrap());
    for restore in [&replay as &dyn Fn(&mut Engine), &load] {
        let native = Native::new(Options { seed: 9, ..Options::default() });
        let engine = native.engine.clone();
        restore(&mut engine.borrow_mut());
        let mut session = Session::new(Box::new(native));
        assert_eq!(session.show("", "PING"), "(error) NOAUTH Authentication required.");
        assert_eq!(session.show("", "AUTH hunter2"), "OK");
        assert_eq!(session.show("", "ACL LIST"), users);
        assert_eq!(session.show("", "LLEN out"), "(integer) 1");
        session.show("", "CONFIG SET requirepass \"\"");
        assert_eq!(session.show("new", "PING"), "PONG");
        engine.borrow_mut().clear(0);
        assert_eq!(session.show("", "ACL LIST"), r#"1) "user default on nopass sanitize-payload ~* &* +@all""#);
    }
}

#[test]
fn exec_checks_keys_again() {
    let mut session = Target::Native.start();
    for line in ["MULTI", "ACL SETUSER default resetkeys", "GET k"] {
        session.show("", line);
    }
    assert!(session.show("", "EXEC").ends_with("no permission to touch the specified keys"));
}

#[test]
fn a_first_argument_has_no_spaces() {
    assert!(Target::Native.start().show("", "ACL SETUSER ann \"+select|a b\"").ends_with("Syntax error"));
}

#[test]
fn passwords_come_from_the_host() {
    let mut session =
        Session::new(Box::new(Native::new(Options { entropy: |bytes| bytes.fill(0xa5), ..Options::default() })));
    assert_eq!(session.show("", "ACL GENPASS 9"), "\"a5a\"");
}
