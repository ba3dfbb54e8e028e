//! What every kind of link has in common: the playground's, a lesson's and a lab's.

mod dialog;

pub use dialog::{LinkDialog, copy_button, link_field, share_button};

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(raw_module = "./fragment.js")]
extern "C" {
    pub fn pack(blob: &Blob, longest: usize) -> Promise;
    pub fn unpack(text: &str, limit: u32) -> Promise;
}

/// This page's whole address, with another fragment.
pub fn to(fragment: &str) -> String {
    let address = gloo_utils::window().location().href().unwrap_or_default();
    [address.split('#').next().unwrap_or_default(), fragment].concat()
}

/// Without what a sentence or a chat program put after the link.
pub fn bare(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next().unwrap_or_default()
}
