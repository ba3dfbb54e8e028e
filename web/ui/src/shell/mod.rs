//! The frame around the panes, and the contexts that they share.

mod panes;

use crate::console::Runner;
use crate::i18n::Language;
use crate::mount::{Options, Panels};
use crate::selection::Selection;
use crate::theme::{Theme, use_system_theme};
use crate::workspace::Workspace;
use panes::Panes;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub(crate) options: Rc<Options>,
    pub(crate) workspace: Workspace,
}

#[component]
pub fn App(AppProps { options, workspace }: &AppProps) -> Html {
    let language = use_state(|| options.language().unwrap_or_else(Language::preferred));
    let chosen_theme = use_state(|| options.theme.or_else(Theme::remembered));
    let theme = chosen_theme.unwrap_or(use_system_theme());
    let selection = use_reducer_eq(Selection::default);
    let runner = use_memo((), |()| Runner(Callback::noop()));
    html! {
        <ContextProvider<Workspace> context={workspace.clone()}>
        <ContextProvider<Language> context={*language}>
        <ContextProvider<Theme> context={theme}>
        <ContextProvider<UseReducerHandle<Selection>> context={selection}>
        <ContextProvider<Runner> context={(*runner).clone()}>
            <div class="glasskey" lang={language.tag()} data-theme={theme.name()}>
                if options.panels == Panels::All {
                    <Panes>{Html::default()}</Panes>
                }
            </div>
        </ContextProvider<Runner>>
        </ContextProvider<UseReducerHandle<Selection>>>
        </ContextProvider<Theme>>
        </ContextProvider<Language>>
        </ContextProvider<Workspace>>
    }
}
