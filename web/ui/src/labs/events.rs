//! The event log: what happened, and why. Each entry leads back to its moment.

use super::remote::Remote;
use super::time::shown;
use crate::controls::{Icon, move_focus, tag};
use crate::i18n::use_language;
use crate::same::Same;
use glasskey_drawings::remote::{Line, Order, Tone};
use web_sys::Element;
use yew::prelude::*;

strings! {
    events: "Events", "事件";
    hint: "Choose one to rewind to it", "点击一条即可回退到那一刻";
    none: "Nothing has happened yet.", "还没有发生任何事件。";
}

/// Its `data-tone`, and a shape to go with the colour.
pub fn tone(tone: Tone) -> (&'static str, Icon) {
    match tone {
        Tone::Plain => ("plain", Icon("M8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2z")),
        Tone::Good => ("good", Icon::CHECK),
        Tone::Warning => ("warning", Icon::ALERT),
        Tone::Bad => ("danger", Icon::CLOSE),
        Tone::Action => ("action", Icon("M4 2.5v10l3-2.7 1.8 3.7 1.7-.8L8.8 9h3.7z")),
        Tone::Story => ("story", Icon("M2.5 3h11v8H7l-2.5 2.5V11h-2z")),
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub remote: Remote,
    pub lines: Same<Vec<Line>>,
    /// Events then come faster than they could be read out.
    pub is_playing: bool,
}

#[component]
pub fn Events(Props { remote, lines: Same(lines), is_playing }: &Props) -> Html {
    let (text, node, seeker) = (Text(use_language()), use_node_ref(), remote.clone());
    let last = lines.last().map(|line| line.serial);
    let row = |line: &Line| {
        let (name, icon) = tone(line.tone);
        let event = if matches!(line.tone, Tone::Story | Tone::Action) { "" } else { &line.event };
        let node = if line.text.starts_with(&line.node)
            || line.tone == Tone::Action && !matches!(&*line.event, "command" | "typed")
        {
            ""
        } else {
            &line.node
        };
        html! {
            <button key={line.serial} type="button" data-tone={name} value={line.at.to_string()}
                tabindex={if last == Some(line.serial) { "0" } else { "-1" }}>
                {tag("time", "", &shown(line.at, 1))}{icon.html()}
                <span>{tag("code", "", event)}{" "}{tag("b", "", node)}{" "}{&line.text}</span>
            </button>
        }
    };
    let onclick = move |event: MouseEvent| {
        let row = event.target_unchecked_into::<Element>().closest("button").ok().flatten();
        _ = row.and_then(|row| row.get_attribute("value")?.parse().ok()).map(|at| seeker.order(Order::Seek(at)));
    };
    let list = node.clone();
    let onkeydown = move |event: KeyboardEvent| _ = list.cast().and_then(|list| move_focus(&list, &event));
    html! {
        <section class="gk-events">
            <div class="gk-bar">{tag("h3", "", text.events())}{tag("span", "", if last.is_some() { text.hint() } else { text.none() })}</div>
            <div ref={node} role="log" aria-label={text.events()} aria-live={if *is_playing { "off" } else { "polite" }} {onclick} {onkeydown}>
                <div>{for lines.iter().map(row)}</div>
            </div>
        </section>
    }
}
