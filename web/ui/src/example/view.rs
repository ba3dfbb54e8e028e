//! Draws an example: its text or its consoles, and the buttons under them.

use super::model::{Action, Model};
use super::panels::{self, Panels};
use super::{Appearance, Options};
use crate::commands::use_chinese;
use crate::console::ask_help;
use crate::console::cues::is_directive;
use crate::controls::{Icon, Look, button, icon_button, is_composing, tag};
use crate::i18n::{self, Language};
use crate::same::Same;
use crate::share::fragment_for;
use crate::shell::storage;
use crate::theme::{Theme, use_system_theme};
use crate::workspace::Health;
use glasskey_protocol::message::Storage;
use glasskey_protocol::paste::MOST_LINES;
use glasskey_protocol::transcript::{is_remark, strip_prompt};
use std::cell::Cell;
use std::rc::Rc;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

strings! {
    example: "Redis example", "Redis 示例";
    run: "Run", "运行";
    edit: "Edit", "编辑";
    editor: "Example text", "示例内容";
    reset: "Reset", "重置";
    copy: "Copy", "复制";
    copied: "Copied", "已复制";
    not_copied: "Not copied", "未能复制";
    open: "Open in the playground", "在 Glasskey 中打开";
    kept: "The data was kept, since other examples share it.", "其他示例也在使用这些数据，因此数据已保留。";
    erase: "Delete it for all", "全部删除";
    dismiss: "Dismiss", "关闭";
}

const OUTWARD: Icon = Icon("M9.5 2.5h4v4M13.5 2.5l-6 6M11.5 9.5v4h-9v-9h4");

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub options: Rc<Options>,
    pub appearance: Appearance,
}

#[component]
pub(super) fn Example(Props { options, appearance }: &Props) -> Html {
    let language = appearance.language.as_deref().map_or_else(i18n::preferred, Language::from_tag);
    let (text, theme, update) = (Text(language), appearance.theme.unwrap_or(use_system_theme()), use_force_update());
    let update = Callback::from(move |()| update.force_update());
    let shared = use_mut_ref(|| Model::new(options.clone(), update.clone()));
    let (translation, field) = (use_chinese(language), use_node_ref());
    let acted = shared.clone();
    let act = use_callback((), move |action, ()| {
        acted.borrow_mut().act(action);
        update.emit(());
    });
    let mut model = shared.borrow_mut();
    model.attempt.desk.set_language(language);
    model.advance(translation);
    let commands = use_memo(model.revision(), |_| model.for_playground());
    let link = use_link(commands, options);

    let is_editing = model.is_editing();
    let (opened, editable) = (field.clone(), is_editing.then(|| model.editable()));
    use_effect_with(is_editing, move |_| {
        if let Some((field, text)) = opened.cast::<HtmlTextAreaElement>().zip(editable) {
            field.set_value(&text);
            _ = field.set_selection_range(0, 0);
            _ = field.focus();
        }
    });
    let is_restarting = model.wants_run && model.number > 0;
    let source = match is_editing {
        true => editor(text, &field, &act),
        false if model.has_run() || is_restarting => Html::default(),
        false => listing(&model.text),
    };
    let attempt = &model.attempt;
    let (workspace, desk) = (attempt.workspace.clone(), attempt.desk.clone());
    let (followed, focus) = (Same(attempt.following.clone()), options.focus && model.number == 0);
    let draft = if model.number == 0 { options.draft.clone() } else { String::new() };
    // Yew heeds a key only where every sibling has one.
    let body = html! {
        <><Panels key={model.number} {workspace} {desk} {followed} panels={options.panels.clone()} {focus} {draft} {source} /></>
    };
    let faults = model.faults(language).into_iter().chain(panels::fault(&options.panels, language));
    let faults = faults.map(|fault| html! { <p class="gk-guest-note" role="alert">{fault}</p> });
    let notice = match attempt.workspace.health() {
        // The ways to repair a store are the playground's.
        health @ Health::Open(Storage::Damaged { .. }) => storage::state(&health, language),
        health => storage::notice(&health, &attempt.workspace, language),
    };
    let onclick = ask_help(&attempt.desk);
    let face = if is_editing {
        "editor"
    } else if model.is_as_written() {
        "text"
    } else {
        "log"
    };
    html! {
        <ContextProvider<Language> context={language}>
        <ContextProvider<Theme> context={theme}>
            <div class="glasskey gk-guest" role="group" aria-label={text.example()} lang={language.tag()}
                data-theme={theme.name()} data-face={face} {onclick}>
                {body}
                <div class="gk-guest-notes">
                    {notice}
                    {for faults}
                    {model.has_kept.then(|| kept(text, &act))}
                </div>
                {buttons(text, &model, link, &act)}
            </div>
        </ContextProvider<Theme>>
        </ContextProvider<Language>>
    }
}

