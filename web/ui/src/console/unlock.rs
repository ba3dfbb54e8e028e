//! The way back in. Users are saved with the data, so a reload does not undo a forgotten password.

use crate::controls::{Look, button, tag};
use crate::i18n::Language;
use crate::spaces::{Ask, Spaces};
use glasskey_protocol::resp::Value;
use yew::prelude::*;

strings! {
    locked_out: "Locked out? Your keys will stay.", "无法登录？你的键会原样保留。";
    reset: "Reset settings…", "重置设置…";
}

pub fn is_denial(reply: &Value) -> bool {
    let codes = ["NOAUTH ", "NOPERM ", "WRONGPASS "];
    matches!(reply, Value::Error(text) if codes.iter().any(|code| text.starts_with(code.as_bytes())))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub language: Language,
}

#[component]
pub fn Unlock(props: &Props) -> Html {
    let text = Text(props.language);
    // An example has a Reset of its own.
    let Some(spaces) = use_context::<Spaces>() else { return Html::default() };
    let action = button(Look::Quiet, None, text.reset(), spaces.asking(Ask::Reset));
    html! { <div class="gk-remark gk-fold">{tag("span", "", text.locked_out())}{action}</div> }
}
