//! A pattern and some text. The first byte says whose: a glob, Lua's, ARGREP's regular expression, or ACL rules.

use crate::server::{Server, is_error};
use crate::targets::lua;
use crate::{SEPARATOR, first_parts, material};
use glasskey_engine::glob::{self, Glob};
use glasskey_protocol::resp::Value;

pub fn check(input: &[u8]) {
    let Some((kind, rest)) = input.split_first() else { return };
    let [pattern, text, replacement] = first_parts(rest);
    check_glob(pattern, text);
    match kind {
        b'l' => lua::run_briefly(LUA, &[pattern, text, replacement]),
        b'r' => regex(pattern, text),
        b'a' => rules(pattern, text),
        _ => {}
    }
}

fn check_glob(pattern: &[u8], text: &[u8]) {
    let is_match = glob::matches(pattern, text);
    assert_eq!(Glob::unchecked(pattern, false).matches(text), is_match);
    Glob::unchecked(pattern, true).matches(text);
    if pattern.len() < 100 && !pattern.is_empty() {
        let is_there = text.windows(pattern.len()).any(|window| window.eq_ignore_ascii_case(pattern));
        assert_eq!(Glob::containing(pattern).matches(text), is_there);
    }
    if pattern.len() * text.len() < 2000 && !text.is_empty() {
        assert_eq!(by_table(pattern, text), is_match);
    }
    let literal: Vec<u8> = text.iter().flat_map(|&byte| [b'\\', byte]).collect();
    assert!(glob::matches(&literal, text));
}

/// Matches another way: by every length of text that each beginning of the pattern can take. Only one item at a time is
/// left to the real matcher.
fn by_table(mut pattern: &[u8], text: &[u8]) -> bool {
    let mut reached: Vec<_> = (0..=text.len()).map(|length| length == 0).collect();
    while let Some(item) = pattern.split_off(..item_length(pattern)).filter(|item| !item.is_empty()) {
        if item == b"*" {
            (1..=text.len()).for_each(|length| reached[length] |= reached[length - 1]);
        } else {
            let steps = text.chunks(1).zip(&reached).map(|(byte, &before)| before && glob::matches(item, byte));
            reached = [false].into_iter().chain(steps).collect();
        }
    }
    reached[text.len()]
}

fn item_length(pattern: &[u8]) -> usize {
    let mut at = match pattern {
        [b'[', b'^', ..] => 2,
        [b'[', ..] => 1,
        [b'\\', _, ..] => return 2,
        _ => return pattern.len().min(1),
    };
    loop {
        at += match pattern[at..] {
            [] => return at,
            [b'\\', _, ..] => 2,
            [b']', ..] => return at + 1,
            [_, b'-', _, ..] => 3,
            _ => 1,
        };
    }
}

const LUA: &str = "
    local pattern, text, replacement = ARGV[1], ARGV[2], ARGV[3]
    local ok, first, last = pcall(string.find, text, pattern)
    if ok and first then
        assert(first >= 1 and last <= #text and last >= first - 1)
        assert(string.find(text, pattern, first) == first)
    end
    local ok, same = pcall(string.gsub, text, pattern, '%0')
    assert(not ok or same == text)
    pcall(string.gsub, text, pattern, replacement)
    pcall(function() for _ in string.gmatch(text, pattern) do end end)
    pcall(string.format, pattern, text, replacement, 1.5)
    return tonumber(pattern)";

fn regex(pattern: &[u8], text: &[u8]) {
    let mut server = Server::new();
    server.ask("ARSET key 0 $", &[text]);
    let found = server.ask("ARGREP key 0 0 RE $", &[pattern]);
    server.ask("ARGREP key 0 0 RE $ NOCASE", &[pattern]);
    if pattern.iter().all(u8::is_ascii_alphanumeric) && !is_error(&found) {
        assert_eq!(found, server.ask("ARGREP key 0 0 MATCH $", &[pattern]));
    }
}

/// A user comes back from a snapshot as it was, and a rule that is refused leaves none.
fn rules(rules: &[u8], key: &[u8]) {
    let (mut server, mut reopened) = (Server::new(), Server::new());
    let words: Vec<_> =
        [&b"ACL"[..], b"SETUSER", b"ann"].into_iter().chain(rules.split(|&byte| byte == b'\t')).collect();
    if is_error(&server.call(&words)) {
        return assert_eq!(server.ask("ACL GETUSER ann", &[]), Value::Nil);
    }
    server.engine.begin_snapshot();
    reopened.engine.load_slice(&server.engine.next_slice(1 << 20).unwrap().bytes).unwrap();
    for line in ["ACL LIST", "ACL DRYRUN ann GET $", "ACL DRYRUN ann SET $ 1", "ACL DRYRUN ann PUBLISH $ 1"] {
        assert_eq!(reopened.ask(line, &[key]), server.ask(line, &[key]));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed =
        |kind: &str, pattern: &[u8]| [&[kind.as_bytes(), pattern].concat()[..], b"user:(12) a", b"%1"].join(SEPARATOR);
    let mut seeds: Vec<_> = ["u*:?*", "*[^a-c]\\)*a", "[\\]u]*"].map(|pattern| seed("g", pattern.as_bytes())).into();
    seeds.extend(
        ["^(%a+):%b()", "%f[%w]()[^%s-]-%d?", "(.)%1*$", "%-5.2s%q%g", "0x1p-2"].map(|it| seed("l", it.as_bytes())),
    );
    for words in material::paragraphs().iter().flat_map(|paragraph| material::commands(paragraph)) {
        match &words[..] {
            [_, name, _, rules @ ..] if name == b"SETUSER" => seeds.push(seed("a", &rules.join(&b'\t'))),
            [.., kind, pattern] if kind == b"RE" => seeds.push(seed("r", pattern)),
            _ => {}
        }
    }
    seeds
}
