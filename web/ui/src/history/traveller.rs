//! Asks the workspace to undo and redo, one request at a time, and points the inspector at each step's key.

use crate::selection::{Select, Selection};
use crate::workspace::{Listener, Workspace};
use glasskey_protocol::history::{HistoryView, Obstacle, Travel};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::view::{Query, View};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use yew::prelude::*;

/// A key that is held down must not run far ahead of a slow workspace.
const MOST_WAITING: usize = 8;

pub struct Traveller {
    workspace: Workspace,
    select: UseReducerDispatcher<Selection>,
    update: Callback<()>,
    /// The first is under way.
    queue: RefCell<VecDeque<(u32, Travel)>>,
    pub obstacle: Cell<Option<Obstacle>>,
    _listener: Listener,
}

impl Traveller {
    pub fn new(workspace: Workspace, select: UseReducerDispatcher<Selection>, update: Callback<()>) -> Rc<Self> {
        Rc::new_cyclic(|own: &Weak<Self>| {
            let own = own.clone();
            let _listener = workspace.listen(move |event| own.upgrade().iter().for_each(|own| own.hear(event)));
            Self { workspace, select, update, queue: RefCell::default(), obstacle: Cell::new(None), _listener }
        })
    }

    /// Where it will end up, while it is on its way.
    pub fn goal(&self) -> Option<Travel> {
        self.queue.borrow().back().map(|&(_, to)| to)
    }

    pub fn go(&self, to: Travel) {
        let mut queue = self.queue.borrow_mut();
        // A slider passes many steps, and only the last matters.
        if matches!(to, Travel::After(_) | Travel::Start | Travel::Present) {
            queue.truncate(1);
        }
        if queue.len() < MOST_WAITING {
            queue.push_back((self.workspace.next_id(), to));
        }
        let is_first = queue.len() == 1;
        drop(queue);
        if is_first {
            self.send();
        }
        self.update.emit(());
    }

    fn send(&self) {
        self.queue.borrow().front().into_iter().for_each(|&(id, to)| self.workspace.send(&Request::Travel { id, to }));
    }

    fn hear(&self, event: &Event) {
        match event {
            Event::View { id, view } => {
                let Some((_, to)) = self.queue.borrow().front().copied().filter(|(asked, _)| asked == id) else {
                    return;
                };
                self.queue.borrow_mut().pop_front();
                self.send();
                if let View::History(view) = view {
                    self.arrive(to, view);
                }
                self.update.emit(());
            }
            Event::Interrupted { .. } | Event::Crashed { .. } => {
                self.queue.take();
                // A hidden tab pulls no views, and the next engine must keep a history from its first command.
                let query = Query::History { all: false };
                self.workspace.send(&Request::Inspect { id: self.workspace.next_id(), query });
            }
            _ => {}
        }
    }

    fn arrive(&self, to: Travel, view: &HistoryView) {
        self.obstacle.set(view.obstacle);
        let step = if matches!(to, Travel::Undo | Travel::UndoAlone | Travel::Start) { &view.redo } else { &view.undo };
        if let Some(focus) = step.as_ref().and_then(|step| step.focus.clone()).filter(|_| view.obstacle.is_none()) {
            self.select.dispatch(Select::Follow(focus));
        }
    }
}
