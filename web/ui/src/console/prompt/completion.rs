//! What could be typed at the caret, and what the command there still lacks.

use super::lines::{Line, arguments};
use crate::commands::{Catalog, LOCAL};
use glasskey_protocol::Bytes;
use glasskey_protocol::hint::hint;
use glasskey_protocol::syntax::{Kind, Node};
use glasskey_protocol::view::{CommandDoc, Name, NamesQuery, Source};
use glasskey_protocol::words::{self, Escapes, SplitError};
use std::ops::Range;

/// The grammar is followed for this many words of a command, which keeps typing in a huge one quick.
pub const MOST_WORDS: usize = 200;

#[derive(Debug, Default)]
pub struct Completion<'a> {
    /// The text that a candidate replaces: the word at the caret, or nothing between words.
    pub span: Range<usize>,
    /// What that word says before the caret.
    pub typed: Vec<u8>,
    pub candidates: Vec<Candidate<'a>>,
    /// The live names that belong here.
    pub wanted: Option<NamesQuery>,
    /// The arguments still to come after the last word.
    pub hint: String,
    /// Where the command ends.
    pub end: usize,
    pub command: Option<&'a CommandDoc>,
    is_repeated: bool,
}

#[derive(Debug, Default)]
pub struct Candidate<'a> {
    /// As it is to be typed.
    pub word: String,
    pub command: Option<&'a CommandDoc>,
    /// A key's type; otherwise empty.
    pub kind: String,
}

fn plain<'a>(word: &str) -> Candidate<'a> {
    Candidate { word: word.into(), ..Candidate::default() }
}

impl<'a> Completion<'a> {
    pub fn at(caret: usize, text: &str, lines: &[Line], catalog: &'a Catalog, db: u32) -> Self {
        let line = lines.iter().find(|line| caret <= line.span.end);
        let Some(line) = line.filter(|line| !line.is_remark && line.words.len() <= MOST_WORDS) else {
            return Self::default();
        };
        let is_repeated = line.count.is_some();
        let mut found = Self { span: caret..caret, end: line.span.end, is_repeated, ..Self::default() };
        let all = arguments(&line.words);
        let mut key = None;
        if let Some((command, grammar, args)) = catalog.resolve(&all) {
            let whole = hint(&grammar, args);
            key = whole.read.iter().position(|leaf| leaf.is_key()).map(|at| args[at]);
            (found.hint, found.command) = (whole.text, Some(command));
        }

        let index = line.words.partition_point(|word| word.span.end < caret);
        match (line.words.get(index), line.fault) {
            (_, Some(SplitError::Glued(quote))) if quote < caret => return found,
            _ if line.count.as_ref().is_some_and(|count| caret <= count.end) => return found,
            (Some(word), _) if word.span.start == caret => return found,
            (Some(word), _) if word.span.start < caret => {
                // A quote that has not been closed yet takes in the words after it, which must stay.
                let is_whole = words::read_word(text.as_bytes(), word.span.start).1.is_none();
                found.span = word.span.start..if is_whole { word.span.end } else { caret };
                found.typed = words::read_word(&text.as_bytes()[..caret], word.span.start).0.bytes;
            }
            _ => {}
        }
        found.gather(catalog, &all[..index], key, db);
        found
    }

