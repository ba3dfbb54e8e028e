//! What the playground's top bar and the labs' both have.

use super::{Icon, icon_button, tag};
use crate::i18n::Language;
use crate::theme::Theme;
use yew::prelude::*;

strings! {
    to_dark: "Switch to the dark theme", "切换到深色主题";
    to_light: "Switch to the light theme", "切换到浅色主题";
    own_name: "English", "中文";
}

const LOGO: Icon = Icon("M5 5.2 7.8 8 5 10.8 2.2 8zM7.8 8h5.7v2.3M11 8v1.7");

pub fn brand() -> Html {
    html! { <h1>{LOGO.html()}{tag("span", "", "Glasskey")}</h1> }
}

/// To the other language, and to the other theme.
pub fn switches(language: Language, theme: Theme, onlanguage: &Callback<Language>, ontheme: &Callback<Theme>) -> Html {
    let other_language = language.pick(Language::Chinese, Language::English);
    let (other_theme, icon, label) = match theme {
        Theme::Light => (Theme::Dark, Icon::MOON, Text(language).to_dark()),
        Theme::Dark => (Theme::Light, Icon::SUN, Text(language).to_light()),
    };
    // On a phone, "English" is cut to its first two letters.
    let own_name = Text(other_language).own_name();
    let (start, rest) = own_name.split_at(other_language.pick(2, own_name.len()));
    let name = html! { <span>{start}{tag("span", "gk-ending", rest)}</span> };
    html! {
        <>
            <button type="button" class="gk-button gk-quiet" lang={other_language.tag()}
                onclick={onlanguage.reform(move |_| other_language)}>{name}</button>
            {icon_button(icon, label, ontheme.reform(move |_| other_theme))}
        </>
    }
}
