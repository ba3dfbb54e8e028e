//! The start of a key's contents, above the drawing, as a way down to the rest.

use crate::controls::Icon;
use crate::i18n::Language;
use crate::readable::excerpt;
use glasskey_protocol::view::{Excerpt, KeyView};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

strings! {
    contents: "Contents", "内容";
    jump: "Jump to the contents", "跳到内容";
}

/// More than a line has room for.
const BYTES: usize = 120;
const ITEMS: usize = 8;

pub fn peek(language: Language, KeyView { info, page, .. }: &KeyView) -> Html {
    let text = Text(language);
    let short = |bytes: &[u8]| excerpt(&Excerpt::cut(bytes, BYTES));
    let items: Vec<_> = page.items.iter().take(ITEMS).map(|item| short(&item.name.bytes)).collect();
    let start = if info.kind == "string" { short(&page.bytes) } else { items.join(", ") };
    html! {
        <div class="gk-peek">
            <dt>{text.contents()}</dt>
            <dd>
                // The style shows `data-start`, so a search of the page finds the contents only where they are.
                <button type="button" aria-label={text.jump()} title={text.jump()} data-start={start}
                    onclick={|event: MouseEvent| _ = jump(&event.target_unchecked_into())}>{Icon::CHEVRON_DOWN.html()}</button>
            </dd>
        </div>
    }
}

/// Scrolls the inspector, and nothing around it.
fn jump(from: &Element) -> Option<()> {
    let inspector = from.closest(".gk-inspector").ok()??;
    let value: HtmlElement = inspector.query_selector(".gk-value").ok()??.unchecked_into();
    inspector.set_scroll_top(value.offset_top() - 8);
    value.focus().ok()
}
