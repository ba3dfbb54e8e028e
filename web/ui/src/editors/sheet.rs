//! An editor's dialog: its fields, what stands in its way, and the commands that it will run.

use super::Driver;
use super::form::{Action, Form, Kind, Slot, WINDOW};
use super::notation::Notation;
use super::plan::Plan;
use super::problem::Problem;
use super::session::Session;
use super::text::Text as Words;
use crate::console::{Command, command};
use crate::controls::{
    Choice, Icon, Look, button, cancel_button, choice, dialog, is_composing, pager, problem, tag, toggle,
};
use crate::i18n::Language;
use crate::readable::whole_characters;
use glasskey_protocol::words::quote;
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    bytes_unit: "bytes", "字节";
    notations: "Text,Escapes,Hex,JSON", "文本,转义,十六进制,JSON";
    notation(label: &str): "{label} as", "{label}的显示方式";
    escaped_hint: "\\xNN is a byte, \\r a carriage return and \\\\ a backslash.", "\\xNN 表示一个字节，\\r 表示回车，\\\\ 表示反斜杠。";
    will_run: "Will run", "将要运行";
    unchanged: "Nothing, until something is changed.", "尚未修改，不会运行任何命令。";
    another_field: "Another field", "再加一个字段";
    remove_ttl: "Remove TTL", "取消过期";
    load_theirs: "Load what is there now", "载入现在的内容";
    keep_mine: "Keep what I typed", "保留我输入的内容";
    maybe: "Probably in the filter. It can be wrong about that.", "很可能在过滤器中，但也可能是误判。";
    never: "Certainly not in the filter.", "一定不在过滤器中。";
}

/// How much of an argument the preview shows.
const PREVIEWED: usize = 100;

struct Sheet<'a> {
    text: Text,
    words: Words,
    session: &'a Session,
    form: &'a Form,
    driver: &'a Driver,
}

pub(super) fn sheet(language: Language, session: &Session, driver: &Driver, onclose: Callback<()>) -> Html {
    let (Some(plan), form) = (session.plan(), &session.form) else { return Html::default() };
    let (text, words, action) = (Text(language), Words(language), form.edit.action);
    let sheet = Sheet { text, words, session, form, driver };
    let (key, slots) = (session.now.as_ref().and_then(|now| now.key.as_ref()), form.slots());
    // The value is what an element's editor is usually opened for.
    let focused = match (action, form.edit.kind) {
        (Action::Open, Kind::SortedSet | Kind::Geo) => Some(Slot::Score),
        (Action::Open, _) => Some(Slot::Value(0)),
        _ => slots.first().copied(),
    };
    let steps = plan.as_ref().map_or(0, |plan| plan.commands.len());
    let note = words.note(form, key.map_or(0, |key| key.len), steps);
    let more = (form.edit.kind == Kind::Stream && matches!(action, Action::Add | Action::Create)).then(|| {
        button(Look::Quiet, Some(Icon::PLUS), text.another_field(), driver.on(|session, _| session.form.pairs += 1))
    });
    let verdict = session.verdict.map(|maybe| if maybe { text.maybe() } else { text.never() });
    let body = html! {
        <div class="gk-sheet">
            <div>{for slots.iter().map(|&slot| sheet.field(slot, Some(slot) == focused))}</div>
            <div>{more}</div>
            <div>{note.map(|note| tag("p", "gk-hint", note))}</div>
            <div>{sheet.obstacle(plan.as_ref().err())}</div>
            <div>{(!form.is_read_only()).then(|| sheet.preview(&plan))}</div>
            if action == Action::Test { <p role="status">{verdict}</p> }
        </div>
    };
    let persist = (action == Action::Expire && key.is_some_and(|key| key.ttl.is_some())).then(|| {
        let onclick = driver.on(|session, _| {
            session.set(Slot::Ttl, String::new());
            session.save();
        });
        button(Look::Plain, None, text.remove_ttl(), onclick)
    });
    let destroys = matches!(
        action,
        Action::Delete | Action::Remove | Action::Trim | Action::DestroyGroup | Action::DeleteConsumer
    );
    let look = if destroys { Look::Danger } else { Look::Primary };
    let confirm = button(look, None, words.confirmation(action), driver.on(|session, _| session.save()));
    let actions = [persist.unwrap_or_default(), cancel_button(language, &onclose), confirm];
    dialog(&words.title(form), onclose, body, actions.into_iter().filter(|_| !form.is_read_only()).collect())
}

/// An input, a text area and a select all keep their text in `value`.
fn value_of(event: &Event) -> String {
    let target = event.target().unwrap_or_else(|| gloo_utils::window().into());
    js_sys::Reflect::get(&target, &"value".into()).ok().and_then(|value| value.as_string()).unwrap_or_default()
}

