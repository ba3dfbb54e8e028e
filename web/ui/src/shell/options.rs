//! What a playground is mounted with. `web/js/runtime/mount.js` documents it.

use crate::i18n::{self, Language};
use crate::theme::Theme;
use serde::Deserialize;
use wasm_bindgen::JsValue;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Panels {
    #[default]
    All,
    Console,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub workspace: Option<String>,
    pub panels: Panels,
    pub language: Option<String>,
    pub theme: Option<Theme>,
    pub focus: bool,
    pub run: Vec<String>,
    pub draft: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub open_port: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub catalog: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub labs: JsValue,
}

impl Options {
    pub fn language(&self) -> Language {
        self.language.as_deref().map_or_else(i18n::preferred, Language::from_tag)
    }
}
