//! A timer that nobody holds.

use gloo_timers::callback::Timeout;
use std::cell::Cell;
use std::rc::Rc;

/// Calls `then` in so many milliseconds. `Timeout::forget` would too, but never frees its closure.
pub fn after(millis: u32, then: impl FnOnce() + 'static) {
    let slot = Rc::new(Cell::new(None));
    let own = slot.clone();
    slot.set(Some(Timeout::new(millis, move || {
        then();
        own.take();
    })));
}
