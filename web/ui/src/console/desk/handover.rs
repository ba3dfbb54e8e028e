//! Passes connections from one desk to another, with their database, protocol, login and open transaction.

use super::Desk;
use crate::console::scrollback::Note;
use std::mem::take;

impl Desk {
    /// Each console goes on with the connection of its namesake at `other`, unless that one is waiting or listening.
    pub fn take_over(&self, other: &Desk) {
        self.change(&mut |state| {
            for old in &mut other.0.borrow_mut().consoles {
                let is_usable =
                    old.connection.is_some() && !old.session.is_waiting() && !old.session.status.is_listening();
                let heir = state.consoles.iter().position(|console| console.given_name == old.given_name);
                let Some(at) = heir.filter(|_| is_usable) else { continue };
                state.disconnect(state.consoles[at].number, Note::Closed);
                let heir = &mut state.consoles[at];
                (heir.connection, heir.session.status) = (old.connection.take(), take(&mut old.session.status));
            }
        });
    }
}
