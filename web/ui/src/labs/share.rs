//! A link that replays the run.

use super::PREFIX;
use super::remote::Remote;
use crate::controls::{dialog, problem};
use crate::i18n::Language;
use crate::links::{self, LinkDialog, share_button};
use yew::prelude::*;

strings! {
    title: "Share this run", "分享这次运行";
    promise: "The link holds the seed and all that you did, commands and any passwords in them included. It opens at this moment, and can be rewound and played again exactly.", "链接中包含随机种子和你做过的一切，包括命令及其中的密码。它会停在此刻打开，可以回退并原样重放。";
    too_long: "This run holds too much for a link. Rewind to before its longest commands, and do something else from there.", "这次运行的内容太多，链接放不下。请回退到最长的命令之前，再从那里做别的操作。";
}

/// The top bar's button, and its dialog.
pub fn share(language: Language, remote: &Remote) -> Html {
    let (text, asker, closer) = (Text(language), remote.clone(), remote.clone());
    let onclose = Callback::from(move |()| closer.change(&mut |state| state.shared = None));
    html! {
        <>
            {share_button(language, (move |_| asker.share()).into())}
            if let Some(address) = remote.state().shared.clone() {
                if address.is_empty() {
                    {dialog(text.title(), onclose, problem(text.too_long()), Html::default())}
                } else {
                    <LinkDialog title={text.title()} link={links::to(&[PREFIX, &address].concat())} promise={text.promise()} {onclose} />
                }
            }
        </>
    }
}