impl Sheet<'_> {
    fn field(&self, slot: Slot, autofocus: bool) -> Html {
        let (form, field, action) = (self.form, self.form.field(slot), self.form.edit.action);
        let (label, value) = (self.words.label(form, slot), field.map_or("", |field| &field.text));
        let notation = field.map_or(Notation::Text, |field| field.notation);
        let onchange = self.driver.on(move |session, event: Event| session.set(slot, value_of(&event)));
        let is_value = matches!(slot, Slot::Value(_));
        let is_document =
            is_value && (form.edit.kind == Kind::String || notation == Notation::Json || value.contains('\n'));
        let control = if let Some(options) = self.words.options(action, slot) {
            let chosen = value.parse().unwrap_or(0);
            let option = |(at, name): (usize, &'static str)| {
                html! { <option value={at.to_string()} selected={at == chosen}>{name}</option> }
            };
            html! { <select class="gk-field" aria-label={label.clone()} {autofocus} {onchange}>{for options.split(',').enumerate().map(option)}</select> }
        } else {
            let onkeydown = self.driver.on(move |session, event: KeyboardEvent| {
                let is_for_saving = event.ctrl_key() || event.meta_key() || !(is_document || event.shift_key());
                if event.key() == "Enter" && is_for_saving && !is_composing(&event) {
                    event.prevent_default();
                    session.save();
                }
            });
            let onfocus = move |event: FocusEvent| {
                if !slot.is_data() || (slot == Slot::Key && action != Action::Create) {
                    event.target_unchecked_into::<HtmlInputElement>().select();
                }
            };
            let lines = value.split('\n').take(12).map(|line| 1 + line.len() / 48).sum::<usize>();
            let rows = slot.is_data().then(|| lines.clamp(if is_document { 4 } else { 1 }, 12).to_string());
            html! {
                <@{if slot.is_data() { "textarea" } else { "input" }} class="gk-field" aria-label={label.clone()} {rows}
                    value={value.to_owned()} {autofocus} readonly={form.is_read_only()} autocomplete="off" autocapitalize="off"
                    autocorrect="off" spellcheck="false" oninput={onchange.reform(Event::from)} {onkeydown} {onfocus} />
            }
        };
        let hint =
            (notation == Notation::Escaped).then_some(self.text.escaped_hint()).or(self.words.hint(action, slot));
        let window = field.and_then(|field| field.whole).map(|len| {
            let go = self.driver.on(Session::slide).reform(|first: u64| first as u32);
            pager(self.text.0, self.session.first.into(), WINDOW.into(), len.into(), self.text.bytes_unit(), &go)
        });
        html! {
            <div key={label.clone()} class={classes!("gk-labelled", (!slot.is_data()).then_some("gk-short"))}>
                <label>{tag("span", "", &label)}{control}</label>
                if is_value {
                    <div class="gk-notations" role="group" aria-label={self.text.notation(&label)}>{self.notations(slot, notation)}</div>
                }
                if let Some(hint) = hint { {tag("p", "gk-hint", hint)} }
                if let Some(window) = window { {window} }
            </div>
        }
    }

    fn notations(&self, slot: Slot, chosen: Notation) -> Html {
        let all = [Notation::Text, Notation::Escaped, Notation::Hex, Notation::Json];
        let switch = |(notation, name): (Notation, &str)| {
            let onclick = self
                .driver
                .on(move |session, _| session.failure = session.form.field_mut(slot).rewrite(notation).err());
            toggle(name, notation == chosen, onclick)
        };
        all.into_iter().zip(self.text.notations().split(',')).map(switch).collect()
    }

    /// What stands in the way, and the ways round it.
    fn obstacle(&self, present: Option<&Problem>) -> Html {
        let (text, form, session) = (self.text, self.form, self.session);
        // While its own command runs, the editor would take that for someone else's change.
        let present = present.filter(|problem| !session.is_running() && !problem.is_unfinished());
        let reload =
            |label, keeps| button(Look::Plain, None, label, self.driver.on(move |session, _| session.reload(keeps)));
        let is_taken = session.now.as_ref().is_some_and(|now| now.is_rival_taken);
        let is_own_name =
            form.edit.action == Action::Rename && form.bytes(Slot::Key).is_ok_and(|key| key == *form.edit.key);
        let overwrite = (is_taken && form.may_overwrite() && !is_own_name && !session.is_running()).then(|| {
            let on = form.is_on(Slot::Overwrite);
            let onchange = self.driver.on(move |session, _| session.set(Slot::Overwrite, u8::from(!on).to_string()));
            choice(Choice::Checkbox, self.words.overwrite(), "", on, onchange)
        });
        html! {
            <>
                if let Some(shown) = present.or(session.failure.as_ref()) { {problem(&shown.message(text.0))} }
                if matches!(present, Some(Problem::Changed(_))) {
                    <p class="gk-ways">
                        {reload(text.load_theirs(), false)}
                        {(form.edit.action == Action::Open && !form.is_read_only()).then(|| reload(text.keep_mine(), true))}
                    </p>
                }
                if let Some(overwrite) = overwrite { {overwrite} }
            </>
        }
    }

    fn preview(&self, plan: &Result<Plan, Problem>) -> Html {
        let content = match plan {
            Ok(plan) if plan.commands.is_empty() => tag("p", "", self.text.unchanged()),
            Ok(Plan { commands, is_watched, .. }) => {
                let (before, after) = match is_watched {
                    true => (lines(&[self.session.watch(), command(&[&"MULTI"])]) + "\n", "\nEXEC"),
                    false => (String::new(), ""),
                };
                html! { <pre>{tag("span", "", &before)}{lines(commands)}{tag("span", "", after)}</pre> }
            }
            Err(problem) if problem.is_unfinished() && self.session.failure.is_none() => {
                tag("p", "", &problem.message(self.text.0))
            }
            Err(_) => tag("p", "", "—"),
        };
        html! { <div class="gk-will-run" role="group" aria-label={self.text.will_run()}>{tag("small", "", self.text.will_run())}{content}</div> }
    }
}

fn lines(commands: &[Command]) -> String {
    let word = |word: &Vec<u8>| match word.get(..PREVIEWED).filter(|_| word.len() > PREVIEWED) {
        Some(start) => quote(whole_characters(start)) + "…",
        None => quote(word),
    };
    commands.iter().map(|words| words.iter().map(word).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("\n")
}
