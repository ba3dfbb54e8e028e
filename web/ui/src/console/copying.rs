//! The scrollback as a transcript: prompts, commands and replies, which paste back as the same commands.

use super::entry::shown_of;
use super::scrollback::{Body, Entry, Note, Scrollback, redirected};
use glasskey_protocol::format::{Escapes, Options, layout};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::words;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlDocument};
use yew::prelude::*;

/// A longer reply ends with `…`. Saving it gives all of it.
const MOST_ROWS: usize = 10_000;

pub fn transcript(scrollback: &Scrollback, escapes: Escapes) -> String {
    let mut text = String::new();
    // A line that could not be split would spoil the lines after it.
    for entry in scrollback.entries().filter(|entry| !matches!(entry.body, Some(Body::Fault(_)))) {
        if let Some(echo) = entry.echo.as_ref().filter(|echo| !echo.line.is_empty()) {
            text.extend([echo.prompt.as_str(), &whole_line(entry), "\n"]);
        }
        let (wire, raw) = match &entry.body {
            Some(Body::Reply(reply)) => (&reply.wire, reply.raw),
            Some(Body::Push(wire) | Body::Flood(_, wire)) => (wire, false),
            Some(Body::Note(Note::Redirected(slot, address))) => {
                text.extend([&redirected(*slot, address), "\n"]);
                continue;
            }
            _ => continue,
        };
        let layout = layout(&wire.0, Options { escapes, raw }, 0..MOST_ROWS);
        text.extend([layout.text.as_str(), if layout.more { "…\n" } else { "\n" }]);
    }
    text
}

fn whole_line(entry: &Entry) -> String {
    match (&entry.echo, &entry.body) {
        (Some(echo), Some(Body::Reply(reply)))
            if echo.is_cut
                && let Ok(Some((request, _))) = resp::parse(&reply.request.0) =>
        {
            words::join(&request.items().iter().filter_map(Value::bytes).collect::<Vec<_>>())
        }
        (echo, _) => echo.as_ref().map_or("", |echo| &echo.line).into(),
    }
}

/// Selected text, with each command that is shown cut short made whole; none if it has no such command.
pub fn made_whole(scrollback: &Scrollback, mut selected: &str) -> Option<String> {
    let mut text = String::new();
    for entry in scrollback.entries() {
        let Some(echo) = &entry.echo else { continue };
        let cut = [false, true].into_iter().find_map(|unfolded| match shown_of(&echo.line, unfolded) {
            shown if shown.len() < echo.line.len() => selected.split_once(&[shown, "…"].concat()),
            shown => echo.is_cut.then(|| selected.split_once(shown))?,
        });
        if let Some((before, after)) = cut {
            text.extend([before, &whole_line(entry)]);
            selected = after;
        }
    }
    (!text.is_empty()).then(|| text + selected)
}

/// Makes `text` what a `copy` event copies.
pub fn substitute(event: &Event, text: &str) {
    if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
        _ = data.set_data("text/plain", text);
        event.prevent_default();
    }
}

/// By the older way, since plain http has no clipboard API.
pub fn copy(text: String) -> bool {
    let (document, mut options) = (gloo_utils::document(), EventListenerOptions::run_in_capture_phase());
    options.passive = false;
    let _listener = EventListener::new_with_options(&document, "copy", options, move |event| {
        substitute(event, &text);
        event.stop_propagation();
    });
    document.unchecked_ref::<HtmlDocument>().exec_command("copy") == Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::click::Click;
    use crate::console::session::{Job, Session};
    use crate::console::{command, script};

    #[test]
    fn a_transcript_pastes_back_as_the_commands_that_ran() {
        let (long, mut session) = ("é".repeat(3000), Session::default());
        let (typed, clicked) = (format!("ECHO {long}"), format!("SET k {long}"));
        let lines = ["EVAL \"\n  return 1\" 0", "GET \"a", "", "0 PING", "INFO", "HELP", &typed];
        session.enqueue(lines.map(|line| Job::Line(line.into())).into());
        session.enqueue(vec![Job::Click(Click::new(command(&[&"SET", &"k", &long]), None))]);
        for reply in [":1\r\n", "$17\r\n# A\r\nb:1\r\n\r\n# C\r\n\r\n", "-ERR can't\r\n", "+OK\r\n"] {
            session.advance();
            session.receive(reply.as_bytes(), None);
        }
        let pasted = script::commands(&transcript(&session.scrollback, Escapes::Readable)).unwrap();
        assert_eq!(pasted, [lines[0], "0 PING", "INFO", "HELP", &typed, &clicked]);

        let echo = session.scrollback.entries().last().unwrap().echo.clone().unwrap();
        let selected = format!("> {}…\n1\n> {}\nOK", shown_of(&typed, false), echo.line);
        assert_eq!(made_whole(&session.scrollback, &selected).unwrap(), format!("> {typed}\n1\n> {clicked}\nOK"));
        assert_eq!(made_whole(&session.scrollback, "> INFO"), None);
    }
}
