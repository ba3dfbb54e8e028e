//! For `#[serde(deserialize_with)]`: gives a story that has crossed from another module its static strings back.
//!
//! Each is kept for ever, once. They were constants where they came from, so there are only so many.

use serde::{Deserialize, Deserializer};
use std::cell::RefCell;

/// Under an alias, serde does not try to borrow it from the input.
pub type Name = &'static str;

thread_local! {
    static KEPT: RefCell<Vec<Name>> = const { RefCell::new(Vec::new()) };
}

fn intern(text: &str) -> Name {
    KEPT.with_borrow_mut(|kept| {
        let at = kept.partition_point(|other| *other < text);
        if kept.get(at) != Some(&text) {
            kept.insert(at, String::from(text).leak());
        }
        kept[at]
    })
}

pub fn one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
    <&str>::deserialize(deserializer).map(intern)
}

pub fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Name>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.into_iter().map(intern).collect())
}

pub fn pairs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Name, Name)>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.into_iter().map(|(one, other)| (intern(one), intern(other))).collect())
}
