//! The engine as WebAssembly.
//!
//! [`switchboard`], [`workspace`] and [`store`] are state machines with no I/O, tested natively. [`browser`] connects
//! them to a `MessagePort` and IndexedDB. [`local`] is the engine alone, called directly from JavaScript.

#[cfg(any(target_arch = "wasm32", test))]
mod allocator;
mod browser;
mod growth;
mod local;
mod store;
mod switchboard;
mod transfers;
mod workspace;

use glasskey_engine::{ClockChange, Engine, Options};
use glasskey_protocol::message::Open;
use glasskey_protocol::view::View;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Performance;

    /// Kept, since looking the global up costs as much as reading the time.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;

    #[wasm_bindgen(method)]
    fn now(this: &Performance) -> f64;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn get_random_values(bytes: &mut [u8]);

    /// The argument of `createEngine`.
    #[wasm_bindgen(js_name = addRest)]
    fn add_rest();
}

/// `web/split` has each call into the wasm's second part come here first, until that part is there.
#[wasm_bindgen]
pub fn need_rest() {
    add_rest();
}

fn stopwatch() -> u64 {
    (PERFORMANCE.with(Performance::now) * 1000.0) as u64
}

/// Without a seed, each opening draws its own.
fn engine_options(open: &Open, journal: bool) -> Options {
    Options {
        seed: open.seed.unwrap_or_else(|| (js_sys::Math::random() * f64::from(u32::MAX)) as u32),
        data_limit: open.data_limit.map_or(Options::default().data_limit, |limit| limit as usize),
        journal,
        stopwatch,
        entropy: get_random_values,
    }
}

/// DEBUG is on unless the host turns it off: here it is a way to learn, and can harm nobody else.
fn new_engine(options: Options) -> Engine {
    let mut engine = Engine::new(options);
    engine.configure("enable-debug-command", "yes").expect("a known setting");
    engine
}

/// Makes the change, if there is one, and reads the clock.
fn turn_clock(engine: &mut Engine, change: Option<ClockChange>, now: i64) -> View {
    let outcome = change.map_or(Ok(()), |change| engine.change_clock_as_step(change, now));
    View::Clock(outcome.map(|()| engine.clock(now)).map_err(|error| error.to_string()))
}
