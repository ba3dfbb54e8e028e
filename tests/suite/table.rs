//! Each row of our command table against the real server's COMMAND INFO.

use glasskey_engine::table::flags::{self, acl, names_of};
use glasskey_engine::table::{self, Begin, Keys, Row};
use glasskey_protocol::resp::Value;
use glasskey_protocol::syntax;
use glasskey_tests::harness::Target;

#[test]
fn rows_match_command_info() {
    let mut redis = Target::Redis.start();
    let mut wrong = Vec::new();
    for row in table::rows() {
        let reply = redis.call("", &["COMMAND", "INFO", row.name]);
        let [_, arity, flags, _, _, _, categories, tips, specs, _] = reply.items()[0].items() else {
            panic!("Redis has no {}", row.name);
        };
        // Redis derives this flag, and the first and last key, from the key specifications.
        let real_flags = flat(flags).replace("movablekeys", "");
        let specs: Vec<_> = specs.items().iter().map(without_notes).collect();
        let real = [flat(arity), real_flags, flat(categories).replace('@', ""), flat(tips), specs.join(" ")];
        let differing = real.into_iter().zip(facts(row)).filter(|(a, b)| a.split_whitespace().ne(b.split_whitespace()));
        wrong.extend(differing.map(|(real, ours)| format!("{}\n- {real}\n+ {ours}", row.name)));
    }
    assert!(wrong.is_empty(), "- real, + ours\n{}", wrong.join("\n"));
}

#[test]
fn every_syntax_parses() {
    for row in table::rows() {
        assert!(syntax::parse(row.syntax).is_ok(), "{}: {}", row.name, row.syntax);
    }
}

fn facts(row: &Row) -> [String; 5] {
    let specs: Vec<_> = row.keys.iter().map(spec).collect();
    let flags = names(row.flags & !flags::MOVABLEKEYS, flags::FLAG_NAMES);
    [row.arity.to_string(), flags, names(row.categories(), acl::NAMES), row.tips.into(), specs.join(" ")]
}

fn names(bits: u32, all: &'static [&'static str]) -> String {
    names_of(bits, all).collect::<Vec<_>>().join(" ")
}

fn spec(keys: &Keys) -> String {
    let Keys { begin, last, step, share, .. } = *keys;
    let search = match begin {
        Begin::At(index) => format!("index spec index {index}"),
        Begin::After(keyword, from) => format!("keyword spec keyword {keyword} startfrom {from}"),
        Begin::Unknown => "unknown spec".into(),
    };
    let find = match begin {
        Begin::Unknown => "unknown spec".into(),
        _ if keys.counted => format!("keynum spec keynumidx 0 firstkey 1 keystep {step}"),
        _ => format!("range spec lastkey {last} keystep {step} limit {share}"),
    };
    format!("flags {} begin_search type {search} find_keys type {find}", names(keys.flags, flags::KEY_FLAG_NAMES))
}

fn without_notes(spec: &Value) -> String {
    let fields = spec.items().chunks(2).filter(|field| field[0].bytes() != Some(b"notes"));
    flat(&Value::Array(fields.flatten().cloned().collect()))
}

/// Every string and number in a reply, between spaces.
fn flat(value: &Value) -> String {
    match (value, value.bytes()) {
        (Value::Integer(number), _) => number.to_string(),
        (_, Some(text)) => String::from_utf8_lossy(text).into(),
        _ => value.items().iter().map(flat).collect::<Vec<_>>().join(" "),
    }
}
