//! The bar over a console: its name, the switches for how replies look, and what can be done with its scrollback.

use super::panel::{Action, ConsoleView};
use crate::commands::links::opener;
use crate::controls::{Icon, Look, button, icon_button, is_composing, tag};
use glasskey_protocol::format::Escapes;
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    add: "New console", "新建控制台";
    close: "Close console", "关闭控制台";
    clear: "Clear", "清屏";
    rename(name: &str): "Rename {name}", "重命名 {name}";
    name: "Console name", "控制台名称";
    escapes: "Show non-ASCII bytes as escapes: \\x", "以转义形式显示非 ASCII 字节：\\x";
    resp3: "Speak RESP3", "使用 RESP3 协议";
    follow: "Follow redirects, as redis-cli does with -c", "像 redis-cli 那样跟随重定向：-c";
    wire: "Show the raw bytes on the wire: \\r\\n", "显示传输的原始字节：\\r\\n";
    copy: "Copy transcript", "复制记录";
    copied: "Copied", "已复制";
    not_copied: "Not copied: select the text and copy it", "未能复制：请选中文字后复制";
}

pub fn add_button(view: &ConsoleView) -> Html {
    button(Look::Quiet, Some(Icon::PLUS), Text(view.state.language).add(), view.act(Action::Open))
}

/// Without a callback it is disabled.
pub fn switch(face: Html, label: &str, on: bool, onclick: Option<Callback<MouseEvent>>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button type="button" class="gk-button gk-quiet gk-switch" aria-label={&label} title={&label}
            aria-pressed={on.to_string()} disabled={onclick.is_none()} {onclick}>{face}</button>
    }
}

pub fn bar(view: &ConsoleView) -> Html {
    let &ConsoleView { state, console, parts, .. } = view;
    let (text, session) = (Text(state.language), &console.session);
    let (copy_icon, copy_news) = match parts.copied {
        None => (Icon::DUPLICATE, ""),
        Some(true) => (Icon::CHECK, text.copied()),
        Some(false) => (Icon::ALERT, text.not_copied()),
    };
    let when_idle = |action| (session.is_free() && !session.is_waiting()).then(|| view.act(action));
    let controls = [
        if view.is_active() { opener(state.language) } else { Html::default() },
        match state.node {
            Some((_, true)) => switch("-c".into(), text.follow(), session.route.follows, when_idle(Action::Follow)),
            _ => Html::default(),
        },
        switch("\\x".into(), text.escapes(), parts.escapes == Escapes::Ascii, Some(view.act(Action::Escapes))),
        switch("RESP3".into(), text.resp3(), session.status.resp3, session.is_free().then(|| view.act(Action::Resp3))),
        switch("\\r\\n".into(), text.wire(), parts.wire, Some(view.act(Action::Wire))),
        icon_button(copy_icon, text.copy(), view.act(Action::Copy)),
        icon_button(Icon::ERASE, text.clear(), view.act(Action::Clear)),
        match state.consoles.len() {
            1 => add_button(view),
            _ => icon_button(Icon::CLOSE, text.close(), view.act(Action::Close)),
        },
    ];
    html! {
        <div class="gk-bar">
            <h2 class="gk-spacer">{name(view, text)}</h2>
            <span class={if parts.copied.is_some() { "gk-copied" } else { "" }} aria-live="polite">{copy_news}</span>
            {for controls}
        </div>
    }
}

fn name(view: &ConsoleView, text: Text) -> Html {
    let name = view.console.name(text.0);
    if !view.parts.renaming {
        let label = AttrValue::from(text.rename(&name));
        return html! {
            <button type="button" class="gk-console-name" aria-label={&label} title={&label} onclick={view.act(Action::Rename)}>
                {tag("span", "", &name)}{Icon::PENCIL.html()}
            </button>
        };
    }
    let (keep, cancel, left) = (view.act(Action::KeepName), view.act(Action::CancelName), view.act(Action::LeaveName));
    let onkeydown = move |event: KeyboardEvent| {
        let action: &Callback<()> = match event.key().as_str() {
            _ if is_composing(&event) => return,
            "Enter" => &keep,
            "Escape" => &cancel,
            _ => return,
        };
        // Or the same press would reach the prompt.
        event.prevent_default();
        action.emit(());
    };
    // The field owns its text, since output may draw the console again at any time.
    let onfocus = move |event: FocusEvent| {
        let field: HtmlInputElement = event.target_unchecked_into();
        field.set_value(&name);
        field.select();
    };
    html! {
        <input ref={&view.parts.name_field} class="gk-field" type="text" dir="auto" aria-label={text.name()} maxlength="24"
            autocomplete="off" spellcheck="false" {onkeydown} {onfocus} onblur={left.reform(|_| ())} />
    }
}
