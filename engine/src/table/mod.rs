//! The command table. It drives dispatch, key positions, hints, completion, HELP and the fuzzer.

pub(crate) mod absent;
mod command;
mod finding;
pub mod flags;
mod help;
mod keys;

pub use command::{Command, Group, Handler, Outcome};
pub(crate) use finding::chief_key;
pub use help::list_subcommands;
pub use keys::{Begin, Keys};

use crate::commands::GROUPS;
use crate::error::{Error, Result, until_nul};
use crate::resp::{Args, Memo};
use flags::acl;
use std::ops::Deref;
use std::sync::LazyLock;

/// A command or subcommand in its place in the table.
pub struct Row {
    /// Its index in [`rows`]. A container's subcommands follow it.
    pub id: usize,
    pub group: &'static Group,
    /// How many words name it: 1, or 2 for a subcommand.
    pub depth: usize,
    /// Its part of COMMAND's reply, and a container's reply to HELP.
    pub(crate) description: Memo,
    help: Memo,
    command: &'static Command,
}

impl Deref for Row {
    type Target = Command;

    #[inline]
    fn deref(&self) -> &Command {
        self.command
    }
}

impl Row {
    fn new(id: usize, group: &'static Group, depth: usize, command: &'static Command) -> Self {
        Self { id, group, depth, command, description: Memo::default(), help: Memo::default() }
    }

    pub fn categories(&self) -> u32 {
        let implied = |flag, category| if self.is(flag) { category } else { 0 };
        let group = if self.subcommands.is_empty() { self.group.acl } else { 0 };
        (self.acl | group)
            | implied(flags::WRITE, acl::WRITE)
            | implied(flags::READONLY, if group == acl::SCRIPTING { 0 } else { acl::READ })
            | implied(flags::ADMIN, acl::ADMIN | acl::DANGEROUS)
            | implied(flags::PUBSUB, acl::PUBSUB)
            | implied(flags::BLOCKING, acl::BLOCKING)
            | if self.is(flags::FAST) { acl::FAST } else { acl::SLOW }
    }

    /// The command that this is a subcommand of, or else itself.
    pub fn container(&self) -> &Row {
        rows()[..=self.id].iter().rfind(|row| row.depth == 1).unwrap_or(self)
    }

    pub fn children(&self) -> &'static [Row] {
        &rows()[self.id + 1..][..self.subcommands.len()]
    }
}

const SLOTS: usize = 2048;

struct Table {
    rows: Vec<Row>,
    /// Open addressing by name, sparse enough that the first probe nearly always decides.
    slots: Vec<Option<u16>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { rows: Vec::new(), slots: vec![None; SLOTS] };
    for group in GROUPS {
        for command in group.rows.iter().copied().flatten() {
            let free =
                (home(command.name.as_bytes())..).map(|slot| slot % SLOTS).find(|&slot| table.slots[slot].is_none());
            table.slots[free.expect("there are more slots than commands")] = Some(table.rows.len() as u16);
            table.rows.push(Row::new(table.rows.len(), group, 1, command));
            for command in command.subcommands {
                table.rows.push(Row::new(table.rows.len(), group, 2, command));
            }
        }
    }
    table
});

/// The slot where the search for a name begins.
#[inline]
fn home(name: &[u8]) -> usize {
    let mut hash = 0u32;
    for byte in &name[..name.len().min(32)] {
        hash = hash.wrapping_mul(31).wrapping_add((byte | 0x20).into());
    }
    hash as usize % SLOTS
}

/// Every command and subcommand.
pub fn rows() -> &'static [Row] {
    &TABLE.rows
}

/// The top-level command of this name, in any case.
#[inline]
pub fn find(name: &[u8]) -> Option<&'static Row> {
    let (table, mut slot) = (&*TABLE, home(name));
    loop {
        let row = &table.rows[usize::from(table.slots[slot]?)];
        if is_spelt(name, row.name.as_bytes()) {
            return Some(row);
        }
        slot = (slot + 1) % SLOTS;
    }
}

#[inline]
fn is_spelt(word: &[u8], lower: &[u8]) -> bool {
    let mut at = 0;
    while at < word.len() && lower.get(at) == Some(&word[at].to_ascii_lowercase()) {
        at += 1;
    }
    at == word.len() && at == lower.len()
}

/// The command or subcommand of this name, such as `config|get`, in any case.
pub fn find_full(name: &[u8]) -> Option<&'static Row> {
    let mut parts = name.splitn(2, |&byte| byte == b'|');
    let row = find(parts.next()?)?;
    parts.next().map_or(Some(row), |name| subcommand(row, name).ok())
}

/// The row that `words` call. Its arity is not checked.
#[inline]
pub fn resolve(words: &Args<'_>) -> Result<&'static Row> {
    let row = words.get(0).and_then(find).ok_or_else(|| unknown_command(words.clone()))?;
    match words.get(1) {
        Some(name) if !row.subcommands.is_empty() => subcommand(row, name),
        _ => Ok(row),
    }
}

fn subcommand(container: &Row, name: &[u8]) -> Result<&'static Row> {
    let is_named = |row: &&Row| is_spelt(name, &row.name.as_bytes()[container.name.len() + 1..]);
    container.children().iter().find(is_named).ok_or_else(|| try_help("unknown subcommand", name, container.name))
}

/// The error for a subcommand whose arguments make no sense.
#[cold]
pub fn subcommand_misused(args: &Args<'_>, command: &str) -> Error {
    try_help("unknown subcommand or wrong number of arguments for", args.named(1), command)
}

/// `ERR <problem> '<word>'. Try <COMMAND> HELP.`
#[cold]
pub fn try_help(problem: &str, word: &[u8], command: &str) -> Error {
    let command = command.to_ascii_uppercase();
    Error::join(&[b"ERR ", problem.as_bytes(), b" '", clip(word, QUOTED), b"'. Try ", command.as_bytes(), b" HELP."])
}

/// How much of a user's words an error quotes.
const QUOTED: usize = 128;

fn clip(word: &[u8], most: usize) -> &[u8] {
    until_nul(&word[..word.len().min(most)])
}

#[cold]
pub fn unknown_command(mut words: Args<'_>) -> Error {
    let name = clip(words.next().unwrap_or_default(), QUOTED);
    let lead: &[u8] = if words.is_empty() { b"" } else { b", with args beginning with: " };
    let mut quoted = Vec::new();
    for word in words {
        if quoted.len() >= QUOTED {
            break;
        }
        quoted.extend([b"'", clip(word, QUOTED - quoted.len()), b"' "].concat());
    }
    if let Some(note) = absent::note(name) {
        quoted.extend([if quoted.is_empty() { " " } else { "" }, &note].concat().bytes());
    }
    Error::join(&[b"ERR unknown command '", name, b"'", lead, &quoted])
}
