//! The list of the course's lessons, which the build makes of the first lines of their files.

use crate::texts::fetch;
use glasskey_protocol::lesson::Both;

pub const INDEX: &str = "lessons.txt";

pub struct Entry<'a> {
    /// From 1.
    pub number: usize,
    pub name: &'a str,
    pub title: Both<&'a str>,
    pub summary: Both<&'a str>,
}

/// Each has four lines: its name, its titles, and its summary in each language.
pub fn entries(index: &str) -> Vec<Entry<'_>> {
    let lines: Vec<_> = index.lines().collect();
    let entries = lines.as_chunks().0.iter().zip(1..).map(|(&[name, titles, english, chinese], number)| {
        let titles = titles.trim_start_matches("# ");
        Entry {
            number,
            name,
            title: titles.split_once(" | ").unwrap_or((titles, titles)).into(),
            summary: [english, chinese],
        }
    });
    entries.collect()
}

pub async fn index() -> Option<String> {
    fetch(INDEX).await
}

/// By its name or its number.
pub fn find<'a>(entries: &'a [Entry<'a>], wanted: &str) -> Option<&'a Entry<'a>> {
    entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(wanted) || wanted.parse() == Ok(entry.number))
}
