//! What HELP and the reference both say of a command.

use super::Group;
use super::links::link;
use crate::controls::tag;
use crate::i18n::Language;
use glasskey_protocol::view::CommandDoc;
use yew::prelude::*;

strings! {
    complexity: "complexity", "复杂度";
    since: "since", "起始版本";
    group: "group", "分组";
    replaced_by: "replaced by", "已弃用，改用";
}

/// A fact that does not apply is empty.
pub fn facts(command: &CommandDoc, language: Language) -> [(&'static str, Html); 4] {
    let text = Text(language);
    let group = Group::of(&command.group).map_or(&*command.group, |group| group.name(language));
    [
        (text.complexity(), command.complexity.as_str().into()),
        (text.since(), command.since.as_str().into()),
        (text.group(), link(&format!("@{}", command.group), group)),
        (
            text.replaced_by(),
            command.replaced_by.as_deref().map(|newer| tag("span", "gk-replaced", newer)).unwrap_or_default(),
        ),
    ]
}

/// A description list of the rows that have something to say.
pub fn definitions(class: &'static str, rows: &[(&str, Html)]) -> Html {
    let rows = rows.iter().filter(|(_, detail)| *detail != Html::default());
    html! { <dl {class}>{for rows.flat_map(|(term, detail)| [tag("dt", "", term), html! { <dd>{detail.clone()}</dd> }])}</dl> }
}
