//! Refusing writes before they run, while the host could not save them.

use crate::error::{Error, Result};
use crate::resp::Args;
use crate::table::Row;
use crate::table::flags::{DENYOOM, WRITE};
use crate::{Ctx, Engine};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ban {
    /// What Redis refuses past `maxmemory`: commands that may add data.
    Growth,
    /// Whatever a client can do that a store must keep. Keys still expire.
    Changes,
}

impl Ban {
    fn covers(self, row: &Row, words: &Args<'_>) -> bool {
        let debugs = |action: &str| {
            row.name == "debug" && words.get(1).is_some_and(|word| word.eq_ignore_ascii_case(action.as_bytes()))
        };
        let changes = || {
            let configures = matches!(row.name, "config|set" | "acl|setuser" | "acl|deluser" | "acl|load");
            row.is(WRITE) || configures || debugs("reload") || debugs("loadaof")
        };
        row.is(DENYOOM) && row.is(WRITE) || debugs("populate") || (self == Self::Changes && changes())
    }
}

impl Engine {
    /// Answers such commands with this error, until it is called again.
    pub fn ban(&mut self, ban: Option<(Ban, Error)>) {
        self.cx.ban = ban;
    }
}

impl Ctx {
    /// A transaction that was queued before the ban is refused whole.
    #[inline]
    pub(crate) fn admit_by_store(&self, row: &Row, words: &Args<'_>) -> Result<()> {
        let Some((ban, error)) = &self.ban else { return Ok(()) };
        let queued = self.clients.current().due_at(row).iter().any(|(row, words)| ban.covers(row, &words.args()));
        if queued || ban.covers(row, words) { Err(error.clone()) } else { Ok(()) }
    }
}
