//! One workspace on show: its top bar, its panes and the contexts that they share. A switch builds all of it anew.

use super::panes::Panes;
use super::storage;
use super::top_bar::TopBar;
use crate::console::play::{self, Player};
use crate::console::{Consoles, Desk, Job, Runner, use_runner, use_translation};
use crate::countdown::FollowClock;
use crate::editors::Editors;
use crate::guide::datasets::use_datasets;
use crate::guide::tour::use_tour;
use crate::guide::{samples, welcome::welcome};
use crate::history::History;
use crate::i18n::{Language, use_language};
use crate::lessons::{self, use_class};
use crate::presenter::{ScriptStrip, use_presenting};
use crate::programs::{Part, Programs};
use crate::reference::Reference;
use crate::rest::within;
use crate::selection::{Select, Selection, after_the_reply};
use crate::spaces::{Banner, Visit, use_spaces};
use crate::theme::{Theme, use_theme};
use crate::workspace::{RecoveryNotice, Workspace, eviction_notice, use_health};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub visit: Rc<Visit>,
    /// Whether there is more than the consoles.
    pub whole: bool,
    pub focus: bool,
    pub onlanguage: Callback<Language>,
    pub ontheme: Callback<Theme>,
    /// Changes the selection, without following it.
    #[prop_or_default]
    pub select: Callback<Select>,
}

/// Holds the selection apart from the frame, so that a command redraws only what follows it.
#[component]
pub fn Stage(props: &Props) -> Html {
    let (Visit { space, opening, .. }, language) = (&*props.visit, use_language());
    let selection = use_reducer_eq(|| opening.selection.clone());
    props.visit.selection.replace((*selection).clone());
    let player = use_mut_ref(|| None);
    let runner = use_memo((), |()| {
        let desk = Desk::new(space.workspace.clone(), after_the_reply(&selection));
        desk.set_language(language);
        for text in &opening.run {
            match play::for_several(text) {
                Some(cues) => _ = player.replace(Some(Player::start(&desk, cues, false, Callback::noop()))),
                None => _ = desk.submit(1, text),
            }
        }
        // The commands move the inspector, so it goes back to what the opening chose.
        let is_chosen = !opening.run.is_empty() && opening.selection.cause.is_none();
        if let Some(target) = opening.selection.target.clone().filter(|_| is_chosen) {
            let (selection, chosen) = (selection.clone(), selection.viewpoint.borrow().clone());
            desk.run(vec![Job::Then(Callback::from(move |()| {
                selection.viewpoint.replace(chosen.clone());
                selection.dispatch(Select::Pick(target.clone()));
            }))]);
        }
        Runner(desk)
    });
    let picker = selection.dispatcher();
    let select = (*use_memo((), |()| Callback::from(move |action| picker.dispatch(action)))).clone();
    html! {
        <ContextProvider<Workspace> context={space.workspace.clone()}>
        <ContextProvider<UseReducerHandle<Selection>> context={selection}>
        <ContextProvider<Runner> context={(*runner).clone()}>
            <Frame {select} ..props.clone() />
        </ContextProvider<Runner>>
        </ContextProvider<UseReducerHandle<Selection>>>
        </ContextProvider<Workspace>>
    }
}

#[component]
fn Frame(props: &Props) -> Html {
    let (language, theme, health) = (use_language(), use_theme(), use_health());
    let (workspace, whole) = (&props.visit.space.workspace, props.whole);
    let Runner(desk) = use_runner();
    use_translation(&desk);
    let spaces = use_spaces();
    let is_site = spaces.is_site();
    let class = use_class(props.visit.opening.lesson.clone(), &desk, is_site);
    let lesson = class.map(|class| within(|| lessons::pane(&class, &spaces, props.select.clone(), language)));
    let tour = use_tour(&desk);
    let summons = use_state_eq(|| 0usize);
    let (datasets, presenting, is_asking) = (use_datasets(), use_presenting(), use_state_eq(|| false));
    let (asker, summoner) = (is_asking.setter(), summons.clone());
    let (ondatasets, shower, is_lesson) = (datasets.opener(), presenting.clone(), lesson.is_some());
    // A lesson is its own script.
    let onpresent = Callback::from(move |_| if is_lesson { shower.begin_without_script() } else { asker.set(true) });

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
    let welcome = if whole && !tour.is_open() && lesson.is_none() {
        welcome(&tour, onsamples, is_site, language)
    } else {
        Html::default()
    };
    let (draft, shows_keys) = (props.visit.opening.draft.clone(), props.visit.opening.shows_keys);
    let consoles = html! { <Consoles {desk} focus={props.focus} {draft} {welcome} /> };
    let (onlanguage, ontheme) = (props.onlanguage.clone(), props.ontheme.clone());
    let top_bar = TopBar {
        is_site,
        health: &health,
        language,
        theme,
        ontour,
        ondatasets,
        onpresent,
        presenting,
        onlanguage,
        ontheme,
    };
    html! {
        <>
            // Undo would take back an exercise's hidden set-up, and commands that the lesson has ticked off.
            if is_lesson {
                {top_bar.html()}
            } else if whole {
                <History>{top_bar.html()}</History>
            }
            if let Some(eviction) = workspace.eviction() {
                {eviction_notice(&eviction, language)}
            } else {
                {storage::notice(&health, workspace, language)}
            }
            <FollowClock />
            <RecoveryNotice />
            <Banner />
            <Programs part={Part::Notice} />
            <ScriptStrip is_asking={*is_asking} onclose={move |()| is_asking.set(false)} />
            {datasets.dialog((move |()| summoner.set(*summoner + 1)).into())}
            <div class="gk-beside">
                if whole {
                    <Editors><Panes summons={*summons} {shows_keys} {lesson}>{tour.html(language)}{datasets.suggestions(language)}{consoles}</Panes></Editors>
                } else {
                    {consoles}
                }
                <Reference onsummon={move |()| summons.set(*summons + 1)} />
            </div>
        </>
    }
}
