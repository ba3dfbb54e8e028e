//! What is typed is split exactly as redis-cli splits it. This finds where that is probably not what was meant.

use super::odd::{self, Class};
use super::{Kind, Vocabulary, tidy};
use crate::words;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Odd {
        character: char,
        fixed: String,
    },
    /// These bytes are still to be filled in.
    Template(Range<usize>),
    /// It would be sent as arguments.
    Comment {
        fixed: String,
    },
    /// One ends the line, as in SQL, and would be sent as part of its last word.
    Semicolon {
        fixed: String,
    },
    /// A line for the shell or for redis.conf, or one with a prompt: `kind` says which. `fixed` may be empty.
    Foreign {
        kind: Kind,
        fixed: String,
    },
}

impl Finding {
    /// Whether the text should not run as it is.
    pub fn is_grave(&self) -> bool {
        match self {
            Self::Odd { character, .. } => Class::of(*character).is_some_and(Class::is_grave),
            Self::Template(_) => true,
            Self::Comment { .. } | Self::Semicolon { .. } => false,
            // It would only fail, and leave the password in the history.
            Self::Foreign { kind, .. } => *kind == Kind::Password,
        }
    }

    pub fn fixed(&self) -> Option<&str> {
        match self {
            Self::Odd { fixed, .. } | Self::Comment { fixed } | Self::Semicolon { fixed } => Some(fixed),
            Self::Foreign { kind, fixed } => (!fixed.is_empty() || *kind == Kind::Password).then_some(fixed),
            Self::Template(_) => None,
        }
    }
}

/// The gravest finding.
pub fn review(text: &str, vocabulary: Vocabulary) -> Option<Finding> {
    let tidied = tidy(text, vocabulary).ok()?;
    let (account, fixed, is_line) = (&tidied.account, tidied.commands.join("\n"), !text.trim_end().contains('\n'));
    if account.has(Kind::Password) {
        return Some(Finding::Foreign { kind: Kind::Password, fixed });
    }
    let (mended, characters): (_, Vec<_>) = if is_line {
        let (mended, oddities) = odd::mend(text, true);
        (mended, oddities.iter().map(|oddity| oddity.character).collect())
    } else {
        let odd = account.0.iter().filter_map(|tally| if let Kind::Odd(odd) = tally.kind { Some(odd) } else { None });
        (fixed.clone(), odd.collect())
    };
    let is_grave = |character: &&char| Class::of(**character).is_some_and(Class::is_grave);
    if let Some(&character) = characters.iter().find(is_grave) {
        // Full-width signs may be meant, so they are asked about apart.
        return Some(Finding::Odd { character, fixed: if is_line { odd::mend(text, false).0 } else { mended } });
    }
    if let Some((index, place)) = tidied.template {
        let command = &tidied.commands[index];
        let start =
            text.find(command).map(|start| start + place.start).or_else(|| text.find(&command[place.clone()]))?;
        return Some(Finding::Template(start..start + place.len()));
    }
    let foreign = [Kind::Client, Kind::Server, Kind::Setting, Kind::Prompt, Kind::Timestamp];
    let is_mendable = |kind: &Kind| account.has(*kind) && is_line && (*kind == Kind::Server || !fixed.is_empty());
    match (foreign.into_iter().find(is_mendable), characters.first()) {
        (Some(kind), _) => Some(Finding::Foreign { kind, fixed }),
        _ if account.has(Kind::TrailingComment) => Some(Finding::Comment { fixed }),
        _ if is_line && let Some(fixed) = without_semicolon(text) => Some(Finding::Semicolon { fixed }),
        (_, character) => character.map(|&character| Finding::Odd { character, fixed: mended }),
    }
}

fn without_semicolon(line: &str) -> Option<String> {
    let rest = line.trim_end().strip_suffix([';', '；'])?;
    (!rest.contains([';', '；']) && words::arguments(rest.as_bytes()).is_ok()).then(|| rest.trim_end().into())
}
