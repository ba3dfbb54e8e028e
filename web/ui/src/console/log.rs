//! A console's scrollback on the screen, with what waits its turn below it.

use super::copying::{made_whole, substitute};
use super::desk::Console;
use super::entry::{Printed, Showing};
use super::panel::{Action, ConsoleView, focus};
use super::scrollback::Entry;
use super::summary::under_way;
use crate::controls::tag;
use std::rc::Rc;
use yew::prelude::*;

strings! {
    output: "Output", "输出";
    more_queued(count: usize): "and {count} more", "另有 {count} 条";
    dropped: "Older output was dropped to keep the page quick.", "为保持页面流畅，较早的输出已被丢弃。";
    too_much: "Too much to read out. It is all in the log.", "内容太多，不再朗读，可在日志中查看。";
}

/// Of the commands that wait their turn, how many are listed, and how much of each.
const QUEUE_SHOWN: (usize, usize) = (3, 100);
/// Entries are drawn in blocks of this many, so that a new one disturbs only the last block.
const BLOCK: u32 = 20;

#[derive(PartialEq, Properties)]
struct BlockProps {
    entries: Vec<Rc<Entry>>,
    showing: Showing,
}

#[component]
fn Block(BlockProps { entries, showing }: &BlockProps) -> Html {
    let printed =
        |entry: &Rc<Entry>| html! { <Printed key={entry.id} entry={entry.clone()} showing={showing.clone()} /> };
    html! { <div class="gk-block">{for entries.iter().map(printed)}</div> }
}

pub fn selected_text() -> String {
    gloo_utils::window()
        .get_selection()
        .ok()
        .flatten()
        .map(|selection| selection.to_string().into())
        .unwrap_or_default()
}

pub fn log(view: &ConsoleView, welcome: Option<Html>) -> Html {
    let &ConsoleView { state, console: Console { session, number, .. }, parts, .. } = view;
    let (text, language) = (Text(state.language), state.language);
    let showing = Showing { catalog: state.catalog.clone(), escapes: parts.escapes, wire: parts.wire, language };
    let entries: Vec<_> = session.scrollback.entries().cloned().collect();
    let blocks = entries.chunk_by(|one, next| one.id / BLOCK == next.id / BLOCK).map(|entries| {
        html! { <Block key={entries[0].id / BLOCK} entries={entries.to_vec()} showing={showing.clone()} /> }
    });
    let (most, longest) = QUEUE_SHOWN;
    let queued = session.queued().take(most).map(|line| tag("div", "", &line[..line.floor_char_boundary(longest)]));
    let unlisted = session.queued().skip(most).count();
    let stop = || view.wait().is_none().then(|| super::assist::stop(&view.act(Action::Stop), language));
    // As in a terminal, a click goes to the prompt. A touch does not, since that would raise the keyboard.
    let field = parts.field.clone();
    let onpointerup = move |event: PointerEvent| {
        if event.pointer_type() == "mouse" && event.button() == 0 && selected_text().is_empty() {
            focus(&field);
        }
    };
    let (desk, number) = (view.desk.clone(), *number);
    let oncopy = move |event: Event| {
        let state = desk.state();
        let console = state.consoles.iter().find(|console| console.number == number);
        if let Some(whole) = console.and_then(|console| made_whole(&console.session.scrollback, &selected_text())) {
            substitute(&event, &whole);
        }
    };
    let notice = if parts.announcer.is_overwhelmed { text.too_much() } else { "" };
    html! {
        <>
            <div ref={&parts.scroller} class="gk-scroller" tabindex="0" {onpointerup} {oncopy}>
                <div>
                    <div>{welcome}{session.scrollback.has_dropped.then(|| tag("p", "gk-remark gk-dropped", text.dropped()))}</div>
                    <div class="gk-log" role="log" aria-label={text.output()}
                        aria-live={if parts.announcer.is_live() { "polite" } else { "off" }}
                        aria-busy={(session.is_waiting() && !session.status.blocked).to_string()}>{for blocks}</div>
                    <div class="gk-queue">{for queued}{(unlisted > 0).then(|| text.more_queued(unlisted))}</div>
                </div>
            </div>
            <div class="gk-unseen" aria-live="polite">{notice}</div>
            <div>{session.progress().map(|run| under_way(run, stop(), language))}</div>
        </>
    }
}
