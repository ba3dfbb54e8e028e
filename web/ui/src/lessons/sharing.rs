//! The link to the lesson that is open.

use super::list::Props;
use crate::controls::{dialog, tag};
use crate::i18n::use_language;
use crate::share::dialog::{copy_button, link_field};
use yew::prelude::*;

strings! {
    title: "Share this lesson", "分享本课";
    promise: "It opens the lesson on an empty server, with the same seed for everyone. It holds neither your data nor your progress.", "链接会在一台空服务器上打开本课，所有人的随机种子都相同。其中不含你的数据和进度。";
}

#[component]
pub fn Sharing(Props { onclose }: &Props) -> Html {
    let (text, copied, field) = (Text(use_language()), use_state_eq(|| false), use_node_ref());
    let link = gloo_utils::window().location().href().unwrap_or_default();
    let body = [link_field(text.0, &link, &field), tag("p", "gk-hint", text.promise())].into_iter().collect();
    dialog(text.title(), onclose.clone(), body, copy_button(text.0, copied, field))
}
