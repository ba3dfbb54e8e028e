//! One failed command, read against its grammar, and the form that advice on it takes.

use crate::commands::title;
use crate::console::Command;
use crate::i18n::Language;
use crate::readable::whole_characters;
use glasskey_protocol::hint::hint;
use glasskey_protocol::message::KeyFact;
use glasskey_protocol::syntax::{self, Kind, Node};
use glasskey_protocol::view::CommandDoc;
use glasskey_protocol::words;

/// Reading takes time that grows with the square of the words, and repairs read many variants.
const MOST_WORDS: usize = 32;
const LONGEST_QUOTED: usize = 60;
/// Added to a grammar, so that a command is whole when this may come next.
const END: &str = "\n";

#[derive(Debug, Default, PartialEq)]
pub struct Advice {
    /// Prose and code by turns, prose first.
    pub parts: Vec<String>,
    /// Lines to offer at the prompt.
    pub fixes: Vec<String>,
}

/// In `template`, code is between backquotes and `$1` to `$9` stand for `values`, which are never read as markup.
pub fn say(template: &str, values: &[&str]) -> Advice {
    let fill = |part: &str| {
        let mut pieces = part.split('$');
        let mut filled = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.bytes().next().and_then(|digit| values.get(usize::from(digit.wrapping_sub(b'1')))) {
                Some(value) => filled.extend([value, &piece[1..]]),
                None => filled.extend(["$", piece]),
            }
        }
        filled
    };
    Advice { parts: template.split('`').map(fill).collect(), fixes: Vec::new() }
}

impl Advice {
    pub fn offer(mut self, fix: Option<Command>) -> Self {
        self.fixes.extend(fix.map(|fix| words::join(&fix)).filter(|line| !self.fixes.contains(line)));
        self
    }

    /// Offers `pattern`, in which each `_` stands for the next of `values`.
    pub fn suggest(self, pattern: &str, values: &[&[u8]]) -> Self {
        self.offer(Some(spell(pattern, values)))
    }

    pub fn then(mut self, mut next: Self) -> Self {
        let mut joint = self.parts.pop().unwrap_or_default();
        if joint.ends_with(['.', '?', ':']) {
            joint.push(' ');
        }
        next.parts[0].insert_str(0, &joint);
        self.parts.append(&mut next.parts);
        self.fixes.append(&mut next.fixes);
        self
    }
}

pub fn spell(pattern: &str, values: &[&[u8]]) -> Command {
    let mut values = values.iter().copied();
    let word = |word: &str| if word == "_" { values.next().unwrap_or_default().to_vec() } else { word.into() };
    pattern.split_ascii_whitespace().map(word).collect()
}

/// A word as it would be typed, cut short if it is long.
pub fn shown(word: &[u8]) -> String {
    if word.len() > LONGEST_QUOTED {
        words::quote(whole_characters(&word[..LONGEST_QUOTED])) + "…"
    } else {
        words::quote(word)
    }
}

pub fn text(word: &[u8]) -> &str {
    str::from_utf8(word).unwrap_or_default()
}

pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// As Redis reads one, but of any size: with no plus sign and no leading zero.
pub fn is_integer(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    word == b"0" || matches!(digits, [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit)
}

pub fn float(word: &[u8]) -> Option<f64> {
    text(word).parse().ok().filter(|number: &f64| !number.is_nan())
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub words: &'a [Vec<u8>],
    pub error: &'a str,
    /// Its keys that existed when it failed. None if it never ran, or was too long for the engine to say.
    pub keys: Option<&'a [KeyFact]>,
    pub commands: &'a [CommandDoc],
    pub language: Language,
}

/// How far some words follow the grammar of their command.
pub struct Reading {
    pub grammar: Node,
    /// What each word may be, up to and including the first that is none of these. Empty for the command's name.
    pub roles: Vec<Vec<Node>>,
    pub stray: Option<usize>,
    /// The required arguments that are still to come.
    pub missing: String,
}

impl Reading {
    pub fn argument(&self, at: usize) -> Option<(&str, Kind)> {
        self.roles.get(at)?.iter().rev().find_map(|role| match role {
            Node::Argument { name, kind } => Some((name.as_str(), *kind)),
            _ => None,
        })
    }

    /// Whether `word` would be read as an option in this place.
    pub fn is_token(&self, at: usize, word: &[u8]) -> bool {
        self.tokens(at).iter().any(|token| token.as_bytes().eq_ignore_ascii_case(word))
    }

    pub fn tokens(&self, at: usize) -> Vec<&str> {
        let roles = self.roles.get(at).into_iter().flatten();
        roles.filter_map(|role| if let Node::Token(token) = role { Some(token.as_str()) } else { None }).collect()
    }
}

impl<'a> Case<'a> {
    pub fn word(&self, at: usize) -> &'a [u8] {
        self.words.get(at).map_or(&[], Vec::as_slice)
    }

    pub fn position(&self, token: &str) -> Option<usize> {
        self.words.iter().rposition(|word| word.eq_ignore_ascii_case(token.as_bytes()))
    }

    pub fn has(&self, phrase: &str) -> bool {
        self.error.contains(phrase)
    }

    /// The first thing that the error puts in single quotes after `lead`.
    pub fn quoted_after(&self, lead: &str) -> Option<&'a str> {
        self.error.split_once(lead)?.1.split('\'').nth(1)
    }

    pub fn doc_of(&self, words: &[Vec<u8>]) -> Option<&'a CommandDoc> {
        [2, 1].into_iter().filter(|_| !words.iter().take(1).any(|name| name.contains(&b'|'))).find_map(|length| {
            let name = words.get(..length)?.join(&b'|');
            self.commands.iter().find(|doc| doc.name.as_bytes().eq_ignore_ascii_case(&name))
        })
    }

    /// The command's name in the table, or nothing if it has none.
    pub fn name(&self) -> &'a str {
        self.doc_of(self.words).map_or("", |doc| &doc.name)
    }

    pub fn title(&self) -> String {
        self.doc_of(self.words).map(title).unwrap_or_default()
    }

    pub fn is(&self, names: &str) -> bool {
        is_one_of(self.name(), names)
    }

    pub fn subcommands(&self, parent: &str) -> Vec<&'a str> {
        self.commands.iter().filter_map(|doc| doc.name.strip_prefix(parent)?.strip_prefix('|')).collect()
    }

    /// The words, with `removed` of them at `at` replaced.
    pub fn splice(&self, at: usize, removed: usize, added: &[&[u8]]) -> Command {
        let (before, after) = (self.words.iter().take(at), self.words.iter().skip(at + removed));
        before.cloned().chain(added.iter().map(|word| word.to_vec())).chain(after.cloned()).collect()
    }

    /// The same arguments under another name, which may be of two words.
    pub fn renamed(&self, name: &str) -> Command {
        spell(name, &[]).into_iter().chain(self.words.iter().skip(1).cloned()).collect()
    }

    pub fn read(&self, words: &[Vec<u8>]) -> Option<Reading> {
        let doc = self.doc_of(words).filter(|_| words.len() <= MOST_WORDS)?;
        let depth = doc.name.split('|').count();
        let grammar = syntax::parse(&doc.syntax).ok()?;
        let ended = Node::Sequence(vec![grammar.clone(), Node::Token(END.into())]);
        let mut reading = Reading { grammar, roles: vec![Vec::new(); depth], stray: None, missing: String::new() };
        for at in depth..=words.len() {
            let hint = hint(&ended, &words[depth..at]);
            let is_end = |role: &&Node| matches!(role, Node::Token(token) if token == END);
            let roles: Vec<Node> =
                hint.next.iter().copied().filter(|role| !is_end(role)).map(|role| refine(doc, role)).collect();
            match words.get(at) {
                Some(word) if !roles.iter().any(|role| accepts(role, word)) => reading.stray = Some(at),
                None if !hint.next.iter().any(is_end) => reading.missing = required(&hint.text),
                _ => {}
            }
            reading.roles.push(roles);
            if reading.stray.is_some() {
                break;
            }
        }
        Some(reading)
    }

    /// The words, if they are a whole command with nothing out of place.
    pub fn sound(&self, words: Command) -> Option<Command> {
        let reading = self.read(&words)?;
        let is_bare = words.len() == 1 && !self.subcommands(&text(&words[0]).to_ascii_lowercase()).is_empty();
        (reading.stray.is_none() && reading.missing.is_empty() && !is_bare).then_some(words)
    }
}

/// Redis's own table calls these integers, but they take more.
fn refine(doc: &CommandDoc, role: &Node) -> Node {
    let mut role = role.clone();
    if let Node::Argument { name, kind: kind @ Kind::Integer } = &mut role {
        if name == "weight" || doc.name == "zincrby" {
            *kind = Kind::Float;
        } else if name.ends_with("digest") || name == "offset" && doc.name.starts_with("bitfield") {
            *kind = Kind::String;
        }
    }
    role
}

fn accepts(role: &Node, word: &[u8]) -> bool {
    match role {
        Node::Token(token) => token.as_bytes().eq_ignore_ascii_case(word),
        Node::Argument { kind: Kind::Integer | Kind::Time, .. } => is_integer(word),
        Node::Argument { kind: Kind::Float, name } => {
            float(word.strip_prefix(b"(").filter(|_| is_one_of(name, "min max")).unwrap_or(word)).is_some()
        }
        _ => true,
    }
}

/// A hint without whatever is in brackets.
fn required(hint: &str) -> String {
    let mut depth = 0;
    let mut outside = String::new();
    for character in hint.chars() {
        match character {
            '[' => depth += 1,
            ']' => depth -= 1,
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    outside.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
