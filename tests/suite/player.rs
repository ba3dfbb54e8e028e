//! The player itself: it must notice what is wrong, or every script passes for nothing.

use glasskey_tests::harness::{Target, script};

const RECORDED: &str = r#"# A queue.
bob> BLPOP q 0
(no reply)
> RPUSH q "a b"
(integer) 1
bob<
1) "q"
2) "a b"

> BLPOP q 0.01
(nil)
@raw
> "PING\r\nQUIT\r\n"
PONG
OK
(connection closed)
"#;

#[test]
fn records_replies_and_later_arrivals() {
    let commands =
        "# A queue.\nbob> BLPOP q 0\n> RPUSH q \"a b\"\nstale\n\n> BLPOP q 0.01\n@raw\n> \"PING\\r\\nQUIT\\r\\n\"";
    let record = |text| script::record("t", text, &mut Target::Redis.start()).unwrap();
    assert_eq!(record(commands), RECORDED);
    assert_eq!(record(RECORDED), RECORDED);
    assert_eq!(record("SET k v\nGET k"), "> SET k v\nOK\n> GET k\n\"v\"\n");
}

#[test]
fn reports_wrong_missing_and_unshown_replies() {
    let text = "bob> BLPOP q 0\n(no reply)\n> RPUSH q a\n(integer) 2\n> PING\n(no reply)\n> PING\n";
    let expected = [
        "t:3: > RPUSH q a\n- (integer) 2\n+ (integer) 1\n",
        "t:3: > RPUSH q a\n+ bob<\n+ 1) \"q\"\n+ 2) \"a\"\n",
        "t:5: > PING\n- (no reply)\n+ PONG\n",
        "t:7: > PING\n+ PONG\n",
    ];
    assert_eq!(script::check("t", text, &mut Target::Redis.start()), expected);
}
