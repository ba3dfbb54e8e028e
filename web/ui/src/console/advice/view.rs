//! Draws advice, apart from the reply.

use super::case::Advice;
use super::explain;
use crate::commands::Catalog;
use crate::console::scrollback::Failure;
use crate::controls::{Icon, tag, type_over};
use crate::i18n::Language;
use glasskey_protocol::resp::Value;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

strings! {
    advice: "Advice", "提示";
    put: "Put at the prompt", "填入命令行";
}

const BULB: Icon = Icon("M6 11.5C6 9.5 3.8 9 3.8 6a4.2 4.2 0 0 1 8.4 0c0 3-2.2 3.5-2.2 5.5zM6.5 14h3");
const LONGEST_LABEL: usize = 120;

pub fn advice(reply: &Value, failure: &Failure, catalog: &Catalog, language: Language) -> Html {
    let text = Text(language);
    let paragraphs = explain(&failure.args, reply, &failure.status, catalog.all(), language);
    if paragraphs.is_empty() {
        return Html::default();
    }
    let fix = |line: String| {
        let (start, rest) = line.split_at(line.floor_char_boundary(LONGEST_LABEL));
        let label = [start, if rest.is_empty() { "" } else { "…" }].concat();
        let onclick = move |event: MouseEvent| {
            prompt_beside(&event.target_unchecked_into()).inspect(|prompt| type_over(prompt, &line));
        };
        html! { <button type="button" class="gk-fix" title={text.put()} {onclick}>{label}</button> }
    };
    let paragraph = |Advice { parts, fixes }| {
        let parts =
            parts.iter().enumerate().map(|(at, part)| if at % 2 == 0 { part.into() } else { tag("code", "", part) });
        html! { <p>{Html::from_iter(parts.chain(fixes.into_iter().map(fix)))}</p> }
    };
    html! { <div class="gk-advice" role="note" aria-label={text.advice()}>{BULB.html()}{for paragraphs.into_iter().map(paragraph)}</div> }
}

/// The prompt of the console around `button`.
fn prompt_beside(button: &Element) -> Option<HtmlTextAreaElement> {
    Some(button.closest(".gk-console").ok()??.query_selector("textarea").ok()??.unchecked_into())
}
