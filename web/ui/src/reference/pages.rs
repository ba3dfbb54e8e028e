//! What the reference shows: the groups, a list of commands, or one command.

use super::example::{Example, lines_of};
use crate::commands::links::linked;
use crate::commands::{GROUPS, Group, definitions, facts, related, search, title, usage};
use crate::controls::{badge, problem, tag};
use crate::i18n::Language;
use crate::texts::Fetched;
use glasskey_protocol::reference::{examples, steps};
use glasskey_protocol::view::CommandDoc;
use yew::prelude::*;

strings! {
    groups: "Groups", "分组";
    found(count: usize): "Commands found: {count}", "找到 {count} 条命令";
    best(shown: usize, count: usize): "The best {shown} of {count} commands", "共 {count} 条命令，显示最相关的 {shown} 条";
    nothing: "No command matches. Try a word for what you want to do, such as expire or rank.", "没有匹配的命令。可以试试描述用途的词，例如“过期”或“排行”。";
    deprecated: "deprecated", "已弃用";
    example: "Example", "示例";
    subcommands: "Subcommands", "子命令";
    related: "Related", "相关命令";
    loading: "Loading…", "加载中…";
    unfetched: "The examples could not be fetched. Trying again…", "示例加载失败，正在重试…";
}

/// Enough for the largest group.
const MOST_LISTED: usize = 100;
const MOST_FOUND: usize = 40;

/// The table in the visitor's language, and in the other if that has been fetched.
pub struct Tables {
    pub commands: Vec<CommandDoc>,
    pub other: Vec<CommandDoc>,
}

fn heading(text: &str) -> Html {
    html! { <h3 class="gk-reference-title" tabindex="-1">{text}</h3> }
}

fn rows(rows: &mut dyn Iterator<Item = (String, [Html; 3])>) -> Html {
    let row = |(topic, parts): (String, [Html; 3])| html! { <li>{linked(&topic, "gk-reference-row", Html::from_iter(parts))}</li> };
    html! { <ul class="gk-reference-rows">{for rows.map(row)}</ul> }
}

fn command_row(command: &CommandDoc, text: Text) -> (String, [Html; 3]) {
    let group = Group::of(&command.group).map_or("", |group| group.name(text.0));
    let mark = if command.replaced_by.is_some() { badge(text.deprecated()) } else { tag("small", "", group) };
    (command.name.clone(), [tag("code", "", &title(command)), mark, tag("p", "", &command.summary)])
}

pub fn groups(language: Language) -> Html {
    let row = |group: &Group| {
        let (topic, uses) = (format!("@{}", group.id), language.pick(group.uses[0], group.uses[1]));
        (topic.clone(), [tag("b", "", group.name(language)), tag("small", "", &topic), tag("p", "", uses)])
    };
    Html::from_iter([heading(Text(language).groups()), rows(&mut GROUPS.iter().map(row))])
}

/// The list, and a line that sums it up.
pub fn results(query: &str, tables: &Tables, language: Language) -> (Html, String) {
    let text = Text(language);
    let found = search(query, &tables.commands, &tables.other);
    let group = query.trim().strip_prefix('@').and_then(Group::of);
    let most = if group.is_some() { MOST_LISTED } else { MOST_FOUND };
    let status = match found.len() {
        0 if tables.commands.is_empty() => text.loading().into(),
        0 => text.nothing().into(),
        count if count > most => text.best(most, count),
        count => text.found(count),
    };
    let list = rows(&mut found.iter().take(most).map(|&at| command_row(&tables.commands[at], text)));
    (Html::from_iter([group.map(|group| heading(group.name(language))).unwrap_or_default(), list]), status)
}

pub fn page(
    command: &CommandDoc,
    tables: &Tables,
    file: &Fetched,
    onput: Callback<String>,
    language: Language,
) -> Html {
    let text = Text(language);
    let example = examples(file.text.as_deref().unwrap_or_default()).find(|(name, _)| *name == command.name);
    let example = example.map(|(_, example)| example);
    let mut parts = vec![
        heading(&title(command)),
        tag("p", "", &command.summary),
        tag("code", "gk-reference-syntax", [title(command), usage(command)].join(" ").trim_end()),
        definitions("gk-reference-facts", &facts(command, language)),
        tag("h4", "", text.example()),
        match example {
            // Yew heeds a key only where every sibling has one.
            Some(example) => html! { <div><Example key={&*command.name} example={example.to_owned()} {onput} /></div> },
            None if file.failures > 0 => problem(text.unfetched()),
            None => tag("p", "gk-reference-aside", text.loading()),
        },
    ];
    let steps = steps(example.unwrap_or_default());
    let prefix = format!("{}|", command.name);
    let under = tables.commands.iter().filter(|other| other.name.starts_with(&prefix)).collect();
    let beside = related(command, &tables.commands, &[lines_of(&steps, 0), lines_of(&steps, 1)].concat());
    for (name, commands) in [(text.subcommands(), under), (text.related(), beside)] {
        if !Vec::is_empty(&commands) {
            parts.extend([tag("h4", "", name), rows(&mut commands.iter().map(|command| command_row(command, text)))]);
        }
    }
    Html::from_iter(parts)
}
