//! Whether a user may run a command.

use super::{Context, Selector, User};
use crate::Ctx;
use crate::clients::pubsub::Topic;
use crate::error::{Error, Result};
use crate::resp::Args;
use crate::table::Row;
use crate::table::flags::NO_AUTH;

/// In the order they are checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Auth,
    Command,
    Key,
    Channel,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["auth", "command", "key", "channel"][self as usize]
    }
}

/// Of several selectors' denials, the one that got furthest is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Denial<'a> {
    reason: Reason,
    position: usize,
    /// The command, key or channel.
    object: &'a [u8],
}

impl Denial<'_> {
    /// In full, for an administrator.
    pub fn explain(&self, user: &[u8]) -> Vec<u8> {
        let verb: &[u8] = if self.reason == Reason::Command { b"run" } else { b"access" };
        let noun = self.reason.name().as_bytes();
        let parts = [b"User ", user, b" has no permissions to ", verb, b" the '", self.object, b"' ", noun];
        parts.concat()
    }

    fn error(&self, user: &[u8], context: Context, queued: bool) -> Error {
        if queued {
            let lead = b"NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC \
                         call. This command is no longer allowed for the following reason: no permission to ";
            let what = match self.reason {
                Reason::Key => "touch the specified keys",
                Reason::Channel => "access one of the channels used as arguments",
                Reason::Auth | Reason::Command => "execute the command or subcommand",
            };
            return Error::join(&[lead, what.as_bytes()]);
        }
        let lead: &[u8] = if context == Context::Lua { b"ERR ACL failure in script: " } else { b"NOPERM " };
        match self.reason {
            Reason::Command => Error::join(&[lead, &self.explain(user)]),
            reason => Error::join(&[lead, b"No permissions to access a ", reason.name().as_bytes()]),
        }
    }
}

/// How many of a command's arguments are channels that need permission, and of what kind. Leaving one needs none.
fn channels(row: &Row) -> (usize, Topic) {
    match row.name {
        "publish" | "spublish" => (1, Topic::Channel),
        "subscribe" | "ssubscribe" => (usize::MAX, Topic::Channel),
        "psubscribe" => (usize::MAX, Topic::Pattern),
        _ => (0, Topic::Channel),
    }
}

impl Selector {
    fn denial<'a>(&self, row: &'static Row, words: &Args<'a>, keys: &[(&'a [u8], u32)]) -> Option<Denial<'a>> {
        if !self.may_run(row, words.get(1)) {
            return Some(Denial { reason: Reason::Command, position: 0, object: row.name.as_bytes() });
        }
        if let Some(position) = keys.iter().position(|&(key, flags)| !self.may_use(key, flags)) {
            return Some(Denial { reason: Reason::Key, position, object: keys[position].0 });
        }
        let (count, topic) = channels(row);
        let mut names = words.clone().skip(1).take(count).enumerate();
        let (position, object) = names.find(|(_, name)| !self.may_hear(name, topic))?;
        Some(Denial { reason: Reason::Channel, position, object })
    }
}

impl User {
    /// Why it may not run `words`, the command's name included; none if it may.
    pub fn denial<'a>(&self, row: &'static Row, words: &Args<'a>) -> Option<Denial<'a>> {
        let keys = row.find_keys(words.clone());
        // `Err` orders last, so a selector with no denial outranks them all.
        let verdicts = self.selectors.iter().map(|selector| selector.denial(row, words, &keys).ok_or(()));
        verdicts.max()?.ok()
    }
}

impl Ctx {
    /// The current client's user, unless it may do anything.
    fn guarded_user(&self) -> Option<&User> {
        let login = &self.clients.current().login;
        login.guarded.then(|| self.acl.user(&login.user))?
    }

    /// Whether the current client may run `words`, with no effect: `redis.acl_check_cmd`.
    pub fn may_run(&self, row: &'static Row, words: &Args<'_>) -> bool {
        self.guarded_user().is_none_or(|user| user.denial(row, words).is_none())
    }

    /// Whether the current client may run `words` with the right to read any key, as SORT's patterns need.
    pub fn may_read_any_key(&self, words: &Args<'_>) -> bool {
        let (Some(user), Ok(row)) = (self.guarded_user(), crate::table::resolve(words)) else { return true };
        let keys = row.find_keys(words.clone());
        user.selectors.iter().any(|own| own.may_read_everything() && own.denial(row, words, &keys).is_none())
    }

    /// Checks a command that comes from a client, or that was blocked.
    #[inline]
    pub(crate) fn authorize(&mut self, row: &'static Row, words: &Args<'_>) -> Result<()> {
        self.authorize_in(None, row, words)
    }

    /// Checks a command for the current client and logs a refusal. `within` is what runs it, if not the client itself:
    /// EXEC or a script.
    #[inline]
    pub fn authorize_in(&mut self, within: Option<Context>, row: &'static Row, words: &Args<'_>) -> Result<()> {
        if self.clients.current().login.guarded { self.check(within, row, words) } else { Ok(()) }
    }

    fn check(&mut self, within: Option<Context>, row: &'static Row, words: &Args<'_>) -> Result<()> {
        if within.is_none() && !row.is(NO_AUTH) && self.must_log_in() {
            return Err(Error::new("NOAUTH Authentication required."));
        }
        let name = self.clients.current().login.user.clone();
        // A transaction may delete its own user, and then has no permissions left.
        let nobody = || Denial { reason: Reason::Command, position: 0, object: row.name.as_bytes() };
        let denial =
            self.acl.user(&name).map_or_else(|| (!row.is(NO_AUTH)).then(nobody), |user| user.denial(row, words));
        let Some(denial) = denial else { return Ok(()) };
        let context = within.unwrap_or(self.context());
        self.log_denial(denial.reason, context, denial.object, &name);
        Err(denial.error(&name, context, within == Some(Context::Multi)))
    }
}
