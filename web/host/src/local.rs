//! The engine on the caller's thread. JavaScript writes requests straight into wasm memory and reads replies straight
//! out of it, so that a call copies no reply and allocates nothing.

use crate::transfers::Transfers;
use glasskey_engine::{ClientId, Engine};
use glasskey_protocol::message::Event;
use wasm_bindgen::prelude::*;

/// An inbox larger than this is given back after use.
const KEPT: usize = 1 << 20;

#[wasm_bindgen]
extern "C" {
    /// Hears what came of a `receive` or a `tick`, before that returns. It must not call the engine.
    pub type Listener;

    /// Whole replies and pushes, which stay at this address only until it returns.
    #[wasm_bindgen(method)]
    fn output(this: &Listener, client: ClientId, start: *const u8, len: usize);

    #[wasm_bindgen(method)]
    fn closed(this: &Listener, client: ClientId, by_shutdown: bool);

    #[wasm_bindgen(method)]
    fn dial(this: &Listener, client: ClientId, host: &str, port: u16);

    /// When to tick next (infinite for never), and whether a client awaits that. After each tick, and each change.
    #[wasm_bindgen(method)]
    fn wake(this: &Listener, deadline: f64, is_awaited: bool);
}

#[wasm_bindgen]
pub struct Local {
    engine: Engine,
    transfers: Transfers,
    inbox: Vec<u8>,
    listener: Listener,
    /// What the listener knows of the next tick.
    wake: Option<(f64, bool)>,
}

#[wasm_bindgen]
impl Local {
    #[wasm_bindgen(constructor)]
    pub fn new(open: JsValue, listener: Listener) -> Result<Self, JsValue> {
        let engine = crate::new_engine(crate::engine_options(&serde_wasm_bindgen::from_value(open)?, false));
        Ok(Self { engine, transfers: Transfers::default(), inbox: Vec::new(), listener, wake: None })
    }

    /// For when the whole instance is let go. Otherwise JavaScript's collector would free it key by key.
    pub fn abandon(self) {
        std::mem::forget(self);
    }

    /// Sets a parameter, or returns why not.
    pub fn configure(&mut self, name: &str, value: &str) -> Option<String> {
        self.engine.configure(name, value).err().map(|error| error.to_string())
    }

    /// The arguments of `GET` or `object|encoding`, in the notation of the command table.
    pub fn syntax(name: &[u8]) -> Option<String> {
        Some(glasskey_engine::table::find_full(name)?.syntax.into())
    }

    pub fn connect(&mut self) -> ClientId {
        self.engine.connect(None)
    }

    /// Opens a connection for a socket. It may be turned away at once, which the next tick says.
    pub fn accept(&mut self, remote: String, local: String, now: f64) -> ClientId {
        self.engine.accept([remote, local], now as i64)
    }

    /// Promises to open the connections that the listener is asked for. Call it before `configure`.
    pub fn dial(&mut self) {
        self.engine.allow_dialling();
    }

    /// Says that such a connection is open. Then tick.
    pub fn dialled(&mut self, client: ClientId, remote: String, local: String, now: f64) {
        self.engine.dialled(client, [remote, local], now as i64);
    }

    /// Says how many bytes are waiting in a client's socket. The next tick acts on it.
    pub fn unread(&mut self, client: ClientId, bytes: usize) {
        self.engine.report_unread(client, bytes);
    }

    pub fn disconnect(&mut self, client: ClientId) {
        self.engine.disconnect(client);
    }

    /// Where to write `len` bytes for `receive`. The address holds until this is called again.
    pub fn inbox(&mut self, len: usize) -> *mut u8 {
        self.inbox.resize(len, 0);
        self.inbox.shrink_to(KEPT);
        self.inbox.as_mut_ptr()
    }

    /// Gives a client's bytes from the inbox to the engine.
    pub fn receive(&mut self, client: ClientId, len: usize, now: f64) {
        self.engine.receive(client, &self.inbox[..len], now as i64);
        self.report();
    }

    pub fn tick(&mut self, now: f64) {
        self.engine.tick(now as i64);
        self.wake = None;
        self.report();
    }

    /// Carries out an `Order` for a transfer; without one, gives the transfers a slice of time. Returns the events that
    /// came of it. Then tick.
    pub fn transfer(&mut self, id: u32, order: JsValue) -> Result<Vec<JsValue>, JsValue> {
        let clock = || js_sys::Date::now() as i64;
        match serde_wasm_bindgen::from_value(order)? {
            Some(order) => self.transfers.order(&mut self.engine, id, order, clock()),
            None => self.transfers.step(&mut self.engine, &clock),
        }
        let events = self.transfers.news.drain(..).map(|(id, news, _)| Event::Transfer { id, news });
        events.map(|event| Ok(serde_wasm_bindgen::to_value(&event)?)).collect()
    }

    /// Makes a `ClockChange`, if given one, and returns the `View` of the clock. Then tick.
    pub fn clock(&mut self, change: JsValue, now: f64) -> Result<JsValue, JsValue> {
        let view = crate::turn_clock(&mut self.engine, serde_wasm_bindgen::from_value(change)?, now as i64);
        Ok(serde_wasm_bindgen::to_value(&view)?)
    }

    /// Whether a transfer is waiting for a slice of time.
    pub fn transferring(&self) -> bool {
        self.transfers.is_due()
    }

    fn report(&mut self) {
        let Self { engine, listener, .. } = self;
        while let Some(dial) = engine.next_dial() {
            listener.dial(dial.client, &dial.host, dial.port);
        }
        let by_shutdown = engine.take_shutdown();
        engine.drain_output(|output| {
            if !output.bytes.is_empty() {
                listener.output(output.client, output.bytes.as_ptr(), output.bytes.len());
            }
            if output.closed {
                listener.closed(output.client, by_shutdown);
            }
        });
        let wake = (engine.deadline().map_or(f64::INFINITY, |when| when as f64), engine.is_awaited());
        if self.wake.replace(wake) != Some(wake) {
            listener.wake(wake.0, wake.1);
        }
    }
}
