//! The slim bar across the top.

use super::storage;
use crate::clock::Clock;
use crate::controls::{Icon, Look, Menu, brand, button, menu_item, switches, tag};
use crate::guide::{datasets, tour};
use crate::i18n::Language;
use crate::labs;
use crate::presenter::{self, Presenting};
use crate::programs::{Part, Programs};
use crate::share::Share;
use crate::spaces::WorkspaceMenu;
use crate::theme::Theme;
use crate::workspace::Health;
use yew::prelude::*;

strings! {
    more: "More", "更多";
}

const MORE: Icon = Icon("M3.5 7.5a.5.5 0 1 0 .01 0M8 7.5a.5.5 0 1 0 .01 0M12.5 7.5a.5.5 0 1 0 .01 0");

pub struct TopBar<'a> {
    pub is_site: bool,
    pub health: &'a Health,
    pub language: Language,
    pub theme: Theme,
    pub ontour: Callback<MouseEvent>,
    pub ondatasets: Callback<MouseEvent>,
    pub onpresent: Callback<MouseEvent>,
    pub presenting: Presenting,
    pub onlanguage: Callback<Language>,
    pub ontheme: Callback<Theme>,
}

impl TopBar<'_> {
    pub fn html(self) -> Html {
        let text = Text(self.language);
        // Buttons where there is room for them, and a menu where there is not.
        let spare = [
            (Icon::COMPASS, tour::Text(self.language).title(), self.ontour),
            (Icon::DATABASE, datasets::Text(self.language).title(), self.ondatasets),
            (presenter::ICON, presenter::Text(self.language).title(), self.onpresent),
        ];
        let (presenting, stop) = (self.presenting, presenter::Text(self.language).stop());
        let spare = &spare[..spare.len() - usize::from(presenting.is_on())];
        let stop = presenting
            .is_on()
            .then(|| button(Look::Plain, Some(Icon::CLOSE), stop, (move |_| presenting.set(false)).into()));
        let buttons = spare.iter().map(|(icon, label, act)| button(Look::Quiet, Some(*icon), label, act.clone()));
        let items = spare.iter().map(|(icon, label, act)| menu_item(*icon, label, Some(act.clone())));
        let labs = button(Look::Quiet, Some(labs::ICON), labs::Text(self.language).title(), labs::enter.into());
        let cramped = menu_item(labs::ICON, labs::Text(self.language).title(), Some(labs::enter.into()));
        let cramped = html! { <div role="group">{cramped}</div> };
        html! {
            <header class="gk-bar gk-top">
                {brand()}
                <WorkspaceMenu />
                {storage::state(self.health, self.language)}
                <Programs part={Part::Button} />
                <nav>
                    <div class="gk-stop-presenting">{stop}</div>
                    <crate::history::Buttons />
                    <div class="gk-spare">{for buttons}</div>
                    if self.is_site { <crate::lessons::Lessons /> }
                    <div class="gk-roomy">{self.is_site.then_some(labs)}</div>
                    <Clock />
                    <Share />
                    <div class="gk-overflow">
                        <Menu label={text.more()} face={html! { <>{MORE.html()}{tag("span", "gk-unseen", text.more())}</> }}>
                            <div role="menu"><div role="group">{for items}</div>{self.is_site.then_some(cramped)}</div>
                        </Menu>
                    </div>
                </nav>
                {switches(self.language, self.theme, &self.onlanguage, &self.ontheme)}
            </header>
        }
    }
}
