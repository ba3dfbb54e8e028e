//! The controls above the keys, and the count beneath them.

use super::browser::{Browser, Scope};
use super::row::{KINDS, kind_label};
use super::{Act, change};
use crate::controls::{Icon, icon_button, icon_toggle};
use crate::editors::Words;
use crate::i18n::Language;
use crate::readable::{counted, number};
use glasskey_protocol::view::{LONGEST_FILTER, TreeQuery, TreeView};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

strings! {
    key: "key", "个键";
    filter: "Filter keys", "筛选键";
    filter_help:
        "Text to find, a pattern such as user:*, or bytes in quotes such as \"\\xff\"",
        "输入要查找的文字、user:* 这样的模式，或 \"\\xff\" 这样加引号的字节";
    database: "Database", "数据库";
    kind: "Type filter", "类型筛选";
    all_kinds: "All types", "所有类型";
    lasting: "Only keys with no TTL", "只显示永不过期的键";
    flat: "Flat list", "平铺列表";
    matching(matches: &str, keys: &str): "{matches} of {keys}", "{matches} / {keys}";
    searching(matches: &str, percent: u64): "{matches} found, {percent}% searched", "找到 {matches} 个，已搜索 {percent}%";
    reading(matches: &str, keys: &str): "Reading {matches} of {keys}…", "正在读取 {matches} / {keys}…";
    matching_lasting(matches: &str, keys: &str): "No TTL: {matches} of {keys}", "永不过期：{matches} / {keys}";
    sorting(keys: &str): "Sorting {keys}…", "正在排序 {keys}…";
}

const LIST: Icon = Icon("M2.5 4h.01M2.5 8h.01M2.5 12h.01M5.5 4h8M5.5 8h8M5.5 12h8");

const ENDLESS: Icon = Icon(
    "M8 8C6.5 5.8 5.4 5.2 4.3 5.2a2.8 2.8 0 0 0 0 5.6c1.1 0 2.2-.6 3.7-2.8s2.6-2.8 3.7-2.8a2.8 2.8 0 0 1 0 5.6c-1.1 0-2.2-.6-3.7-2.8",
);

/// `options` are values and their labels.
fn picker(
    label: &str,
    options: &mut dyn Iterator<Item = (String, String)>,
    chosen: &str,
    then: Callback<String>,
) -> Html {
    let onchange = then.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let option = |(value, label): (String, String)| {
        let selected = value == chosen;
        // Once an option has been chosen by hand its attribute no longer counts, so a new choice is a new element.
        html! { <option key={format!("{value} {selected}")} value={value.clone()} {selected}>{label}</option> }
    };
    html! { <select class="gk-field gk-picker" aria-label={label.to_owned()} {onchange}>{for options.map(option)}</select> }
}

/// `sizes` is the number of keys in each database.
pub fn database_picker(label: &str, sizes: &[u32], db: u32, then: Callback<u32>) -> Html {
    let mut options = sizes.iter().zip(0u32..).map(|(&keys, db)| {
        (db.to_string(), if keys == 0 { format!("db{db}") } else { format!("db{db} ({})", number(keys)) })
    });
    picker(label, &mut options, &db.to_string(), then.reform(|db: String| db.parse().unwrap_or(0)))
}

pub fn bar(language: Language, browser: &Browser, sizes: &[u32], act: &Act, onnew: Callback<MouseEvent>) -> Html {
    let (text, scope) = (Text(language), &browser.scope);
    let oninput = act.reform(|event: InputEvent| {
        let filter = event.target_unchecked_into::<HtmlInputElement>().value();
        change(|browser| browser.show(Scope { filter, ..browser.scope.clone() }))
    });
    let ondb = act.reform(|db| change(move |browser| browser.show(Scope { db, ..browser.scope.clone() })));
    let onkind = act.reform(|kind| change(|browser| browser.show(Scope { kind, ..browser.scope.clone() })));
    let onclick = act.reform(|_| change(Browser::switch_layout));
    let onlasting = act.reform(|_| change(|it| it.show(Scope { lasting: !it.scope.lasting, ..it.scope.clone() })));
    let kinds = KINDS.iter().map(|&kind| (kind, kind_label(kind)));
    let mut kinds = [("", text.all_kinds())].into_iter().chain(kinds).map(|(kind, label)| (kind.into(), label.into()));
    html! {
        <>
            <div class="gk-bar gk-keys-bar">
                <input class="gk-field" type="search" aria-label={text.filter()} placeholder={text.filter()} title={text.filter_help()}
                    spellcheck="false" autocapitalize="off" autocomplete="off" maxlength={LONGEST_FILTER} {oninput} />
                {icon_toggle(ENDLESS, text.lasting(), scope.lasting, onlasting)}
                {icon_button(Icon::PLUS, Words(language).new_key(), onnew)}
            </div>
            <div class="gk-keys-scope">
                {database_picker(text.database(), sizes, scope.db, ondb)}
                {picker(text.kind(), &mut kinds, &scope.kind, onkind)}
                {icon_toggle(LIST, text.flat(), scope.flat, onclick)}
            </div>
        </>
    }
}

pub fn tally(language: Language, query: &TreeQuery, view: &TreeView) -> String {
    let (text, size) = (Text(language), view.databases.get(view.db as usize).copied().unwrap_or(0));
    let (matches, keys) = (number(view.matches), counted(language, size, text.key()));
    match (view.searched, query.filter.is_empty() && query.kind.is_empty() && query.expires.is_none()) {
        (Some(searched), _) if searched >= size => text.sorting(&counted(language, view.matches, text.key())),
        (Some(searched), false) => text.searching(&matches, u64::from(searched) * 100 / u64::from(size)),
        (Some(_), true) => text.reading(&matches, &keys),
        (None, false) if query.expires == Some(false) => text.matching_lasting(&matches, &keys),
        (None, false) => text.matching(&matches, &keys),
        (None, true) => keys,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_search_says_how_far_it_has_got() {
        let query = TreeQuery { kind: "set".into(), ..TreeQuery::default() };
        let said = [Some(1999), Some(2000), None].map(|searched| {
            tally(
                Language::English,
                &query,
                &TreeView { databases: vec![2000], matches: 1, searched, ..TreeView::default() },
            )
        });
        assert_eq!(said, ["1 found, 99% searched", "Sorting 1 key…", "1 of 2,000 keys"]);
    }
}
