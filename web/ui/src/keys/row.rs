//! One row of the tree.

use crate::controls::{Icon, type_badge};
use crate::i18n::Language;
use crate::readable::{counted, duration, excerpt, length, name, number, size};
use glasskey_protocol::view::{Content, Excerpt, Row};
use yew::prelude::*;

strings! {
    key: "key", "个键";
    expires(left: &str): "expires in {left}", "{left}后过期";
}

pub struct Marks {
    /// Its element's id, if the keyboard is on it.
    pub cursor: Option<String>,
    pub selected: bool,
    /// How old its view is, in milliseconds.
    pub age: f64,
}

pub fn row(language: Language, row: &Row, marks: Marks, onclick: Callback<MouseEvent>) -> Html {
    let text = Text(language);
    let (parent, whole) = (row.parent(), excerpt(&row.path));
    let own =
        Excerpt { bytes: row.path.bytes[parent.len()..].to_vec().into(), len: row.path.len - parent.len() as u32 };
    let (mut said, mut expanded) = (vec![whole.clone()], None);
    let (mark, ttl, amount) = match &row.content {
        Content::Folder { keys, open } => {
            said.push(counted(language, *keys, text.key()));
            expanded = Some(open.to_string());
            (Icon::CHEVRON_RIGHT.html(), None, number(*keys))
        }
        Content::Key(info) => {
            let ttl = info.ttl.map(|ttl| duration(language, ttl - marks.age));
            said.extend([info.kind.clone(), length(language, info)]);
            said.extend(ttl.as_ref().map(|left| text.expires(left)));
            (
                // A module type's name is too long for the column.
                type_badge(&info.kind, if info.kind == "MBbloom--" { "bloom" } else { &info.kind }),
                ttl,
                if info.kind == "string" { size(info.len) } else { number(info.len) },
            )
        }
    };
    let said = AttrValue::from(said.join(", "));
    // Keys that are cut alike are told apart by their position.
    let key = format!("{} {} {whole}", expanded.is_some(), if row.path.is_cut() { row.position + 1 } else { 0 });
    html! {
        <div {key} class={classes!("gk-row", marks.cursor.is_some().then_some("gk-cursor"))} id={marks.cursor.clone()} role="treeitem"
            aria-label={&said} title={&said} aria-level={(row.depth + 1).to_string()} aria-expanded={expanded}
            aria-posinset={(row.position + 1).to_string()} aria-setsize={row.siblings.to_string()}
            aria-selected={marks.selected.to_string()} {onclick}>
            <span class="gk-flashes">{for row.change.map(|change| html! { <i key={change} /> })}</span>
            {for (0..row.depth).map(|_| html! { <span class="gk-indent" /> })}
            {mark}
            <span class="gk-row-name">
                if row.depth > 0 { <span class="gk-unseen">{name(parent)}</span> }
                {excerpt(&own)}
            </span>
            {ttl.map(|ttl| html! { <span class="gk-row-ttl">{ttl}</span> })}
            <span class="gk-row-size">{amount}</span>
        </div>
    }
}
