//! Draws RESP, as redis-cli prints it or as it travels. A long reply folds, and unfolds into pages.

use super::scrollback::{FOLD_ROWS, Wire};
use crate::controls::{Icon, Look, button, icon_button, tag};
use crate::download::{download, file_of};
use crate::i18n::Language;
use crate::readable::{number, size};
use glasskey_protocol::format::{self, ALL_ROWS, Kind, Layout, Options};
use glasskey_protocol::resp::{Reader, Token};
use std::ops::Range;
use yew::prelude::*;

strings! {
    items(count: &str, size: &str): "Folded: {count} items in all, {size}.", "已折叠：共 {count} 项，{size}。";
    bytes(size: &str): "Folded: {size} in all.", "已折叠：共 {size}。";
    flood(count: &str): "{count} messages came too fast to show.", "有 {count} 条消息来得太快，已折叠。";
    show_more: "Show more", "显示更多";
    fold: "Fold", "折叠";
    save: "Save", "保存";
    page(page: &str, pages: &str): "Page {page} of {pages}", "第 {page} 页，共 {pages} 页";
    first: "First page", "第一页";
    previous: "Previous page", "上一页";
    next: "Next page", "下一页";
    last: "Last page", "最后一页";
    array(count: usize): "array of {count}", "数组，{count} 项";
    set(count: usize): "set of {count}", "集合，{count} 项";
    map(count: usize): "map of {count}", "映射，{count} 对";
    push(count: usize): "push of {count}", "推送，{count} 项";
    bulk(count: usize): "{count}-byte string", "{count} 字节的字符串";
    verbatim(count: usize): "{count}-byte verbatim string", "{count} 字节的原样字符串";
    attribute: "attributes", "属性";
    status: "simple string", "简单字符串";
    error: "error", "错误";
    integer: "integer", "整数";
    big_number: "big number", "大整数";
    double: "double", "浮点数";
    boolean: "boolean", "布尔值";
    null: "null", "空值";
}

const PAGE_ROWS: usize = 1000;
const FIRST_PAGE: Icon = Icon("M12 4 8 8l4 4M4.5 4v8");
const LAST_PAGE: Icon = Icon("m4 4 4 4-4 4M11.5 4v8");
const UP: Icon = Icon("m4 10 4-4 4 4");

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Reply(Options),
    Wire,
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub wire: Wire,
    pub style: Style,
    /// How many pushes it holds, if it is a flood. None of those show while it is folded.
    pub flood: usize,
    pub language: Language,
}

impl Props {
    fn layout(&self, rows: Range<usize>) -> Layout {
        match self.style {
            Style::Reply(options) => format::layout(&self.wire.0, options, rows),
            Style::Wire => format::annotated(&self.wire.0, rows, &|token| gloss(token, Text(self.language))),
        }
    }

    /// A string is saved as its own bytes, and anything else as it is shown.
    fn save(&self) {
        let mut reader = Reader { rest: &self.wire.0 };
        let save = |name, bytes: &[u8]| download(name, &file_of(name, bytes));
        match reader.token() {
            _ if self.style == Style::Wire => save("wire.resp", &self.wire.0),
            Some(token) if token.blob.is_some() && reader.rest.is_empty() => {
                let bytes = format::content(token);
                save(if str::from_utf8(bytes).is_ok() { "reply.txt" } else { "reply.bin" }, bytes);
            }
            _ => save("reply.txt", (self.layout(ALL_ROWS).text + "\n").as_bytes()),
        }
    }
}

