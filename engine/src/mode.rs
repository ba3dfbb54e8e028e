//! The seam through which a lab makes a server a cluster's node or a sentinel. Their code lives with the labs, so a
//! standalone engine carries none of it.

use crate::error::Result;
use crate::resp::{Args, Reply};
use crate::table::Row;
use crate::{Ctx, Engine};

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
}

impl Ctx {
    pub fn mode_name(&self) -> &'static str {
        self.mode.as_ref().map_or("standalone", |mode| mode.name())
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
}
