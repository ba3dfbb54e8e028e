//! The colours of the text at the prompt. Only colours and underlines differ, so no glyph moves.

use super::completion::MOST_WORDS;
use super::lines::{Line, arguments};
use crate::commands::{COURSE, Catalog, LOCAL};
use glasskey_protocol::hint::hint;
use glasskey_protocol::repeat::PLACEHOLDERS;
use glasskey_protocol::syntax::{Kind, Node};
use glasskey_protocol::words::{SplitError, is_visible, straightened};
use std::ops::Range;

/// Commands further than this many bytes from the caret are out of sight, and stay plain.
const REACH: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    Command,
    Subcommand,
    Unknown,
    Option,
    Key,
    String,
    Number,
    Placeholder,
    Remark,
    OpenQuote,
    GluedQuote,
    /// It passes for a space or a quote, or for nothing at all.
    Odd,
}

impl Role {
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 13] = [
            "plain",
            "command",
            "subcommand",
            "unknown",
            "option",
            "key",
            "string",
            "number",
            "placeholder",
            "remark",
            "open",
            "glued",
            "odd",
        ];
        NAMES[self as usize]
    }
}

/// The role of each byte of the text.
pub fn roles(caret: usize, text: &str, lines: &[Line], catalog: &Catalog) -> Vec<Role> {
    let mut roles = vec![Role::Plain; text.len()];
    let mut paint = |span: Range<usize>, role| roles[span].fill(role);
    let sight = caret.saturating_sub(REACH)..caret + REACH;
    for line in lines.iter().filter(|line| line.span.end >= sight.start && line.span.start <= sight.end) {
        if line.is_remark {
            paint(line.span.clone(), Role::Remark);
        }
        line.count.iter().for_each(|count| paint(count.clone(), Role::Number));
        let known = known_roles(caret, line, catalog);
        let seen = line.words.iter().enumerate().filter(|(_, word)| word.span.end >= sight.start);
        for (index, word) in seen.take_while(|(_, word)| word.span.start <= sight.end) {
            let (start, spelled) = (word.span.start, &text[word.span.clone()]);
            let bare = spelled.split(['"', '\'']).next().unwrap_or_default();
            let role = match known.get(index).copied().flatten() {
                Some(role) => role,
                None if bare.len() < spelled.len() => Role::String,
                None if is_number(bare) => Role::Number,
                None => Role::Plain,
            };
            paint(word.span.clone(), role);
            for (at, character) in bare.char_indices().take(REACH) {
                let fills = |name: &&&str| line.count.is_some() && bare == spelled && bare[at..].starts_with(**name);
                if let Some(name) = PLACEHOLDERS.iter().find(fills) {
                    paint(start + at..start + at + name.len(), Role::Placeholder);
                } else if is_odd(character) {
                    paint(start + at..start + at + character.len_utf8(), Role::Odd);
                }
            }
        }
    }
    for line in lines {
        match line.fault {
            Some(SplitError::Unclosed(at)) => paint(at..at + 1, Role::OpenQuote),
            Some(SplitError::Glued(at)) => paint(at..at + 1, Role::GluedQuote),
            None => {}
        }
    }
    roles
}

