//! The slim bar across the top.

use super::storage;
use crate::controls::{Icon, Look, button, icon_button, tag};
use crate::guide::tour;
use crate::i18n::Language;
use crate::programs::{Part, Programs};
use crate::share::Share;
use crate::spaces::WorkspaceMenu;
use crate::theme::Theme;
use crate::workspace::Health;
use yew::prelude::*;

strings! {
    samples: "Sample data", "示例数据";
    to_dark: "Switch to the dark theme", "切换到深色主题";
    to_light: "Switch to the light theme", "切换到浅色主题";
    own_name: "English", "中文";
}

const LOGO: Icon = Icon("M5 5.2 7.8 8 5 10.8 2.2 8zM7.8 8h5.7v2.3M11 8v1.7");

pub struct TopBar<'a> {
    pub health: &'a Health,
    pub language: Language,
    pub theme: Theme,
    pub ontour: Callback<MouseEvent>,
    pub onsamples: Callback<MouseEvent>,
    pub onlanguage: Callback<Language>,
    pub ontheme: Callback<Theme>,
}

impl TopBar<'_> {
    pub fn html(self) -> Html {
        let text = Text(self.language);
        let other_language = self.language.pick(Language::Chinese, Language::English);
        let (other_theme, icon, label) = match self.theme {
            Theme::Light => (Theme::Dark, Icon::MOON, text.to_dark()),
            Theme::Dark => (Theme::Light, Icon::SUN, text.to_light()),
        };
        html! {
            <header class="gk-bar gk-top">
                <h1>{LOGO.html()}{tag("span", "", "Glasskey")}</h1>
                <WorkspaceMenu />
                {storage::state(self.health, self.language)}
                <Programs part={Part::Button} />
                <nav>
                    {button(Look::Quiet, Some(Icon::COMPASS), tour::Text(self.language).title(), self.ontour)}
                    {button(Look::Quiet, Some(Icon::DATABASE), text.samples(), self.onsamples)}
                    <Share />
                </nav>
                <button type="button" class="gk-button gk-quiet" lang={other_language.tag()}
                    onclick={self.onlanguage.reform(move |_| other_language)}>{Text(other_language).own_name()}</button>
                {icon_button(icon, label, self.ontheme.reform(move |_| other_theme))}
            </header>
        }
    }
}
