//! What happened, and why.

use crate::{NodeId, Time};
use glasskey_language::Language;
use std::collections::VecDeque;

pub use glasskey_drawings::remote::Tone;

/// The most entries kept.
const KEPT: usize = 2_000;

/// A sentence in any language: `&|language| Text(language).promoted(name)`.
pub type Words<'a> = &'a dyn Fn(Language) -> String;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub at: Time,
    pub node: Option<NodeId>,
    /// Redis's own name for the event where it has one, as `+sdown`.
    pub event: &'static str,
    pub tone: Tone,
    texts: [String; 2],
}

impl Entry {
    pub fn new(at: Time, node: Option<NodeId>, event: &'static str, tone: Tone, words: Words<'_>) -> Self {
        Self { at, node, event, tone, texts: [Language::English, Language::Chinese].map(words) }
    }

    pub fn text(&self, language: Language) -> &str {
        &self.texts[language.pick(0, 1)]
    }
}

#[derive(Default)]
pub struct Log {
    pub entries: VecDeque<Entry>,
    /// How many there have ever been.
    pub count: usize,
}

impl Log {
    pub fn push(&mut self, entry: Entry) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.count += 1;
    }

    pub fn has(&self, event: &str) -> bool {
        self.entries.iter().any(|entry| entry.event == event)
    }
}
