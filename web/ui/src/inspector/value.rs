//! A page of a key's value.

use super::gaze::{PAGE, STRING_PAGE};
use crate::i18n::Language;
use crate::readable::{duration, excerpt, hex, number, size, whole_characters};
use crate::visualizers::toolkit::{Unit, pager, stepper};
use glasskey_protocol::view::{Excerpt, Item, KeyView, Page, is_text};
use glasskey_protocol::words::is_visible;
use yew::prelude::*;

strings! {
    index: "Index", "下标";
    rank: "Rank", "排名";
    element: "Element", "元素";
    member: "Member", "成员";
    layer: "Layer", "层";
    field: "Field", "字段";
    value: "Value", "值";
    score: "Score", "分值";
    ttl: "TTL", "剩余时间";
    empty: "The empty string", "空字符串";
    in_all(size: &str): "{size} in all", "共 {size}";
    scan_page(page: usize): "Page {page}, in SCAN order", "第 {page} 页，按 SCAN 顺序";
}

pub fn shows_hex(page: &Page, choice: Option<bool>) -> bool {
    choice.unwrap_or_else(|| page.first == 0 && !is_text(&page.bytes))
}

pub fn string(language: Language, view: &KeyView, as_hex: bool, room: i32, go: &Callback<u32>) -> Html {
    let Page { first, bytes, .. } = &view.page;
    let content = match (bytes.is_empty(), as_hex) {
        (true, _) => html! { <em>{Text(language).empty()}</em> },
        (_, true) => hex_dump(bytes, *first, if room < 560 { 8 } else { 16 }).into(),
        (_, false) => {
            let pieces = pieces(if view.page.next.is_some() { whole_characters(bytes) } else { bytes });
            pieces
                .into_iter()
                .map(|(escape, text)| {
                    if escape {
                        html! { <i>{text}</i> }
                    } else {
                        text.into()
                    }
                })
                .collect()
        }
    };
    html! {
        <>
            <pre class={classes!("gk-string", as_hex.then_some("gk-hex"))} tabindex="0">{content}</pre>
            {pager(language, *first, STRING_PAGE, view.info.len, Unit::Byte, go)}
        </>
    }
}

/// Runs of text, and (marked true) escapes for the bytes that cannot be seen.
fn pieces(bytes: &[u8]) -> Vec<(bool, String)> {
    let mut pieces: Vec<(bool, String)> = Vec::new();
    let mut push = |escape: bool, text: &str| match pieces.last_mut() {
        Some((last, run)) if *last == escape => run.push_str(text),
        _ => pieces.push((escape, text.into())),
    };
    let escaped = |bytes: &[u8]| bytes.iter().map(|&byte| format!("\\x{}", hex(byte))).collect::<String>();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let text = character.to_string();
            match is_visible(character) || matches!(character, '\n' | '\t') {
                true => push(false, &text),
                false => push(true, &escaped(text.as_bytes())),
            }
        }
        if !chunk.invalid().is_empty() {
            push(true, &escaped(chunk.invalid()));
        }
    }
    pieces
}

fn hex_dump(bytes: &[u8], first: u32, per_line: usize) -> String {
    let line = |(row, bytes): (usize, &[u8])| {
        let digits: String = bytes.iter().map(|&byte| hex(byte) + " ").collect();
        let text: String =
            bytes.iter().map(|&byte| if matches!(byte, b' '..=b'~') { byte.into() } else { '·' }).collect();
        format!("{:08x}  {digits:width$} {text}\n", first as usize + row * per_line, width = per_line * 3)
    };
    bytes.chunks(per_line).enumerate().map(line).collect()
}

/// `trail` holds the cursors of a scan's earlier pages, and `age` is how old the view is.
pub fn table(language: Language, view: &KeyView, trail: &[u32], age: f64, go: &Callback<u32>) -> Html {
    let (text, page) = (Text(language), &view.page);
    let (position, name, value) = match view.info.kind.as_str() {
        "hash" => (None, text.field(), Some(text.value())),
        "array" => (None, text.index(), Some(text.value())),
        "MBbloom--" => (Some(text.index()), text.layer(), None),
        "stream" => (None, "ID", Some(text.value())),
        "set" => (None, text.member(), None),
        "zset" => (Some(text.rank()), text.member(), Some(text.score())),
        _ => (Some(text.index()), text.element(), None),
    };
    let timed = page.items.iter().any(|item| item.ttl.is_some());
    let cell = |data: &Excerpt| {
        html! { <td class="gk-data">{excerpt(data)} if data.is_cut() { <small>{text.in_all(&size(data.len))}</small> }</td> }
    };
    let row = |(item, at): (&Item, u32)| {
        html! {
            <tr>
                if position.is_some() { <td class="gk-position">{number(page.first + at)}</td> }
                {cell(&item.name)}
                {item.value.as_ref().map(cell)}
                if timed { <td class="gk-figures">{item.ttl.map(|ttl| duration(language, ttl - age))}</td> }
            </tr>
        }
    };
    let pager = match page.scanned {
        true if page.first == 0 && page.next.is_none() => Html::default(),
        true => {
            let trail = if page.first == 0 { &[] } else { trail };
            stepper(
                language,
                trail.last().copied(),
                html! { <span>{text.scan_page(trail.len() + 1)}</span> },
                page.next,
                go,
            )
        }
        false => pager(language, page.first, PAGE, view.info.len, Unit::Element, go),
    };
    html! {
        <>
            {pager}
            <table class="gk-table" aria-label={text.value()}>
                <thead>
                    <tr>
                        {position.map(|label| html! { <th class="gk-position">{label}</th> })}
                        <th>{name}</th>
                        {value.map(|label| html! { <th>{label}</th> })}
                        if timed { <th class="gk-figures">{text.ttl()}</th> }
                    </tr>
                </thead>
                <tbody>{for page.items.iter().zip(0..).map(row)}</tbody>
            </table>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_told_apart_from_text() {
        let expected =
            [(false, "\\x00 臺\n"), (true, "\\x00\\xff"), (false, "b")].map(|(escape, text)| (escape, text.into()));
        assert_eq!(pieces(&["\\x00 臺\n\0".as_bytes(), b"\xffb"].concat()), expected);
    }

    #[test]
    fn a_dump_lines_up_its_last_row() {
        assert_eq!(hex_dump(b"ab\x80", 16, 2), "00000010  61 62  ab\n00000012  80     ·\n");
    }
}
