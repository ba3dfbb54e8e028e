//! The consoles, as tabs or side by side. Each is a labelled region with its bar, its log and its prompt, and stays in
//! the page while another tab is in front, so that it keeps its draft and its place.

use super::announcer::Announcer;
use super::assist::Wait;
use super::bar::bar;
use super::click::Click;
use super::desk::{Console, Desk, MOST_CONSOLES, State};
use super::log::{log, selected_text};
use super::prompt::Prompt;
use super::strip::strip;
use super::{Job, command, copying};
use crate::controls::{tag, use_size};
use crate::i18n::{Language, use_language};
use crate::preferences;
use crate::timer::after;
use glasskey_protocol::format::Escapes;
use std::cell::RefCell;
use std::rc::Rc;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

/// Until the visitor chooses, consoles are tabs where they have less width than this, in CSS pixels.
const TABS_BELOW: i32 = 500;
/// Unless they are a scene's, and there is this much height for each.
const LOWEST: i32 = 220;
const ARRANGEMENT: &str = "consoles";
/// How long the bar says that it has copied, in milliseconds.
const COPIED_FOR: u32 = 2000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
    /// Whether the first prompt takes the focus, and the text to leave at it.
    pub focus: bool,
    pub draft: String,
    /// Shown until the first command; in an example, for as long as it is given.
    pub welcome: Html,
}

/// What a console's view keeps between renders.
#[derive(Default)]
pub struct Parts {
    pub field: NodeRef,
    pub scroller: NodeRef,
    pub name_field: NodeRef,
    pub escapes: Escapes,
    pub wire: bool,
    pub renaming: bool,
    /// Whether the transcript was copied, for a while after that was tried.
    pub copied: Option<bool>,
    pub announcer: Announcer,
    /// How many rows it had printed when it was last in view.
    pub seen: u64,
    uses: u32,
}

#[derive(Default)]
struct Panel {
    parts: [Parts; MOST_CONSOLES],
    /// The visitor's choice, if there has been one.
    tabs: Option<bool>,
    /// Set by whatever should leave the focus in the active console, which may not exist until the next render.
    wants_focus: bool,
    draft: String,
    language: Language,
}

/// One console, and all that drawing it needs.
pub struct ConsoleView<'a> {
    pub desk: &'a Desk,
    pub state: &'a State,
    pub console: &'a Console,
    pub parts: &'a Parts,
    panel: &'a Rc<RefCell<Panel>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Open,
    Close,
    Clear,
    Stop,
    Show,
    /// Goes to the next console, or to the one before.
    Cycle(bool),
    Tabs(bool),
    Escapes,
    Resp3,
    Follow,
    Wire,
    Copy,
    Rename,
    KeepName,
    CancelName,
    /// The focus has gone from the name's field to somewhere else.
    LeaveName,
}

pub fn focus(field: &NodeRef) {
    if let Some(field) = field.cast::<HtmlElement>() {
        let _ = field.focus();
    }
}

impl ConsoleView<'_> {
    pub fn is_active(&self) -> bool {
        self.console.number == self.state.active
    }

    pub fn wait(&self) -> Option<Wait> {
        self.state.is_held_up(self.console).then_some(Wait::Busy).or(Wait::of(&self.console.session.status))
    }

    pub fn act<T: 'static>(&self, action: Action) -> Callback<T> {
        let (desk, panel, number) = (self.desk.clone(), self.panel.clone(), self.console.number);
        Callback::from(move |_| perform(action, number, &desk, &panel))
    }
}

fn perform(action: Action, number: usize, desk: &Desk, shared: &Rc<RefCell<Panel>>) {
    let (mut panel, state) = (shared.borrow_mut(), desk.state());
    let Some(at) = state.consoles.iter().position(|console| console.number == number) else { return };
    let (session, count) = (&state.consoles[at].session, state.consoles.len());
    let parts = &mut panel.parts[number - 1];
    let (mut name, mut shown, mut jobs) = (None, number, Vec::new());
    match action {
        Action::Close => *parts = Parts::default(),
        Action::Cycle(on) => shown = state.consoles[(at + if on { 1 } else { count - 1 }) % count].number,
        Action::Escapes => {
            parts.escapes = if parts.escapes == Escapes::Ascii { Escapes::Readable } else { Escapes::Ascii };
            parts.announcer.hush();
        }
        Action::Wire => {
            parts.wire ^= true;
            parts.announcer.hush();
        }
        Action::Resp3 => {
            let version = if session.status.resp3 { "2" } else { "3" };
            jobs.push(Job::Click(Click::new(command(&[&"HELLO", &version]), None)));
        }
        Action::Copy => {
            parts.copied = Some(copying::copy(copying::transcript(&session.scrollback, parts.escapes)));
            let (panel, render) = (shared.clone(), state.render.clone());
            let forget = move || {
                panel.borrow_mut().parts[number - 1].copied = None;
                render.emit(());
            };
            after(COPIED_FOR, forget);
        }
        Action::Rename => parts.renaming = true,
        Action::KeepName | Action::CancelName | Action::LeaveName => {
            // Taking the field away takes the focus from it too.
            if !std::mem::take(&mut parts.renaming) {
                return;
            }
            let field = parts.name_field.cast::<HtmlInputElement>().filter(|_| action != Action::CancelName);
            name = field.map(|field| field.value());
        }
        Action::Tabs(tabs) => {
            panel.tabs = Some(tabs);
            preferences::save(ARRANGEMENT, if tabs { "tabs" } else { "side-by-side" });
        }
        Action::Open | Action::Clear | Action::Stop | Action::Show | Action::Follow => {}
    }
    use Action::{CancelName, Clear, Close, Cycle, KeepName, Open, Rename, Resp3, Stop};
    panel.wants_focus = matches!(action, Open | Close | Clear | Stop | Cycle(_) | Rename | KeepName | CancelName);
    drop((panel, state));
    match (action, name) {
        (_, Some(name)) => desk.rename(number, &name),
        (Open, _) => desk.open(),
        (Close, _) => desk.close(number),
        (Clear, _) => desk.clear(number),
        (Stop, _) => desk.interrupt(number),
        (Action::Follow, _) => desk.toggle_following(number),
        (Resp3, _) => desk.enqueue(Some(number), jobs),
        _ => desk.activate(shown),
    }
}

