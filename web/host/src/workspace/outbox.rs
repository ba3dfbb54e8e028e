//! Events on their way to the page. A reply means saved, so each waits for the writes that came before it.

use glasskey_engine::Error;
use glasskey_protocol::message::{Connection, Event};
use glasskey_protocol::resp;
use glasskey_protocol::view::View;
use std::collections::VecDeque;

/// Makes the event that is sent in place of another, from the error's reason.
pub type Fallback = Box<dyn FnOnce(&str) -> Event>;

#[derive(Default)]
pub struct Outbox {
    pub ready: VecDeque<Event>,
    held: VecDeque<(Event, Option<Fallback>)>,
    /// How many of the held events the commit in flight will free.
    covered: usize,
}

impl Outbox {
    pub fn hold(&mut self, event: Event) {
        self.held.push_back((event, None));
    }

    pub fn hold_or(&mut self, event: Event, fallback: Fallback) {
        self.held.push_back((event, Some(fallback)));
    }

    /// A commit of everything written so far has begun.
    pub fn cover(&mut self) {
        self.covered = self.held.len();
    }

    pub fn release_covered(&mut self) {
        self.ready.extend(self.held.drain(..std::mem::take(&mut self.covered)).map(|(event, _)| event));
    }

    pub fn release_all(&mut self) {
        self.cover();
        self.release_covered();
    }

    /// The held events told of writes that are now undone: each reply becomes this error, and each view empty. Returns
    /// the connections that were answered so.
    pub fn refuse_all(&mut self, error: &Error) -> Vec<Connection> {
        let mut refused = Vec::new();
        for (event, fallback) in &mut self.held {
            if let Some(fallback) = fallback.take() {
                *event = fallback(&error.reason());
            }
            match event {
                Event::Output { client, bytes, status, session, .. } if !bytes.is_empty() || session.is_some() => {
                    *bytes = format!("-{}\r\n", error.to_string().replace(['\r', '\n'], " "))
                        .repeat(count_replies(bytes))
                        .into_bytes()
                        .into();
                    (*status, *session) = (None, None);
                    refused.push(*client);
                }
                Event::View { view, .. } if !matches!(view, View::Commands(_)) => *view = View::Unavailable,
                _ => {}
            }
        }
        self.release_all();
        refused
    }
}

fn count_replies(mut bytes: &[u8]) -> usize {
    std::iter::from_fn(|| {
        let (_, len) = resp::parse(bytes).ok()??;
        bytes = &bytes[len..];
        Some(())
    })
    .count()
}
