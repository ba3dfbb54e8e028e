//! Whether the data is safe, in plain words: always in the top bar, and in a notice when something needs doing.

use crate::controls::{Icon, Look, button, tag};
use crate::i18n::Language;
use crate::workspace::{Health, Workspace};
use glasskey_protocol::message::{Request, Storage};
use yew::prelude::*;

strings! {
    starting: "Starting…", "正在启动…";
    saved: "Saved in this browser", "已保存在此浏览器";
    saving: "Saving…", "正在保存…";
    memory: "In memory only", "仅在内存中";
    not_saved: "Not saved", "未保存";
    elsewhere: "Open in another tab", "已在其他标签页打开";
    unreadable: "Cannot be read", "无法读取";
    stopped: "Stopped", "已停止";
    denied_notice: "This browser does not let the page store data. Everything works, but it is gone when you close the tab.", "浏览器不允许此页面存储数据。所有功能都可以使用，但关闭标签页后数据会丢失。";
    elsewhere_notice: "Another tab is using this workspace. Your data is safe there.", "另一个标签页正在使用此工作区，你的数据安然无恙。";
    failed_notice: "The last change could not be saved, so it was undone. Earlier data is safe. The disk may be full.", "上一次修改未能保存，已被撤销。之前的数据没有受到影响。可能是磁盘已满。";
    unreadable_notice: "The saved data is damaged, or comes from a newer Glasskey. It has been left untouched, and commands cannot run.", "已保存的数据已损坏，或来自更新版本的 Glasskey。数据保持原样，命令暂时无法运行。";
    crashed_notice: "The engine stopped, or could not be loaded. Whatever was saved is safe.", "引擎已停止或未能加载。已保存的数据没有受到影响。";
    claim: "Use it here", "在这里使用";
    restart: "Restart", "重新启动";
}

pub fn state(health: &Health, language: Language) -> Html {
    let text = Text(language);
    let (icon, tone, label) = match health {
        Health::Starting => (Icon::CLOCK, "quiet", text.starting()),
        Health::Open(Storage::Saved) => (Icon::CHECK, "good", text.saved()),
        Health::Open(Storage::Saving) => (Icon::CLOCK, "quiet", text.saving()),
        Health::Open(Storage::Memory) => (Icon::CLOCK, "quiet", text.memory()),
        Health::Open(Storage::Denied { .. }) => (Icon::ALERT, "warning", text.not_saved()),
        Health::Open(Storage::Elsewhere) => (Icon::ALERT, "warning", text.elsewhere()),
        Health::Open(Storage::Failed { .. }) => (Icon::ALERT, "danger", text.not_saved()),
        Health::Open(Storage::Unreadable { .. }) => (Icon::ALERT, "danger", text.unreadable()),
        Health::Crashed(_) => (Icon::ALERT, "danger", text.stopped()),
    };
    html! { <span class="gk-saved" role="status" data-tone={tone} title={label}>{icon.html()}{tag("span", "", label)}</span> }
}

pub fn notice(health: &Health, workspace: &Workspace, language: Language) -> Html {
    let text = Text(language);
    let action = |label, act: fn(&Workspace)| {
        let workspace = workspace.clone();
        Some(button(Look::Primary, None, label, (move |_| act(&workspace)).into()))
    };
    let (tone, message, reason, action) = match health {
        Health::Starting | Health::Open(Storage::Saved | Storage::Saving | Storage::Memory) => return Html::default(),
        Health::Open(Storage::Denied { reason }) => ("warning", text.denied_notice(), reason.as_str(), None),
        Health::Open(Storage::Elsewhere) => {
            ("warning", text.elsewhere_notice(), "", action(text.claim(), |workspace| workspace.send(&Request::Claim)))
        }
        Health::Open(Storage::Failed { reason }) => ("danger", text.failed_notice(), reason.as_str(), None),
        Health::Open(Storage::Unreadable { reason }) => ("danger", text.unreadable_notice(), reason.as_str(), None),
        Health::Crashed(reason) => {
            ("danger", text.crashed_notice(), reason.as_str(), action(text.restart(), Workspace::reopen))
        }
    };
    html! {
        <div class="gk-notice" role="alert" data-tone={tone}>
            {Icon::ALERT.html()}<p>{message}{" "}{tag("code", "", reason)}</p>{action}
        </div>
    }
}
