//! A page of a string, as text, hex or JSON.

use super::key::KeyPage;
use crate::controls::{Icon, tag, toggle};
use crate::editors::{Action, Kind, json};
use crate::readable::{hex, size, whole_characters};
use crate::selection::viewpoint::{STRING_PAGE, Viewpoint};
use glasskey_protocol::view::{KeyView, Page, is_text};
use glasskey_protocol::words::is_visible;
use yew::prelude::*;

strings! {
    value: "Value", "值";
    as_text: "Text", "文本";
    as_hex: "Hex", "十六进制";
    empty: "The empty string", "空字符串";
    not_json: "This is not JSON.", "这不是 JSON。";
    first_part(size: &str): "Only the first {size} is laid out. Text and Hex reach the rest.", "只排版了前 {size}，其余部分可用“文本”或“十六进制”查看。";
}

/// Longer JSON is not coloured, since each colour is an element.
const MOST_COLOURED: usize = 16_000;

impl KeyPage<'_> {
    pub(super) fn string(&self, view: &KeyView) -> Html {
        let (text, page) = (Text(self.language), &view.page);
        let Page { first, bytes, .. } = page;
        // Until the answer comes, the page is that of the view before.
        let as_json = self.query.room.page_bytes != STRING_PAGE;
        let as_hex = !as_json && self.viewpoint.hex.unwrap_or_else(|| *first == 0 && !is_text(bytes));
        let whole = if page.next.is_some() { whole_characters(bytes) } else { bytes };
        let content = match () {
            () if bytes.is_empty() => tag("em", "", text.empty()),
            () if as_json => laid_out(whole, page.next.is_some()).unwrap_or_else(|| tag("em", "", text.not_json())),
            () if as_hex => hex_dump(bytes, *first, if self.room < 560 { 8 } else { 16 }).into(),
            () => pieces(whole)
                .into_iter()
                .map(|(escape, run)| if escape { tag("i", "", &run) } else { run.into() })
                .collect(),
        };
        let switch = |label, pressed, hex: Option<bool>| {
            let change = move |viewpoint: &mut Viewpoint, _| match hex {
                Some(_) => (viewpoint.hex, viewpoint.json) = (hex, false),
                None => viewpoint.rewind().json = true,
            };
            toggle(label, pressed, self.steering(change))
        };
        let paging = match as_json {
            true => {
                page.next.map(|_| tag("p", "gk-hint", &text.first_part(&size(bytes.len() as u64)))).unwrap_or_default()
            }
            false => self.paging(page, STRING_PAGE),
        };
        html! {
            <section class="gk-value" tabindex="-1">
                <header>
                    <h3>{text.value()}</h3>
                    {switch(text.as_text(), !as_hex && !as_json, Some(false))}
                    {switch(text.as_hex(), as_hex, Some(true))}
                    {switch("JSON", as_json, None)}
                    {(self.kind == Kind::HyperLogLog).then(|| self.action(Action::Add, Some(Icon::PLUS)))}
                    {self.action(Action::Open, Some(Icon::PENCIL))}
                </header>
                <pre class={classes!("gk-string", as_hex.then_some("gk-hex"), as_json.then_some("gk-json"))} tabindex="0">{content}</pre>
                {paging}
            </section>
        }
    }
}

fn laid_out(bytes: &[u8], is_cut: bool) -> Option<Html> {
    let tokens = json::tokens(str::from_utf8(bytes).ok()?, is_cut).ok()?;
    let text = json::indented(&tokens);
    if text.len() > MOST_COLOURED {
        return Some(text.into());
    }
    let (mut nodes, mut start, mut at) = (Vec::new(), 0, 0);
    for pair in tokens.windows(2) {
        at += text[at..].find(pair[0])?;
        if pair[1] == ":" {
            nodes.extend([text[start..at].into(), tag("b", "", pair[0])]);
            start = at + pair[0].len();
        }
        at += pair[0].len();
    }
    nodes.push(text[start..].into());
    Some(nodes.into_iter().collect())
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
