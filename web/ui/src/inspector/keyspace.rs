//! The tab that draws the active console's database as the hash table that it is.

use crate::rest::later;
use crate::selection::{KEYSPACE, Select, Tab, Target, use_selection};
use crate::visualizers::KeyDrawing;
use glasskey_drawings::Act;
use yew::prelude::*;

strings! {
    keyspace: "Keyspace", "键空间";
}

pub const TAB: Tab = Tab {
    name: KEYSPACE,
    label: |language| Text(language).keyspace(),
    content: |room| later(move || html! { <Keyspace {room} /> }),
};

#[derive(PartialEq, Properties)]
struct Props {
    room: i32,
}

#[component]
fn Keyspace(props: &Props) -> Html {
    let selection = use_selection();
    let select = selection.dispatcher();
    // A key that the drawing's own controls add is to be seen in the table, so the inspector must not leave for it.
    let onact = move |act| {
        if matches!(act, Act::Run(commands) if commands.iter().any(|words| words[0] != b"SCAN")) {
            select.dispatch(Select::Pick(Target::Tab(TAB.name)));
        }
    };
    html! { <KeyDrawing db={selection.db} room={props.room} {onact} /> }
}
