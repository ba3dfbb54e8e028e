//! CLIENT REPLY: a client that wants no replies. It still gets pushes.

use super::Client;
use crate::resp::{Mark, Reply};
use crate::table::flags::{PUBSUB, WHILE_SUBSCRIBED};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Silence {
    #[default]
    None,
    /// For so many more commands, the one under way included.
    For(u8),
    Always,
}

impl Client {
    /// Takes back the reply that began at `mark`, unless it is wanted. Its command has ended.
    #[inline]
    pub(crate) fn hush(&mut self, out: &mut Reply, mark: Mark) {
        if self.silence != Silence::None {
            self.withdraw(out, mark);
        }
    }

    /// Sends its waiting pushes ahead of the reply that is to follow, if one is.
    #[inline]
    pub(crate) fn push_first(&mut self, out: &mut Reply) {
        if !self.out.bytes().is_empty() && self.silence == Silence::None {
            out.absorb(&mut self.out);
        }
    }

    fn withdraw(&mut self, out: &mut Reply, mark: Mark) {
        let confirms = self.last_command.is_some_and(|row| row.is(PUBSUB) && row.is(WHILE_SUBSCRIBED));
        // A subscription's confirmation is a push, in either protocol.
        if !(confirms && matches!(out.since(mark), [b'*' | b'>', ..])) {
            out.rewind(mark);
        }
        if let Silence::For(commands) = self.silence {
            self.silence = if commands > 1 { Silence::For(commands - 1) } else { Silence::None };
        }
    }
}
