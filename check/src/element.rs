//! Reads a `<glasskey-console>` element from a page's source.

use crate::{Severity, attributes};
use std::ops::Range;

const OPENING: &str = "<glasskey-console";
const CLOSING: &str = "</glasskey-console";

#[derive(Default)]
pub struct Element {
    pub setup: String,
    pub workspace: Option<String>,
    pub faults: Vec<(Severity, String)>,
    /// The bytes of the page that hold its text, inside any `<pre>` and `<code>`.
    pub content: Range<usize>,
}

/// Where one begins in a line, unless that is in inline code.
pub fn find(line: &str) -> Option<usize> {
    let at = line.find(OPENING)?;
    let is_whole = line[at + OPENING.len()..].chars().next().is_none_or(|c| c.is_whitespace() || "/>".contains(c));
    (is_whole && !line[..at].contains('`')).then_some(at)
}

/// None if it is never closed.
pub fn read(page: &str, start: usize) -> Option<Element> {
    let mut element = Element::default();
    let mut rest = page[start + OPENING.len()..].trim_start();
    while !rest.starts_with('>') && !rest.starts_with("/>") {
        let first = rest.chars().next()?.len_utf8();
        let (name, after) = rest.split_at(first + rest[first..].find(|c: char| c.is_whitespace() || "=>".contains(c))?);
        let (value, after) = match after.trim_start().strip_prefix('=') {
            Some(value) => read_value(value.trim_start())?,
            None => (String::new(), after),
        };
        let name = name.to_ascii_lowercase();
        element.faults.extend(attributes::fault(&name, &value));
        match &*name {
            "setup" => element.setup = value,
            "workspace" => element.workspace = Some(value).filter(|name| !name.is_empty()),
            _ => {}
        }
        rest = after.trim_start();
    }
    let mut start = page.len() - rest.len() + 1;
    let mut end = if rest.starts_with('/') { start } else { start + page[start..].find(CLOSING)? };
    for (opening, closing) in [("<pre", "</pre>"), ("<code", "</code>"), ("{`", "`}")] {
        let inside = page[start..end].trim_start().strip_prefix(opening);
        let inside = if opening == "{`" { inside } else { inside.and_then(|tag| Some(tag.split_once('>')?.1)) };
        if let Some(inside) = inside
            && let Some(length) = inside.rfind(closing)
        {
            start = end - inside.len();
            end = start + length;
        }
    }
    Some(Element { content: start..end, ..element })
}

/// An attribute's value, in HTML or JSX, and what follows it.
fn read_value(text: &str) -> Option<(String, &str)> {
    for (opening, closing) in [("\"", "\""), ("'", "'"), ("{`", "`}"), ("{\"", "\"}"), ("{'", "'}")] {
        if let Some(inside) = text.strip_prefix(opening) {
            let (value, rest) = inside.split_once(closing)?;
            let is_script = opening.starts_with('{');
            return Some((
                if is_script { value.replace("\\n", "\n").replace("\\\"", "\"") } else { unescape(value) },
                rest,
            ));
        }
    }
    let (value, rest) = text.split_at(text.find(|c: char| c.is_whitespace() || c == '>')?);
    Some((unescape(value), rest))
}

/// A line of HTML without its tags.
pub fn text_of(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once('>').filter(|_| part.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c))) {
            Some((_, after)) => text.push_str(after),
            None => text.extend(["<", part]),
        }
    }
    unescape(&text)
}

pub fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (character, rest) =
            part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))).unwrap_or(('&', part));
        plain.push(character);
        plain.push_str(rest);
    }
    plain
}

fn entity(name: &str) -> Option<char> {
    let named = [("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"'), ("apos", '\''), ("nbsp", '\u{a0}')];
    let Some(number) = name.strip_prefix('#') else { return Some(named.iter().find(|entity| entity.0 == name)?.1) };
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
