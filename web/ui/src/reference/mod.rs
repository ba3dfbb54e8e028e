//! The command reference: a sheet beside the consoles. Any part of the page opens it with a [`link`], whose click the
//! sheet hears at the root. The examples and the Chinese are in `web/ui/reference/`.

mod example;
mod groups;
mod pages;
mod search;
mod sheet;
mod texts;
mod trial;

pub use groups::{GROUPS, Group};
pub use pages::{definitions, facts};
pub use search::search;
pub use sheet::Reference;
pub use texts::{Table, fetch, use_chinese, use_text, use_translation};

use crate::console::Desk;
use crate::controls::Icon;
use crate::i18n::Language;
use yew::prelude::*;

const TOPIC: &str = "data-reference";
const BOOK: Icon =
    Icon("M8 4C6.5 2.8 4 2.7 1.5 3v9.5C4 12.2 6.5 12.3 8 13.5c1.5-1.2 4-1.3 6.5-1V3C12 2.7 9.5 2.8 8 4v9.5");

/// Opens the reference at a topic: a command's name in the table, `@group`, `?words` to search for, or nothing for
/// wherever it was.
pub fn link(topic: &str, label: &str) -> Html {
    linked(topic, "gk-reference-link", label.into())
}

fn linked(topic: &str, class: &'static str, content: Html) -> Html {
    html! { <button type="button" {class} data-reference={topic.to_owned()}>{content}</button> }
}

/// Where there is no room for the sheet, makes a click on a link to it ask HELP.
pub(crate) fn ask_help(desk: &Desk) -> Callback<MouseEvent> {
    let desk = desk.clone();
    Callback::from(move |event: MouseEvent| {
        if let Some(topic) = event.target_unchecked_into::<web_sys::Element>().get_attribute(TOPIC) {
            let active = desk.state().active;
            desk.submit(active, &["HELP ", &topic.replace('|', " ")].concat());
        }
    })
}

/// The button in a console's bar.
pub fn opener(language: Language) -> Html {
    let name = sheet::Text(language).name();
    html! {
        <button type="button" class="gk-button gk-quiet gk-square" aria-label={name} title={name} data-reference="">
            {BOOK.html()}
        </button>
    }
}
