//! Light or dark. CSS follows the root's `data-theme`.

use crate::preferences;
use gloo_events::EventListener;
use serde::Deserialize;
use yew::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

impl Theme {
    pub fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn remembered() -> Option<Self> {
        let name = preferences::load("theme")?;
        [Self::Light, Self::Dark].into_iter().find(|theme| theme.name() == name)
    }

    pub fn remember(self) {
        preferences::save("theme", self.name());
    }
}

#[hook]
pub fn use_theme() -> Theme {
    use_context().unwrap_or_default()
}

/// The system's theme, followed as it changes.
#[hook]
pub(crate) fn use_system_theme() -> Theme {
    let query = use_memo((), |()| gloo_utils::window().match_media("(prefers-color-scheme: dark)").ok().flatten());
    let update = use_force_update();
    use_memo((), |()| {
        Option::as_ref(&query).map(|query| EventListener::new(query, "change", move |_| update.force_update()))
    });
    if Option::as_ref(&query).is_some_and(|query| query.matches()) { Theme::Dark } else { Theme::Light }
}
