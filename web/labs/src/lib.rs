//! The labs' [`Player`], for web/js/runtime/labs-worker.js.

use glasskey_lab::player::{Player, Unreadable};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The milliseconds of work after which the worker answers, wherever the run has got to.
const SLICE: f64 = 60.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Labs(Player);

#[wasm_bindgen]
impl Labs {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&mut self, name: &str) {
        self.0.open(name);
    }

    /// Without bytes, they were too many to unpack.
    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&mut self, bytes: Option<Vec<u8>>) {
        self.0.open_link(bytes.as_deref().ok_or(Unreadable::TooLarge));
    }

    pub fn link(&self) -> Vec<JsValue> {
        self.0.link().into_iter().flat_map(|(name, bytes)| [name.into(), bytes.into()]).collect()
    }

    pub fn order(&mut self, bytes: &[u8]) -> Result<Option<Vec<u8>>, JsError> {
        let end = now() + SLICE;
        let report = self.0.order(postcard::from_bytes(bytes)?, &mut || now() < end);
        Ok(report.as_ref().map(postcard::to_allocvec).transpose()?)
    }

    pub fn request(&mut self, port: u32, node: usize, request: JsValue) -> Result<(), JsValue> {
        self.0.request(port, node, serde_wasm_bindgen::from_value(request)?);
        Ok(())
    }

    pub fn events(&mut self) -> Result<JsValue, JsValue> {
        let serializer = serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
        Ok(self.0.take_events().serialize(&serializer)?)
    }
}