    /// `key` is the command's first key, which may be after the caret.
    fn gather(&mut self, catalog: &'a Catalog, before: &[&[u8]], key: Option<&[u8]>, db: u32) {
        match before {
            [] => {
                self.add_commands(catalog, b"");
                self.candidates.extend(LOCAL.iter().filter(|_| !self.is_repeated).map(|name| plain(name)));
            }
            [help, topic @ ..] if help.eq_ignore_ascii_case(b"help") => {
                if topic.is_empty() {
                    self.candidates.extend(catalog.groups().iter().map(|group| plain(&format!("@{group}"))));
                }
                self.add_commands(catalog, &topic.join(&b'|'));
            }
            [name] => self.add_commands(catalog, name),
            _ => {}
        }
        if let Some((command, grammar, args)) = catalog.resolve(before) {
            let so_far = hint(&grammar, args);
            for leaf in so_far.next {
                match leaf {
                    Node::Token(token) if !token.is_empty() => self.candidates.push(plain(token)),
                    Node::Argument { name, .. } if name == "command" || name == "command-name" => {
                        self.add_commands(catalog, b"");
                    }
                    Node::Argument { name, kind } => {
                        self.candidates.extend(usual_values(command, name, *kind).split_terminator(' ').map(plain));
                        if self.wanted.is_none()
                            && let Some((source, within)) = source(command, name, *kind, key, args, &so_far.read)
                        {
                            let within = within.into_iter().flatten().map(Bytes::from).collect();
                            let prefix = if source.ignores_case() {
                                self.typed.to_ascii_lowercase()
                            } else {
                                self.typed.clone()
                            };
                            self.wanted = Some(NamesQuery { db, source, within, prefix: prefix.into(), cursor: 0 });
                        }
                    }
                    _ => {}
                }
            }
        }
        let typed = &self.typed;
        let begins =
            |word: &str| word.as_bytes().get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
        self.candidates.retain(|candidate| begins(&candidate.word));
        if let Some(exact) = self.candidates.iter().position(|candidate| candidate.word.len() == typed.len()) {
            self.candidates[..=exact].rotate_right(1);
        }
    }

    fn add_commands(&mut self, catalog: &'a Catalog, parent: &[u8]) {
        let named =
            |(name, command): (&str, _)| Candidate { command: Some(command), ..plain(&name.to_ascii_uppercase()) };
        self.candidates.extend(catalog.under(parent).map(named));
    }

    /// Adds the answer to [`Self::wanted`].
    pub fn add_names(&mut self, names: &[Name]) {
        for name in names {
            // Unquoted, a name with `{i}` in it would be filled in.
            let word = match self.is_repeated && name.bytes.contains(&b'{') {
                true => words::double_quoted(&name.bytes, Escapes::Readable),
                false => words::quote(&name.bytes),
            };
            let at = if name.bytes == self.typed && !name.misfit { 0 } else { self.candidates.len() };
            self.candidates.insert(at, Candidate { word, command: None, kind: name.kind.clone() });
        }
    }
}

/// The values, separated by spaces, that an argument often or always has but that the grammar does not list.
fn usual_values(command: &CommandDoc, argument: &str, kind: Kind) -> &'static str {
    match (&*command.name, argument) {
        ("scan", "type") => "string list hash set zset stream array",
        ("bitfield" | "bitfield_ro", "encoding") => "u1 u4 u8 u16 u32 i8 i16 i32 i64",
        ("xread", "id") => "$ 0 +",
        ("xreadgroup", "id") => "> 0",
        ("acl|setuser", "rule") => "on off nopass allkeys allchannels allcommands nocommands reset",
        ("xrange" | "xrevrange" | "xpending", "start") => "-",
        ("xrange" | "xrevrange" | "xpending", "end") => "+",
        (_, "min") if kind == Kind::Float => "-inf",
        (_, "max") if kind == Kind::Float => "+inf",
        _ => "",
    }
}

/// The type of the keys that a group of commands works on.
fn key_type(group: &str) -> Option<&str> {
    match group {
        "string" | "bitmap" | "hyperloglog" | "redis-cell" => Some("string"),
        "sorted-set" | "geo" => Some("zset"),
        "bf" => Some("MBbloom--"),
        "list" | "hash" | "set" | "stream" | "array" => Some(group),
        _ => None,
    }
}

type Within<'a> = [Option<&'a [u8]>; 2];

/// Where the names for an argument are. `read` says what each of the `args` before it is.
fn source<'a>(
    command: &'a CommandDoc,
    argument: &str,
    kind: Kind,
    key: Option<&'a [u8]>,
    args: &[&'a [u8]],
    read: &[&Node],
) -> Option<(Source, Within<'a>)> {
    let earlier = |wanted: &str| {
        read.iter().rposition(|leaf| matches!(leaf, Node::Argument { name, .. } if name == wanted)).map(|at| args[at])
    };
    let (source, within) = match argument {
        _ if kind == Kind::Key => (Source::Keys, key_type(&command.group).map(str::as_bytes)),
        "field" | "member" | "member1" | "member2" => (Source::Elements, key),
        "group" => (Source::Groups, key),
        "consumer" => return Some((Source::Consumers, [earlier("group"), key])),
        "channel" => (Source::Channels, None),
        "shardchannel" => (Source::ShardChannels, None),
        "username" => (Source::Users, None),
        "category" => (Source::Categories, None),
        "function" => (Source::Functions, None),
        "library-name" | "library-name-pattern" => (Source::Libraries, None),
        "section" => (Source::Sections, None),
        "parameter" => (Source::Settings, None),
        "value" => (Source::Choices, Some(earlier("parameter")?)),
        _ => return None,
    };
    Some((source, [within, None]))
}

