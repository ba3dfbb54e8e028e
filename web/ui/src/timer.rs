//! Timers that nobody holds.

use gloo_timers::callback::Timeout;
use js_sys::Promise;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

/// Calls `then` in so many milliseconds. `Timeout::forget` would too, but never frees its closure.
pub fn after(millis: u32, then: impl FnOnce() + 'static) {
    let slot = Rc::new(Cell::new(None));
    let own = slot.clone();
    slot.set(Some(Timeout::new(millis, move || {
        then();
        own.take();
    })));
}

pub async fn sleep(millis: u32) {
    _ = JsFuture::from(Promise::new(&mut |wake, _| after(millis, move || _ = wake.call0(&JsValue::NULL)))).await;
}
