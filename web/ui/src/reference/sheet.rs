//! The sheet beside the consoles: where it is, how it moves, and where the focus goes.

use super::pages::{self, Tables};
use crate::commands::links::{self, BOOK, TOPIC};
use crate::commands::{CHINESE, Table, search};
use crate::console::{Runner, use_runner};
use crate::controls::{Icon, icon_button, is_composing, tag, type_over};
use crate::i18n::{Language, use_language};
use crate::rest::later;
use crate::spaces::use_spaces;
use crate::texts::use_text;
use crate::timer::after;
use crate::workspace::use_workspace;
use glasskey_protocol::message::Event;
use glasskey_protocol::view::View;
use gloo_events::EventListener;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

strings! {
    search: "Search the reference", "搜索参考手册";
    placeholder: "Name, purpose or @group", "命令名、用途或 @分组";
    back: "Back", "返回";
    close: "Close the reference", "关闭参考手册";
}

const EXAMPLES: &str = "examples.txt";
const FIELD: &str = "input";
const TITLE: &str = ".gk-reference-title";
const ROW: &str = ".gk-reference-row";

#[derive(Default)]
struct Place {
    is_open: bool,
    query: String,
    /// The commands opened since the list, the one on show last.
    trail: Vec<String>,
    /// The selectors to try, for what takes the focus after the next render.
    focus: Vec<String>,
}

enum Move {
    /// Follows a link to a topic.
    To(String),
    Type(String),
    Back,
    Close,
}

