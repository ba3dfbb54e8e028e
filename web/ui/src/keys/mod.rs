//! The key browser: a live tree of one database. Only the rows in sight are fetched and drawn.

mod browser;
mod row;

use crate::console::{command, use_runner};
use crate::controls::{Icon, Look, button, use_css, use_size};
use crate::countdown::use_age;
use crate::i18n::use_language;
use crate::readable::{counted, number};
use crate::selection::{Select, Target, use_selection};
use crate::workspace::{use_answer, use_workspace};
use browser::Browser;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Content, Query, Row, TreeView, View};
use row::Marks;
use std::rc::Rc;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

strings! {
    keys: "Keys", "键";
    key: "key", "个键";
    filter: "Filter keys", "筛选键";
    filter_help: "Text to find, or a pattern such as user:*", "输入要查找的文字，或 user:* 这样的模式";
    database: "Database", "数据库";
    matching(matches: &str, keys: &str): "{matches} of {keys}", "{matches} / {keys}";
    reading: " · reading…", " · 读取中…";
    empty: "No keys yet", "还没有键";
    invitation: "Every key you make appears here as you type.", "你创建的每个键都会立刻出现在这里。";
    no_match: "No key matches.", "没有匹配的键。";
}

/// Changes the browser and draws again. The change returns a key to inspect, if one was picked.
type Act = Callback<Change>;
type Change = Box<dyn FnOnce(&mut Browser) -> Option<Bytes>>;

#[component]
pub fn KeyBrowser() -> Html {
    let text = Text(use_language());
    let (selection, runner, workspace, update) = (use_selection(), use_runner(), use_workspace(), use_force_update());
    let id = use_memo((), |()| workspace.next_id());
    let (tree, track) = (use_node_ref(), use_node_ref());
    let height = use_size(&tree).1;
    let state = use_mut_ref(Browser::default);
    let (acted, select) = (state.clone(), selection.dispatcher());
    let act = Act::from(move |change: Change| {
        let (picked, db) = {
            let mut browser = acted.borrow_mut();
            (change(&mut browser), browser.db)
        };
        picked.into_iter().for_each(|key| select.dispatch(Select::Pick(Target::Key { db, key })));
        update.force_update();
    });

    let mut browser = state.borrow_mut();
    use_memo(height, |&height| (browser.height, browser.moved) = (height.into(), true));
    use_memo(selection.db, |&db| {
        let filter = browser.filter.clone();
        browser.show(db, filter);
    });
    use_memo(selection.follows, |_| match &selection.target {
        Some(Target::Key { db, key }) if *db == browser.db && browser.filter.is_empty() => browser.reveal(key),
        _ => {}
    });
    let asked = browser.query();
    let answer = use_answer(Some(Query::Tree(asked.clone())));
    // Also when only the cursor or the reveal is new: the query may be the same, and then no answer would come.
    let seen = use_mut_ref(|| None::<Rc<View>>);
    let mut picked = None;
    let view = answer.as_ref().and_then(|answer| {
        let (Query::Tree(query), View::Tree(view)) = (&answer.query, &*answer.view) else { return None };
        let fresh = !seen.replace(Some(answer.view.clone())).is_some_and(|seen| Rc::ptr_eq(&seen, &answer.view));
        if fresh || *query == asked {
            picked = browser.absorb(query, view);
        }
        Some(view)
    });
    let rows = view.map_or(&[][..], |view| &view.rows);
    let first = view.map_or(0, |view| view.first);
    let timed = rows.iter().any(|row| matches!(&row.content, Content::Key(info) if info.ttl.is_some()));
    let age = use_age(answer.as_ref().map(|answer| &answer.view), timed);
    use_css(&track, "height", format!("{}px", browser.track() as i32));
    use_css(&track, "--gk-rows-top", format!("{}px", browser.offset(first)));
    let scroll_to = std::mem::take(&mut browser.moved).then(|| browser.scroll_top());
    let (scrolled, again, outdated) = (tree.clone(), act.clone(), browser.query() != asked);
    use_effect(move || {
        if let (Some(top), Some(tree)) = (scroll_to, scrolled.cast::<Element>()) {
            tree.set_scroll_top(top);
        }
        if outdated {
            again.emit(Box::new(|_| picked));
        }
    });

    let cursor = browser.cursor.and_then(|at| Some((at, rows.get(at.checked_sub(first)? as usize)?.clone())));
    let cursor_id = cursor.as_ref().map(|(at, _)| format!("gk-row-{id}-{at}"));
    let draw = |(row, at): (&Row, u32)| {
        let selected = matches!((&selection.target, &row.content), (Some(Target::Key { db, key }), Content::Key(_))
            if *db == browser.db && key.len() == row.path.len as usize && key.starts_with(&row.path.bytes));
        let marks = Marks { cursor: cursor_id.clone().filter(|_| browser.cursor == Some(at)), selected, age };
        let clicked = Rc::new(row.clone());
        let onclick = act.reform(move |_| {
            let row = clicked.clone();
            Box::new(move |browser| browser.activate(at, &row))
        });
        row::row(text.0, row, marks, onclick)
    };
    let onscroll = act.reform(|event: Event| {
        Box::new(move |browser| {
            browser.scrolled(event.target_unchecked_into::<Element>().scroll_top());
            None
        })
    });
    let notice = view.filter(|view| view.complete && view.total_rows == 0).map(|view| {
        if view.databases.get(view.db as usize).is_some_and(|&keys| keys > 0) && !browser.filter.is_empty() {
            return html! { <div class="gk-invitation"><p>{text.no_match()}</p></div> };
        }
        let (db, runner) = (view.db, runner.clone());
        let run = Callback::from(move |_| runner.run_in(db, vec![command(&[&"SET", &"hello", &"world"])]));
        html! {
            <div class="gk-invitation">
                {Icon::DATABASE.html()}<h2>{text.empty()}</h2><p>{text.invitation()}</p>
                {button(Look::Plain, Some(Icon::PLAY), "SET hello world", run)}
            </div>
        }
    });
    html! {
        <>
            {bar(text, &browser, view, &act)}
            <div class="gk-keys">
                <div class="gk-tree" ref={tree} role="tree" aria-label={text.keys()} tabindex="0" {onscroll}
                    aria-activedescendant={cursor_id.clone()} onkeydown={keyboard(&act, cursor)}>
                    <div class="gk-track" ref={track} role="none"><div role="none">{for rows.iter().zip(first..).map(draw)}</div></div>
                </div>
                {notice}
            </div>
            <p class="gk-tally">{view.map(|view| tally(text, view, !browser.filter.is_empty()))}</p>
        </>
    }
}

