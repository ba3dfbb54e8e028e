//! Reaching any page of a value.

use super::key::KeyPage;
use crate::controls::{Icon, limited, stepper, tag};
use crate::readable::number;
use glasskey_protocol::view::Page;
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    first: "First page", "第一页";
    last: "Last page", "最后一页";
    go_to: "Go to", "跳到";
    go_to_page: "Go to page", "跳到页码";
    range(first: &str, last: &str, len: &str): "{first}–{last} of {len}", "{first}–{last}，共 {len}";
    scan_page(page: &str, pages: &str): "Page {page} of {pages}, in SCAN order", "第 {page} / {pages} 页，按 SCAN 顺序";
    match_page(page: usize): "Page {page} of the matches", "匹配结果的第 {page} 页";
}

impl KeyPage<'_> {
    /// Nothing is shown if one page of `count` holds everything.
    pub(super) fn paging(&self, &Page { first, next, len, scanned, ref bytes, .. }: &Page, count: u32) -> Html {
        let text = Text(self.language);
        if first == 0 && next.is_none() {
            return Html::default();
        }
        if !self.query.filter.is_empty() && bytes.is_empty() {
            let (trail, go) =
                (&self.viewpoint.trail, self.steering(|viewpoint, page: u64| viewpoint.turn_page(page as u32)));
            return stepper(
                text.0,
                trail.last().map(|&page| page.into()),
                tag("span", "", &text.match_page(trail.len() + 1)),
                next.map(u64::from),
                &go,
            );
        }
        let go = self.steering(|viewpoint, page: u64| viewpoint.page = page as u32);
        let (label, asking) = match scanned {
            true => (text.scan_page(&number(first / count + 1), &number(len.div_ceil(count))), text.go_to_page()),
            false => (text.range(&number(first), &number(next.unwrap_or(len) - 1), &number(len)), text.go_to()),
        };
        let onchange = self.steering(move |viewpoint, event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            viewpoint.page = place(&input.value(), len, scanned.then_some(count)).unwrap_or(viewpoint.page);
            input.set_value("");
        });
        let middle = html! {
            <>
                {tag("span", "", &label)}
                <input class="gk-field" type="text" inputmode="numeric" aria-label={asking} placeholder={text.go_to()} {onchange} />
            </>
        };
        let end = |path, label, to: Option<u32>| limited(Icon(path), label, to.map(|to| go.reform(move |_| to.into())));
        html! {
            <div class="gk-pager gk-paging">
                {end("M4.5 4v8M11.5 4l-4 4 4 4", text.first(), (first > 0).then_some(0))}
                {stepper(text.0, (first > 0).then(|| first.saturating_sub(count).into()), middle, next.map(u64::from), &go)}
                {end("M11.5 4v8M4.5 4l4 4-4 4", text.last(), next.and(Some(u32::MAX)))}
            </div>
        }
    }
}

/// Where to start for a typed position, which counts from the end if it is negative, or for a page of `per_page`.
fn place(typed: &str, len: u32, per_page: Option<u32>) -> Option<u32> {
    let asked: i64 = typed.replace([',', ' '], "").parse().ok()?;
    let position = match per_page {
        _ if asked < 0 => asked + i64::from(len),
        Some(count) => (asked - 1).saturating_mul(count.into()),
        None => asked,
    };
    Some(position.clamp(0, u32::MAX.into()) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_read_as_commands_count() {
        let places = ["500,000", "-1", "-2000000", "99999999999", "x"].map(|typed| place(typed, 1_000_000, None));
        assert_eq!(places, [Some(500_000), Some(999_999), Some(0), Some(u32::MAX), None]);
        assert_eq!(["0", "1", "3"].map(|typed| place(typed, 100, Some(25))), [0, 0, 50].map(Some));
    }
}
