//! One key: its facts, its drawing and its value.

use super::peek::peek;
use super::whereabouts::Whereabouts;
use crate::controls::{Icon, Look, button, icon_button, type_badge};
use crate::countdown::use_age;
use crate::editors::{Action, Edit, Kind, Words, use_editor};
use crate::i18n::{Language, use_language};
use crate::readable::{duration, excerpt, length, number, size};
use crate::selection::{Viewpoint, use_selection};
use crate::visualizers::KeyDrawing;
use crate::workspace::{Answer, use_answer};
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Excerpt, Item, KeyQuery, KeyView, Part, Query, View};
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

strings! {
    encoding: "Encoding", "编码";
    length: "Length", "长度";
    memory: "Memory", "内存";
    ttl: "TTL", "剩余时间";
    no_ttl: "none", "永不过期";
    count: "Estimated count", "估计基数";
    items: "Items", "已添加";
    capacity: "Capacity", "容量";
    rename: "Rename key", "重命名键";
    copy: "Copy key", "复制键";
    delete: "Delete key", "删除键";
    database(db: u32): "db {db}", "数据库 {db}";
    missing: "There is no such key: it was never set, was deleted or has expired.", "没有这个键：它从未写入、已被删除或已经过期。";
}

/// A label, since a pencil promises to edit the value.
const RENAME: Icon = Icon("M2 2.5h5.5L14 9l-5 5-7-6.5zM5.2 5.5h.01");

#[derive(PartialEq, Properties)]
pub struct Props {
    pub db: u32,
    pub name: Bytes,
    /// The width that a drawing may take.
    pub room: i32,
}

#[component]
pub fn KeyInspector(&Props { db, ref name, room }: &Props) -> Html {
    let text = Text(use_language());
    let (selection, update) = (use_selection(), use_force_update());
    let (viewpoint, editor) = (selection.viewpoint.clone(), use_editor());
    use_memo((selection.picks, db, name.clone()), |_| viewpoint.borrow_mut().turn_to(db, name));
    let pose = use_callback(viewpoint.clone(), |(), viewpoint| viewpoint.borrow().pose);
    let onpose = use_callback((viewpoint.clone(), db, name.clone()), |pose, (viewpoint, db, name)| {
        viewpoint.borrow_mut().keep_pose(*db, name, pose);
    });
    let drawing = html! { <KeyDrawing {db} name={name.clone()} {room} round={selection.picks} {pose} {onpose} /> };
    let query = viewpoint.borrow().query();
    let answer = use_answer(Some(Query::Key(query)));
    let opened = answer.as_ref().and_then(opened);
    let view = opened.and_then(|(_, view)| view);
    let timed = view
        .is_some_and(|view| view.info.ttl.is_some() || view.page.items.iter().any(|item| item.ttl.is_some()))
        || opened.is_some_and(|(query, _)| matches!(query.part, Part::Consumers | Part::Pending));
    let age = use_age(answer.as_ref().map(|answer| &answer.view), timed);
    let steer = (viewpoint.clone(), update);

    // All that follows is about the key that was answered, which for a moment may not be the one asked for.
    let Some((query, _)) = opened else { return Html::default() };
    let name = excerpt(&Excerpt::new(&query.key));
    let viewpoint = viewpoint.borrow();
    let (language, kind) = (text.0, view.map(Kind::of).unwrap_or_default());
    let shown = KeyPage { language, query, viewpoint: &viewpoint, kind, room, age, steer: &steer, editor: &editor };
    html! {
        <>
            <div class="gk-key-name">
                {view.map(|view| type_badge(&view.info.kind, &view.info.kind))}
                <h2>{&name}</h2>
                if query.db != 0 { <small>{text.database(query.db)}</small> }
                {view.map(|_| shown.key_actions())}
            </div>
            if let Some(view) = view {
                {shown.facts(view)}
            } else {
                <p class="gk-missing">{text.missing()}</p>
            }
            <Whereabouts db={query.db} name={query.key.clone()} exists={view.is_some()} />
            {drawing}
            if let Some(view) = view {
                {if view.info.kind == "string" { shown.string(view) } else { shown.table(view) }}
            }
        </>
    }
}

fn opened(answer: &Answer) -> Option<(&KeyQuery, Option<&KeyView>)> {
    let (Query::Key(query), View::Key(view)) = (&answer.query, &*answer.view) else { return None };
    Some((query, view.as_deref()))
}

/// What each part of the inspector is drawn from.
pub(super) struct KeyPage<'a> {
    pub language: Language,
    /// The query that was answered.
    pub query: &'a KeyQuery,
    pub viewpoint: &'a Viewpoint,
    pub kind: Kind,
    pub room: i32,
    /// How old the view is, in milliseconds.
    pub age: f64,
    steer: &'a (Rc<RefCell<Viewpoint>>, UseForceUpdateHandle),
    editor: &'a Callback<Edit>,
}

impl KeyPage<'_> {
    fn facts(&self, view @ KeyView { info, figures, .. }: &KeyView) -> Html {
        let text = Text(self.language);
        let fact = |class: Option<&'static str>, term: &str, value: String| html! { <div {class}><dt>{term}</dt><dd>{value}</dd></div> };
        let ttl = info.ttl.map_or(text.no_ttl().into(), |ttl| duration(text.0, ttl - self.age));
        let common = [
            fact(None, text.encoding(), info.encoding.clone()),
            fact(None, text.length(), length(text.0, info)),
            fact(None, text.memory(), size(info.memory)),
            fact(info.ttl.map(|_| "gk-expiry"), text.ttl(), ttl),
        ];
        let terms = match self.kind {
            Kind::HyperLogLog => vec![text.count()],
            Kind::Bloom => vec![text.items(), text.capacity()],
            _ => Vec::new(),
        };
        let own = terms.into_iter().zip(figures).map(|(term, &figure)| fact(None, term, number(figure as u64)));
        html! { <dl class="gk-facts">{for common.into_iter().chain(own)}{peek(text.0, view)}</dl> }
    }

    /// A handler that changes the viewpoint.
    pub fn steering<Event: 'static>(&self, change: impl Fn(&mut Viewpoint, Event) + 'static) -> Callback<Event> {
        let (viewpoint, update) = (self.steer.0.clone(), self.steer.1.clone());
        Callback::from(move |event| {
            change(&mut viewpoint.borrow_mut(), event);
            update.force_update();
        })
    }

    pub fn opening(&self, action: Action, item: Option<&Item>) -> Callback<MouseEvent> {
        let KeyQuery { db, key, group, .. } = self.query.clone();
        let edit = Edit { action, db, key, kind: self.kind, item: item.cloned(), group };
        self.editor.reform(move |_| edit.clone())
    }

    /// A button that opens an editor for the whole value.
    pub fn action(&self, action: Action, icon: Option<Icon>) -> Html {
        button(Look::Quiet, icon, Words(self.language).action(action), self.opening(action, None))
    }

    fn key_actions(&self) -> Html {
        let text = Text(self.language);
        let actions = [
            (Action::Rename, RENAME, text.rename()),
            (Action::Copy, Icon::DUPLICATE, text.copy()),
            (Action::Expire, Icon::CLOCK, Words(self.language).set_ttl()),
            (Action::Delete, Icon::BIN, text.delete()),
        ];
        let buttons = actions.map(|(action, icon, label)| icon_button(icon, label, self.opening(action, None)));
        html! { <div class="gk-key-actions">{for buttons}</div> }
    }
}
