//! A workspace's imports and exports, and how their news waits for the store.

use super::{Phase, Workspace};
use crate::transfers::Wait;
use glasskey_protocol::message::Event;
use glasskey_protocol::transfer::{Cause, News, Order};

impl Workspace {
    pub(super) fn order_transfer(&mut self, id: u32, order: Order) {
        self.transfers.order(&mut self.engine, id, order, (self.clock)());
        self.end_hopeless_transfers();
        self.pass_news();
    }

    pub(super) fn step_transfers(&mut self) {
        self.end_hopeless_transfers();
        self.transfers.step(&mut self.engine, &self.clock);
        self.pass_news();
    }

    /// The engine of a shut workspace is empty, and an export of that would pass for the data.
    fn end_hopeless_transfers(&mut self) {
        if matches!(self.phase, Phase::Shut) {
            let cause = Cause::Unavailable { detail: "the workspace could not be opened".into() };
            self.transfers.end(&mut self.engine, &|_| true, &cause);
        } else if self.closing {
            self.transfers.end(&mut self.engine, &|_| true, &Cause::Cancelled);
        }
    }

    fn pass_news(&mut self) {
        for (id, news, wait) in std::mem::take(&mut self.transfers.news) {
            let event = Event::Transfer { id, news };
            let failed = move |reason: &str| Event::Transfer {
                id,
                news: News::failed(Cause::Unavailable { detail: reason.into() }.into()),
            };
            match wait {
                Wait::Free => self.outbox.ready.push_back(event),
                Wait::Moment => self.outbox.hold_or(event, Box::new(failed)),
                Wait::After => self.outbox.hold(event),
                Wait::Adopted => self.checkpoint(event, failed),
            }
        }
    }
}
