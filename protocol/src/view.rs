//! Read-only, bounded views of the engine, which the page pulls. Looking changes nothing.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// The command table, for hints and completion.
    Commands,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    /// There is nothing to show: the workspace is not open in this tab.
    Unavailable,
    Commands(Vec<CommandDoc>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandDoc {
    /// Lower case; a subcommand is `object|encoding`.
    pub name: String,
    pub group: String,
    /// The arguments, in the notation that `syntax::parse` reads.
    pub syntax: String,
    pub summary: String,
    pub complexity: String,
    pub since: String,
    /// For a deprecated command, the newer form.
    pub replaced_by: Option<String>,
}
