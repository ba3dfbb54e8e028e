//! Finds the commands in text from anywhere: a tutorial, an answer on a forum, a terminal, redis.conf, MONITOR.
//!
//! [`crate::transcript`] says what a prompt, a directive and a comment are, and [`crate::words`] how a command is
//! split. This module forgives what people wrap around those, and keeps an account of all that it takes out. The
//! [`Reader`] goes a line at a time, for files; [`tidy`] does a whole paste.

mod conf;
mod lines;
mod looks;
pub mod odd;
mod reader;
mod review;
mod shell;
mod statement;

use crate::transcript::is_cjk;
pub use conf::is_setting;
pub use looks::is_reply;
pub use reader::{Item, Reader};
pub use review::{Finding, review};
pub use shell::strip_prompt as after_shell_prompt;
pub use statement::{Doubt, Statement, spell};

/// The most that one paste may have. More would make the field slow, and belongs in an import.
pub const MOST_BYTES: usize = 1_000_000;
pub const MOST_LINES: usize = 5_000;

/// The command table. Given `GET` or `object|encoding` in any case, it returns that command's arguments in the notation
/// of [`crate::syntax`].
pub type Vocabulary<'a> = &'a dyn Fn(&[u8]) -> Option<&'a str>;

/// Something that was taken out or rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Prompt,
    Reply,
    /// A whole line.
    Comment,
    TrailingComment,
    /// A Markdown fence, bullet or pair of backticks.
    Markup,
    Gutter,
    Colour,
    /// MONITOR's time and client before a command.
    Timestamp,
    Prose,
    /// A line that begins with `@`, in our own transcripts.
    Directive,
    /// `redis-cli` and its options.
    Client,
    Password,
    /// A call of redis-cli that only a shell could make: it has variables, a pipe or a mode such as `--bigkeys`.
    ShellOnly,
    /// Any other line for the shell.
    Shell,
    /// A shell line that installs or starts a server.
    Server,
    Quit,
    /// A SELECT was added for the database in a prompt or an option.
    Select,
    /// A redis.conf line became CONFIG SET.
    Setting,
    /// A redis.conf line that CONFIG SET would refuse.
    FixedSetting,
    /// Lines that ended in a backslash became one.
    Joined,
    /// This character was replaced or removed.
    Odd(char),
}

/// How often a [`Kind`] came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub kind: Kind,
    pub count: usize,
    /// Where it first did, from 1.
    pub line: usize,
}

/// In the order of first appearance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account(pub Vec<Tally>);

impl Account {
    fn add(&mut self, kind: Kind, line: usize) {
        match self.0.iter_mut().find(|tally| tally.kind == kind) {
            Some(tally) => tally.count += 1,
            None => self.0.push(Tally { kind, count: 1, line }),
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.0.iter().any(|tally| tally.kind == kind)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tidied {
    /// Each as it was spelled.
    pub commands: Vec<String>,
    pub account: Account,
    /// The first command that is a template, by its index, and the bytes of its first placeholder.
    pub template: Option<(usize, std::ops::Range<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

pub fn check_size(text: &str) -> Result<(), TooLarge> {
    let count = |end| text.bytes().filter(|&byte| byte == end).count();
    if text.len() > MOST_BYTES || count(b'\n').max(count(b'\r')) > MOST_LINES { Err(TooLarge) } else { Ok(()) }
}

pub fn tidy(text: &str, vocabulary: Vocabulary) -> Result<Tidied, TooLarge> {
    check_size(text)?;
    let (mut reader, mut tidied) = (Reader::new(text.as_bytes()), Tidied::default());
    let mut last_setting = None;
    while let Some((_, item)) = reader.read(text.as_bytes(), vocabulary) {
        let Item::Command { statement, is_setting, .. } = item else { continue };
        let (commands, spelling) = (&mut tidied.commands, statement.text());
        if is_setting && conf::is_save(spelling) {
            match last_setting.and_then(|index| commands.get_mut(index)) {
                Some(earlier) => *earlier = conf::merge_saves(std::mem::take(earlier), spelling),
                None => {
                    last_setting = Some(commands.len());
                    commands.push(spelling.into());
                }
            }
            continue;
        }
        last_setting = last_setting.filter(|_| is_setting);
        if let Some(place) = statement.placeholder() {
            tidied.template.get_or_insert((commands.len(), place));
        }
        commands.push(spelling.into());
    }
    Ok(Tidied { account: reader.account, ..tidied })
}

/// Whether a word is one of a list with spaces between, in any case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The first word, and the rest without the space before it.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
