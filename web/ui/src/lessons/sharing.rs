//! The link to the lesson that is open.

use crate::i18n::Language;
use crate::links::LinkDialog;
use yew::prelude::*;

strings! {
    title: "Share this lesson", "分享本课";
    promise: "It opens the lesson on an empty server, with the same seed for everyone. It holds neither your data nor your progress.", "链接会在一台空服务器上打开本课，所有人的随机种子都相同。其中不含你的数据和进度。";
}

pub fn sharing(language: Language, onclose: Callback<()>) -> Html {
    let (text, link) = (Text(language), gloo_utils::window().location().href().unwrap_or_default());
    html! { <LinkDialog title={text.title()} {link} promise={text.promise()} {onclose} /> }
}
