//! Small things remembered between visits. Where the browser denies storage nothing is.

use web_sys::Storage;

fn storage() -> Option<Storage> {
    gloo_utils::window().local_storage().ok()?
}

pub fn load(name: &str) -> Option<String> {
    storage()?.get_item(&format!("glasskey.{name}")).ok()?
}

pub fn remove(name: &str) {
    if let Some(storage) = storage() {
        let _ = storage.remove_item(&format!("glasskey.{name}"));
    }
}

/// Returns whether the browser took it.
pub fn save(name: &str, value: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(&format!("glasskey.{name}"), value).is_ok())
}

/// The name under which a saved workspace's consoles keep the lines entered.
pub fn history(workspace: &str) -> String {
    format!("history.{workspace}")
}
