//! The key browser: a live tree of one database. Only the rows in sight are fetched and drawn.

mod bar;
mod browser;
mod deletion;
mod filter;
pub mod memory;
mod purge;
mod row;

use crate::console::{command, use_runner};
use crate::controls::{Icon, Look, button, icon_button, tag, use_css, use_size};
use crate::countdown::use_age;
use crate::editors::{Edit, use_editor};
use crate::i18n::use_language;
use crate::readable::counted;
use crate::rest::later;
use crate::selection::{Select, Target, use_selection};
use crate::workspace::{use_answer, use_workspace};
use browser::{Browser, Purpose, Scope};
use deletion::Deletion;
use glasskey_protocol::view::{Content, Query, Row, View};
use row::Marks;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

strings! {
    keys: "Keys", "键";
    empty: "No keys yet", "还没有键";
    invitation: "Every key you make appears here as you type.", "你创建的每个键都会立刻出现在这里。";
    empty_here(db: u32): "No keys in db{db}", "db{db} 中没有键";
    key: "key", "个键";
    no_match: "No key matches.", "没有匹配的键。";
    searching: "Nothing yet. Still searching…", "暂无结果，仍在搜索…";
    delete_row: "Delete the current row", "删除当前行";
    delete_matches: "Delete all matches", "删除所有匹配项";
}

const SWEEP: Icon = Icon("M1.5 4.5h8M4 4.5V3h3v1.5M2.5 4.5l.5 9h5l.5-9M11.5 6.5h3M11.5 9.5h2.5M11.5 12.5h2");

/// Changes the browser and draws again.
type Act = Callback<Change>;
type Change = Box<dyn FnOnce(&mut Browser)>;

fn change(change: impl FnOnce(&mut Browser) + 'static) -> Change {
    Box::new(change)
}

