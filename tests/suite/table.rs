//! Our command table, as COMMAND gives it, against the real server's.

use glasskey_engine::table::{self, flags};
use glasskey_protocol::resp::Value;
use glasskey_protocol::syntax;
use glasskey_tests::harness::Target;

#[test]
fn command_info_matches() {
    let mut servers = [Target::Redis.start(), Target::Native.start()];
    let mut wrong = Vec::new();
    for protocol in ["2", "3"] {
        servers.iter_mut().for_each(|server| _ = server.call("", &["HELLO", protocol]));
        for row in table::rows().iter().filter(|row| !row.is(flags::MODULE)) {
            let replies = servers.each_mut().map(|server| server.call("", &["COMMAND", "INFO", row.name]));
            let [real, ours] = replies.map(|reply| outline(&reply.items()[0]));
            if real != ours {
                wrong.push(format!("- {real}\n+ {ours}"));
            }
        }
    }
    assert!(wrong.is_empty(), "- real, + ours\n{}", wrong.join("\n"));
}

#[test]
fn every_syntax_parses() {
    for row in table::rows() {
        assert!(syntax::parse(row.syntax).is_ok(), "{}: {}", row.name, row.syntax);
    }
}

#[test]
fn command_docs_spell_the_same_arguments() {
    let mut servers = [Target::Redis.start(), Target::Native.start()];
    for name in ["set", "zadd", "sort", "zrange", "blmpop", "hello", "client|tracking", "command|list", "bitfield_ro"] {
        let replies = servers.each_mut().map(|server| server.call("", &["COMMAND", "DOCS", name]));
        let [real, ours] = replies.map(|reply| arguments(&reply.items()[1]));
        assert_eq!(ours, real, "{name}");
    }
}

/// A command's description, with each value's type. Its subcommands come in no order, and have rows of their own.
fn outline(info: &Value) -> String {
    let Some((subcommands, facts)) = info.items().split_last() else { return "no such command".into() };
    let mut names: Vec<_> = subcommands.items().iter().map(|info| typed(&info.items()[0])).collect();
    names.sort();
    let facts: Vec<_> = facts.iter().map(typed).collect();
    format!("{} {}{names:?}", facts.join(" "), &format!("{subcommands:?}")[..3])
}

/// The notes of a key specification are prose, and are left out.
fn typed(value: &Value) -> String {
    let kind: String = format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect();
    match (value, value.bytes()) {
        (Value::Integer(number), _) => number.to_string(),
        (_, Some(text)) => format!("{kind}:{}", String::from_utf8_lossy(text)),
        (Value::Map(pairs), _) => {
            let facts = pairs.iter().filter(|(name, _)| name.bytes() != Some(b"notes"));
            format!("{:?}", facts.map(|(name, value)| [typed(name), typed(value)]).collect::<Vec<_>>())
        }
        _ => {
            let notes = if field(value, "notes").is_some() { 2 } else { 0 };
            format!("{kind}[{}]", value.items()[notes..].iter().map(typed).collect::<Vec<_>>().join(" "))
        }
    }
}

fn field<'a>(map: &'a Value, name: &str) -> Option<&'a Value> {
    map.items().chunks_exact(2).find(|pair| pair[0].bytes() == Some(name.as_bytes())).map(|pair| &pair[1])
}

/// All that a hint is built from, but the arguments' names.
fn arguments(docs: &Value) -> String {
    let each = field(docs, "arguments").map_or(&[][..], Value::items).iter().map(|argument| {
        let facts = ["type", "token", "flags"].into_iter().filter_map(|name| field(argument, name)).map(typed);
        format!("({} {})", facts.collect::<Vec<_>>().join(" "), arguments(argument))
    });
    each.collect()
}
