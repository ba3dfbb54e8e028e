//! Which language the page is in.

use crate::preferences;
pub use glasskey_language::Language;
use yew::prelude::*;

/// The visitor's last choice, or else the browser's language.
pub fn preferred() -> Language {
    let tag = preferences::load("language").or_else(|| gloo_utils::window().navigator().language());
    Language::from_tag(&tag.unwrap_or_default())
}

pub fn remember(language: Language) {
    preferences::save("language", language.tag());
}

#[hook]
pub fn use_language() -> Language {
    use_context().unwrap_or_default()
}
