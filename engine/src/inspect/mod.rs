//! Read-only views for the page. Looking changes nothing that a client could see.

use crate::{Ctx, table};
use glasskey_protocol::view::{CommandDoc, Query, View};

/// What the views keep between one look and the next.
#[derive(Default)]
pub struct Inspector {}

impl Inspector {
    /// `cx` is mutable only so that its feed of changed keys can be taken.
    pub fn view(&mut self, _cx: &mut Ctx, query: &Query) -> View {
        match query {
            Query::Commands => View::Commands(table::rows().iter().map(command_doc).collect()),
            _ => View::Unavailable,
        }
    }
}

fn command_doc(row: &table::Row) -> CommandDoc {
    CommandDoc {
        name: row.name.into(),
        group: row.group.name.into(),
        syntax: row.syntax.into(),
        summary: row.summary.into(),
        complexity: row.complexity.into(),
        since: row.since.into(),
        replaced_by: row.replaced.map(|(_, by)| by.into()),
    }
}
