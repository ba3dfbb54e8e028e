//! The strips under the top bar: that a workspace is temporary, and what was just done.

use super::{Ask, Note, use_spaces};
use crate::controls::{Icon, Look, button, icon_button, tag};
use crate::i18n::use_language;
use crate::workspace::{Health, use_answer, use_health};
use glasskey_protocol::message::{Eviction, Storage};
use glasskey_protocol::view::Query;
use gloo_events::{EventListener, EventListenerOptions};
use yew::prelude::*;

strings! {
    temporary: "This workspace is temporary, and apart from your own. It is gone when you leave.", "这是一个临时工作区，与你自己的数据互不影响，离开后即会消失。";
    keep: "Keep it", "保留";
    back: "Go back", "返回";
    reset: "Every setting is back to its default, with no users or passwords. The data is as it was.", "所有设置已恢复默认值，用户和密码已清除，数据保持不变。";
    reset_for_now: "Every setting is back to its default, with no users or passwords. That could not be saved, so the old ones may come back.", "所有设置已恢复默认值，用户和密码已清除。但这次重置未能保存，原有设置之后可能会恢复。";
    kept(name: &str): "Your changes are kept in the workspace “{name}”.", "你的修改已保留在工作区“{name}”中。";
    deleted(name: &str): "The workspace “{name}” was deleted.", "工作区“{name}”已删除。";
    renamed(name: &str): "“{name}” was renamed in another tab, and this tab has followed it.", "“{name}”已在另一个标签页中更名，此标签页已随之切换。";
    dismiss: "Dismiss", "关闭提示";
}

#[component]
pub fn Banner() -> Html {
    let (text, spaces) = (Text(use_language()), use_spaces());
    let visit = use_memo((), |()| spaces.visit());
    // A lesson says for itself what it is, and is there to be changed and left.
    let label = visit.space.label.as_ref().filter(|_| visit.opening.lesson.is_none());
    let health = use_health();
    let is_denied =
        matches!(health, Health::Open(Storage::Denied { .. })) && spaces.is_site() && visit.opening.lesson.is_none();
    let position = use_answer((label.is_some() || is_denied).then_some(Query::Position));
    let first = use_memo(position.is_some(), |_| position.clone());
    let (is_written, has_unsaved) = (position != *first, &spaces.shared.has_unsaved);
    visit.edited.set(is_written && label.is_some());
    has_unsaved.update(|earlier| earlier || (is_written && is_denied));
    use_memo(visit.edited.get() || has_unsaved.get(), |&edited| {
        let options = EventListenerOptions::enable_prevent_default();
        edited.then(|| {
            EventListener::new_with_options(&gloo_utils::window(), "beforeunload", options, Event::prevent_default)
        })
    });

    // While a dialog is open, the rename may be this tab's own.
    let (follower, own) = (spaces.clone(), visit.space.clone());
    use_effect_with(own.workspace.eviction().filter(|_| spaces.asked().is_none()), move |eviction| {
        if let Some(Eviction::Renamed { to }) = eviction.clone().filter(|_| follower.current() == own) {
            follower.follow(to);
        }
    });

    let (leaver, teller) = (spaces.clone(), spaces.clone());
    let note = spaces.note().map(|note| match note {
        Note::Reset => text.reset().into(),
        Note::ResetForNow => text.reset_for_now().into(),
        Note::Renamed(name) => text.renamed(&name),
        Note::Kept(name) => text.kept(&name),
        Note::Deleted(name) => text.deleted(&name),
    });
    html! {
        <>
            if let Some(label) = label {
                <section class="gk-notice gk-calm gk-two-actions" aria-label={label}>
                    {Icon::CLOCK.html()}<p>{tag("bdi", "", label)}{" "}{text.temporary()}</p>
                    {spaces.can_save().then(|| button(Look::Primary, None, text.keep(), spaces.asking(Ask::Keep)))}
                    {button(Look::Plain, None, text.back(), (move |_| leaver.go_back()).into())}
                </section>
            }
            <div aria-live="polite">
                if let Some(note) = note {
                    <div class="gk-notice gk-calm">
                        {Icon::CHECK.html()}{tag("p", "", &note)}
                        {icon_button(Icon::CLOSE, text.dismiss(), (move |_| teller.tell(None)).into())}
                    </div>
                }
            </div>
        </>
    }
}
