//! The consoles: each is a client of the workspace, with redis-cli's manners.
//!
//! `session`, `scrollback`, `script` and `history` are plain state, tested without a browser. `desk`
//! connects them to the workspace, and the rest draws them.

mod advice;
mod announcer;
mod assist;
mod bar;
mod click;
mod copying;
pub(crate) mod cues;
mod desk;
mod entry;
mod folded;
mod help;
mod history;
mod log;
mod panel;
mod perform;
pub(crate) mod play;
mod prompt;
mod runner;
mod script;
mod scrollback;
mod session;
mod strip;
mod summary;
mod unlock;

pub use click::{Outcome, Refusal};
pub(crate) use copying::copy;
pub(crate) use desk::{Desk, Embedding, MOST_CONSOLES, use_translation};
pub(crate) use help::ask_help;
pub(crate) use panel::Consoles;
pub use runner::{Command, Runner, command, shareable, use_runner};
pub(crate) use session::{Found, Job};

/// Whether a command starts with these words, in any case.
fn starts_with(args: &[impl AsRef<[u8]>], words: &[&str]) -> bool {
    args.len() >= words.len()
        && args.iter().zip(words).all(|(arg, word)| arg.as_ref().eq_ignore_ascii_case(word.as_bytes()))
}
