//! The memory view: which types, prefixes and keys take the room.

use super::bar::database_picker;
use super::row::kind_label;
use crate::controls::{Icon, Look, button, progress, tag, toggle, type_badge};
use crate::i18n::{Language, use_language};
use crate::readable::{counted, excerpt, length, name, number, size};
use crate::rest::later;
use crate::selection::{Select, Survey, Tab, Target, use_selection};
use crate::workspace::use_answer;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{MemoryQuery, MemoryView, Query, Share, View, folders};
use gloo_timers::callback::Timeout;
use web_sys::HtmlElement;
use yew::prelude::*;

strings! {
    memory: "Memory", "内存";
    key: "key", "个键";
    database: "Database to measure", "要统计的数据库";
    path: "Prefix", "前缀";
    everything: "All keys", "所有键";
    total(keys: &str): "in {keys}", "共 {keys}";
    counting: "Counting…", "正在统计…";
    by_type: "By type", "按类型";
    by_prefix: "By prefix", "按前缀";
    biggest: "Biggest keys", "最大的键";
    others(count: &str): "Other prefixes ({count})", "其他前缀（{count}）";
    loose: "No further prefix", "没有更深的前缀";
    elsewhere: "Not counted here:", "未计入：";
    none: "There are no keys here.", "这里没有键。";
    explanation:
        "These are this engine's sizes, by MEMORY USAGE. In native Redis a large set, hash or sorted set takes about 1.5 to 2 times as much, and so ranks higher.",
        "这是本引擎中 MEMORY USAGE 给出的大小。在原生 Redis 中，大的集合、哈希和有序集合占用的内存约为这里的 1.5 到 2 倍，排名也会更靠前。";
    lasting: "No TTL", "永不过期";
    expiring: "With a TTL", "会过期";
    more(count: usize): "Show {count} more", "显示其余 {count} 项";
    fewer: "Show fewer", "收起";
}

/// The milliseconds between the end of one long count and the start of the next, while keys keep changing.
const REST: u32 = 2000;

/// How many prefixes are shown until all are asked for, so that the biggest keys stay within reach.
const FOLDED: usize = 5;

pub const TAB: Tab =
    Tab { name: "memory", label: |language| Text(language).memory(), content: |_| later(|| html! { <Memory /> }) };

#[component]
fn Memory() -> Html {
    let (text, selection, update, root) = (Text(use_language()), use_selection(), use_force_update(), use_node_ref());
    let is_unfolded = use_state_eq(|| false);
    let asked = {
        let mut survey = selection.survey.borrow_mut();
        if survey.followed != selection.db {
            *survey =
                Survey { query: MemoryQuery { db: selection.db, ..MemoryQuery::default() }, followed: selection.db };
        }
        survey.query.clone()
    };
    let answer = use_answer(Some(Query::Memory(asked.clone())));
    let shown = answer.as_ref().and_then(|answer| match (&answer.query, &*answer.view) {
        (Query::Memory(query), View::Memory(view)) => Some((query, &**view)),
        _ => None,
    });
    let (survey, focused) = (selection.survey.clone(), root.clone());
    let ask = Callback::from(move |query: MemoryQuery| {
        let old = std::mem::replace(&mut survey.borrow_mut().query, query.clone());
        // The button that was pressed is about to go.
        if let Some(root) = focused
            .cast::<HtmlElement>()
            .filter(|_| old.db == query.db && (old.prefix, old.kind) != (query.prefix, query.kind))
        {
            _ = root.focus();
        }
        update.force_update();
    });
    let (again, resting) = (ask.clone(), shown.is_some_and(|(_, view)| view.stale && view.progress.is_none()));
    use_effect_with(resting.then(|| asked.clone()), |query| {
        let query = query.clone().map(|query| MemoryQuery { round: query.round.wrapping_add(1), ..query });
        let timer = query.map(|query| Timeout::new(REST, move || again.emit(query)));
        move || drop(timer)
    });
    let (select, db) = (selection.dispatcher(), asked.db);
    let pick = Callback::from(move |key| select.dispatch(Select::Pick(Target::Key { db, key })));
    let whole = shown.and_then(|(query, view)| Some(view.biggest.get(query.uncut? as usize)?.0.bytes.clone()));
    let (picked, survey) = (pick.clone(), selection.survey.clone());
    use_effect(move || {
        if let Some(key) = whole {
            survey.borrow_mut().query.uncut = None;
            picked.emit(key);
        }
    });
    html! {
        <div class="gk-memory" ref={root} tabindex="-1">
            {shown.map(|(query, view)| report(text, query, view, &ask, &pick, &is_unfolded))}
        </div>
    }
}

