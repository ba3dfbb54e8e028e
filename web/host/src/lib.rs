//! The engine as WebAssembly.

use glasskey_protocol::message::{Event, Storage};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

/// Opens a workspace and answers its requests on `port`.
#[wasm_bindgen]
pub fn serve(port: MessagePort, _open: JsValue) -> Result<(), JsValue> {
    port.post_message(&serde_wasm_bindgen::to_value(&Event::Storage(Storage::Memory))?)
}
