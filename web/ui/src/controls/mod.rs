//! The few controls that every pane shares; `style/controls.css` has their looks. Most are functions rather than
//! components, since each component type adds kilobytes to the download.

mod dialog;
mod file_button;
mod form;
mod icons;
mod masthead;
mod measure;
mod media;
mod menu;
mod pager;

pub use dialog::{cancel_button, dialog};
pub use file_button::{Wanted, file_button, one_file_button};
pub use form::{Choice, choice, is_composing, problem, progress, select, text_field, type_over};
pub use icons::Icon;
pub use masthead::{brand, switches};
pub use measure::{use_css, use_size};
pub use media::{is_touched, wants_calm};
pub use menu::{Menu, menu_item, move_focus};
pub use pager::{limited, pager, stepper};

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    /// The one action that a view suggests.
    Primary,
    /// No border until it is pointed at.
    Quiet,
    /// It destroys something.
    Danger,
}

pub fn button(look: Look, icon: Option<Icon>, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let class = match look {
        Look::Plain => "gk-button",
        Look::Primary => "gk-button gk-primary",
        Look::Danger => "gk-button gk-primary gk-danger",
        Look::Quiet => "gk-button gk-quiet",
    };
    html! { <button type="button" {class} {onclick}>{icon.map(Icon::html)}<span>{label}</span></button> }
}

/// A button that shows only an icon. The label is its accessible name and its tooltip.
pub fn icon_button(icon: Icon, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button type="button" class="gk-button gk-quiet gk-square" aria-label={&label} title={&label} {onclick}>
            {icon.html()}
        </button>
    }
}

/// A quiet button that stays pressed.
pub fn toggle(label: &str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="gk-button gk-quiet" aria-pressed={pressed.to_string()} {onclick}>{label}</button> }
}

/// The same, showing only an icon.
pub fn icon_toggle(icon: Icon, label: &'static str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="gk-button gk-quiet gk-square" aria-label={label} title={label}
            aria-pressed={pressed.to_string()} {onclick}>{icon.html()}</button>
    }
}

pub fn badge(label: &str) -> Html {
    html! { <span class="gk-badge">{label}</span> }
}

/// A badge in a data type's colour. `kind` is a name that TYPE gives, or `bitmap` or `pubsub`; on any element,
/// `data-type` with such a name sets `--gk-type`.
pub fn type_badge(kind: &str, label: &str) -> Html {
    html! { <span class="gk-badge" data-type={kind.to_owned()}>{label}</span> }
}

/// An element that holds only text. One call is far less code than an `html!`.
pub fn tag(name: &'static str, class: &'static str, text: &str) -> Html {
    html! { <@{name} {class}>{text}</@> }
}
