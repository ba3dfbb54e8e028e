//! The frame around the panes, and the contexts that they share.

mod panes;
mod storage;
mod top_bar;

use crate::console::{Consoles, Desk, Runner};
use crate::guide::tour::use_tour;
use crate::guide::{samples, welcome::welcome};
use crate::i18n::Language;
use crate::mount::{Options, Panels};
use crate::selection::Selection;
use crate::theme::{Theme, use_system_theme};
use crate::workspace::{Workspace, use_health};
use panes::Panes;
use std::rc::Rc;
use top_bar::TopBar;
use yew::prelude::*;

#[derive(Clone, PartialEq, Properties)]
pub struct AppProps {
    pub(crate) options: Rc<Options>,
    pub(crate) workspace: Workspace,
}

/// Holds the selection apart from the frame, so that a command redraws only what follows it.
#[component]
pub fn App(app: &AppProps) -> Html {
    let selection = use_reducer_eq(Selection::default);
    let runner = use_memo((), |()| {
        let select = selection.dispatcher();
        let desk = Desk::new(app.workspace.clone(), Callback::from(move |action| select.dispatch(action)));
        desk.set_language(app.options.language());
        for line in &app.options.run {
            desk.submit(1, line);
        }
        Runner(desk)
    });
    html! {
        <ContextProvider<Workspace> context={app.workspace.clone()}>
        <ContextProvider<UseReducerHandle<Selection>> context={selection}>
        <ContextProvider<Runner> context={(*runner).clone()}>
            <Frame ..app.clone() />
        </ContextProvider<Runner>>
        </ContextProvider<UseReducerHandle<Selection>>>
        </ContextProvider<Workspace>>
    }
}

#[component]
fn Frame(AppProps { options, workspace }: &AppProps) -> Html {
    let chosen_language = use_state(|| options.language());
    let chosen_theme = use_state(|| options.theme.or_else(Theme::remembered));
    let (language, theme) = (*chosen_language, chosen_theme.unwrap_or(use_system_theme()));
    let health = use_health();
    let Runner(desk) = crate::console::use_runner();
    let tour = use_tour(&desk);
    let summons = use_state_eq(|| 0usize);

    let (toured, sampled) = ((tour.clone(), summons.clone()), (desk.clone(), summons.clone()));
    let ontour = Callback::from(move |_| {
        let (tour, summons) = &toured;
        tour.show(Some(0));
        summons.set(**summons + 1);
    });
    let onsamples = Callback::from(move |_| {
        let (desk, summons) = &sampled;
        samples::load(desk);
        summons.set(**summons + 1);
    });
    let whole = options.panels == Panels::All;
    let welcome = if whole && !tour.is_open() { welcome(&tour, onsamples.clone(), language) } else { Html::default() };
    let consoles = html! { <Consoles {desk} focus={options.focus} draft={options.draft.clone()} {welcome} /> };
    let top_bar = TopBar {
        workspace: workspace.name(),
        health: &health,
        language,
        theme,
        ontour,
        onsamples,
        onlanguage: Callback::from(move |language: Language| {
            language.remember();
            chosen_language.set(language);
        }),
        ontheme: Callback::from(move |theme: Theme| {
            theme.remember();
            chosen_theme.set(Some(theme));
        }),
    };
    html! {
        <ContextProvider<Language> context={language}>
        <ContextProvider<Theme> context={theme}>
            <div class="glasskey" lang={language.tag()} data-theme={theme.name()}>
                {whole.then(|| top_bar.html())}
                {storage::notice(&health, workspace, language)}
                if whole {
                    <Panes summons={*summons}>{tour.html(language)}{consoles}</Panes>
                } else {
                    {consoles}
                }
            </div>
        </ContextProvider<Theme>>
        </ContextProvider<Language>>
    }
}
