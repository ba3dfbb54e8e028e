//! One row of the tree.

use super::browser::Purpose;
use crate::controls::{Icon, tag, type_badge};
use crate::i18n::Language;
use crate::readable::{counted, duration, excerpt, length, name, number, size};
use glasskey_protocol::view::{Content, Excerpt, Row};
use web_sys::Element;
use yew::prelude::*;

strings! {
    key: "key", "个键";
    expires(left: &str): "expires in {left}", "{left}后过期";
    memory(size: &str): "{size} of memory", "占用 {size}";
    delete: "Delete", "删除";
}

/// What TYPE can say.
pub const KINDS: [&str; 8] = ["string", "hash", "list", "set", "zset", "stream", "array", "MBbloom--"];

/// A module type's name is too long for a column.
pub fn kind_label(kind: &str) -> &str {
    if kind == "MBbloom--" { "bloom" } else { kind }
}

pub struct Marks {
    /// Its element's id, if the keyboard is on it.
    pub cursor: Option<String>,
    pub selected: bool,
    /// How old its view is, in milliseconds.
    pub age: f64,
    /// Whether a folder may have more keys than have been found so far.
    pub partial: bool,
    pub deletable: bool,
}

pub fn row(language: Language, row: &Row, marks: Marks, onclick: Callback<Purpose>) -> Html {
    let text = Text(language);
    let (parent, whole) = (row.parent(), excerpt(&row.path));
    let own =
        Excerpt { bytes: row.path.bytes[parent.len()..].to_vec().into(), len: row.path.len - parent.len() as u32 };
    let (mut said, mut expanded) = (vec![whole.clone()], None);
    let (mark, cells) = match &row.content {
        Content::Folder { keys, open } => {
            said.push(counted(language, *keys, text.key()));
            expanded = Some(open.to_string());
            let count = number(*keys) + if marks.partial { "+" } else { "" };
            (Icon::CHEVRON_RIGHT.html(), vec![tag("small", "", &count)])
        }
        Content::Key(info) => {
            let (ttl, memory) = (info.ttl.map(|ttl| duration(language, ttl - marks.age)), size(info.memory));
            let length = length(language, info);
            let cells = vec![
                tag("small", "gk-row-ttl", ttl.as_deref().unwrap_or_default()),
                tag("small", "gk-row-length", &length),
                tag("small", "gk-row-encoding", &info.encoding),
                tag("small", "gk-row-memory", &memory),
            ];
            said.extend([info.kind.clone(), length, info.encoding.clone(), text.memory(&memory)]);
            said.extend(ttl.map(|left| text.expires(&left)));
            (type_badge(&info.kind, kind_label(&info.kind)), cells)
        }
    };
    let onclick =
        onclick.reform(|event: MouseEvent| match event.target_unchecked_into::<Element>().closest(".gk-row-delete") {
            Ok(Some(_)) => Purpose::Delete,
            _ => Purpose::Open,
        });
    // The title names the row, in full and whichever columns there is room for.
    let said = said.join(", ");
    // Keys that are cut alike are told apart by their position.
    let key = format!("{} {} {whole}", expanded.is_some(), if row.path.is_cut() { row.position + 1 } else { 0 });
    html! {
        <div {key} class={classes!("gk-row", marks.cursor.is_some().then_some("gk-cursor"))} id={marks.cursor.clone()} role="treeitem"
            title={said} aria-level={(row.depth + 1).to_string()} aria-expanded={expanded}
            aria-posinset={(row.position + 1).to_string()} aria-setsize={row.siblings.to_string()}
            aria-selected={marks.selected.to_string()} {onclick}>
            <div aria-hidden="true">
                <span class="gk-flashes">{for row.change.map(|change| html! { <i key={change} /> })}</span>
                {for (0..row.depth).map(|_| html! { <span class="gk-indent" /> })}
                {mark}
                <span class="gk-row-name">
                    if row.depth > 0 { <span class="gk-unseen">{name(parent)}</span> }
                    {excerpt(&own)}
                </span>
                {cells}
                // For the pointer. The keyboard has Delete, and there is a button beneath the tree.
                if marks.deletable { <span class="gk-row-delete" title={text.delete()}>{Icon::BIN.html()}</span> }
            </div>
        </div>
    }
}
