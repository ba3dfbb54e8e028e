//! Whether the page is being shown to a room. `style/presenter.css` does the rest, by the root's `data-presenting`.

use super::clicker::{self, Way};
use super::talk::Talk;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use yew::prelude::*;

/// Takes a step of a drawing's story. Returns false if it has none left that way.
type Stepper = Callback<Way, bool>;

/// What hears the clicker. Each lasts as long as the component that offered it.
#[derive(Default)]
pub(super) struct Listeners {
    drawing: RefCell<Weak<Stepper>>,
    pub script: RefCell<Weak<RefCell<Callback<Way>>>>,
    /// Whether the clicker passes over a drawing's own steps.
    pub skips_drawings: Cell<bool>,
    /// Whether the last press did.
    was_hasty: Cell<bool>,
}

impl Listeners {
    /// A drawing's steps come before the next command, unless the press is `hasty`.
    pub fn press(&self, way: Way, hasty: bool) {
        self.was_hasty.set(hasty);
        let drawing = self.drawing.borrow().upgrade().filter(|_| !hasty && !self.skips_drawings.get());
        if !drawing.is_some_and(|drawing| drawing.emit(way)) {
            let script = self.script.borrow().upgrade().map(|script| script.borrow().clone());
            script.inspect(|script| script.emit(way));
        }
    }
}

/// A context that outlasts a switch of workspace.
#[derive(Clone)]
pub struct Presenting {
    /// As of the render that made it. A state's handle gives its latest value, so two would always be equal.
    is_on: bool,
    setter: UseStateSetter<bool>,
    pub(super) listeners: Rc<Listeners>,
    /// The prepared script, kept here while its workspace comes on show.
    talk: Rc<RefCell<Option<Rc<Talk>>>>,
}

impl PartialEq for Presenting {
    fn eq(&self, other: &Self) -> bool {
        self.is_on == other.is_on
    }
}

impl Presenting {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn set(&self, is_on: bool) {
        self.setter.set(is_on);
    }

    pub fn begin_without_script(&self) {
        self.set_talk(None);
        self.set(true);
    }

    /// Whether a prepared script has the clicker.
    pub fn has_script(&self) -> bool {
        self.is_on() && self.talk().is_some()
    }

    pub(super) fn talk(&self) -> Option<Rc<Talk>> {
        self.talk.borrow().clone()
    }

    pub(super) fn set_talk(&self, talk: Option<Talk>) {
        self.talk.replace(talk.map(Rc::new));
    }

    /// Whether a drawing starts each story at its first step, for the clicker to go through.
    pub fn walks_drawings(&self) -> bool {
        self.is_on() && !self.listeners.skips_drawings.get() && !self.listeners.was_hasty.get()
    }
}

/// For the root, which provides the result as a context.
#[hook]
pub fn use_presenter_mode(root: &NodeRef) -> Presenting {
    let (is_on, listeners) = (use_state_eq(|| false), use_memo((), |()| Listeners::default()));
    let presenting = Presenting { is_on: *is_on, setter: is_on.setter(), listeners, talk: use_mut_ref(|| None) };
    let root = root.clone();
    use_effect_with(presenting.clone(), move |presenting| {
        let keys = root.cast().filter(|_| presenting.is_on()).map(|root| clicker::listen(&root, presenting));
        move || drop(keys)
    });
    presenting
}

#[hook]
pub fn use_presenting() -> Presenting {
    use_context().expect("the shell provides the mode")
}

/// Offers a drawing's steps to the clicker. Returns the mode if it is on: a lab or an example has none.
#[hook]
pub fn use_drawing_steps(stepper: Stepper) -> Option<Presenting> {
    let (stepper, presenting) = (use_memo((), |()| stepper), use_context::<Presenting>()?);
    presenting.listeners.drawing.replace(Rc::downgrade(&stepper));
    presenting.is_on().then_some(presenting)
}