/// What the command table says of each word, from the first.
fn known_roles(caret: usize, line: &Line, catalog: &Catalog) -> Vec<Option<Role>> {
    let words = arguments(&line.words[..line.words.len().min(MOST_WORDS)]);
    // A name is not wrong while it is being typed and could still become right.
    let unknown = |index: usize, parent: &[u8]| {
        let begins = |name: &str| {
            name.as_bytes().get(..words[index].len()).is_some_and(|start| start.eq_ignore_ascii_case(words[index]))
        };
        let is_begun = catalog.under(parent).any(|(name, _)| begins(name))
            || index == 0 && LOCAL.into_iter().chain(COURSE).any(begins);
        Some(if is_begun && line.words[index].span.end == caret { Role::Plain } else { Role::Unknown })
    };
    match (catalog.resolve(&words), &words[..]) {
        (_, [name, ..])
            if *name == b"?"
                || LOCAL.iter().chain(&COURSE).any(|local| name.eq_ignore_ascii_case(local.as_bytes())) =>
        {
            vec![Some(Role::Command)]
        }
        (Some((command, _, [_, ..])), [name, ..])
            if !command.name.contains('|') && command.syntax.is_empty() && catalog.under(name).next().is_some() =>
        {
            vec![Some(Role::Command), unknown(1, name)]
        }
        (Some((_, grammar, args)), _) => {
            let name = [Role::Command, Role::Subcommand].into_iter().take(words.len() - args.len()).map(Some);
            let leaves = hint(&grammar, args).read.into_iter().map(|leaf| match leaf {
                Node::Token(_) => Some(Role::Option),
                Node::Argument { kind: Kind::Key, .. } => Some(Role::Key),
                _ => None,
            });
            name.chain(leaves).collect()
        }
        (None, [_, ..]) if !catalog.is_empty() => vec![unknown(0, b"")],
        (None, _) => Vec::new(),
    }
}

/// Also a stream ID, and a bound such as `(1.5` or `-inf`.
fn is_number(word: &str) -> bool {
    let digits = word.trim_start_matches(['(', '+', '-']);
    digits.eq_ignore_ascii_case("inf")
        || digits.starts_with(|c: char| c.is_ascii_digit())
            && digits.bytes().all(|byte| b"0123456789.-".contains(&byte))
}

fn is_odd(character: char) -> bool {
    // Joiners and tags belong to the emoji or the word that they are in.
    let joins = matches!(character, '\u{200c}' | '\u{200d}' | '\u{e0000}'..);
    straightened(character).is_some() || !is_visible(character) && !joins
}

/// Cuts a part of the text where its role changes.
pub fn runs<'a>(text: &'a str, roles: &'a [Role], part: Range<usize>) -> impl Iterator<Item = (&'a str, Role)> {
    let mut at = part.start;
    roles[part].chunk_by(PartialEq::eq).map(move |run| {
        at += run.len();
        (&text[at - run.len()..at], run[0])
    })
}

#[cfg(test)]
mod tests {
    use super::super::lines::lines;
    use super::*;
    use crate::commands::catalog::tests::catalog;

    fn coloured(text: &str) -> String {
        let roles = roles(text.len(), text, &lines(text), &catalog());
        let spell = |(run, role): (&str, Role)| {
            if role == Role::Plain { run.into() } else { format!("<{} {run}>", role.name()) }
        };
        runs(text, &roles, 0..text.len()).map(spell).collect()
    }

    #[test]
    fn each_word_has_the_colour_of_its_place_in_the_grammar() {
        for (text, expected) in [
            ("set nx \"a b\" ex 5", "<command set> <key nx> <string \"a b\"> <option ex> <number 5>"),
            ("OBJECT encoding 键", "<command OBJECT> <subcommand encoding> <key 键>"),
            ("object enc", "<command object> enc"),
            ("object enc k", "<command object> <unknown enc> k"),
            ("se", "se"),
            ("sx", "<unknown sx>"),
            ("# it's\nhelp x", "<remark # it's>\n<command help> x"),
            ("hget 'a\nb", "<command hget> <open '><key a\nb>"),
            ("set k \"id\":5", "<command set> <key k> <string \"id><glued \">:5"),
            ("set k “a\u{a0}b'\u{a0}'", "<command set> <key k> <odd “><string a><odd \u{a0}><string b'\u{a0}'>"),
            ("set k 👩\u{200d}💻", "<command set> <key k> 👩\u{200d}💻"),
            ("2 set k{i} '{i}'", "<number 2> <command set> <key k><placeholder {i}> <string '{i}'>"),
            ("set k {i}", "<command set> <key k> {i}"),
        ] {
            assert_eq!(coloured(text), expected);
        }
    }

    #[test]
    fn only_what_is_near_the_caret_is_coloured() {
        for text in ["set k 1\n".repeat(2000), "set".to_owned() + &" 1".repeat(8000)] {
            assert!((100..1000).contains(&coloured(&text).matches('<').count()));
        }
    }
}
