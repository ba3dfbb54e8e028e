//! Keys, consoles and inspector: side by side where there is room, and tabs where there is not.

use crate::controls::{use_css, use_size};
use crate::i18n::use_language;
use crate::inspector::{self, Inspector};
use crate::keys::KeyBrowser;
use crate::lessons;
use crate::readable::excerpt;
use crate::selection::{Target, use_selection};
use crate::spaces::use_spaces;
use crate::workspace::Shown;
use glasskey_protocol::view::Excerpt;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

strings! {
    keys: "Keys", "键";
    console: "Console", "控制台";
    consoles: "Consoles", "控制台";
    key_browser: "Key browser", "键浏览器";
    panes: "Panes", "面板";
    resize(pane: &str): "Resize: {pane}", "调整宽度：{pane}";
}

/// Below this width, in CSS pixels, the panes are tabs.
const TABS_BELOW: i32 = 860;
const KEYS: usize = 0;
const CONSOLE: usize = 1;
const INSPECTOR: usize = 2;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The middle pane.
    pub children: Html,
    /// Where the panes are tabs, each change of this number brings the middle one forward.
    pub summons: usize,
    /// Or, until the first, the keys' one.
    pub shows_keys: bool,
    /// It shares the keys' pane; or where the panes are tabs, the middle one.
    pub lesson: Option<Html>,
}

#[component]
pub fn Panes(props: &Props) -> Html {
    let text = Text(use_language());
    let node = use_node_ref();
    // Another site has a main landmark of its own.
    let role = use_spaces().is_site().then_some("main");
    let tabbed = (1..TABS_BELOW).contains(&use_size(&node).0);
    let front = use_state_eq(|| CONSOLE);
    let keys_share = use_state_eq(|| if props.lesson.is_some() { 33.0 } else { 19.0 });
    let inspector_share = use_state_eq(|| if props.lesson.is_some() { 37.0 } else { 40.0 });
    let shows_keys = use_state_eq(|| false);
    use_css(&node, "--gk-keys-share", format!("{}%", *keys_share));
    use_css(&node, "--gk-inspector-share", format!("{}%", *inspector_share));
    let show = front.setter();
    let first = if props.shows_keys { KEYS } else { CONSOLE };
    use_effect_with(props.summons, move |&summons| show.set(if summons == 0 { first } else { CONSOLE }));
    let show = front.setter();
    let selection = use_selection();
    use_effect_with(selection.picks, move |&picks| {
        if picks > 0 {
            show.set(INSPECTOR);
        }
    });

    // Behind its tab, the inspector names the key that it has drawn since the visitor last looked.
    let seen = use_mut_ref(|| 0);
    if !tabbed || *front == INSPECTOR {
        seen.replace(selection.follows);
    }
    let unseen = match &selection.target {
        Some(Target::Key { key, .. }) if *seen.borrow() != selection.follows => excerpt(&Excerpt::new(key)),
        _ => String::new(),
    };

    let pane = |index: usize, class: &'static str, label: &'static str, content: Html| {
        let shown = !tabbed || *front == index;
        html! {
            <section class={classes!("gk-pane", class)} role={tabbed.then_some("tabpanel")} aria-label={label} hidden={!shown}>
                <ContextProvider<Shown> context={Shown(shown)}>{content}</ContextProvider<Shown>>
            </section>
        }
    };
    let keys = match props.lesson.clone().filter(|_| !tabbed) {
        Some(lesson) => beside_keys(lesson, &shows_keys, text),
        None => html! { <KeyBrowser /> },
    };
    let middle = html! { <>{props.lesson.clone().filter(|_| tabbed)}{props.children.clone()}</> };
    html! {
        <div ref={&node} {role} class={classes!("gk-panes", tabbed.then_some("gk-tabbed"))}>
            if tabbed {
                {tabs(text, &front, &unseen)}
            }
            {pane(KEYS, "gk-pane-keys", text.key_browser(), keys)}
            {divider(text.resize(text.keys()), &node, &keys_share, false, 80.0 - *inspector_share)}
            {pane(CONSOLE, "gk-pane-consoles", text.consoles(), middle)}
            {divider(text.resize(inspector::Text(text.0).title()), &node, &inspector_share, true, 80.0 - *keys_share)}
            {pane(INSPECTOR, "gk-pane-inspector", inspector::Text(text.0).title(), html! { <Inspector /> })}
        </div>
    }
}

fn beside_keys(lesson: Html, shows_keys: &UseStateHandle<bool>, text: Text) -> Html {
    let tab = |label: &'static str, is_keys: bool| {
        let show = shows_keys.setter();
        html! {
            <button type="button" role="tab" aria-selected={(**shows_keys == is_keys).to_string()}
                onclick={move |_| show.set(is_keys)}>{label}</button>
        }
    };
    html! {
        <>
            <div class="gk-tabs" role="tablist">{tab(lessons::Text(text.0).lesson(), false)}{tab(text.keys(), true)}</div>
            <div class="gk-pane" hidden={**shows_keys}>{lesson}</div>
            if **shows_keys { <div class="gk-pane"><KeyBrowser /></div> }
        </>
    }
}

fn tabs(text: Text, front: &UseStateHandle<usize>, unseen: &str) -> Html {
    let tab = |(index, label): (usize, &'static str)| {
        let (show, selected) = (front.setter(), **front == index);
        html! {
            <button type="button" role="tab" aria-selected={selected.to_string()} tabindex={if selected { "0" } else { "-1" }}
                onclick={move |_| show.set(index)}>
                {label}
                if index == INSPECTOR && !unseen.is_empty() { <small aria-hidden="true">{unseen}</small> }
            </button>
        }
    };
    let current = front.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowLeft" => (*current + 2) % 3,
            "ArrowRight" => (*current + 1) % 3,
            _ => return,
        };
        current.set(next);
        let list = event.target_unchecked_into::<Element>().parent_element();
        if let Some(tab) = list.and_then(|list| list.children().item(next as u32)) {
            let _ = wasm_bindgen::JsCast::unchecked_into::<HtmlElement>(tab).focus();
        }
    };
    html! {
        <div class="gk-tabs" role="tablist" aria-label={text.panes()} {onkeydown}>
            {for [text.keys(), text.console(), inspector::Text(text.0).title()].into_iter().enumerate().map(tab)}
        </div>
    }
}

/// Sets a side pane's share of the width, in percent, by dragging or with the arrow keys.
fn divider(label: String, panes: &NodeRef, share: &UseStateHandle<f64>, from_right: bool, most: f64) -> Html {
    const LEAST: f64 = 12.0;
    let setter = share.setter();
    let resize = Callback::from(move |share: f64| setter.set(share.min(most).max(LEAST)));
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let (panes, dragged) = (panes.clone(), resize.clone());
    let onpointermove = move |event: PointerEvent| {
        if event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id())
            && let Some(panes) = panes.cast::<Element>()
        {
            let bounds = panes.get_bounding_client_rect();
            let left = (f64::from(event.client_x()) - bounds.left()) / bounds.width() * 100.0;
            dragged.emit(if from_right { 100.0 - left } else { left });
        }
    };
    let (now, step) = (**share, if from_right { -2.0 } else { 2.0 });
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => resize.emit(now - step),
        "ArrowRight" => resize.emit(now + step),
        _ => {}
    };
    html! {
        <div class="gk-divider" role="separator" tabindex="0" aria-orientation="vertical" aria-label={label}
            aria-valuenow={(now as u32).to_string()} {onpointerdown} {onpointermove} {onkeydown} />
    }
}
