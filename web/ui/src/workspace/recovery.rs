//! Says that the engine was replaced, and why.

use super::{Health, use_health, use_workspace};
use crate::controls::{Icon, icon_button, tag};
use crate::i18n::{Language, use_language};
use glasskey_protocol::message::{Cause, Event, Storage};
use yew::prelude::*;

strings! {
    trapped: "The engine crashed.", "引擎崩溃了。";
    hung: "The engine stopped answering.", "引擎失去了响应。";
    stopped: "The engine was stopped.", "引擎已被停止。";
    unfetched: "Part of the engine could not be downloaded. Check the connection.", "引擎的一部分未能下载，请检查网络。";
    owner_changed: "The engine moved to another tab.", "引擎已转移到另一个标签页。";
    restarting: " Restarting it…", "正在重新启动…";
    restarted: " It has been restarted, with every write that got a reply, and the consoles are connected again.", "现已重新启动：所有已收到回复的写入都还在，控制台也已重新连接。";
    dismiss: "Dismiss", "关闭提示";
}

pub fn explain(cause: Cause, language: Language) -> &'static str {
    let text = Text(language);
    match cause {
        Cause::Trapped => text.trapped(),
        Cause::Hung => text.hung(),
        Cause::Stopped => text.stopped(),
        Cause::Unfetched => text.unfetched(),
        Cause::OwnerChanged => text.owner_changed(),
    }
}

#[component]
pub fn RecoveryNotice() -> Html {
    let (workspace, health, language) = (use_workspace(), use_health(), use_language());
    let incident = use_state(|| None);
    use_memo((), |()| {
        let incident = incident.setter();
        workspace.listen(move |event| match event {
            // Tabs come and go all the time.
            Event::Interrupted { cause: Cause::OwnerChanged, .. } => {}
            Event::Interrupted { cause, message } => incident.set(Some((*cause, message.clone()))),
            Event::Crashed { .. } => incident.set(None),
            _ => {}
        })
    });
    let Some((cause, message)) = &*incident else { return Html::default() };
    let (text, dismissed) = (Text(language), incident.setter());
    let outcome = match health {
        Health::Starting => text.restarting(),
        Health::Open(Storage::Saved | Storage::Saving | Storage::Memory | Storage::Denied { .. }) => text.restarted(),
        // The store's own notice says what state the data is in.
        _ => "",
    };
    html! {
        <div class="gk-notice" role="alert" data-tone="warning">
            {Icon::ALERT.html()}
            <p class="gk-spacer">{explain(*cause, language)}{outcome}{" "}{tag("code", "", message)}</p>
            {icon_button(Icon::CLOSE, text.dismiss(), (move |_| dismissed.set(None)).into())}
        </div>
    }
}
