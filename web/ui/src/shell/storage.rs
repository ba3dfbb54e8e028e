//! Whether the data is safe, in plain words: always in the top bar, and in a notice when something needs doing.

use super::damage::DamageNotice;
use crate::controls::{Icon, Look, button, tag};
use crate::i18n::Language;
use crate::rest::later;
use crate::workspace::{Health, Workspace};
use glasskey_protocol::message::Storage;
use yew::prelude::*;

strings! {
    starting: "Starting…", "正在启动…";
    saved: "Saved in this browser", "已保存在此浏览器";
    saving: "Saving…", "正在保存…";
    memory: "In memory only, not saved", "仅在内存中，未保存";
    not_saved: "Not saved", "未保存";
    full: "Not saved: storage is full", "未保存：存储空间已满";
    damaged: "Not saved: read-only", "未保存：只读";
    unreadable: "Not saved: cannot be read", "未保存：无法读取";
    stopped: "Stopped", "已停止";
    denied_notice: "This browser does not let the page store data. Everything works, but it is gone when you close the tab.", "浏览器不允许此页面存储数据。所有功能都可以使用，但关闭标签页后数据会丢失。";
    failed_notice: "The last change could not be saved, or the browser did not say that it was. What you see now is what is stored.", "上一次修改未能保存，或浏览器未确认已保存。现在显示的就是已存储的数据。";
    full_notice: "The browser's storage is full, so commands that add data are refused. Your data is saved. Delete some keys or another workspace, and writes work again by themselves.", "浏览器的存储空间已满，新增数据的命令会被拒绝。已有数据均已保存。删除一些键或其他工作区后，写入会自动恢复。";
    exhausted_notice: "The browser's storage is full, with no room even to delete a key. Your data is saved, and can be read and exported. Free some disk space or delete a workspace, and writes work again by themselves.", "浏览器的存储空间已满，连删除键的空间都没有。已有数据均已保存，可以读取和导出。释放磁盘空间或删除一个工作区后，写入会自动恢复。";
    newer_notice: "This workspace was saved by a newer Glasskey, and has been left untouched. Reload the page to get the newest version, or use another workspace.", "此工作区由更新版本的 Glasskey 保存，数据保持原样。请刷新页面以获取最新版本，或使用其他工作区。";
    unreadable_notice: "The browser could not read the saved data. It has been left untouched, and is tried again every few seconds.", "浏览器无法读取已保存的数据。数据保持原样，每隔几秒会重试一次。";
    crashed_notice: "The engine stopped, or could not be loaded. Whatever was saved is safe.", "引擎已停止或未能加载。已保存的数据没有受到影响。";
    restart: "Restart", "重新启动";
}

const CHIP: Icon =
    Icon("M4.5 4.5h7v7h-7zM6.5 2v2.5M9.5 2v2.5M6.5 11.5V14M9.5 11.5V14M2 6.5h2.5M2 9.5h2.5M11.5 6.5H14M11.5 9.5H14");

pub fn state(health: &Health, language: Language) -> Html {
    let text = Text(language);
    let (icon, tone, label) = match health {
        Health::Starting | Health::Open(Storage::Elsewhere) => (Icon::CLOCK, "quiet", text.starting()),
        Health::Open(Storage::Saved) => (Icon::CHECK, "good", text.saved()),
        Health::Open(Storage::Saving) => (Icon::CLOCK, "quiet", text.saving()),
        Health::Open(Storage::Memory) => (CHIP, "quiet", text.memory()),
        Health::Open(Storage::Denied { .. }) => (Icon::ALERT, "warning", text.not_saved()),
        Health::Open(Storage::Failed { .. }) => (Icon::ALERT, "danger", text.not_saved()),
        Health::Open(Storage::Full { .. }) => (Icon::ALERT, "danger", text.full()),
        Health::Open(Storage::Damaged { .. }) => (Icon::ALERT, "danger", text.damaged()),
        Health::Open(Storage::Unreadable { .. } | Storage::Newer { .. }) => (Icon::ALERT, "danger", text.unreadable()),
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
        Health::Starting | Health::Open(Storage::Saved | Storage::Saving | Storage::Memory | Storage::Elsewhere) => {
            return Html::default();
        }
        Health::Open(Storage::Denied { reason }) => ("warning", text.denied_notice(), reason.as_str(), None),
        Health::Open(Storage::Failed { reason }) => ("danger", text.failed_notice(), reason.as_str(), None),
        Health::Open(Storage::Full { deletes: true }) => ("danger", text.full_notice(), "", None),
        Health::Open(Storage::Full { deletes: false }) => ("danger", text.exhausted_notice(), "", None),
        Health::Open(Storage::Damaged { damage, .. }) => {
            let damage = damage.clone();
            return later(|| html! { <DamageNotice {damage} /> });
        }
        Health::Open(Storage::Newer { .. }) => ("danger", text.newer_notice(), "", None),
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
