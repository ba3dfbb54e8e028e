//! The seam through which a lab makes a server a cluster's node or a sentinel. Their code lives with the labs, so a
//! standalone engine carries none of it.

mod cluster;

use crate::clients::pubsub::Topic;
use crate::error::Result;
use crate::resp::{Args, Reply};
use crate::table::{Outcome, Row};
use crate::{Ctx, Engine};
use glasskey_protocol::view::CommandDoc;

pub use crate::inspect::command_doc;

pub trait Mode {
    /// What INFO and HELLO call it.
    fn name(&self) -> &'static str;

    /// Answers a client's command in place of the table. False leaves it to the table.
    fn answer(&self, _cx: &mut Ctx, _words: &Args<'_>, _out: &mut Reply) -> bool {
        false
    }

    /// Refuses or redirects a command before it is run or queued.
    fn admit(&self, _cx: &mut Ctx, _row: &'static Row, _words: &Args<'_>) -> Result<()> {
        Ok(())
    }

    /// The same for a command that a script with these flags calls.
    fn admit_in_script(&self, _cx: &Ctx, _row: &'static Row, _words: &Args<'_>, _flags: u32) -> Result<()> {
        Ok(())
    }

    /// May refuse, as it runs, a command that can reach another database or slot, or change the server's role.
    fn vet(&self, _words: Args<'_>) -> Result<()> {
        Ok(())
    }

    /// Runs one of the table's cluster commands.
    fn serve(&self, _cx: &mut Ctx, _args: Args<'_>, _out: &mut Reply) -> Option<Outcome> {
        None
    }

    /// Takes a published message to other servers. False leaves that to replication.
    fn spread(&self, _topic: Topic, _channel: &[u8], _message: &[u8]) -> bool {
        false
    }

    /// Whether KEYS, SCAN and RANDOMKEY pass over a key.
    fn hides(&self, _key: &[u8]) -> bool {
        false
    }

    /// Changes the commands that a console offers.
    fn document(&self, _docs: &mut Vec<CommandDoc>) {}
}

impl Ctx {
    pub fn mode_name(&self) -> &'static str {
        self.mode.as_ref().map_or("standalone", |mode| mode.name())
    }

    pub(crate) fn vet_in_mode(&self, args: &Args<'_>) -> Result<()> {
        self.mode.as_ref().map_or(Ok(()), |mode| mode.vet(args.whole()))
    }

    pub(crate) fn is_unlisted(&self, key: &[u8]) -> bool {
        self.mode.as_ref().is_some_and(|mode| mode.hides(key))
    }

    #[cold]
    pub(crate) fn answer_in_mode(&mut self, words: &Args<'_>, out: &mut Reply) -> bool {
        self.mode.clone().is_some_and(|mode| mode.answer(self, words, out))
    }
}

impl Engine {
    #[doc(hidden)]
    pub fn context(&self) -> &Ctx {
        &self.cx
    }

    #[doc(hidden)]
    pub fn context_mut(&mut self) -> &mut Ctx {
        &mut self.cx
    }

    /// The same, with its clock brought up to this time.
    #[doc(hidden)]
    pub fn context_at(&mut self, now: i64) -> &mut Ctx {
        self.cx.set_real_time(now);
        &mut self.cx
    }
}
