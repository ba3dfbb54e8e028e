//! What is said under the field about its text: the completions, the command at the caret, or a quote at fault.

use super::completion::Completion;
use super::editor::{Editing, Editor};
use super::lines::first_fault;
use crate::commands::title;
use crate::controls::{Look, button, is_touched, tag};
use crate::i18n::Language;
use glasskey_protocol::words::SplitError;
use yew::prelude::*;

strings! {
    completions: "Completions", "补全项";
    idle: "Tab completes · ↑ recalls · Ctrl-R searches · HELP explains", "Tab 补全 · ↑ 历史 · Ctrl-R 搜索 · HELP 帮助";
    idle_by_touch: "Start typing, and tap a suggestion · HELP explains", "输入开头几个字母，再点选候选词 · HELP 帮助";
    lines(count: usize): "Enter runs all {count} lines · Shift-Enter adds one", "Enter 运行全部 {count} 行 · Shift-Enter 换行";
    deprecated(newer: &str): " Deprecated: use {newer}.", " 已弃用，请改用 {newer}。";
    since(version: &str): "since {version}", "{version} 起";
    open: "This quote is still open, so Enter adds a line. Close it to run the command.", "这个引号尚未闭合，按 Enter 会换行。闭合后即可运行。";
    discard: "Discard (Esc)", "放弃（Esc）";
    glued: "A space must follow this closing quote. If it is part of the value, put the whole value in quotes of the other kind.", "闭合引号后面必须是空格。如果它是值的一部分，请用另一种引号把整个值括起来。";
}

/// More than fit on the strip; the window slides to keep the chosen one in it.
const MOST_SHOWN: usize = 12;
/// The bytes shown on each side of a quote at fault.
const AROUND_QUOTE: usize = 14;

/// `id` names the list, and `{id}-chosen` the one that Tab would take.
pub fn completions(
    editor: &Editor,
    completion: &Completion,
    chosen: Option<usize>,
    id: &str,
    language: Language,
) -> Option<Html> {
    let first = chosen.unwrap_or(0).saturating_sub(1);
    let options = completion.candidates.iter().enumerate().skip(first).take(MOST_SHOWN).map(|(index, candidate)| {
        let (editor, span, word) = (editor.clone(), completion.span.clone(), candidate.word.clone());
        let (selected, kind) = (chosen == Some(index), (!candidate.kind.is_empty()).then(|| candidate.kind.clone()));
        html! {
            <span role="option" id={selected.then(|| format!("{id}-chosen"))} aria-selected={selected.to_string()}
                data-type={kind.clone()} title={kind} onclick={move |_| editor.complete(span.clone(), &word)}>{&candidate.word}</span>
        }
    });
    (!completion.candidates.is_empty()).then(|| {
        html! {
            <div class="gk-completions" role="listbox" id={id.to_owned()} aria-label={Text(language).completions()}
                onmousedown={super::keep_focus}>{for options}</div>
        }
    })
}

/// Points at a quote that keeps the text from running.
pub fn quote_fault(editor: &Editor, language: Language) -> Option<Html> {
    let (text, editing) = (Text(language), editor.editing.borrow());
    let (at, message, way_out) = match first_fault(&editing.lines)? {
        SplitError::Glued(at) => (at, text.glued(), None),
        SplitError::Unclosed(_) => {
            let editor = editor.clone();
            let discard = button(Look::Quiet, None, text.discard(), Callback::from(move |_| editor.replace_all("")));
            (editing.continued_quote()?, text.open(), Some(discard))
        }
    };
    let (before, after) = editing.text.split_at(at);
    let before = before[before.ceil_char_boundary(at.saturating_sub(AROUND_QUOTE))..].rsplit('\n').next();
    let after = after[..after.floor_char_boundary(AROUND_QUOTE)].split('\n').next();
    let (quote, after) = after?.split_at(1);
    Some(html! {
        <>
            <span class="gk-signature"><code>{before}{tag("mark", "", quote)}{after}</code>{way_out}</span>
            <span class="gk-cue" role="status">{message}</span>
        </>
    })
}

/// `hint` is shown here when there is no room for it in the field.
pub fn summary(editing: &Editing, completion: &Completion, hint: &str, language: Language) -> Html {
    let text = Text(language);
    let candidate = editing.chosen(completion).and_then(|index| completion.candidates[index].command);
    let count = editing.text.bytes().filter(|&byte| byte == b'\n').count() + 1;
    match candidate.or(completion.command) {
        _ if editing.text.is_empty() => tag("span", "", if is_touched() { text.idle_by_touch() } else { text.idle() }),
        Some(command) => {
            let hint = if completion.command == Some(command) { hint } else { "" };
            let deprecated = command.replaced_by.as_ref().map(|newer| text.deprecated(newer)).unwrap_or_default();
            html! {
                <>
                    <span class="gk-signature">
                        {tag("b", "", &title(command))}{tag("code", "", hint)}
                        {tag("span", "gk-cost", &command.complexity)}{tag("span", "", &text.since(&command.since))}
                    </span>
                    {&command.summary}{deprecated}
                </>
            }
        }
        None if count > 1 => tag("span", "", &text.lines(count)),
        None => Html::default(),
    }
}