impl Panel {
    /// Takes note of what has happened since the last render. Returns the logs that should go to their ends.
    fn catch_up(&mut self, state: &State, tabbed: bool) -> Vec<NodeRef> {
        let (mut used, is_translated) = (Vec::new(), self.language != state.language);
        self.language = state.language;
        for Console { number, session, uses, .. } in &state.consoles {
            let parts = &mut self.parts[number - 1];
            if std::mem::replace(&mut parts.uses, *uses) != *uses {
                parts.announcer.attend();
                used.push(parts.scroller.clone());
            }
            parts.announcer.hear(session.scrollback.printed, session.now);
            if is_translated {
                parts.announcer.hush();
            }
            if !tabbed || *number == state.active {
                parts.seen = session.scrollback.printed;
            }
        }
        used
    }
}

#[component]
pub fn Consoles(props: &Props) -> Html {
    let (desk, language, update, node) = (&props.desk, use_language(), use_force_update(), use_node_ref());
    desk.set_language(language);
    desk.set_render(Callback::from(move |()| update.force_update()));
    let shared = use_mut_ref(|| {
        let tabs = preferences::load(ARRANGEMENT).map(|chosen| chosen == "tabs");
        Panel { tabs, wants_focus: props.focus, draft: props.draft.clone(), language, ..Panel::default() }
    });
    let (width, height) = use_size(&node);
    let (state, mut panel) = (desk.state(), shared.borrow_mut());
    let is_narrow = width < TABS_BELOW && !(state.is_assigned && height >= LOWEST * state.consoles.len() as i32);
    let (is_embedded, are_several) = (state.embedding.is_some(), state.consoles.len() > 1);
    let tabbed = panel.tabs.unwrap_or(is_narrow) && are_several && !is_embedded;
    let used = panel.catch_up(&state, tabbed);
    let (wants_focus, mut draft) = (std::mem::take(&mut panel.wants_focus), std::mem::take(&mut panel.draft));
    let active = &panel.parts[state.active - 1];
    let field = if active.renaming { active.name_field.clone() } else { active.field.clone() };
    use_effect(move || {
        used.iter().filter_map(NodeRef::cast::<Element>).for_each(|log| log.set_scroll_top(0));
        if wants_focus {
            focus(&field);
        }
    });

    let views: Vec<_> = state
        .consoles
        .iter()
        .map(|console| ConsoleView {
            desk,
            state: &state,
            console,
            parts: &panel.parts[console.number - 1],
            panel: &shared,
        })
        .collect();
    let is_fresh = matches!(&*state.consoles, [only] if only.session.scrollback.is_unused());
    let consoles = views.iter().map(|view| {
        let (Console { number, session, .. }, name) = (view.console, AttrValue::from(view.console.name(language)));
        let (activated, number) = (desk.clone(), *number);
        let head = if is_embedded { tag("div", "gk-part", if are_several { &name } else { "" }) } else { bar(view) };
        let is_welcoming = if is_embedded { number == 1 } else { is_fresh };
        // Another site's page may have twenty, which must not crowd its landmarks.
        html! {
            <div key={number} role={tabbed.then_some("tabpanel")} aria-label={tabbed.then(|| name.clone())}
                class={if view.is_active() { "gk-seat gk-active" } else { "gk-seat" }}>
                <section class="gk-console" role={is_embedded.then_some("group")} aria-label={name}
                    onfocusin={move |_| activated.activate(number)} onkeydown={shortcuts(view)}>
                    {head}
                    {log(view, is_welcoming.then(|| props.welcome.clone()))}
                    <Prompt desk={desk.clone()} {number} field={view.parts.field.clone()} prompt={session.live_prompt()}
                        catalog={state.catalog.clone()} draft={std::mem::take(&mut draft)}
                        wait={view.wait()} onstop={view.act(Action::Stop)} />
                </section>
            </div>
        }
    });
    html! {
        <div ref={node} class="gk-desk">
            <div>{(!is_embedded).then(|| strip(&views, tabbed))}</div>
            <div class={if tabbed { "gk-consoles gk-stacked" } else { "gk-consoles" }}>{for consoles}</div>
        </div>
    }
}

/// The keys that work anywhere in a console. The prompt has a Ctrl-C of its own.
fn shortcuts(view: &ConsoleView) -> Callback<KeyboardEvent> {
    let (desk, panel, number) = (view.desk.clone(), view.panel.clone(), view.console.number);
    Callback::from(move |event: KeyboardEvent| {
        let is_field = || matches!(event.target_unchecked_into::<Element>().tag_name().as_str(), "INPUT" | "TEXTAREA");
        let action = match event.key().as_str() {
            "PageDown" if event.alt_key() => Action::Cycle(true),
            "PageUp" if event.alt_key() => Action::Cycle(false),
            "c" if event.ctrl_key() && !is_field() && selected_text().is_empty() => Action::Stop,
            _ => return,
        };
        event.prevent_default();
        perform(action, number, &desk, &panel);
    })
}
