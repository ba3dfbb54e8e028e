//! A runnable example in someone else's page. `web/js/runtime/mount.js` documents the options.
//!
//! `attempt` is one go at its text in one workspace, `model` is what outlasts a Reset, and `view`
//! and `panels` draw it with the playground's own components.

mod attempt;
mod comments;
mod company;
mod earlier;
mod model;
mod panels;
pub(crate) mod table;
mod view;

use crate::console::cues;
use crate::theme::Theme;
use serde::Deserialize;
use std::rc::Rc;
use view::{Example, Props};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    text: String,
    setup: String,
    autorun: bool,
    run: bool,
    panels: Vec<String>,
    entered: Vec<String>,
    draft: String,
    is_set_up: bool,
    focus: bool,
    is_used: bool,
    earlier: Vec<String>,
    shared: bool,
    company: u32,
    member: u32,
    above: Vec<u32>,
    playground: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    open_port: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    on_settled: JsValue,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Appearance {
    language: Option<String>,
    theme: Option<Theme>,
}

#[wasm_bindgen]
pub struct MountedExample {
    app: AppHandle<Example>,
    options: Rc<Options>,
}

#[wasm_bindgen]
impl MountedExample {
    pub fn update(&mut self, appearance: JsValue) -> Result<(), JsValue> {
        let appearance = serde_wasm_bindgen::from_value(appearance)?;
        self.app.update(Props { options: self.options.clone(), appearance });
        Ok(())
    }

    pub fn unmount(self) {
        self.app.destroy();
    }
}

#[wasm_bindgen(js_name = mountExample)]
pub fn mount_example(host: Element, options: JsValue, appearance: JsValue) -> Result<MountedExample, JsValue> {
    let mut options: Options = serde_wasm_bindgen::from_value(options)?;
    options.text = cues::dedented(&options.text);
    options.setup = cues::dedented(&options.setup);
    options.earlier.iter_mut().for_each(|text| *text = cues::dedented(text));
    let (options, appearance) = (Rc::new(options), serde_wasm_bindgen::from_value(appearance)?);
    let app = Renderer::with_root_and_props(host, Props { options: options.clone(), appearance }).render();
    Ok(MountedExample { app, options })
}
