//! The engine on the caller's thread. JavaScript writes requests straight into wasm memory and reads replies straight
//! out of it, so that a call crosses the boundary once and allocates nothing.

use crate::transfers::Transfers;
use glasskey_engine::{ClientId, Engine};
use glasskey_protocol::message::Event;
use std::mem::ManuallyDrop;
use wasm_bindgen::prelude::*;

/// Buffers larger than this are given back after use.
const KEPT: usize = 1 << 20;
const OUTBOX_HEADER: usize = 16;
const TO_DIAL: u32 = 3;

#[wasm_bindgen]
pub struct Local {
    /// Its memory goes with the instance. Freeing it key by key would only stall the caller, some time after closing.
    engine: ManuallyDrop<Engine>,
    transfers: Transfers,
    inbox: Vec<u8>,
    outbox: Vec<u8>,
}

#[wasm_bindgen]
impl Local {
    #[wasm_bindgen(constructor)]
    pub fn new(open: JsValue) -> Result<Self, JsValue> {
        let engine = crate::new_engine(crate::engine_options(&serde_wasm_bindgen::from_value(open)?, false));
        Ok(Self {
            engine: ManuallyDrop::new(engine),
            transfers: Transfers::default(),
            inbox: Vec::new(),
            outbox: Vec::new(),
        })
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

    /// Opens a connection for a socket. It may be turned away at once, which the next outbox says.
    pub fn accept(&mut self, remote: String, local: String, now: f64) -> ClientId {
        self.engine.accept([remote, local], now as i64)
    }

    /// Promises to open the connections that the outbox asks for. Call it before `configure`.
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

    /// Gives a client's bytes from the inbox to the engine, and returns the outbox.
    pub fn receive(&mut self, client: ClientId, len: usize, now: f64) -> *const u8 {
        self.engine.receive(client, &self.inbox[..len], now as i64);
        self.fill_outbox()
    }

    pub fn tick(&mut self, now: f64) -> *const u8 {
        self.engine.tick(now as i64);
        self.fill_outbox()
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

    /// Little-endian: the next deadline (f64, infinite for none), whether a client awaits it (u32) and the number of
    /// outputs (u32). Then each output: its client, its state and its length (u32 each), and its bytes. The state is 0
    /// for open, 1 for closed, 2 for closed by SHUTDOWN, and 3 for one to be dialled, whose bytes are a port (u16) and a
    /// host.
    fn fill_outbox(&mut self) -> *const u8 {
        let outbox = &mut self.outbox;
        outbox.resize(OUTBOX_HEADER, 0);
        outbox.shrink_to(KEPT);
        let (mut outputs, closed) = (0u32, 1 + u32::from(self.engine.take_shutdown()));
        while let Some(dial) = self.engine.next_dial() {
            let header = [dial.client, TO_DIAL, 2 + dial.host.len() as u32].map(u32::to_le_bytes);
            outbox.extend_from_slice(&[header.as_flattened(), &dial.port.to_le_bytes(), dial.host.as_bytes()].concat());
            outputs += 1;
        }
        self.engine.drain_output(|output| {
            let state = if output.closed { closed } else { 0 };
            let header = [output.client, state, output.bytes.len() as u32].map(u32::to_le_bytes);
            outbox.extend_from_slice(header.as_flattened());
            outbox.extend_from_slice(output.bytes);
            outputs += 1;
        });
        outbox[..8].copy_from_slice(&self.engine.deadline().map_or(f64::INFINITY, |when| when as f64).to_le_bytes());
        outbox[8..12].copy_from_slice(&u32::from(self.engine.is_awaited()).to_le_bytes());
        outbox[12..16].copy_from_slice(&outputs.to_le_bytes());
        outbox.as_ptr()
    }
}
