//! Going from the workspace on show to another, without losing changes unasked.

use super::catalog::settled;
use super::{Note, Opening, Space, Spaces, Visit};
use crate::selection::Selection;
use wasm_bindgen_futures::spawn_local;

impl Spaces {
    pub(super) fn home(&self) -> Option<Space> {
        self.shared.state.borrow().home.clone()
    }

    pub(super) fn switch_to(&self, name: &str) {
        let home = self.home().filter(|home| home.workspace.name() == Some(name) && !home.is_gone());
        self.leave_for(home.unwrap_or_else(|| self.open(Some(name.into()), None)), Opening::default());
    }

    /// Goes on under the name that another tab has given the current workspace.
    pub(super) fn follow(&self, name: String) {
        let old = self.current().title();
        self.enter(self.open(Some(name), None), self.carried());
        self.tell(old.map(Note::Renamed));
    }

    pub(super) async fn open_starting(&self) -> Result<Space, String> {
        Ok(self.open(settled(self.catalog()?.starting()).await?.as_string(), None))
    }

    /// Leaves a temporary workspace for the one that was on show before it.
    pub fn go_back(&self) {
        let spaces = self.clone();
        spawn_local(async move {
            let home = match spaces.home().filter(|home| !home.is_gone()) {
                Some(home) => Ok(home),
                None => spaces.open_starting().await,
            };
            home.into_iter().for_each(|home| spaces.leave_for(home, Opening::default()));
        });
    }

    /// Goes back without asking, from a temporary workspace that holds nothing of the visitor's.
    pub(crate) fn abandon(&self) {
        match self.home().filter(|home| !home.is_gone()) {
            Some(home) => self.enter(home, Opening::default()),
            None => self.go_back(),
        }
    }

    /// Shows a workspace that is temporary or listed, after asking if that would lose changes.
    pub(crate) fn leave_for(&self, space: Space, opening: Opening) {
        if !self.visit().edited.get() {
            return self.enter(space, opening);
        }
        self.decide_leaving(false);
        let mut next = Some((space, opening));
        self.change(&mut |state| state.next = next.take());
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.shared.state.borrow().next.is_some()
    }

    pub(crate) fn decide_leaving(&self, leave: bool) {
        let mut next = None;
        self.change(&mut |state| next = state.next.take());
        match next {
            Some((space, opening)) if leave => self.enter(space, opening),
            Some((space, _)) if Some(&space) != self.home().as_ref() => space.workspace.close(),
            _ => {}
        }
    }

    /// What a copy opens with, to look as the original does: the same key in view, and the same text at the prompt.
    pub(super) fn carried(&self) -> Opening {
        let draft = self.prompt().map(|prompt| prompt.value()).unwrap_or_default();
        let selection = Selection { db: 0, picks: 0, ..self.visit().selection.borrow().clone() };
        Opening { selection, draft, ..Opening::default() }
    }

    pub(crate) fn enter(&self, space: Space, opening: Opening) {
        if let (Ok(catalog), Some(name)) = (self.catalog(), space.workspace.name()) {
            catalog.remember(name);
        }
        let (left, number) = (self.current(), self.visit().number + 1);
        let visit = Visit::new(number, space.clone(), opening);
        self.change(&mut |state| {
            let mut open: Vec<_> = state.home.take().into_iter().chain([left.clone()]).collect();
            if space.label.is_some() && open[0].label.is_none() {
                state.home = Some(open.remove(0));
            }
            open.iter().filter(|&other| *other != space).for_each(|other| other.workspace.close());
            (state.visit, state.note) = (visit.clone(), None);
        });
    }
}
