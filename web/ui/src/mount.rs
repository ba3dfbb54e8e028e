//! The one entry point, shared by the site and by embeds. `web/js/runtime/mount.js` documents the options.

use crate::i18n::{self, Language};
use crate::shell::{App, AppProps};
use crate::spaces::Spaces;
use crate::theme::Theme;
use serde::Deserialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};
use yew::{AppHandle, Renderer};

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

#[wasm_bindgen]
pub struct Mounted {
    app: AppHandle<App>,
    host: Element,
    spaces: Spaces,
}

#[wasm_bindgen]
impl Mounted {
    /// Removes everything that `mount` added, and closes the workspace once it is saved.
    pub fn unmount(self) {
        self.app.destroy();
        self.host.remove();
        self.spaces.close();
    }
}

/// Appends a playground to an element or a shadow root.
#[wasm_bindgen]
pub fn mount(target: &Node, options: JsValue) -> Result<Mounted, JsValue> {
    let options: Options = serde_wasm_bindgen::from_value(options)?;
    let spaces = Spaces::new(&options, options.open_port.clone().dyn_into()?);
    let host = gloo_utils::document().create_element("div")?;
    host.set_class_name("glasskey-host");
    target.append_child(&host)?;
    let props = AppProps { options: Rc::new(options), spaces: spaces.clone() };
    let app = Renderer::<App>::with_root_and_props(host.clone(), props).render();
    Ok(Mounted { app, host, spaces })
}
