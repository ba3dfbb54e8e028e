//! The consoles' traffic with the workspace.

use super::{Console, Desk, State};
use crate::commands::Catalog;
use crate::console::scrollback::Note;
use crate::selection::Select;
use crate::workspace::Health;
use glasskey_protocol::message::{Connection, Event, Request};
use glasskey_protocol::resp::encode_command;
use glasskey_protocol::view::{Query, View};
use gloo_render::request_animation_frame;
use std::mem::take;
use std::rc::Rc;

impl Desk {
    pub(super) fn hear(&self, event: &Event) {
        let mut state = self.0.borrow_mut();
        let mut found = None;
        match event {
            Event::Output { client, bytes, status, .. } => {
                let Some(console) = state.connected_as(*client) else { return };
                let seen = !console.session.is_probing() && console.session.route.away.is_none();
                console.session.now = js_sys::Date::now() as u64;
                found = console.session.receive(bytes, status.as_ref());
                if let Some(focus) = status.as_ref().and_then(|status| status.focus.clone()).filter(|_| seen) {
                    state.select.emit(Select::Follow(focus));
                }
            }
            Event::Closed { client } => {
                state.connected_as(*client).into_iter().for_each(|console| console.hang_up(Note::Closed))
            }
            Event::Busy(busy) => state.busy = *busy,
            Event::Interrupted { cause, .. } => {
                state.forget_requests();
                let position = state.position;
                state.consoles.iter_mut().for_each(|console| console.session.cut_off(*cause, position));
            }
            Event::Position(position) => {
                state.position = Some(*position);
                state.consoles.iter_mut().for_each(|console| console.session.resumed(Some(*position)));
            }
            Event::Crashed { .. } => {
                state.forget_requests();
                state.consoles.iter_mut().for_each(|console| console.session.stranded());
            }
            Event::Storage(_) => state.request_catalog(),
            Event::View { id, view } if state.catalog_request == Some(*id) => {
                state.catalog_request = None;
                if let View::Commands(commands) = view {
                    state.table.english = commands.as_slice().into();
                    state.catalog = Rc::new(Catalog::new(state.table.translated()));
                }
            }
            _ => return,
        }
        state.settle();
        // However fast replies come, they are drawn once a frame.
        let desk = Rc::downgrade(&self.0);
        state.frame.get_or_insert_with(|| {
            request_animation_frame(move |_| {
                if let Some(state) = desk.upgrade() {
                    Self(state).change(&mut |state| state.frame = None);
                }
            })
        });
        drop(state);
        if let Some((then, found)) = found {
            then.emit(found);
        }
    }
}

impl Console {
    fn hang_up(&mut self, why: Note) {
        if self.connection.take().is_some() {
            self.session.disconnected(why);
        }
    }
}

impl State {
    fn connected_as(&mut self, client: Connection) -> Option<&mut Console> {
        self.consoles.iter_mut().find(|console| console.connection == Some(client))
    }

    pub(super) fn disconnect(&mut self, number: usize, why: Note) {
        if let Some(console) = self.consoles.iter_mut().find(|console| console.number == number)
            && let Some(client) = console.connection
        {
            self.workspace.send(&Request::Disconnect { client });
            console.hang_up(why);
        }
    }

    /// Nothing asked so far will be answered. A connection whose greeting is among that must be made again.
    fn forget_requests(&mut self) {
        (self.catalog_request, self.busy) = (None, false);
        for Console { session, connection, .. } in &mut self.consoles {
            if let Some(client) = connection.take_if(|_| session.is_greeting()) {
                self.workspace.send(&Request::Disconnect { client });
            }
        }
    }

    pub(super) fn request_catalog(&mut self) {
        let is_wanted = self.embedding.is_none() && self.catalog.is_empty() && self.catalog_request.is_none();
        if is_wanted && matches!(self.workspace.health(), Health::Open(_)) {
            let id = *self.catalog_request.insert(self.workspace.next_id());
            self.workspace.send(&Request::Inspect { id, query: Query::Commands });
        }
    }

    /// Sends what each console is ready to send, and tells the key browser which database is in view.
    pub(super) fn settle(&mut self) {
        if self.embedding.as_ref().is_some_and(|embedding| embedding.is_held) {
            return;
        }
        for console in &mut self.consoles {
            console.session.now = js_sys::Date::now() as u64;
            console.session.clock = self.workspace.clock();
            console.session.dice.seed =
                self.workspace.given_seed().map(|seed| u64::from(seed) << 16 | console.number as u64);
            console.session.route.home = self.node.as_ref().map(|(address, _)| address.clone());
            let mut bytes = console.session.advance();
            if take(&mut console.session.route.has_moved)
                && let Some(client) = console.connection.take()
            {
                self.workspace.send(&Request::Disconnect { client });
            }
            let label = console.connection.is_none().then(|| console.name(self.language));
            let Console { number, session, connection, .. } = console;
            if !bytes.is_empty() {
                let client = *connection.get_or_insert_with(|| {
                    let (client, mut greeting) = (self.workspace.next_id(), Vec::new());
                    let address = session.route.away.clone();
                    self.workspace.send(&Request::Connect { client, label, session: Vec::new(), address });
                    session.greeting().iter().for_each(|args| encode_command(args, &mut greeting));
                    bytes = [&greeting[..], &bytes].concat();
                    client
                });
                self.workspace.send(&Request::Send { client, bytes: bytes.into() });
            }
            if *number == self.active && session.status.db != self.selected_db {
                self.selected_db = session.status.db;
                self.select.emit(Select::Database(self.selected_db));
            }
        }
    }
}
