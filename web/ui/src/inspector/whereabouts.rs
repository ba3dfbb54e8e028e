//! Says so when the console's commands would miss a key, because it is in another database.

use crate::console::use_runner;
use crate::controls::{Look, button, tag};
use crate::i18n::use_language;
use crate::selection::{Select, Target, use_selection};
use crate::workspace::use_answer;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Query, View};
use yew::prelude::*;

strings! {
    apart(db: u32, console: u32): "This key is in db{db}, but the console is in db{console}.", "这个键在 db{db} 中，而控制台在 db{console}。";
    elsewhere(db: u32, others: &str): "db{db} has no key of this name, but there is one in {others}.", "db{db} 中没有这个键，但 {others} 中有同名的键。";
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub db: u32,
    pub name: Bytes,
    pub exists: bool,
}

#[component]
pub fn Whereabouts(&Props { db, ref name, exists }: &Props) -> Html {
    let (text, selection, runner) = (Text(use_language()), use_selection(), use_runner());
    let query = (!exists).then(|| Query::Homes(name.clone()));
    let answer = use_answer(query.clone()).filter(|answer| Some(&answer.query) == query.as_ref());
    let mut homes = match answer.as_ref().map(|answer| &*answer.view) {
        Some(View::Homes(homes)) => homes.clone(),
        _ => Vec::new(),
    };
    homes.retain(|&home| home != db);
    let (sentence, home) = match homes.first() {
        Some(&home) => {
            let others: Vec<_> = homes.iter().map(|db| format!("db{db}")).collect();
            (text.elsewhere(db, &others.join(text.0.pick(", ", "、"))), home)
        }
        None if exists && db != selection.db => (text.apart(db, selection.db), db),
        None => return Html::default(),
    };
    let (select, key) = (selection.dispatcher(), name.clone());
    let go = Callback::from(move |_| {
        runner.run_in(home, Vec::new());
        select.dispatch(Select::Pick(Target::Key { db: home, key: key.clone() }));
    });
    html! { <p class="gk-whereabouts">{tag("span", "", &sentence)}{button(Look::Plain, None, &format!("SELECT {home}"), go)}</p> }
}
