//! Links that carry data and commands in the address itself, so that sharing needs no server.

mod dialog;
mod opener;
mod parcel;

pub use dialog::Share;
pub use opener::Opener;

use crate::download::joined;
use crate::links::pack;
use crate::selection::Target;
use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::JsFuture;

/// What a link's fragment begins with.
const PREFIX: &str = "#link=";
/// Of a file that stands in for a link.
pub const EXTENSION: &str = ".glasskey";
/// The most bytes that a link may unpack to.
const LIMIT: u32 = 16 << 20;

/// The fragment of a link that runs `commands` in a workspace of its own; none if they are too long for one.
pub async fn fragment_for(seed: u32, commands: String, target: Option<Target>) -> Option<String> {
    let label = parcel::Label { seed, commands, target, ..parcel::Label::default() }.write();
    let parts = (label.len() <= parcel::LONGEST).then(|| Array::of1(&Uint8Array::from(&label[..])))?;
    let packed = JsFuture::from(pack(&joined("", &parts), parcel::LONGEST)).await.ok()?.as_string()?;
    Some([PREFIX, &packed].concat())
}
