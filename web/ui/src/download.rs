//! Files in the page's memory, and saving them.

use crate::timer::after;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File, FilePropertyBag, HtmlElement, Url};

/// How long a download may take to begin, in milliseconds.
const PATIENCE: u32 = 60_000;

pub fn file_of(name: &str, bytes: &[u8]) -> File {
    joined(name, &Array::of1(&Uint8Array::from(bytes)))
}

/// `parts` are blobs or byte arrays.
pub fn joined(name: &str, parts: &Array) -> File {
    // Without a type, a browser may sniff one and add its extension to a download's name.
    let options = FilePropertyBag::new();
    options.set_type("application/octet-stream");
    File::new_with_blob_sequence_and_options(parts, name, &options).unwrap_throw()
}

/// Saves it as a download.
pub fn download(name: &str, blob: &Blob) {
    let url = Url::create_object_url_with_blob(blob).unwrap_throw();
    let link: HtmlElement = gloo_utils::document().create_element("a").unwrap_throw().unchecked_into();
    _ = link.set_attribute("href", &url);
    _ = link.set_attribute("download", name);
    link.click();
    after(PATIENCE, move || _ = Url::revoke_object_url(&url));
}
