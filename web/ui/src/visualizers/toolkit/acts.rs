//! The acts that reach beyond a drawing.

use crate::console::{Refusal, use_runner};
use crate::selection::{Select, Selection, Target};
use glasskey_drawings::Act;
use yew::prelude::*;

/// Runs commands about `db`, and opens its keys where there is an inspector. Other acts are the drawing's own to do.
/// With it comes the error reply that the last act met, if it met one.
#[hook]
pub fn use_acts(db: u32) -> (Callback<Act>, Option<String>) {
    let (runner, failure) = (use_runner(), use_state_eq(|| None));
    let fail = failure.setter();
    let select = use_context::<UseReducerHandle<Selection>>().map(|selection| selection.dispatcher());
    let onact = Callback::from(move |act| {
        fail.set(None);
        let fail = fail.clone();
        let hear = move |outcome| {
            if let Err(Refusal::Error(text)) = outcome {
                fail.set(Some(text));
            }
        };
        match (act, &select) {
            (Act::Run(commands), _) => runner.run_each(db, commands, hear.into()),
            (Act::Spawn(commands), _) => runner.spawn(db, commands),
            (Act::Perform(cues), _) => runner.0.perform(db, cues),
            (Act::Open(key), Some(select)) => select.dispatch(Select::Pick(Target::Key { db, key })),
            _ => {}
        }
    });
    (onact, (*failure).clone())
}
