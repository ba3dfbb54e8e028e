//! Bulk text, which is fetched when it is first wanted.

use crate::rest::retry_delay;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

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
