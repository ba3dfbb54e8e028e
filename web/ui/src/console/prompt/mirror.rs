//! The coloured copy of the text that lies under the field, whose own text is transparent. It also gives the field its
//! height, and the grey text after the caret its place.

use super::completion::Completion;
use super::editor::Editing;
use super::highlight::{self, Role};
use crate::commands::Catalog;
use crate::controls::tag;
use yew::prelude::*;

/// The most bytes of a suggestion that are shown.
const LONGEST_SUGGESTED: usize = 160;

/// The grey text at the end of the caret's command.
pub enum Ghost {
    Hint(String),
    /// The rest of the chosen completion.
    Word(String),
    /// The rest of a line from the history.
    Suggestion(String),
}

impl Ghost {
    pub fn new(editing: &Editing, completion: &Completion, suggestion: Option<&str>) -> Self {
        if let Some(rest) = suggestion.and_then(|line| line.get(editing.text.len()..)) {
            let shown = rest[..rest.floor_char_boundary(LONGEST_SUGGESTED)].split('\n').next().unwrap_or_default();
            return Self::Suggestion([shown, if shown.len() < rest.len() { "…" } else { "" }].concat());
        }
        let typed = &editing.text[completion.span.clone()];
        let candidate = editing.chosen(completion).filter(|_| editing.selection.end == completion.end);
        let parts = candidate.and_then(|index| completion.candidates[index].word.split_at_checked(typed.len()));
        match parts.filter(|(start, rest)| start.eq_ignore_ascii_case(typed) && !rest.is_empty()) {
            Some((start, rest)) if start == typed => Self::Word(rest.into()),
            Some((_, rest)) => Self::Word(rest.to_ascii_lowercase()),
            None if completion.hint.is_empty() || editing.text[..completion.end].ends_with(' ') => {
                Self::Hint(completion.hint.clone())
            }
            None => Self::Hint(format!(" {}", completion.hint)),
        }
    }
}

/// `caret` is given an empty element at the caret. Without a catalog, the text is not commands.
pub fn mirror(
    label: &str,
    editing: &Editing,
    catalog: Option<&Catalog>,
    ghost: &Ghost,
    end: usize,
    caret: &NodeRef,
) -> Html {
    let text = if editing.is_huge() { "" } else { &editing.text };
    let at = editing.selection.end.min(text.len());
    let roles = match catalog {
        Some(catalog) => highlight::roles(at, text, &editing.lines, catalog),
        None => vec![Role::Plain; text.len()],
    };
    let coloured = |part| -> Html {
        let runs = highlight::runs(text, &roles, part);
        runs.map(|(run, role)| html! { <span data-role={role.name()}>{run}</span> }).collect()
    };
    let (class, grey) = match ghost {
        Ghost::Hint(grey) | Ghost::Word(grey) => ("gk-hint", grey),
        Ghost::Suggestion(grey) => ("gk-hint gk-suggestion", grey),
    };
    let end = if grey.is_empty() { text.len() } else { end.clamp(at, text.len()) };
    // The marker goes between words, since a cut inside one could change its shape.
    let near = text[..at].rfind([' ', '\n']).map_or(0, |space| space + 1);
    let near = if at == end { at } else { near };
    html! {
        <div class="gk-mirror" aria-hidden="true">
            {tag("span", "gk-ps", label)}
            {coloured(0..near)}<span ref={caret} />{coloured(near..end)}
            {tag("span", if end < text.len() { "gk-hint gk-aside" } else { class }, grey)}
            {coloured(end..text.len())}
        </div>
    }
}
