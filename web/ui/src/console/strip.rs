//! The strip over two or more consoles: their tabs, a way to open another, and the choice of tabs or side by side.

use super::assist::Wait;
use super::bar::{add_button, switch};
use super::desk::MOST_CONSOLES;
use super::panel::{Action, ConsoleView};
use crate::controls::{Icon, tag};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

strings! {
    open_consoles: "Open consoles", "已打开的控制台";
    as_tabs: "Show as tabs", "以标签页显示";
    side_by_side: "Show side by side", "并排显示";
    running: "running", "运行中";
    blocked: "blocked", "已阻塞";
    subscribed: "subscribed", "已订阅";
    monitoring: "monitoring", "监视中";
    transaction: "in a transaction", "事务中";
    news: "new output", "有新输出";
}

const TABS: Icon = Icon("M2 3h12v10H2zM2 6.5h12M7 3v3.5");
const SIDE_BY_SIDE: Icon = Icon("M2 3h12v10H2zM8 3v10");

pub fn strip(views: &[ConsoleView], tabbed: bool) -> Option<Html> {
    let active = views.iter().find(|view| view.is_active()).filter(|_| views.len() > 1)?;
    let text = Text(active.state.language);
    let arrange =
        |icon: Icon, label, tabs| switch(icon.html(), label, tabbed == tabs, Some(active.act(Action::Tabs(tabs))));
    let tabs = tabbed.then(|| {
        html! {
            <div role="tablist" aria-label={text.open_consoles()} aria-keyshortcuts="Alt+PageUp Alt+PageDown"
                onkeydown={|event| _ = move_along(&event)}>{for views.iter().map(|view| tab(view, text))}</div>
        }
    });
    Some(html! {
        <div class="gk-console-strip">
            <div class="gk-spacer">{tabs}</div>
            {(views.len() < MOST_CONSOLES).then(|| add_button(active))}
            {arrange(TABS, text.as_tabs(), true)}
            {arrange(SIDE_BY_SIDE, text.side_by_side(), false)}
        </div>
    })
}

fn tab(view: &ConsoleView, text: Text) -> Html {
    let (session, selected) = (&view.console.session, view.is_active());
    let state = match Wait::of(&session.status) {
        Some(Wait::Blocked) => text.blocked(),
        Some(Wait::Subscribed) => text.subscribed(),
        Some(Wait::Monitoring) => text.monitoring(),
        _ if view.wait().is_some() || session.progress().is_some() => text.running(),
        _ if session.status.transaction => text.transaction(),
        _ => "",
    };
    let has_news = view.parts.seen < session.scrollback.printed;
    let (name, show) = (view.console.name(text.0), view.act(Action::Show));
    let news = has_news.then(|| html! { <i>{tag("span", "gk-unseen", text.news())}</i> });
    html! {
        <button key={view.console.number} type="button" role="tab" aria-selected={selected.to_string()}
            tabindex={if selected { "0" } else { "-1" }} onfocus={show} onclick={view.act(Action::Show)}>
            {tag("span", "", &name)}{" "}{tag("small", "", state)}{" "}{news}
        </button>
    }
}

/// A tab shows its console as it takes the focus.
fn move_along(event: &KeyboardEvent) -> Option<()> {
    let tab: Element = event.target_unchecked_into();
    let list = tab.parent_element()?;
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or(list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => None,
    }?;
    event.prevent_default();
    next.unchecked_into::<HtmlElement>().focus().ok()
}
