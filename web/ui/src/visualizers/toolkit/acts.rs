//! The acts that reach beyond a drawing.

use crate::console::use_runner;
use crate::selection::{Select, Selection, Target};
use glasskey_drawings::Act;
use yew::prelude::*;

/// Runs commands about `db`, and opens its keys where there is an inspector. Other acts are the drawing's own to do.
#[hook]
pub fn use_acts(db: u32) -> Callback<Act> {
    let runner = use_runner();
    let select = use_context::<UseReducerHandle<Selection>>().map(|selection| selection.dispatcher());
    Callback::from(move |act| match (act, &select) {
        (Act::Run(commands), _) => runner.run_in(db, commands),
        (Act::Spawn(commands), _) => runner.spawn(db, commands),
        (Act::Perform(cues), _) => runner.0.perform(db, cues),
        (Act::Open(key), Some(select)) => select.dispatch(Select::Pick(Target::Key { db, key })),
        _ => {}
    })
}
