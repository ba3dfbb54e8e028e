//! Views that stay current: pulled again after each change, at most once a frame, one request at a time.

use super::{Workspace, use_workspace};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::view::{Query, View};
use gloo_render::{AnimationFrame, request_animation_frame};
use js_sys::Date;
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

/// Milliseconds for which a new picture stays before a change replaces it. In a flood nobody could follow more, and
/// laying one out for every frame makes enough garbage to drop frames.
const PICTURE_RESTS: f64 = 160.0;

/// Context: whether the enclosing pane is on screen.
#[derive(Clone, Copy, PartialEq)]
pub struct Shown(pub bool);

#[hook]
pub fn use_shown() -> bool {
    use_context::<Shown>().is_none_or(|shown| shown.0)
}

/// A view, with the query that it answers.
#[derive(Clone, PartialEq)]
pub struct Answer {
    pub query: Query,
    pub view: Rc<View>,
}

#[derive(Default)]
struct Watch {
    wanted: Option<Query>,
    stale: bool,
    in_flight: Option<(u32, Query)>,
    frame: Option<AnimationFrame>,
    answer: Option<Answer>,
    rests_until: f64,
}

impl Watch {
    fn pull(&mut self, workspace: &Workspace) {
        if let (true, None, Some(query)) = (self.stale, &self.in_flight, &self.wanted) {
            let id = workspace.next_id();
            workspace.send(&Request::Inspect { id, query: query.clone() });
            self.in_flight = Some((id, query.clone()));
            self.stale = false;
        }
    }

    /// Whether `event` is the awaited answer, and has more to come.
    fn is_continued_by(&self, event: &Event) -> bool {
        matches!((event, &self.in_flight), (Event::View { id, view }, Some((asked, _))) if id == asked && view.is_partial())
    }

    /// Returns whether there is something new to draw.
    fn hear(&mut self, event: &Event) -> bool {
        match event {
            Event::Changed | Event::Storage(_) => self.stale = true,
            Event::Interrupted { .. } | Event::Crashed { .. } => self.in_flight = None,
            Event::View { id, view } => {
                self.stale |= self.is_continued_by(event);
                if let Some((_, query)) = self.in_flight.take_if(|(asked, _)| asked == id)
                    && !self.answer.as_ref().is_some_and(|old| old.query == query && *old.view == *view)
                {
                    let is_picture = matches!(view, View::Drawing(_) | View::Clients(_));
                    self.rests_until = if is_picture { Date::now() + PICTURE_RESTS } else { 0.0 };
                    self.answer = Some(Answer { query, view: Rc::new(view.clone()) });
                    return true;
                }
            }
            _ => {}
        }
        false
    }
}

/// A hidden tab gets no frames, so it asks for nothing.
fn pull_next_frame(watch: &Rc<RefCell<Watch>>, workspace: &Workspace) {
    let mut state = watch.borrow_mut();
    if state.stale && state.wanted.is_some() && state.in_flight.is_none() && state.frame.is_none() {
        let (watch, workspace) = (Rc::downgrade(watch), workspace.clone());
        state.frame = Some(request_animation_frame(move |_| {
            if let Some(watch) = watch.upgrade() {
                watch.borrow_mut().frame = None;
                // Within bounds, since the clock may have been put back.
                if (0.0..=PICTURE_RESTS).contains(&(watch.borrow().rests_until - Date::now())) {
                    return pull_next_frame(&watch, &workspace);
                }
                watch.borrow_mut().pull(&workspace);
            }
        }));
    }
}

/// The latest answer, which is to an earlier query until the one to `query` arrives. `None` asks for nothing, and
/// neither does a component in a hidden pane. An answer equal to the last causes no render.
#[hook]
pub fn use_answer(query: Option<Query>) -> Option<Answer> {
    let workspace = use_workspace();
    let shown = use_shown();
    let watch = use_mut_ref(Watch::default);
    let update = use_force_update();
    use_memo((), |()| {
        let (watch, watched) = (watch.clone(), workspace.clone());
        workspace.listen(move |event| {
            let goes_on = watch.borrow().is_continued_by(event);
            let fresh = watch.borrow_mut().hear(event);
            // Work that the engine does in slices would take several times as long at one slice a frame.
            if goes_on && !gloo_utils::document().hidden() {
                watch.borrow_mut().pull(&watched);
            }
            pull_next_frame(&watch, &watched);
            if fresh {
                update.force_update();
            }
        })
    });
    let mut watch = watch.borrow_mut();
    let wanted = query.filter(|_| shown);
    if watch.wanted != wanted {
        watch.wanted = wanted;
        watch.stale = true;
        watch.pull(&workspace);
    }
    watch.answer.clone()
}

/// The view for `query`, kept current; `None` until the first arrives. When the query changes the old view stays
/// until the new one is here, so nothing flickers. [`use_answer`] tells the two apart.
#[hook]
pub fn use_view(query: Query) -> Option<Rc<View>> {
    use_answer(Some(query)).map(|answer| answer.view)
}