fn sum(usage: &[Share]) -> (u32, u32) {
    usage.iter().fold((0, 0), |(keys, memory), share| (keys + share.keys, memory.saturating_add(share.memory)))
}

fn report(
    text: Text,
    query: &MemoryQuery,
    view: &MemoryView,
    ask: &Callback<MemoryQuery>,
    pick: &Callback<Bytes>,
    is_unfolded: &UseStateHandle<bool>,
) -> Html {
    let go = |query: MemoryQuery| ask.reform(move |_: MouseEvent| query.clone());
    let enter = |path: &[u8]| go(MemoryQuery { prefix: Bytes::from(path), ..query.clone() });
    let (keys, total) = sum(&view.total);
    let count = |usage: &[Share]| counted(text.0, sum(usage).0, text.key());

    let mut crumbs = vec![button(Look::Quiet, None, text.everything(), enter(b""))];
    let mut start = 0;
    let beginning = Some(&query.prefix[..]).filter(|&prefix| prefix != folders(prefix).last().unwrap_or_default());
    for path in folders(&query.prefix).chain(beginning) {
        crumbs.push(button(Look::Quiet, Some(Icon::CHEVRON_RIGHT), &name(&path[start..]), enter(path)));
        start = path.len();
    }
    if !query.kind.is_empty() {
        let all = go(MemoryQuery { kind: String::new(), ..query.clone() });
        crumbs.push(button(Look::Plain, Some(Icon::CLOSE), kind_label(&query.kind), all));
    }

    let expiring = sum(&view.expiring);
    let lives = [(false, text.lasting(), (keys - expiring.0, total - expiring.1)), (true, text.expiring(), expiring)];
    let lives = lives.map(|(expires, label, (keys, memory))| {
        let is_chosen = query.expires == Some(expires);
        let label = match is_chosen || query.expires.is_none() {
            true => [label, &counted(text.0, keys, text.key()), &size(memory)].join(" · "),
            false => label.into(),
        };
        toggle(&label, is_chosen, go(MemoryQuery { expires: (!is_chosen).then_some(expires), ..query.clone() }))
    });

    let kinds = view.total.iter().map(|share| {
        let kind = if query.kind.is_empty() { share.kind.clone() } else { String::new() };
        let (usage, onclick) = (vec![share.clone()], Some(go(MemoryQuery { kind, ..query.clone() })));
        Line { kind: Some(&share.kind), name: String::new(), detail: count(&usage), usage, onclick }
    });
    let mut prefixes = Vec::new();
    let mut group = |name: String, usage: &Vec<Share>, onclick| {
        prefixes.extend((!usage.is_empty()).then(|| Line {
            kind: None,
            name,
            detail: count(usage),
            usage: usage.clone(),
            onclick,
        }));
    };
    view.folders.iter().for_each(|(path, usage)| group(name(path), usage, Some(enter(path))));
    if !view.folders.is_empty() {
        group(text.others(&number(view.other_folders)), &view.others, None);
        group(text.loose().into(), &view.loose, None);
    }
    let fold = (prefixes.len() > FOLDED + 1).then(|| {
        let (setter, is_unfolded) = (is_unfolded.setter(), **is_unfolded);
        let label = if is_unfolded { text.fewer().into() } else { text.more(prefixes.drain(FOLDED..).len()) };
        button(Look::Quiet, None, &label, (move |_| setter.set(!is_unfolded)).into())
    });
    let biggest = view.biggest.iter().zip(0..).map(|((key, info), at)| {
        let whole = key.bytes.clone();
        Line {
            kind: Some(&info.kind),
            name: excerpt(key),
            detail: [length(text.0, info), info.encoding.clone()].join(" · "),
            usage: vec![Share { kind: info.kind.clone(), keys: 1, memory: info.memory }],
            onclick: Some(match key.is_cut() {
                true => go(MemoryQuery { uncut: Some(at), ..query.clone() }),
                false => pick.reform(move |_| whole.clone()),
            }),
        }
    });
    let elsewhere =
        view.databases.iter().zip(0..).filter(|&(&keys, db)| keys > 0 && db != query.db).map(|(&keys, db)| {
            let label = format!("db{db} · {} · {}", counted(text.0, keys, text.key()), size(view.weights[db as usize]));
            button(Look::Plain, None, &label, go(MemoryQuery { db, ..MemoryQuery::default() }))
        });
    let elsewhere: Vec<_> = elsewhere.collect();
    let ondb = ask.reform(|db| MemoryQuery { db, ..MemoryQuery::default() });
    html! {
        <>
            <div class="gk-memory-total">
                <h2 title={bytes(text.0, total)}>{tag("b", "", &size(total))}{" "}{text.total(&counted(text.0, keys, text.key()))}</h2>
                {database_picker(text.database(), &view.databases, query.db, ondb)}
                if view.progress.is_some() { {progress(text.counting(), view.progress)} }
            </div>
            {tag("p", "gk-hint", text.explanation())}
            if !elsewhere.is_empty() {
                <p class="gk-hint gk-memory-elsewhere">{text.elsewhere()}{elsewhere}</p>
            }
            <nav aria-label={text.path()}>{crumbs}</nav>
            if keys > 0 || query.expires.is_some() {
                <div class="gk-memory-lives" role="group" aria-label="TTL">{for lives}</div>
            }
            if keys == 0 { {tag("p", "gk-hint", if view.progress.is_some() { text.counting() } else { text.none() })} }
            {chart(text.0, text.by_type(), kinds.collect(), total, None)}
            {chart(text.0, text.by_prefix(), prefixes, total, fold)}
            {chart(text.0, text.biggest(), biggest.collect(), total, None)}
        </>
    }
}

