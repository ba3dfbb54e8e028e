//! The root: what outlasts a switch of workspace. `stage` has what does not.

mod damage;
mod options;
mod panes;
mod stage;
pub(crate) mod storage;
mod top_bar;

pub use options::Options;

use crate::controls::is_touched;
use crate::files::Files;
use crate::i18n::Language;
use crate::labs::{Labs, use_address};
use crate::presenter::{Presenting, use_presenter_mode};
use crate::rest::later;
use crate::share::Opener;
use crate::spaces::{Dialogs, Spaces};
use crate::theme::{Theme, use_system_theme};
use options::Panels;
use stage::Stage;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub(crate) options: Rc<Options>,
    pub(crate) spaces: Spaces,
}

#[component]
pub fn App(AppProps { options, spaces }: &AppProps) -> Html {
    let chosen_language = use_state(|| options.language());
    let chosen_theme = use_state(|| options.theme.or_else(Theme::remembered));
    let (language, theme) = (*chosen_language, chosen_theme.unwrap_or(use_system_theme()));
    let onlanguage = Callback::from(move |language: Language| {
        crate::i18n::remember(language);
        chosen_language.set(language);
    });
    let ontheme = Callback::from(move |theme: Theme| {
        theme.remember();
        chosen_theme.set(Some(theme));
    });
    let update = use_force_update();
    let spaces = spaces.watched(Callback::from(move |()| update.force_update()));
    let (visit, root) = (spaces.visit(), spaces.root());
    let (key, whole) = (visit.number, options.panels == Panels::All);
    let presenting = use_presenter_mode(&root);
    let lab = use_address(spaces.is_site());
    // The prompt is inert until the dialog that led here has closed, whose own way back went with the last workspace.
    let (focused, focuser) = (use_mut_ref(|| (0, false)), spaces.clone());
    use_effect_with(((key, lab.is_some()), spaces.asked().is_none()), move |&(key, is_free)| {
        if is_free && focused.replace(key) != key && !is_touched() {
            _ = focuser.prompt().map(|prompt| prompt.focus());
        }
    });
    let labs = lab.map(|(address, way_back)| {
        let (start, onlanguage, ontheme) = (options.labs.clone(), onlanguage.clone(), ontheme.clone());
        later(move || html! { <Labs {address} {way_back} {start} {onlanguage} {ontheme} /> })
    });
    // On a phone, the focus would bring up a keyboard over the lesson or the link that has just opened.
    let focus = options.focus && (key == 0 || !is_touched());
    // Yew heeds a key only where every sibling has one, so the stage has a list to itself.
    let stage = html! { <><Stage {key} {visit} {whole} {focus} {onlanguage} {ontheme} /></> };
    html! {
        <ContextProvider<Language> context={language}>
        <ContextProvider<Theme> context={theme}>
        <ContextProvider<Spaces> context={spaces}>
        <ContextProvider<Presenting> context={presenting.clone()}>
            <div ref={root} class="glasskey" lang={language.tag()} data-theme={theme.name()} data-away={labs.is_some().then_some("")}
                data-presenting={presenting.is_on().then_some("")}>
                {stage}
                // Components here outlast a switch, and find the workspace through `use_spaces`.
                if whole {
                    <Files />
                    <Opener />
                }
                <Dialogs />
            </div>
        </ContextProvider<Presenting>>
        </ContextProvider<Spaces>>
        // Outside `Spaces`, so that nothing in a lab can reach the visitor's workspaces.
        if let Some(labs) = labs { {labs} }
        </ContextProvider<Theme>>
        </ContextProvider<Language>>
    }
}
