//! Commands with so many arguments that work which grew with their square would not end.

use glasskey_engine::{Database, Engine, Options, Value};
use glasskey_protocol::resp::encode_command;

const MANY: usize = 200_000;

/// A command's first words, then those that `each` makes of every name.
fn long(start: &str, each: fn(&str) -> String) -> Vec<String> {
    let rest: Vec<_> = (0..MANY).map(|number| each(&format!("k{number:06}"))).collect();
    format!("{start} {}", rest.join(" ")).split(' ').map(String::from).collect()
}

#[test]
fn many_awaited_keys_are_written_at_once() {
    let mut engine = Engine::new(Options::default());
    let (waiter, writer) = (engine.connect(None), engine.connect(None));
    let mut send = |client, words: &[String]| {
        let mut bytes = Vec::new();
        encode_command(words, &mut bytes);
        engine.receive(client, &bytes, 0);
    };
    send(waiter, &[long("BLPOP jobs", str::to_string), vec!["0".into()]].concat());
    send(writer, &long("MSET", |key| format!("{key} x")));
    send(writer, &["RPUSH", "jobs", "mail"].map(String::from));
    let mut heard = Vec::new();
    engine.drain_output(|output| heard.push(output.bytes.to_vec()));
    assert!(heard.contains(&b"*2\r\n$4\r\njobs\r\n$4\r\nmail\r\n".to_vec()));
}

#[test]
fn a_user_has_many_rules() {
    let mut db = Database::default();
    let rules =
        long("ACL SETUSER ann on +get +publish", |name| format!("~{name} &{name} +select|{name} #{:0>64}", &name[1..]));
    db.call(&rules).unwrap();
    for command in [&["GET", "k199999"][..], &["PUBLISH", "k199999", "hi"], &["SELECT", "k199999"]] {
        assert_eq!(db.call(&[&["ACL", "DRYRUN", "ann"], command].concat()).unwrap().bytes(), Some(&b"OK"[..]));
    }
    assert_eq!(db.call(&["ACL", "GETUSER", "ann"]).unwrap().items()[3].items().len(), MANY);
}

#[test]
fn the_first_overlap_among_many_prefixes_is_named() {
    let mut words = long("CLIENT TRACKING ON BCAST", |name| format!("PREFIX {name}"));
    assert!(Database::default().call(&words).is_ok());
    words.extend(["PREFIX", "k199999x", "PREFIX", "k19999"].map(String::from));
    let error = Database::default().call(&words).unwrap_err().to_string();
    assert!(error.starts_with("ERR Prefix 'k199990' overlaps with another provided prefix 'k19999'."), "{error}");
}

#[test]
fn members_are_drawn_from_a_table_that_was_sized_for_repeats() {
    let mut db = Database::default();
    db.call(&long("SADD tags", |_| "same".into())).unwrap();
    let drawn = db.call(&["SRANDMEMBER", "tags", "-60000"]).unwrap();
    assert_eq!(drawn.items(), vec![Value::Bulk(b"same".to_vec()); 60_000]);
}