fn bytes(language: Language, memory: u32) -> String {
    counted(language, memory, language.pick("byte", "字节"))
}

struct Line<'a> {
    kind: Option<&'a str>,
    name: String,
    detail: String,
    usage: Vec<Share>,
    onclick: Option<Callback<MouseEvent>>,
}

/// The longest bar fills its track.
fn chart(language: Language, title: &'static str, lines: Vec<Line>, total: u32, fold: Option<Html>) -> Html {
    let Some(longest) = lines.iter().map(|line| sum(&line.usage).1).max() else { return Html::default() };
    let item = |line: Line| {
        let (memory, mut end) = (sum(&line.usage).1, 0);
        let parts = line.usage.iter().map(|share| {
            let (start, width) = (end, (u64::from(share.memory) * 1000).div_ceil(longest.max(1).into()));
            end += width;
            html! { <rect data-type={share.kind.clone()} x={start.to_string()} width={width.to_string()} height="1" /> }
        });
        html! {
            <li>
                <@{if line.onclick.is_some() { "button" } else { "div" }} class="gk-usage" title={bytes(language, memory)} onclick={line.onclick}>
                    {line.kind.map(|kind| type_badge(kind, kind_label(kind)))}
                    {tag("span", "gk-usage-name", &line.name)}
                    {tag("small", "", &line.detail)}
                    {tag("b", "", &size(memory))}
                    {tag("span", "gk-usage-part", &percent(memory, total))}
                    <svg viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true">{for parts}</svg>
                </@>
            </li>
        }
    };
    html! { <div>{tag("h3", "", title)}<ul aria-label={title}>{for lines.into_iter().map(item)}</ul>{fold}</div> }
}

/// Neither a little nor nearly all is rounded to the extreme.
fn percent(part: u32, total: u32) -> String {
    match (u64::from(part) * 200 / u64::from(total.max(1))).div_ceil(2) {
        0 => "<1%".into(),
        100 if part < total => ">99%".into(),
        percent => format!("{percent}%"),
    }
}
