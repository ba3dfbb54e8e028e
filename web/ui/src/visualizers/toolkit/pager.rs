//! Moves a window over something long.

use crate::controls::{Icon, icon_button};
use crate::i18n::Language;
use crate::readable::number;
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    previous: "Previous page", "上一页";
    next: "Next page", "下一页";
    position: "Position", "位置";
    in_bytes(range: &str): "{range} bytes", "{range} 字节";
    range(first: &str, last: &str, len: &str): "{first}–{last} of {len}", "{first}–{last}，共 {len}";
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Element,
    Byte,
}

/// Positions count from 0, as in commands. Nothing is shown if the window holds everything.
pub fn pager(language: Language, first: u32, count: u32, len: u32, unit: Unit, go: &Callback<u32>) -> Html {
    if first == 0 && count >= len {
        return Html::default();
    }
    let (text, end) = (Text(language), first.saturating_add(count).min(len));
    let label = text.range(&number(first), &number(end.saturating_sub(1)), &number(len));
    let label = if unit == Unit::Byte { text.in_bytes(&label) } else { label };
    let oninput =
        go.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u32);
    let middle = html! {
        <>
            <input type="range" aria-label={text.position()} aria-valuetext={label.clone()} min="0"
                max={(len - 1).to_string()} value={if end == len { len - 1 } else { first }.to_string()} {oninput} />
            <span>{label}</span>
        </>
    };
    stepper(language, (first > 0).then(|| first.saturating_sub(count)), middle, (end < len).then_some(end), go)
}

/// Buttons to the positions before and after, where there are any.
pub fn stepper(language: Language, before: Option<u32>, middle: Html, after: Option<u32>, go: &Callback<u32>) -> Html {
    let text = Text(language);
    // A disabled button would drop the keyboard's focus on reaching the last page.
    let step = |icon, label, to: Option<u32>| {
        let button = icon_button(icon, label, to.map_or_else(Callback::noop, |to| go.reform(move |_| to)));
        html! { <span aria-disabled={to.is_none().then_some("true")}>{button}</span> }
    };
    html! {
        <div class="gk-pager">
            {step(Icon::CHEVRON_LEFT, text.previous(), before)}{middle}{step(Icon::CHEVRON_RIGHT, text.next(), after)}
        </div>
    }
}
