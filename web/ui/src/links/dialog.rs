//! Handing a link to the visitor.

use crate::controls::{Icon, Look, button, dialog, tag};
use crate::i18n::{Language, use_language};
use crate::readable::number;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlInputElement};
use yew::prelude::*;

strings! {
    share: "Share", "分享";
    link: "Link", "链接";
    long(length: &str): "{length} characters. Some chat and mail programs cut a link this long; a file is safer there.", "共 {length} 个字符。有些聊天或邮件软件会截断这么长的链接，这时用文件更稳妥。";
    local: "This address leads to your own computer, so the link opens only here. To send one to others, make it on a copy of Glasskey that they can reach: a published site, or “glasskey --lan”.", "这个地址指向你自己的电脑，所以链接只能在本机打开。要发给别人，请在对方能访问的 Glasskey 上生成链接：已发布的网站，或者“glasskey --lan”。";
    copy: "Copy link", "复制链接";
    copied: "Copied", "已复制";
}

const ICON: Icon =
    Icon("M6.7 9.3l2.6-2.6M7 4.6l1.2-1.2a3.1 3.1 0 0 1 4.4 4.4L11.4 9M9 11.4l-1.2 1.2a3.1 3.1 0 0 1-4.4-4.4L4.6 7");

/// In characters: what every chat program leaves whole.
const SAFE_LINK: usize = 2_000;

pub fn share_button(language: Language, onclick: Callback<MouseEvent>) -> Html {
    button(Look::Quiet, Some(ICON), Text(language).share(), onclick)
}

#[derive(Properties)]
pub struct Props {
    pub title: &'static str,
    pub link: String,
    /// What the link holds, in a sentence.
    pub promise: &'static str,
    pub onclose: Callback<()>,
}

/// It is not drawn again with each frame of a lab.
impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        (self.title, &self.link) == (other.title, &other.link)
    }
}

/// For a link that leaves nothing to choose.
#[component]
pub fn LinkDialog(Props { title, link, promise, onclose }: &Props) -> Html {
    let (language, copied, field) = (use_language(), use_state_eq(|| false), use_node_ref());
    let body = [link_field(language, link, &field), tag("p", "gk-hint", promise)].into_iter().collect();
    dialog(title, onclose.clone(), body, copy_button(language, copied, field))
}

pub fn link_field(language: Language, link: &str, field: &NodeRef) -> Html {
    let (text, onfocus) =
        (Text(language), |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select());
    html! {
        <>
            <input ref={field} class="gk-field gk-link" aria-label={text.link()} readonly=true value={link.to_owned()} {onfocus} />
            {is_local(link).then(|| tag("p", "gk-hint gk-caution", text.local()))}
            {(link.len() > SAFE_LINK).then(|| tag("p", "gk-hint", &text.long(&number(link.len() as u32))))}
        </>
    }
}

fn is_local(link: &str) -> bool {
    let address = link.split('/').nth(2).unwrap_or_default();
    address.starts_with("[::1]") || matches!(address.split(':').next(), Some("localhost" | "127.0.0.1"))
}

pub fn copy_button(language: Language, copied: UseStateHandle<bool>, field: NodeRef) -> Html {
    let (icon, label) = if *copied { (Icon::CHECK, Text(language).copied()) } else { (ICON, Text(language).copy()) };
    button(Look::Primary, Some(icon), label, Callback::from(move |_| copied.set(copy_from(&field))))
}

/// By the older way, since plain http has no clipboard API.
fn copy_from(field: &NodeRef) -> bool {
    field.cast::<HtmlInputElement>().is_some_and(|field| {
        field.select();
        gloo_utils::document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true)
    })
}
