//! The drawings of the whole server, kept current: Pub/Sub, and the clients taking turns.

use super::toolkit::{Framing, StoryFigure, use_acts};
use crate::i18n::use_language;
use crate::rest::later;
use crate::selection::{Tab, use_selection};
use crate::workspace::use_view;
use glasskey_drawings::{Occasion, clients, pubsub};
use glasskey_protocol::drawing::DrawingQuery;
use glasskey_protocol::view::{ClientsView, Peer, Query, View};
use gloo_timers::callback::Timeout;
use yew::prelude::*;

strings! {
    clients: "Clients", "客户端";
}

pub const CLIENTS: Tab = Tab {
    name: "clients",
    label: |language| Text(language).clients(),
    content: |room| later(move || html! { <ServerDrawing of={Subject::Clients} {room} /> }),
};

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    PubSub,
    Clients,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub of: Subject,
    pub room: i32,
}

#[component]
pub fn ServerDrawing(&Props { of, room }: &Props) -> Html {
    let (language, selection) = (use_language(), use_selection());
    let (onact, failure) = use_acts(selection.db);
    // Asking again keeps the engine noting programs, and counts those of their commands that announce no change.
    let asks = use_state(|| 0);
    let again = asks.setter();
    use_effect_with((of, *asks), |&(of, asks)| {
        let timer = (of == Subject::Clients).then(|| Timeout::new(ClientsView::LEASE / 5, move || again.set(asks + 1)));
        move || drop(timer)
    });
    let answer = use_view(if of == Subject::Clients { Query::Clients(*asks) } else { Query::PubSub });
    // An equal answer is no news to the figure.
    let (view, turn) = (use_memo(answer, Clone::clone), use_mut_ref(|| 0));
    let Some(view) = (*view).clone() else { return Html::default() };
    let (plot, author) = match (of, &*view) {
        (Subject::Clients, View::Clients(view)) => view.turns.last().map(|turn| (turn.id, Some(&turn.client))),
        (Subject::PubSub, View::PubSub(view)) => view.log.last().map(|last| (last.serial, last.publisher.as_ref())),
        _ => return Html::default(),
    }
    .unwrap_or_default();
    if matches!(author, Some(Peer { label: Some(_), tab: None, .. })) {
        turn.replace(plot);
    }
    let shared = view.clone();
    let teller = Callback::from(move |Framing { step, room, .. }| {
        let query = DrawingQuery { room: room as u32, ..DrawingQuery::default() };
        let occasion = Occasion { step, ..Occasion::new(language, &query) };
        match &*shared {
            View::Clients(view) => Some(clients::story(&occasion, view)),
            View::PubSub(view) => Some(pubsub::story(&occasion, view)),
            _ => None,
        }
    });
    let turn = *turn.borrow();
    html! { <StoryFigure {teller} {view} {room} {plot} {turn} {onact} {failure} /> }
}
