//! Getting files from a drop, and choosing among those of a folder.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DataTransfer, DragEvent, Element, File};
use yew::Callback;

/// A drop may be of someone's whole home folder, so the search of it ends after this many entries.
const MOST_ENTRIES: usize = 2_000;
/// Deep enough for Redis's own folder, with the AOF's inside it.
const DEEPEST: u8 = 2;

#[wasm_bindgen]
extern "C" {
    /// A `FileSystemEntry`.
    type Entry;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_folder(this: &Entry) -> bool;
    #[wasm_bindgen(method)]
    fn file(this: &Entry, resolve: &Function, reject: &Function);
    #[wasm_bindgen(method, js_name = createReader)]
    fn listing(this: &Entry) -> Listing;

    type Listing;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn read(this: &Listing, resolve: &Function, reject: &Function);

    /// A `DataTransferItem`.
    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<Entry>;
    #[wasm_bindgen(method, js_name = getAsFile)]
    fn as_file(this: &Item) -> Option<File>;
}

/// The indexes of the files that hold Redis's data, if any are named as if they do; otherwise of all. An AOF with its
/// manifest comes before an RDB file, as it does when Redis starts.
pub fn relevant(names: &[String]) -> Vec<usize> {
    let those = |test: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&index| test(&names[index])).collect::<Vec<_>>();
    let is_seen = |name: &str| !name.starts_with('.');
    let stems: Vec<_> =
        names.iter().filter_map(|name| name.strip_suffix(".manifest").filter(|_| is_seen(name))).collect();
    let data = those(&|name| is_seen(name) && [".rdb", ".aof", ".manifest"].iter().any(|end| name.ends_with(end)));
    let parts = those(&|name| stems.iter().any(|stem| name.starts_with(stem)));
    // A manifest alone in its name has parts that are named otherwise.
    if parts.len() > stems.len() {
        parts
    } else if data.is_empty() {
        those(&|_| true)
    } else {
        data
    }
}

/// What to call a workspace made from the file.
pub fn stem(name: &str) -> &str {
    let whole = name.find(".aof.").map(|end| &name[..end]);
    whole.or_else(|| Some(name.rsplit_once('.')?.0)).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// Hears files that are dragged over an element or dropped on it, until the result is dropped.
pub fn hear_drops(root: &Element, onhover: Callback<bool>, ondrop: Callback<Vec<File>>) -> [EventListener; 3] {
    ["dragover", "dragleave", "drop"].map(|kind| {
        let (onhover, ondrop, inside) = (onhover.clone(), ondrop.clone(), root.clone());
        EventListener::new_with_options(root, kind, EventListenerOptions::enable_prevent_default(), move |event| {
            let event: &DragEvent = event.unchecked_ref();
            let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) else {
                return;
            };
            event.prevent_default();
            let stays =
                kind == "dragleave" && inside.contains(event.related_target().as_ref().map(JsCast::unchecked_ref));
            onhover.emit(kind == "dragover" || stays);
            if kind == "drop" {
                gather(&data, ondrop.clone());
            }
        })
    })
}

/// The items must be taken while the event lasts.
fn gather(data: &DataTransfer, then: Callback<Vec<File>>) {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for item in Array::from(&data.items()).iter().map(Item::unchecked_from_js) {
        match item.entry().filter(Entry::is_folder) {
            Some(folder) => folders.push((folder, 1)),
            None => files.extend(item.as_file()),
        }
    }
    spawn_local(async move {
        let mut entries = 0;
        while let Some((folder, depth)) = folders.pop() {
            let listing = folder.listing();
            while entries < MOST_ENTRIES
                && let Some(batch) = answer(&|resolve, reject| listing.read(resolve, reject)).await
                && let batch = Array::unchecked_from_js(batch)
                && batch.length() > 0
            {
                for entry in batch.iter().map(Entry::unchecked_from_js) {
                    entries += 1;
                    if !entry.is_folder() {
                        files.extend(answer(&|resolve, reject| entry.file(resolve, reject)).await.map(File::from));
                    } else if depth < DEEPEST {
                        folders.push((entry, depth + 1));
                    }
                }
            }
        }
        then.emit(files);
    });
}

async fn answer(ask: &dyn Fn(&Function, &Function)) -> Option<JsValue> {
    JsFuture::from(Promise::new(&mut |resolve, reject| ask(&resolve, &reject))).await.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn among(names: &str) -> String {
        let names: Vec<_> = names.split(' ').map(String::from).collect();
        relevant(&names).iter().map(|&index| names[index].as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_servers_folder_gives_its_data() {
        assert_eq!(among("redis.log dump.rdb ._dump.rdb"), "dump.rdb");
        let aof = "a.aof.1.base.rdb a.aof.1.incr.aof a.aof.manifest";
        assert_eq!(among(&format!("dump.rdb {aof} .DS_Store")), aof);
        assert_eq!(among("m.manifest x.rdb y.aof notes"), "m.manifest x.rdb y.aof");
        assert_eq!(among("a.txt .b"), "a.txt .b");
    }

    #[test]
    fn a_workspace_is_named_after_the_file() {
        let names = ["dump.rdb", "appendonly.aof.1.base.rdb", "v1.2.redis", "notes", ".rdb"];
        assert_eq!(names.map(stem), ["dump", "appendonly", "v1.2", "notes", ".rdb"]);
    }
}
