//! A button that opens the browser's file picker.

use super::{Look, button};
use web_sys::{File, HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    File,
    Files,
    Folder,
}

pub fn file_button(label: &str, wanted: Wanted, onfiles: Callback<Vec<File>>) -> Html {
    let node = NodeRef::default();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().inspect(|list| onfiles.emit((0..list.length()).filter_map(|at| list.get(at)).collect()));
        // Or choosing the same file again, once it is mended, would be no change.
        input.set_value("");
    };
    let input = html! {
        <input ref={&node} type="file" hidden=true multiple={wanted != Wanted::File} webkitdirectory={wanted == Wanted::Folder} {onchange} />
    };
    let onclick = Callback::from(move |_| node.cast().iter().for_each(HtmlElement::click));
    html! { <>{button(Look::Plain, None, label, onclick)}{input}</> }
}

pub fn one_file_button(label: &str, onfile: Callback<File>) -> Html {
    file_button(
        label,
        Wanted::File,
        Callback::from(move |files: Vec<File>| files.into_iter().for_each(|file| onfile.emit(file))),
    )
}
