//! The playground's entry point, on our site or another. An example has its own, in `example`.

use crate::shell::{App, AppProps, Options};
use crate::spaces::{Opening, Spaces};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};
use yew::{AppHandle, Renderer};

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
    let opening = Opening { draft: options.draft.clone(), run: options.run.clone(), ..Opening::default() };
    let spaces =
        Spaces::new(options.open_port.clone().dyn_into()?, &options.catalog, options.workspace.clone(), opening);
    let host = gloo_utils::document().create_element("div")?;
    host.set_class_name("glasskey-host");
    target.append_child(&host)?;
    let props = AppProps { options: Rc::new(options), spaces: spaces.clone() };
    let app = Renderer::<App>::with_root_and_props(host.clone(), props).render();
    Ok(Mounted { app, host, spaces })
}
