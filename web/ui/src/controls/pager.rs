//! Moves a window over something long.

use super::{Icon, icon_button};
use crate::i18n::Language;
use crate::readable::number;
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    previous: "Previous page", "上一页";
    next: "Next page", "下一页";
    position: "Position", "位置";
    go_to: "Jump to", "跳转位置";
    range(first: &str, last: &str, len: &str): "{first}–{last} of {len}", "{first}–{last}，共 {len}";
}

/// The most places that a slider has, as its values are floating-point.
const NOTCHES: u64 = 1 << 30;

/// Positions count from 0, as in commands. Nothing is shown if the window holds everything.
pub fn pager(language: Language, first: u64, count: u64, len: u64, unit: &str, go: &Callback<u64>) -> Html {
    if len == 0 || (first == 0 && count >= len) {
        return Html::default();
    }
    let (text, end) = (Text(language), first.saturating_add(count).min(len));
    let label = text.range(&number(first), &number(end.saturating_sub(1)), &number(len)) + " " + unit;
    // A drawing may start only at a whole row, and a smaller notch would then lead nowhere.
    let (last, notch) = (len.saturating_sub(count).max(first), len.div_ceil(NOTCHES).max(count / 2));
    let most = last.div_ceil(notch);
    let at = if end == len { most } else { first.saturating_add(notch / 2) / notch };
    let oninput = go.reform(move |event: InputEvent| {
        let at = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u64;
        if at < most { at * notch } else { len - 1 }
    });
    let typed = go.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        position(&input.value(), len).into_iter().for_each(|at| typed.emit(at));
        input.set_value("");
    };
    let middle = html! {
        <>
            <input type="range" aria-label={text.position()} aria-valuetext={label.clone()}
                max={most.to_string()} value={at.to_string()} {oninput} />
            <span>{label}</span>
            <input class="gk-field" type="text" inputmode="numeric" aria-label={text.go_to()} title={text.go_to()}
                placeholder="#" {onchange} />
        </>
    };
    stepper(language, (first > 0).then(|| first.saturating_sub(count)), middle, (end < len).then_some(end), go)
}

/// A typed position, which counts from the end if it is negative.
fn position(typed: &str, len: u64) -> Option<u64> {
    let digits = typed.replace([',', ' '], "");
    match digits.strip_prefix('-') {
        Some(back) => Some(len.saturating_sub(back.parse::<u64>().ok()?.max(1))),
        None => Some(digits.parse::<u64>().ok()?.min(len - 1)),
    }
}

/// Buttons to the positions before and after, where there are any.
pub fn stepper(language: Language, before: Option<u64>, middle: Html, after: Option<u64>, go: &Callback<u64>) -> Html {
    let text = Text(language);
    let step = |icon, label, to: Option<u64>| limited(icon, label, to.map(|to| go.reform(move |_| to)));
    html! {
        <div class="gk-pager">
            {step(Icon::CHEVRON_LEFT, text.previous(), before)}{middle}{step(Icon::CHEVRON_RIGHT, text.next(), after)}
        </div>
    }
}

/// A button that may have nothing to do. A disabled one would drop the keyboard's focus on reaching its limit.
pub fn limited(icon: Icon, label: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    let is_spent = onclick.is_none().then_some("true");
    html! { <span class="gk-limited" aria-disabled={is_spent}>{icon_button(icon, label, onclick.unwrap_or_default())}</span> }
}

#[cfg(test)]
mod tests {
    use super::position;

    #[test]
    fn a_typed_position_keeps_every_digit() {
        let typed = ["18,446,744,073,709,551,613", "-1", "18446744073709551615", "x", ""];
        let found = [Some(u64::MAX - 2), Some(u64::MAX - 1), Some(u64::MAX - 1), None, None];
        assert_eq!(typed.map(|typed| position(typed, u64::MAX)), found);
    }
}