impl Place {
    fn make(&mut self, step: Move) {
        match step {
            Move::To(topic) => {
                self.is_open = true;
                self.focus = [TITLE, FIELD].map(String::from).into();
                if topic.is_empty() {
                    self.focus.reverse();
                } else if topic.starts_with(['@', '?']) {
                    self.make(Move::Type(topic.strip_prefix('?').unwrap_or(&topic).into()));
                } else if self.trail.last() != Some(&topic) {
                    self.trail.push(topic);
                }
            }
            Move::Type(query) => (self.query, self.trail) = (query, Vec::new()),
            Move::Back => {
                let left = self.trail.pop().unwrap_or_else(|| std::mem::take(&mut self.query));
                self.focus = vec![format!("{ROW}[{TOPIC}=\"{left}\"]"), TITLE.into(), FIELD.into()];
            }
            Move::Close => self.is_open = false,
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Brings the consoles forward, where the panes are tabs.
    pub onsummon: Callback<()>,
}

#[component]
pub fn Reference(Props { onsummon }: &Props) -> Html {
    let (spaces, update) = (use_spaces(), use_force_update());
    let shared = use_mut_ref(Place::default);
    let (moved, redraw) = (shared.clone(), update.clone());
    let go = Callback::from(move |step| {
        moved.borrow_mut().make(step);
        update.force_update();
    });
    let (root, follow, workspace) = (spaces.root(), go.clone(), use_workspace());
    use_effect_with((), move |()| {
        let clicks = root.get().map(|root| {
            EventListener::new(&root, "click", move |event| {
                let link =
                    event.target_dyn_into::<Element>().and_then(|target| target.closest("[data-reference]").ok()?);
                link.and_then(|link| link.get_attribute(TOPIC))
                    .into_iter()
                    .for_each(|topic| follow.emit(Move::To(topic)));
            })
        });
        // The sheet may be opened before the table has come.
        let table = workspace.listen(move |event| {
            if let Event::View { view: View::Commands(_), .. } = event {
                redraw.force_update();
            }
        });
        move || drop((clicks, table))
    });
    if !shared.borrow().is_open {
        return Html::default();
    }
    let onsummon = onsummon.clone();
    later(|| html! { <Sheet {shared} {go} {onsummon} /> })
}

#[derive(Properties)]
struct SheetProps {
    shared: Rc<RefCell<Place>>,
    go: Callback<Move>,
    onsummon: Callback<()>,
}

/// The place is changed where it lies.
impl PartialEq for SheetProps {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[component]
fn Sheet(SheetProps { shared, go, onsummon }: &SheetProps) -> Html {
    let (language, spaces, Runner(desk)) = (use_language(), use_spaces(), use_runner());
    let (text, name, node) = (Text(language), links::Text(language).reference(), use_node_ref());
    let (wanted, sheet) = (std::mem::take(&mut shared.borrow_mut().focus), node.clone());
    use_effect(move || _ = wanted.iter().find_map(|selector| find(&sheet, selector)).map(|found| found.focus()));

    let place = shared.borrow();
    let is_chinese = language == Language::Chinese;
    let translation = use_text(CHINESE, is_chinese || !place.query.is_ascii()).text;
    let examples = use_text(EXAMPLES, true);
    let english = desk.state().table.english.clone();
    let tables = use_memo((english.len(), translation.is_some(), is_chinese), |_| {
        let (original, translated) = (english.to_vec(), Table { english, translation }.translated());
        let (commands, other) = if is_chinese { (translated, original) } else { (original, translated) };
        Tables { commands, other }
    });

    let (closer, summon, sheet) = (go.clone(), onsummon.clone(), node.clone());
    let leave = Callback::from(move |commands: Option<String>| {
        let covers = sheet.cast::<HtmlElement>().is_some_and(|sheet| {
            sheet.parent_element().is_some_and(|parent| parent.client_width() <= sheet.offset_width())
        });
        if covers || commands.is_none() {
            closer.emit(Move::Close);
        }
        summon.emit(());
        let spaces = spaces.clone();
        // The prompt cannot take the focus until it is in view.
        after(0, move || match (spaces.prompt(), commands) {
            (Some(prompt), Some(commands)) => type_over(&prompt, &commands),
            (prompt, _) => _ = prompt.map(|prompt| prompt.focus()),
        });
    });
    let command = place.trail.last().and_then(|name| tables.commands.iter().find(|command| command.name == *name));
    let (content, status) = match command {
        Some(command) => (pages::page(command, &tables, &examples, leave.reform(Some), language), String::new()),
        None if place.query.trim().is_empty() => (pages::groups(language), String::new()),
        None => pages::results(&place.query, &tables, language),
    };

    let (keyed, left, sheet, searched) = (go.clone(), leave.clone(), node.clone(), tables.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let target: Element = event.target_unchecked_into();
        match (event.key().as_str(), target.dyn_ref::<HtmlInputElement>()) {
            _ if is_composing(&event) => return,
            ("Escape", _) => left.emit(None),
            ("Enter", Some(field)) if !field.value().trim().is_empty() => {
                let best = search(&field.value(), &searched.commands, &searched.other).first().copied();
                best.into_iter().for_each(|at| keyed.emit(Move::To(searched.commands[at].name.clone())));
            }
            ("ArrowDown", Some(_)) => _ = find(&sheet, ROW).map(|row| row.focus()),
            (key @ ("ArrowDown" | "ArrowUp"), None) if target.matches(ROW) == Ok(true) => {
                let is_down = key == "ArrowDown";
                let next = target.parent_element().and_then(|item| {
                    if is_down { item.next_element_sibling() } else { item.previous_element_sibling() }?
                        .first_element_child()
                });
                let next = next.map(JsCast::unchecked_into).or_else(|| find(&sheet, FIELD).filter(|_| !is_down));
                _ = next.map(|next| next.focus());
            }
            _ => return,
        }
        event.prevent_default();
    };
    let oninput = go.reform(|event: InputEvent| Move::Type(event.target_unchecked_into::<HtmlInputElement>().value()));
    let is_home = place.trail.is_empty() && place.query.is_empty();
    // A new key scrolls to the top.
    let key = place.trail.last().cloned().unwrap_or_else(|| format!("?{}", place.query));
    html! {
        <aside ref={node} class="gk-reference" aria-label={name} {onkeydown}>
            <div class="gk-bar">
                {tag("h2", "gk-unseen", name)}
                {if is_home { BOOK.html() } else { icon_button(Icon::CHEVRON_LEFT, text.back(), go.reform(|_| Move::Back)) }}
                <input class="gk-field gk-spacer" type="search" aria-label={text.search()} placeholder={text.placeholder()}
                    value={place.query.clone()} autocomplete="off" autocapitalize="off" spellcheck="false" {oninput} />
                {icon_button(Icon::CLOSE, text.close(), leave.reform(|_| None))}
            </div>
            <p class="gk-reference-status" role="status">{status}</p>
            <><div {key} class="gk-reference-body">{content}</div></>
        </aside>
    }
}

fn find(sheet: &NodeRef, selector: &str) -> Option<HtmlElement> {
    Some(sheet.cast::<Element>()?.query_selector(selector).ok()??.unchecked_into())
}
