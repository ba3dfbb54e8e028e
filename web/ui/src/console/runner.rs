//! Lets any part of the page run commands where the visitor can see them.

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
pub struct Runner(pub(crate) Callback<(Option<u32>, Vec<Command>)>);

impl Runner {
    pub fn run(&self, commands: Vec<Command>) {
        self.0.emit((None, commands));
    }

    /// Runs commands about keys in `db`, after a visible SELECT if the console is in another database.
    pub fn run_in(&self, db: u32, commands: Vec<Command>) {
        self.0.emit((Some(db), commands));
    }
}

#[hook]
pub fn use_runner() -> Runner {
    use_context().expect("the shell provides the runner")
}
