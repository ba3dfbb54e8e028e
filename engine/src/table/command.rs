//! A row of the command table.

use super::Keys;
use crate::Ctx;
use crate::error::{Error, Result};
use crate::resp::{Args, Replied, Reply};

pub type Outcome = Result<Replied>;

/// `args` begins after the command's name (and its subcommand's), and the row's arity has been checked.
pub type Handler = fn(&mut Ctx, Args<'_>, &mut Reply) -> Outcome;

#[derive(Clone, Copy)]
pub struct Command {
    /// Lower case; a subcommand is `object|encoding`.
    pub name: &'static str,
    /// The number of words, the name included; if negative, the least number.
    pub arity: i32,
    pub handler: Handler,
    pub flags: u32,
    /// ACL categories besides those that follow from the flags and the group.
    pub acl: u32,
    pub keys: &'static [Keys],
    /// Hints for cluster clients, separated by spaces.
    pub tips: &'static str,
    /// In the notation of [`glasskey_protocol::syntax`].
    pub syntax: &'static str,
    pub since: &'static str,
    pub complexity: &'static str,
    pub summary: &'static str,
    /// For a deprecated command: since when, and the newer form.
    pub replaced: Option<(&'static str, &'static str)>,
    pub subcommands: &'static [Command],
}

impl Command {
    pub const fn new(name: &'static str, arity: i32, handler: Handler) -> Self {
        Self {
            name,
            arity,
            handler,
            flags: 0,
            acl: 0,
            keys: &[],
            tips: "",
            syntax: "",
            since: "",
            complexity: "",
            summary: "",
            replaced: None,
            subcommands: &[],
        }
    }

    /// A command that is nothing without a subcommand, so its arity keeps its own handler from running.
    pub const fn container(name: &'static str) -> Self {
        Self::new(name, -2, |_, _, _| Err(Error::SYNTAX))
    }

    pub const fn flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }

    pub const fn acl(self, acl: u32) -> Self {
        Self { acl, ..self }
    }

    pub const fn keys(self, keys: &'static [Keys]) -> Self {
        Self { keys, ..self }
    }

    pub const fn tips(self, tips: &'static str) -> Self {
        Self { tips, ..self }
    }

    pub const fn syntax(self, syntax: &'static str) -> Self {
        Self { syntax, ..self }
    }

    pub const fn doc(self, since: &'static str, complexity: &'static str, summary: &'static str) -> Self {
        Self { since, complexity, summary, ..self }
    }

    pub const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub const fn replaced(self, since: &'static str, by: &'static str) -> Self {
        Self { replaced: Some((since, by)), ..self }
    }

    pub const fn subcommands(self, subcommands: &'static [Command]) -> Self {
        Self { subcommands, ..self }
    }

    /// A subcommand's name without its container's.
    pub fn own_name(&self) -> &'static str {
        self.name.rsplit('|').next().unwrap_or(self.name)
    }

    #[inline]
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn accepts(&self, words: usize) -> bool {
        if self.arity < 0 { words >= self.arity.unsigned_abs() as usize } else { words == self.arity as usize }
    }
}

/// A family of commands, as Redis's documentation groups them.
pub struct Group {
    pub name: &'static str,
    /// The ACL category that its commands share.
    pub acl: u32,
    /// Its rows, from one or more files.
    pub rows: &'static [&'static [Command]],
}