fn keyboard(act: &Act, cursor: Option<(u32, Row)>) -> Callback<KeyboardEvent> {
    act.reform(move |event: KeyboardEvent| {
        let cursor = cursor.clone();
        Box::new(move |browser| match (event.key().as_str(), cursor) {
            ("Enter" | " ", Some((at, row))) => {
                event.prevent_default();
                browser.activate(at, &row)
            }
            (key, cursor) => {
                if !event.alt_key() && browser.press(key, cursor.as_ref().map(|(_, row)| row)) {
                    event.prevent_default();
                }
                None
            }
        })
    })
}

fn bar(text: Text, browser: &Browser, view: Option<&TreeView>, act: &Act) -> Html {
    let show = act.reform(|(db, filter): (Option<u32>, Option<String>)| {
        Box::new(move |browser| {
            browser.show(db.unwrap_or(browser.db), filter.unwrap_or_else(|| browser.filter.clone()));
            None
        })
    });
    let oninput =
        show.reform(|event: InputEvent| (None, Some(event.target_unchecked_into::<HtmlInputElement>().value())));
    let onchange =
        show.reform(|event: Event| (event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok(), None));
    let option = |(&keys, db): (&u32, u32)| {
        let label = if keys == 0 { format!("db{db}") } else { format!("db{db} ({})", number(keys)) };
        // Once an option has been chosen by hand its attribute no longer counts, so a new choice is a new element.
        html! { <option key={format!("{db} {}", db == browser.db)} value={db.to_string()} selected={db == browser.db}>{label}</option> }
    };
    html! {
        <div class="gk-bar gk-keys-bar">
            <input class="gk-field" type="search" aria-label={text.filter()} placeholder={text.filter()} title={text.filter_help()}
                spellcheck="false" autocapitalize="off" autocomplete="off" {oninput} />
            <select class="gk-field" aria-label={text.database()} {onchange}>
                {for view.iter().flat_map(|view| view.databases.iter().zip(0..)).map(option)}
            </select>
        </div>
    }
}

fn tally(text: Text, view: &TreeView, filtered: bool) -> String {
    let keys = counted(text.0, view.databases.get(view.db as usize).copied().unwrap_or(0), text.key());
    let tally = if filtered || !view.complete { text.matching(&number(view.matches), &keys) } else { keys };
    tally + if view.complete { "" } else { text.reading() }
}