/// The address that runs `commands` in the playground, once it has been packed.
#[hook]
fn use_link(commands: Rc<String>, options: &Options) -> Option<String> {
    let fragment = use_state_eq(|| None);
    let (setter, target) = (fragment.setter(), options.panels.iter().find_map(|name| panels::server_view(name)));
    use_effect_with(commands, move |commands| {
        let (commands, is_outdated) = (commands.to_string(), Rc::new(Cell::new(false)));
        let outdated = is_outdated.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let packed = fragment_for(super::attempt::SEED, commands, target).await;
            if !is_outdated.get() {
                setter.set(packed);
            }
        });
        move || outdated.set(true)
    });
    fragment.as_ref().map(|fragment| [&*options.playground, fragment].concat())
}

/// The text as the page wrote it, less the directives.
fn listing(text: &str) -> Html {
    let has_prompts = text.lines().any(|line| strip_prompt(line).is_some());
    let line = |line: &str| match strip_prompt(line) {
        Some((_, command)) => {
            html! { <div class="gk-echo">{tag("span", "gk-ps", &line[..line.len() - command.len()])}{command}</div> }
        }
        None if is_remark(line) => tag("div", "gk-out-faint", line),
        None => tag("div", if has_prompts { "gk-written" } else { "gk-echo" }, line),
    };
    html! { <div class="gk-source">{for text.lines().filter(|line| !is_directive(line)).take(MOST_LINES).map(line)}</div> }
}

fn editor(text: Text, field: &NodeRef, act: &Callback<Action>) -> Html {
    let oninput =
        act.reform(|event: InputEvent| Action::Typed(event.target_unchecked_into::<HtmlTextAreaElement>().value()));
    let act = act.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let action = match event.key().as_str() {
            _ if is_composing(&event) => return,
            "Enter" if event.ctrl_key() || event.meta_key() => Action::Run,
            "Escape" => Action::Edit,
            _ => return,
        };
        event.prevent_default();
        focus_near(&event, if action == Action::Run { ".gk-guest-bar button" } else { ".gk-guest-bar [aria-pressed]" });
        act.emit(action);
    };
    // The log around it would hand a click to the prompt.
    let onpointerup = |event: PointerEvent| event.stop_propagation();
    html! {
        <textarea ref={field} class="gk-guest-editor" aria-label={text.editor()} aria-keyshortcuts="Control+Enter Escape"
            autocapitalize="off" autocomplete="off" autocorrect="off" spellcheck="false" {oninput} {onkeydown} {onpointerup} />
    }
}

/// For a control that is about to go, and would take the focus with it.
fn focus_near(event: &Event, selector: &str) -> Option<()> {
    let example = event.target_unchecked_into::<Element>().closest(".gk-guest").ok()??;
    wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(example.query_selector(selector).ok()??).focus().ok()
}

fn kept(text: Text, act: &Callback<Action>) -> Html {
    let leaving = |action: Action| {
        act.reform(move |event: MouseEvent| {
            focus_near(&event, ".gk-guest-bar button");
            action.clone()
        })
    };
    html! {
        <div class="gk-guest-note" role="status">
            {tag("span", "gk-spacer", text.kept())}
            {button(Look::Plain, None, text.erase(), leaving(Action::Erase))}
            {icon_button(Icon::CLOSE, text.dismiss(), leaving(Action::Dismiss))}
        </div>
    }
}

fn buttons(text: Text, model: &Model, link: Option<String>, act: &Callback<Action>) -> Html {
    let doing = |action: Action| act.reform(move |_| action.clone());
    let (copy_icon, copy_news) = match model.copied {
        None => (Icon::DUPLICATE, ""),
        Some((true, ..)) => (Icon::CHECK, text.copied()),
        Some((false, ..)) => (Icon::ALERT, text.not_copied()),
    };
    html! {
        <div class="gk-guest-bar">
            {button(Look::Primary, Some(Icon::PLAY), text.run(), doing(Action::Run))}
            <button type="button" class="gk-button gk-quiet" aria-pressed={model.is_editing().to_string()} onclick={doing(Action::Edit)}>
                {Icon::PENCIL.html()}{tag("span", "", text.edit())}
            </button>
            {button(Look::Quiet, Some(Icon::RESET), text.reset(), doing(Action::Reset))}
            <span class="gk-spacer" aria-live="polite">{copy_news}</span>
            {icon_button(copy_icon, text.copy(), doing(Action::Copy))}
            <a class="gk-button gk-quiet" href={link} target="_blank" rel="noopener" title={text.open()}>
                {OUTWARD.html()}{tag("span", "", text.open())}
            </a>
        </div>
    }
}
