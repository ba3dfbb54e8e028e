//! Links that carry data and commands in the address itself, so that sharing needs no server.

pub(crate) mod dialog;
mod opener;
mod parcel;

pub use dialog::Share;
pub use opener::{Opener, Source, bare};

use crate::download::joined;
use crate::selection::Target;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// What a link's fragment begins with.
const PREFIX: &str = "#link=";
/// Of a file that stands in for a link.
pub const EXTENSION: &str = ".glasskey";
/// The most bytes that a link may unpack to.
const LIMIT: u32 = 16 << 20;

#[wasm_bindgen(raw_module = "./fragment.js")]
extern "C" {
    pub fn pack(blob: &Blob, longest: usize) -> Promise;
    fn unpack(text: &str, limit: u32) -> Promise;
}

/// The fragment of a link that runs `commands` in a workspace of its own; none if they are too long for one.
pub async fn fragment_for(seed: u32, commands: String, target: Option<Target>) -> Option<String> {
    let label = parcel::Label { seed, commands, target, ..parcel::Label::default() }.write();
    let parts = (label.len() <= parcel::LONGEST).then(|| Array::of1(&Uint8Array::from(&label[..])))?;
    let packed = JsFuture::from(pack(&joined("", &parts), parcel::LONGEST)).await.ok()?.as_string()?;
    Some([PREFIX, &packed].concat())
}
