//! What dialogs are filled with.

use super::{Icon, tag};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

/// Whether a key belongs to an input method. Safari ends the composition before the Enter that confirms it, and only
/// the key code tells.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

/// A labelled line of text, which takes a dialog's focus. `problem` is shown beneath it.
pub fn text_field(
    label: &str,
    value: &str,
    problem: Option<&str>,
    oninput: Callback<String>,
    onenter: Callback<()>,
) -> Html {
    let oninput = oninput.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !is_composing(&event) {
            // Or the same press would click whatever gets the focus back.
            event.prevent_default();
            onenter.emit(());
        }
    };
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="gk-labelled">
            <label>
                {tag("span", "", label)}
                <input class="gk-field" type="text" dir="auto" value={value.to_owned()} autofocus=true autocomplete="off"
                    autocapitalize="off" spellcheck="false" aria-invalid={problem.map(|_| "true")} {oninput} {onkeydown} {onfocus} />
            </label>
            // An `if` keeps its place in the list, so that Yew does not rebuild the field and drop the focus.
            if let Some(message) = problem {
                {self::problem(message)}
            }
        </div>
    }
}

/// One of some numbers, among which the present one is put.
pub fn select(
    label: &'static str,
    usual: &[u32],
    now: u32,
    name: &dyn Fn(u32) -> String,
    onpick: Callback<u32>,
) -> Html {
    let (below, above) = (usual.iter().filter(|&&it| it < now), usual.iter().filter(|&&it| it > now));
    // An option that the visitor has once chosen ignores its attribute, so each is made anew when the choice changes.
    let option = |&value: &u32| {
        html! { <option key={format!("{value} {now}")} value={value.to_string()} selected={value == now}>{name(value)}</option> }
    };
    let onchange = move |event: Event| {
        _ = event.target_unchecked_into::<HtmlSelectElement>().value().parse().map(|value| onpick.emit(value));
    };
    html! { <select class="gk-field" aria-label={label} {onchange}>{for below.chain([&now]).chain(above).map(option)}</select> }
}

/// Why something cannot be done, announced when it appears.
pub fn problem(message: &str) -> Html {
    html! { <p class="gk-problem" role="alert">{Icon::ALERT.html()}{tag("span", "", message)}</p> }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// A radio button of this group.
    One(&'static str),
    Checkbox,
}

/// A radio button or a checkbox, with a line of explanation that may be empty.
pub fn choice(kind: Choice, label: &str, detail: &str, checked: bool, onchange: Callback<Event>) -> Html {
    let (kind, name) = match kind {
        Choice::One(group) => ("radio", Some(group)),
        Choice::Checkbox => ("checkbox", None),
    };
    html! {
        <label class="gk-choice">
            <input type={kind} {name} {checked} {onchange} />{tag("span", "", label)}{tag("small", "", detail)}
        </label>
    }
}

/// A bar for work under way; `done` is in thousandths, if it is known.
pub fn progress(label: &str, done: Option<u32>) -> Html {
    html! { <progress class="gk-progress" aria-label={label.to_owned()} max="1000" value={done.map(|done| done.to_string())} /> }
}

/// Types over whatever is in a field, as an edit that the browser can undo.
pub fn type_over(field: &HtmlTextAreaElement, text: &str) {
    _ = field.focus();
    field.select();
    let document: HtmlDocument = gloo_utils::document().unchecked_into();
    _ = document.exec_command_with_show_ui_and_value("insertText", false, text);
}
