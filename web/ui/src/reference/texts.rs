//! The reference's bulk text, which is fetched when it is first wanted, and the command table in translation.

use crate::console::Desk;
use crate::i18n::{Language, use_language};
use crate::rest::retry_delay;
use glasskey_protocol::reference::phrases;
use glasskey_protocol::view::CommandDoc;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

pub const CHINESE: &str = "zh-Hans.txt";
pub const EXAMPLES: &str = "examples.txt";

#[wasm_bindgen(raw_module = "./texts.js")]
extern "C" {
    #[wasm_bindgen(js_name = fetchText)]
    fn fetch_text(name: &str) -> js_sys::Promise;
}

/// A file beside the wasm.
pub async fn fetch(name: &str) -> Option<String> {
    JsFuture::from(fetch_text(name)).await.ok()?.as_string()
}

#[derive(Clone, Default)]
pub struct Fetched {
    pub text: Option<Rc<str>>,
    pub failures: u32,
}

/// A file beside the wasm. While it is `wanted`, it is asked for until it comes.
#[hook]
pub fn use_text(name: &'static str, wanted: bool) -> Fetched {
    let fetched = use_state(Fetched::default);
    let setter = fetched.setter();
    use_effect_with((wanted && fetched.text.is_none(), fetched.failures), move |&(missing, failures)| {
        let ask = move || {
            spawn_local(async move {
                let text = fetch(name).await;
                setter.set(Fetched { failures: failures + u32::from(text.is_none()), text: text.map(Rc::from) });
            });
        };
        let timer = missing.then(|| Timeout::new(retry_delay(failures), ask));
        move || drop(timer)
    });
    (*fetched).clone()
}

/// The command table's translation, once it has come, if `language` needs it.
#[hook]
pub fn use_chinese(language: Language) -> Option<Rc<str>> {
    let is_chinese = language == Language::Chinese;
    use_text(CHINESE, is_chinese).text.filter(|_| is_chinese)
}

/// Keeps the consoles' command table in the visitor's language; in English until the translation comes.
#[hook]
pub fn use_translation(desk: &Desk) {
    let language = use_language();
    let translation = use_chinese(language);
    let desk = desk.clone();
    use_effect_with(translation.is_some(), move |_| desk.translate(translation));
}

#[derive(Clone, Default)]
pub struct Table {
    pub english: Rc<[CommandDoc]>,
    pub translation: Option<Rc<str>>,
}

impl Table {
    pub fn translated(&self) -> Vec<CommandDoc> {
        let mut commands = self.english.to_vec();
        for (key, text) in phrases(self.translation.as_deref().unwrap_or_default()) {
            for command in &mut commands {
                if command.name == key {
                    command.summary = text.into();
                } else if command.complexity == key {
                    command.complexity = text.into();
                } else if command.replaced_by.as_deref() == Some(key) {
                    command.replaced_by = Some(text.into());
                }
            }
        }
        commands
    }
}