#[component]
pub fn KeyBrowser() -> Html {
    let text = Text(use_language());
    let (selection, runner, workspace, update) = (use_selection(), use_runner(), use_workspace(), use_force_update());
    let id = use_memo((), |()| workspace.next_id());
    let (tree, track, editor) = (use_node_ref(), use_node_ref(), use_editor());
    let height = use_size(&tree).1;
    let state = use_mut_ref(Browser::default);
    let (acted, select) = (state.clone(), selection.dispatcher());
    let act = Act::from(move |change: Change| {
        let (picked, db) = {
            let mut browser = acted.borrow_mut();
            change(&mut browser);
            (browser.picked.take(), browser.scope.db)
        };
        picked.into_iter().for_each(|key| select.dispatch(Select::Pick(Target::Key { db, key })));
        update.force_update();
    });

    let mut browser = state.borrow_mut();
    use_memo(height, |&height| (browser.height, browser.moved) = (height.into(), true));
    use_memo(selection.db, |&db| {
        let scope = Scope { db, ..browser.scope.clone() };
        browser.show(scope);
    });
    use_memo((selection.follows, selection.picks), |_| {
        // A row that was just clicked is in sight, and a key that was just deleted has none.
        let wanted = |key| match &selection.cause {
            Some(cause) => !matches!(cause.command.as_str(), "del" | "unlink"),
            None => !browser.holds(key),
        };
        if let Some(Target::Key { db, key }) = &selection.target
            && *db == browser.scope.db
            && !browser.scope.is_filtered()
            && wanted(key)
        {
            browser.reveal(key);
        }
    });
    let asked = browser.query();
    let answer = use_answer(Some(Query::Tree(asked.clone())));
    // Also when only the cursor or the reveal is new: the query may be the same, and then no answer would come.
    let seen = use_mut_ref(|| None::<Rc<View>>);
    let mut tally = String::new();
    let view = answer.as_ref().and_then(|answer| {
        let (Query::Tree(query), View::Tree(view)) = (&answer.query, &*answer.view) else { return None };
        let fresh = !seen.replace(Some(answer.view.clone())).is_some_and(|seen| Rc::ptr_eq(&seen, &answer.view));
        if fresh || *query == asked {
            browser.absorb(query, view);
        }
        tally = bar::tally(text.0, query, view);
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
            again.emit(change(|_| {}));
        }
    });

    let cursor = browser.cursor.and_then(|at| Some((at, rows.get(at.checked_sub(first)? as usize)?.clone())));
    let cursor_id = cursor.as_ref().map(|(at, _)| format!("gk-row-{id}-{at}"));
    let activate = |at: u32, row: &Row| {
        let row = Rc::new(row.clone());
        act.reform(move |purpose| {
            let row = row.clone();
            change(move |browser| browser.activate(at, &row, purpose))
        })
    };
    let partial = view.is_some_and(|view| view.searched.is_some());
    let is_deletable = |row: &Row| !browser.scope.lasting || matches!(row.content, Content::Key(_));
    let draw = |(row, at): (&Row, u32)| {
        let selected = matches!((&selection.target, &row.content), (Some(Target::Key { db, key }), Content::Key(_))
            if *db == browser.scope.db && key.len() == row.path.len as usize && key.starts_with(&row.path.bytes));
        let marks = Marks {
            cursor: cursor_id.clone().filter(|_| browser.cursor == Some(at)),
            selected,
            age,
            partial,
            deletable: is_deletable(row),
        };
        row::row(text.0, row, marks, activate(at, row))
    };
    let onscroll = act.reform(|event: Event| {
        change(move |browser| browser.scrolled(event.target_unchecked_into::<Element>().scroll_top()))
    });
    // A click also brings the focus, but chooses its own row.
    let onkeyup = act.reform(|_| change(Browser::enter));
    let filtered = browser.scope.is_filtered();
    let notice = view.filter(|view| view.total_rows == 0 && (view.complete || filtered)).map(|view| {
        if view.databases.get(view.db as usize).is_some_and(|&keys| keys > 0) && filtered {
            let notice = if view.searched.is_none() { text.no_match() } else { text.searching() };
            return html! { <div class="gk-invitation">{tag("p", "", notice)}</div> };
        }
        let others = view.databases.iter().zip(0..).filter(|&(&keys, db)| keys > 0 && db != view.db);
        let others = others.map(|(&keys, db)| {
            let (runner, act) = (runner.clone(), act.clone());
            let go = Callback::from(move |_| {
                runner.run_in(db, Vec::new());
                act.emit(change(move |browser| browser.show(Scope { db, ..browser.scope.clone() })));
            });
            button(Look::Plain, None, &format!("db{db} · {}", counted(text.0, keys, text.key())), go)
        });
        let others: Vec<_> = others.collect();
        if !others.is_empty() {
            return html! { <div class="gk-invitation gk-other-databases"><h2>{text.empty_here(view.db)}</h2>{others}</div> };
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
    let delete_matches = (filtered && !browser.scope.lasting && !rows.is_empty()).then(|| {
        let doom = |browser: &mut Browser| browser.doomed = browser.scope.doomed(b"");
        icon_button(SWEEP, text.delete_matches(), act.reform(move |_| change(doom)))
    });
    let delete_row = (cursor.as_ref().filter(|(_, row)| is_deletable(row)))
        .map(|(at, row)| icon_button(Icon::BIN, text.delete_row(), activate(*at, row).reform(|_| Purpose::Delete)));
    let onclose = act.reform(|()| change(|browser| browser.doomed = None));
    let db = browser.scope.db;
    let onnew = editor.reform(move |_| Edit::new_key(db));
    let onkeydown = keyboard(&act, answer.as_ref().map(|answer| answer.view.clone()), cursor.clone());
    html! {
        <>
            {bar::bar(text.0, &browser, view.map_or(&[], |view| &view.databases), &act, onnew)}
            <div class="gk-keys">
                <div class="gk-tree" ref={tree} role="tree" aria-label={text.keys()} tabindex="0" {onscroll}
                    aria-activedescendant={cursor_id.clone()} {onkeydown} {onkeyup}>
                    <div class="gk-track" ref={track} role="none"><div role="none">{for rows.iter().zip(first..).map(draw)}</div></div>
                </div>
                if let Some(notice) = notice { {notice} }
            </div>
            <div class="gk-tally">{tag("p", "", &tally)}{delete_matches.unwrap_or_default()}{delete_row.unwrap_or_default()}</div>
            if let Some((db, doomed)) = browser.doomed.clone() {
                {later(move || html! { <Deletion {db} {doomed} {onclose} /> })}
            }
        </>
    }
}

fn keyboard(act: &Act, view: Option<Rc<View>>, cursor: Option<(u32, Row)>) -> Callback<KeyboardEvent> {
    act.reform(move |event: KeyboardEvent| {
        let (view, cursor) = (view.clone(), cursor.clone());
        change(move |browser| {
            let (key, row) = (event.key(), cursor.as_ref().map(|(_, row)| row));
            let plain = !(event.ctrl_key() || event.meta_key());
            match (key.as_str(), &cursor, view.as_deref()) {
                _ if event.alt_key() => return,
                ("Enter" | " ", Some((at, row)), _) => browser.activate(*at, row, Purpose::Open),
                ("Delete" | "Backspace", Some((at, row)), _) => browser.activate(*at, row, Purpose::Delete),
                ("*", Some((_, row)), Some(View::Tree(view))) if plain => browser.open_siblings(row, &view.rows),
                (letter, ..) if plain && letter.chars().count() == 1 => browser.spell(letter, row, js_sys::Date::now()),
                (key, ..) if browser.press(key, row) => {}
                _ => return,
            }
            event.prevent_default();
        })
    })
}
