//! The inspector: whatever a console last touched, or the visitor last picked.

mod key;
mod keyspace;
mod moment;
mod paging;
mod peek;
mod string;
mod table;
mod whereabouts;

pub use key::KeyInspector;

use crate::controls::{Icon, tag, toggle, use_size};
use crate::i18n::use_language;
use crate::keys::memory;
use crate::monitor;
use crate::rest::later;
use crate::selection::{Select, Tab, Target, use_selection};
use crate::visualizers::server::{self, ServerDrawing, Subject};
use yew::prelude::*;

strings! {
    title: "Inspector", "透视";
    key: "Key", "键";
    pubsub: "Pub/Sub", "发布/订阅";
    invitation: "See what Redis sees", "看见 Redis 的内部";
    explanation:
        "Run a command, or pick a key, and the structure that holds it is drawn here, byte for byte and link for link.",
        "运行一条命令或选择一个键，这里就会如实画出保存它的数据结构，每个字节、每根指针都看得见。";
}

pub const TABS: &[Tab] = &[keyspace::TAB, server::CLIENTS, memory::TAB, monitor::TAB];

pub fn tab_named(name: &str) -> Option<&'static Tab> {
    TABS.iter().find(|tab| tab.name == name)
}

/// The padding and border of the body and of a figure, on both sides.
pub const FRAME: i32 = 2 * (12 + 1 + 8);

#[component]
pub fn Inspector() -> Html {
    let text = Text(use_language());
    let selection = use_selection();
    let body = use_node_ref();
    let room = use_size(&body).0 - FRAME;
    let tab = |label: &str, target: Option<Target>| {
        let pressed = selection.target.as_ref().filter(|shown| !matches!(shown, Target::Key { .. })) == target.as_ref();
        let select = selection.dispatcher();
        let onclick = move |_| select.dispatch(target.clone().map_or(Select::Back, Select::Pick));
        toggle(label, pressed, onclick.into())
    };
    let content = match selection.target.clone() {
        // It goes on listening while the visitor types in another pane.
        Some(Target::Tab(name)) if name == monitor::TAB.name => (monitor::TAB.content)(room),
        // A hidden pane has no width to draw in.
        _ if room <= 0 => Html::default(),
        Some(Target::Key { db, key }) => later(move || html! { <KeyInspector {db} name={key} {room} /> }),
        Some(Target::PubSub) => later(move || html! { <ServerDrawing key="pubsub" of={Subject::PubSub} {room} /> }),
        Some(Target::Tab(name)) => tab_named(name).map(|tab| (tab.content)(room)).unwrap_or_default(),
        None => html! {
            <div class="gk-invitation">
                {Icon("M1 3h3v10H1zM6.5 8h3v5h-3zM12 3h3v10h-3zM4 5.5h8M4 10.5h2.5M9.5 10.5H12").html()}
                <h2>{text.invitation()}</h2>
                <p>{text.explanation()}</p>
            </div>
        },
    };
    html! {
        <>
            {tag("h2", "gk-unseen", text.title())}
            <div class="gk-bar gk-views">
                {tab(text.key(), None)}
                {tab(text.pubsub(), Some(Target::PubSub))}
                {for TABS.iter().map(|extra| tab((extra.label)(text.0), Some(Target::Tab(extra.name))))}
            </div>
            <div class="gk-inspector" ref={body} tabindex="-1">{content}</div>
        </>
    }
}
