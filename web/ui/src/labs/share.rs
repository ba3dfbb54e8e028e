//! A link that replays the run.

use super::PREFIX;
use super::remote::Remote;
use crate::controls::{Look, button, dialog, problem, tag};
use crate::i18n::{Language, use_language};
use crate::share::dialog::{self as sharing, copy_button, link_field};
use yew::prelude::*;

strings! {
    title: "Share this run", "分享这次运行";
    promise: "The link holds the seed and all that you did, commands and any passwords in them included. It opens at this moment, and can be rewound and played again exactly.", "链接中包含随机种子和你做过的一切，包括命令及其中的密码。它会停在此刻打开，可以回退并原样重放。";
    too_long: "This run holds too much for a link. Rewind to before its longest commands, and do something else from there.", "这次运行的内容太多，链接放不下。请回退到最长的命令之前，再从那里做别的操作。";
}

/// The top bar's button, and its dialog.
pub fn share(language: Language, remote: &Remote) -> Html {
    let (asker, closer) = (remote.clone(), remote.clone());
    let onclose = Callback::from(move |()| closer.change(&mut |state| state.shared = None));
    html! {
        <>
            {button(Look::Quiet, Some(sharing::ICON), sharing::Text(language).share(), (move |_| asker.share()).into())}
            if let Some(address) = remote.state().shared.clone() {
                <Dialog {address} {onclose} />
            }
        </>
    }
}

#[derive(Properties)]
struct Props {
    address: String,
    onclose: Callback<()>,
}

/// It is not drawn again with each frame.
impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

#[component]
fn Dialog(Props { address, onclose }: &Props) -> Html {
    let (text, copied, field) = (Text(use_language()), use_state_eq(|| false), use_node_ref());
    if address.is_empty() {
        return dialog(text.title(), onclose.clone(), problem(text.too_long()), Html::default());
    }
    let page = gloo_utils::window().location().href().unwrap_or_default();
    let link = [page.split('#').next().unwrap_or_default(), PREFIX, address].concat();
    let body = [link_field(text.0, &link, &field), tag("p", "gk-hint", text.promise())].into_iter().collect();
    dialog(text.title(), onclose.clone(), body, copy_button(text.0, copied, field))
}
