//! Lets any part of the page run commands where the visitor can see them.

use super::{Desk, Job};
use glasskey_protocol::words;
use yew::prelude::*;

/// A command's arguments, the name first.
pub type Command = Vec<Vec<u8>>;

/// Builds a [`Command`] from text and bytes: `command(&[&"SETBIT", &key, &offset.to_string(), &"1"])`.
pub fn command(words: &[&dyn AsRef<[u8]>]) -> Command {
    words.iter().map(|word| word.as_ref().to_vec()).collect()
}

/// Runs commands in the active console, echoed as if typed. If that console is subscribed, blocked or in a
/// transaction, they go to one that is free, opened for the purpose if need be.
#[derive(Clone, PartialEq)]
pub struct Runner(pub(crate) Desk);

impl Runner {
    pub fn run(&self, commands: Vec<Command>) {
        self.0.run(commands.iter().map(|command| Job::Line(words::join(command))).collect());
    }

    /// Runs commands about keys in `db`, after a visible SELECT if the console is in another database.
    pub fn run_in(&self, db: u32, commands: Vec<Command>) {
        let lines = commands.iter().map(|command| Job::Line(words::join(command)));
        self.0.run([Job::Select(db)].into_iter().chain(lines).collect());
    }
}

#[hook]
pub fn use_runner() -> Runner {
    use_context().expect("the shell provides the runner")
}