#[cfg(test)]
mod tests {
    use super::super::lines::lines;
    use super::*;
    use crate::commands::catalog::tests::catalog;

    /// The caret is at the `|`, or else at the end.
    fn at<'a>(marked: &str, catalog: &'a Catalog) -> Completion<'a> {
        let text = marked.replace('|', "");
        Completion::at(marked.find('|').unwrap_or(text.len()), &text, &lines(&text), catalog, 0)
    }

    #[test]
    fn completes_commands_subcommands_options_and_topics() {
        let catalog = catalog();
        for (text, expected) in [
            ("se", "SET SETRANGE SETEX"),
            ("setex", "SETEX"),
            ("Object e", "ENCODING"),
            ("set k v EX 5 ", "NX XX"),
            ("set k v n| EX 5", "NX"),
            ("help @str", "@stream @string"),
            ("10 setr", "SETRANGE"),
            ("hg|\nSET k v", "HGET"),
            ("xreadgroup GROUP g c STREAMS s ", "> 0"),
            ("", ""),
            ("  ", ""),
            ("1|0 set", ""),
            ("|set", ""),
            ("# se", ""),
            ("set n", ""),
            ("set \"k\"v n", ""),
            ("键", ""),
            ("nothing ", ""),
        ] {
            let words: Vec<_> = at(text, &catalog).candidates.into_iter().map(|candidate| candidate.word).collect();
            assert_eq!(words.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn asks_for_the_names_that_belong_at_the_caret() {
        let catalog = catalog();
        for (text, source, expected, replaced) in [
            ("hget us|er f", Source::Keys, "hash us", 5..9),
            ("object encoding ", Source::Keys, r#""""#, 16..16),
            (r#"hget "a b\x00"#, Source::Keys, r#"hash "a b\x00""#, 5..13),
            ("hget 'a| f", Source::Keys, "hash a", 5..7),
            (r#"hget "a| "f""#, Source::Keys, "hash a", 5..7),
            ("3 hget \"a b\" 名", Source::Elements, "\"a b\" 名", 13..16),
            ("xreadgroup GROUP m", Source::Groups, "m", 17..18),
            ("xreadgroup GROUP g w| STREAMS s >", Source::Consumers, "g s w", 19..20),
            ("config set a 1 B Y", Source::Choices, "B y", 17..18),
        ] {
            let found = at(text, &catalog);
            let query = found.wanted.expect(text);
            let asked = words::join(&[query.within, vec![query.prefix]].concat());
            assert_eq!((query.source, &*asked, found.span), (source, expected, replaced), "{text}");
        }
        assert_eq!(at("set k v", &catalog).wanted, None);
    }

    #[test]
    fn names_are_quoted_as_needed() {
        let catalog = catalog();
        let name = |bytes: &[u8]| Name { bytes: Bytes::from(bytes), kind: String::new(), misfit: false };
        let names = [&b"a b"[..], b"\x80", "臺南".as_bytes(), b"u{i}", b""].map(name);
        for (text, expected) in
            [("hget ", r#""" "a b" "\x80" 臺南 u{i}"#), ("2 hget ", r#""" "a b" "\x80" 臺南 "u{i}""#)]
        {
            let mut found = at(text, &catalog);
            found.add_names(&names);
            assert_eq!(found.candidates.iter().map(|found| &*found.word).collect::<Vec<_>>().join(" "), expected);
        }
    }

    #[test]
    fn hints_at_what_the_carets_command_still_lacks() {
        let catalog = catalog();
        for (text, hint, end) in [
            ("set", "key value [NX|XX] [EX seconds]", 3),
            ("set k \"an open quo", "[NX|XX] [EX seconds]", 18),
            ("5 object encoding ", "key", 18),
            ("set k v\nhg|et k\nset", "field", 14),
        ] {
            let found = at(text, &catalog);
            assert_eq!((&*found.hint, found.end), (hint, end), "{text}");
        }
    }
}
