//! Ways into the reference, from anywhere in the page. Its sheet hears their clicks at the root.

use crate::controls::Icon;
use crate::i18n::Language;
use yew::prelude::*;

strings! {
    reference: "Reference", "参考手册";
}

pub const TOPIC: &str = "data-reference";
pub const BOOK: Icon =
    Icon("M8 4C6.5 2.8 4 2.7 1.5 3v9.5C4 12.2 6.5 12.3 8 13.5c1.5-1.2 4-1.3 6.5-1V3C12 2.7 9.5 2.8 8 4v9.5");

/// Opens the reference at a topic: a command's name in the table, `@group`, `?words` to search for, or nothing for
/// wherever it was.
pub fn link(topic: &str, label: &str) -> Html {
    linked(topic, "gk-reference-link", label.into())
}

pub fn linked(topic: &str, class: &'static str, content: Html) -> Html {
    html! { <button type="button" {class} data-reference={topic.to_owned()}>{content}</button> }
}

/// The button in a console's bar.
pub fn opener(language: Language) -> Html {
    let name = Text(language).reference();
    html! {
        <button type="button" class="gk-button gk-quiet gk-square" aria-label={name} title={name} data-reference="">
            {BOOK.html()}
        </button>
    }
}
