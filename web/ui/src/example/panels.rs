//! What stands beside an example's consoles: the key tree and the drawings.

use super::attempt::Following;
use crate::console::{Consoles, Desk, Runner};
use crate::controls::{tag, use_size};
use crate::countdown::FollowClock;
use crate::editors::Editors;
use crate::i18n::{Language, use_language};
use crate::inspector::tab_named;
use crate::keys::KeyBrowser;
use crate::rest::later;
use crate::same::Same;
use crate::selection::{Pose, Selection, Target, after_the_reply, use_selection};
use crate::visualizers::KeyDrawing;
use crate::visualizers::server::{ServerDrawing, Subject};
use crate::workspace::Workspace;
use glasskey_protocol::drawing::Lens;
use yew::prelude::*;

strings! {
    drawing: "Drawing", "图示";
    invitation: "Run a command on a key, and its structure is drawn here.", "对一个键运行命令，这里就会画出它的结构。";
    missing: "This key does not exist.", "这个键不存在。";
    unknown(name: &str, known: &str): "There is no panel named {name}. The panels are: {known}.", "没有名为 {name} 的面板。可用的面板：{known}。";
}

/// A key's drawing that can be asked for by name.
struct Named {
    name: &'static str,
    /// The groups of the commands that it follows.
    groups: &'static str,
    lens: Option<Lens>,
    /// What makes Redis choose this structure for a value as small as an example's.
    settings: &'static str,
}

const fn named(name: &'static str, groups: &'static str, lens: Option<Lens>, settings: &'static str) -> Named {
    Named { name, groups, lens, settings }
}

const STRUCTURE: Option<Lens> = Some(Lens::Structure);
const NO_SMALL_TABLES: &str = "hash-max-listpack-entries 0 set-max-listpack-entries 0 set-max-intset-entries 0";
const NAMED: &[Named] = &[
    named("algebra", "set sorted-set", Some(Lens::Algebra), ""),
    named("array", "array", None, ""),
    named("bitmap", "bitmap string", Some(Lens::Bitmap), ""),
    named("bloom", "bf", None, ""),
    named("geo", "geo", Some(Lens::Geo), ""),
    named("hashtable", "hash set", STRUCTURE, NO_SMALL_TABLES),
    named("hyperloglog", "hyperloglog", Some(Lens::HyperLogLog), ""),
    named("intset", "set", STRUCTURE, ""),
    named("listpack", "list hash set sorted-set", STRUCTURE, ""),
    named("quicklist", "list", None, "list-max-listpack-size 2"),
    named("skiplist", "sorted-set geo", STRUCTURE, "zset-max-listpack-entries 0"),
    named("stream", "stream", None, ""),
    named("string", "string bitmap", STRUCTURE, ""),
    named("throttle", "redis-cell", Some(Lens::Throttle), ""),
];
const OTHERS: [&str; 6] = ["keys", "console", "drawing", "pubsub", "clients", "keyspace"];
/// The padding of a panel and of its figure, on both sides.
const FRAME: i32 = 2 * (4 + 8) + 2;

fn find(name: &str) -> Option<&'static Named> {
    NAMED.iter().find(|named| named.name == name)
}

pub fn settings(panels: &[String]) -> impl Iterator<Item = String> {
    let settings = panels.iter().filter_map(|name| Some(find(name)?.settings));
    settings.filter(|settings| !settings.is_empty()).map(|settings| ["CONFIG SET ", settings].concat())
}

fn is_known(name: &str) -> bool {
    OTHERS.contains(&name) || find(name).is_some()
}

pub fn fault(panels: &[String], language: Language) -> Option<String> {
    let name = panels.iter().find(|name| !is_known(name))?;
    let known: Vec<_> = OTHERS.into_iter().chain(NAMED.iter().map(|named| named.name)).collect();
    Some(Text(language).unknown(name, &known.join(", ")))
}

/// The view of the whole server that a panel's name stands for.
pub fn server_view(name: &str) -> Option<Target> {
    if name == "pubsub" { Some(Target::PubSub) } else { tab_named(name).map(|tab| Target::Tab(tab.name)) }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub workspace: Workspace,
    pub desk: Desk,
    pub followed: Same<Following>,
    pub panels: Vec<String>,
    pub focus: bool,
    pub draft: String,
    /// Above the first console's log.
    pub source: Html,
}

#[component]
pub fn Panels(props: &Props) -> Html {
    let selection = use_reducer_eq(Selection::default);
    use_memo((), |()| props.followed.0.select.replace(after_the_reply(&selection)));
    let has_keys = props.panels.iter().any(|name| name == "keys");
    let drawings = props.panels.iter().filter(|name| is_known(name) && *name != "keys" && *name != "console");
    let drawings = drawings.map(|name| html! { <Drawing name={name.clone()} followed={props.followed.clone()} /> });
    html! {
        <ContextProvider<Workspace> context={props.workspace.clone()}>
        <ContextProvider<UseReducerHandle<Selection>> context={selection}>
        <ContextProvider<Runner> context={Runner(props.desk.clone())}>
            <FollowClock />
            <div class="gk-panels">
                <Consoles desk={props.desk.clone()} focus={props.focus} draft={props.draft.clone()} welcome={props.source.clone()} />
                if has_keys {
                    <section class="gk-pane gk-panel-keys"><Editors><KeyBrowser /></Editors></section>
                }
                {for drawings}
            </div>
        </ContextProvider<Runner>>
        </ContextProvider<UseReducerHandle<Selection>>>
        </ContextProvider<Workspace>>
    }
}

#[derive(PartialEq, Properties)]
struct DrawingProps {
    name: String,
    followed: Same<Following>,
}

#[component]
fn Drawing(DrawingProps { name, followed }: &DrawingProps) -> Html {
    let (text, selection, node) = (Text(use_language()), use_selection(), use_node_ref());
    let (room, named) = (use_size(&node).0 - FRAME, find(name));
    let is_picked = selection.cause.is_none() && matches!(selection.target, Some(Target::Key { .. }));
    let target = match named {
        Some(named) if !is_picked => {
            let latest = followed.0.latest.borrow();
            let focus = latest.iter().rfind(|focus| named.groups.split(' ').any(|group| group == focus.group));
            focus.and_then(|focus| Some(Target::Key { db: focus.db, key: focus.key.clone()? }))
        }
        _ => server_view(name).or(selection.target.clone()),
    };
    let content = match target {
        _ if room <= 0 => Html::default(),
        Some(Target::Key { db, key }) => {
            // A command would otherwise bring the lens that suits it best.
            let lens = named.and_then(|named| named.lens);
            let round = lens.map_or(0, |_| selection.follows);
            let pose = Callback::from(move |()| Pose { lens, ..Pose::default() });
            let missing = tag("p", "gk-vacant gk-absent", text.missing());
            later(move || html! { <><KeyDrawing {db} name={key} {room} {round} {pose} />{missing}</> })
        }
        Some(Target::PubSub) => later(move || html! { <ServerDrawing key="pubsub" of={Subject::PubSub} {room} /> }),
        Some(Target::Tab(name)) => tab_named(name).map(|tab| (tab.content)(room)).unwrap_or_default(),
        None => tag("p", "gk-vacant", text.invitation()),
    };
    html! {
        <section ref={node} class="gk-pane gk-panel-drawing" role="group" aria-label={text.drawing()} tabindex="0">{content}</section>
    }
}
