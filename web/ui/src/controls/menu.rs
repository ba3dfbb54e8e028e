//! A button that opens a menu. The menu is a `<dialog>`, so nothing clips it and a click elsewhere closes it.

use super::dialog::use_modal;
use super::{Icon, tag};
use crate::rest::later;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The menu's accessible name.
    pub label: AttrValue,
    /// What the button shows.
    pub face: Html,
    /// Rendered only while it is open: [`menu_item`]s inside a `role="menu"`, and anything else.
    pub children: Html,
}

#[component]
pub fn Menu(props: &Props) -> Html {
    let (anchor, open) = (use_node_ref(), use_state_eq(|| false));
    let (opener, closer) = (open.setter(), open.setter());
    let (label, children) = (props.label.clone(), props.children.clone());
    html! {
        <>
            <button ref={&anchor} type="button" class="gk-button gk-quiet gk-menu-button" aria-haspopup="menu"
                aria-expanded={open.to_string()} onclick={move |_| opener.set(true)}>
                {props.face.clone()}{Icon::CHEVRON_DOWN.html()}
            </button>
            if *open {
                {later(move || html! { <Popup {label} {anchor} onclose={move |()| closer.set(false)}>{children}</Popup> })}
            }
        </>
    }
}

/// Choosing it closes the menu. Without a callback it is disabled, but can still be reached and read.
pub fn menu_item(icon: Icon, label: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! {
        <button type="button" role="menuitem" tabindex="-1" aria-disabled={onclick.is_none().then_some("true")} {onclick}>
            {icon.html()}{tag("span", "", label)}
        </button>
    }
}

#[derive(PartialEq, Properties)]
struct PopupProps {
    label: AttrValue,
    anchor: NodeRef,
    onclose: Callback<()>,
    children: Html,
}

#[component]
fn Popup(props: &PopupProps) -> Html {
    let node = use_node_ref();
    use_modal(&node);
    use_effect_with((node.clone(), props.anchor.clone()), |(node, anchor)| {
        if let (Some(popup), Some(anchor)) = (node.cast::<HtmlElement>(), anchor.cast::<Element>()) {
            let bounds = anchor.get_bounding_client_rect();
            for (property, pixels) in [("--gk-menu-left", bounds.left()), ("--gk-menu-top", bounds.bottom())] {
                _ = popup.style().set_property(property, &format!("{}px", pixels as i32));
            }
        }
    });
    let (clicked, pressed, onclose) = (node.clone(), node.clone(), props.onclose.clone());
    let onclick = move |event: MouseEvent| {
        let (Some(popup), target) = (clicked.cast::<HtmlDialogElement>(), event.target_unchecked_into::<Element>())
        else {
            return;
        };
        // The content covers the dialog, so only a click on the backdrop has it as its target.
        if target == **popup || matches!(target.closest("[role^=menuitem]:not([aria-disabled])"), Ok(Some(_))) {
            popup.close();
            onclose.emit(());
        }
    };
    let onkeydown = move |event: KeyboardEvent| _ = pressed.cast().and_then(|popup| move_focus(&popup, &event));
    html! {
        <dialog ref={node} class="gk-menu" aria-label={&props.label} onclose={props.onclose.reform(|_| ())} {onclick} {onkeydown}>
            <div>{props.children.clone()}</div>
        </dialog>
    }
}

/// Up, Down, Home and End go between the buttons in `popup`.
pub fn move_focus(popup: &Element, event: &KeyboardEvent) -> Option<()> {
    let items = popup.query_selector_all("button").ok()?;
    let last = items.length().checked_sub(1)?;
    let at = (0..=last).find(|&at| items.get(at).map(Into::into) == event.target());
    let next = match event.key().as_str() {
        "ArrowDown" => at.filter(|&at| at < last).map_or(0, |at| at + 1),
        "ArrowUp" => at.and_then(|at| at.checked_sub(1)).unwrap_or(last),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    event.prevent_default();
    items.get(next)?.unchecked_into::<HtmlElement>().focus().ok()
}