#[component]
pub fn Folded(props: &Props) -> Html {
    let text = Text(props.language);
    // Once it is unfolded: the page on show, and how many there are. Counting them reads the whole reply.
    let place = use_state_eq(|| None::<(usize, usize)>);
    let layout = match *place {
        None if props.flood > 0 => Layout::default(),
        None => props.layout(0..FOLD_ROWS),
        Some((page, _)) => props.layout(page * PAGE_ROWS..(page + 1) * PAGE_ROWS),
    };
    let controls = (layout.more || props.flood > 0 || place.is_some()).then(|| {
        let go = |to: Option<(usize, usize)>| {
            let place = place.setter();
            Callback::from(move |_| place.set(to))
        };
        let (counted, unfold, saved) = (props.clone(), place.setter(), props.clone());
        let mut parts = Vec::new();
        let toggle = if let Some((page, pages)) = *place {
            // A flood may have grown since it was counted.
            let pages = pages.max(page + 1 + usize::from(layout.more));
            let turn = |icon, label, to: usize| icon_button(icon, label, go(Some((to.min(pages - 1), pages))));
            parts.extend((pages > 1).then(|| {
                Html::from_iter([
                    turn(FIRST_PAGE, text.first(), 0),
                    turn(Icon::CHEVRON_LEFT, text.previous(), page.saturating_sub(1)),
                    html! { <span role="status">{text.page(&number(page as u64 + 1), &number(pages as u64))}</span> },
                    turn(Icon::CHEVRON_RIGHT, text.next(), page + 1),
                    turn(LAST_PAGE, text.last(), pages),
                ])
            }));
            button(Look::Quiet, Some(UP), text.fold(), go(None))
        } else {
            parts.push(tag("span", "", &extent(props, text)));
            let count = move |_| unfold.set(Some((0, counted.layout(usize::MAX..usize::MAX).rows.div_ceil(PAGE_ROWS))));
            button(Look::Quiet, Some(Icon::CHEVRON_DOWN), text.show_more(), count.into())
        };
        let save = button(Look::Quiet, Some(Icon::SAVE), text.save(), (move |_| saved.save()).into());
        html! { <div class="gk-remark gk-fold"><span class="gk-fold">{for parts}</span>{toggle}{save}</div> }
    });
    let class = if props.style == Style::Wire { "gk-bytes" } else { "gk-reply" };
    // A page that was asked for is there to be read at the visitor's own pace.
    let live = (place.is_some() || props.style == Style::Wire).then_some("off");
    html! { <><div {class} aria-live={live}>{spans(&layout)}</div>{controls}</> }
}

fn extent(props: &Props, text: Text) -> String {
    let size = size(props.wire.0.len() as u64);
    match props.wire.head() {
        _ if props.flood > 0 => text.flood(&number(props.flood as u64)),
        Some(Token { marker, children: count @ 3.., .. }) => {
            text.items(&number(count as u64 / if marker == b'%' { 2 } else { 1 }), &size)
        }
        _ => text.bytes(&size),
    }
}

pub fn spans(layout: &Layout) -> Html {
    let span = |(kind, text): (Kind, &str)| {
        let class = match kind {
            Kind::String | Kind::Text => return Html::from(text),
            Kind::Index | Kind::Nil => "gk-out-faint",
            Kind::Integer | Kind::Double | Kind::Boolean => "gk-out-number",
            Kind::Error => "gk-out-error",
            Kind::Status => "gk-out-status",
            Kind::Marker => "gk-out-marker",
            Kind::Gloss => "gk-gloss",
        };
        tag("span", class, text)
    };
    layout.spans().map(span).collect()
}

fn gloss(token: Token, text: Text) -> String {
    let name = match token.marker {
        _ if token.is_nil() => text.null(),
        b'*' => return text.array(token.children),
        b'~' => return text.set(token.children),
        b'%' => return text.map(token.children / 2),
        b'>' => return text.push(token.children),
        b'$' => return text.bulk(token.text().len()),
        b'=' => return text.verbatim(token.text().len()),
        b'|' => text.attribute(),
        b'+' => text.status(),
        b':' => text.integer(),
        b'(' => text.big_number(),
        b',' => text.double(),
        b'#' => text.boolean(),
        _ => text.error(),
    };
    name.into()
}
