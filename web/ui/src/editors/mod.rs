//! Editors for keys and their elements. Each is a dialog that shows the commands it will run, and runs them in a console.
//!
//! `form`, `plan` and `session` are plain state, tested against the engine. `sheet` draws them.

mod form;
pub mod json;
mod lifetime;
mod notation;
mod plan;
mod problem;
mod session;
mod sheet;
#[cfg(test)]
mod tests;
mod text;

pub use form::{Action, Edit, Kind};
pub(crate) use text::Text as Words;

use crate::console::{Runner, command, use_runner};
use crate::i18n::use_language;
use crate::rest::later;
use crate::same::Same;
use crate::selection::{Select, Target, use_selection};
use crate::workspace::use_answer;
use glasskey_protocol::view::{Query, View};
use session::{Run, Session};
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

/// Opens an editor: `use_editor().emit(Edit::new_key(db))`.
#[hook]
pub fn use_editor() -> Callback<Edit> {
    use_context().expect("the shell provides the editors")
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub children: Html,
}

/// Holds the open editor above the panes, so that it outlasts whatever they turn to.
#[component]
pub fn Editors(props: &Props) -> Html {
    let (open, update) = (use_mut_ref(|| None::<Rc<RefCell<Session>>>), use_force_update());
    let opener = use_callback((), {
        let (open, update) = (open.clone(), update.clone());
        move |edit: Edit, ()| {
            let nonce = (js_sys::Math::random() * 2f64.powi(48)) as u64;
            open.replace(Some(Rc::new(Session::new(edit, nonce).into())));
            update.force_update();
        }
    });
    let (closed, session) = (open.clone(), open.borrow().clone());
    let onclose = Callback::from(move |()| {
        closed.take();
        update.force_update();
    });
    html! {
        <ContextProvider<Callback<Edit>> context={opener}>
            {props.children.clone()}
            if let Some(session) = session { {later(|| html! { <Editor session={Same(session)} {onclose} /> })} }
        </ContextProvider<Callback<Edit>>>
    }
}

#[derive(PartialEq, Properties)]
struct EditorProps {
    session: Same<RefCell<Session>>,
    onclose: Callback<()>,
}

type Change = Box<dyn FnOnce(&mut Session) -> Option<Run>>;

/// Changes the session, runs what that calls for, and draws again.
#[derive(Clone)]
struct Driver {
    session: Rc<RefCell<Session>>,
    runner: Runner,
    update: UseForceUpdateHandle,
}

impl Driver {
    fn change(&self, change: Change) {
        let run = change(&mut self.session.borrow_mut());
        let (db, driver) = (self.session.borrow().form.edit.db, self.clone());
        let then = Callback::from(move |outcome| {
            driver.change(Box::new(|session| {
                session.hear(outcome);
                None
            }));
        });
        match run {
            Some(Run::Ask(commands)) => self.runner.ask(db, commands, then),
            Some(Run::Transact(commands)) => self.runner.transact(db, commands, then),
            Some(Run::Unwatch) => self.runner.run(vec![command(&[&"UNWATCH"])]),
            None => {}
        }
        self.update.force_update();
    }

    /// A handler for an event that leads to no command by itself.
    fn on<Event: 'static>(&self, handle: impl Fn(&mut Session, Event) + 'static) -> Callback<Event> {
        let (session, update) = (self.session.clone(), self.update.clone());
        Callback::from(move |event| {
            handle(&mut session.borrow_mut(), event);
            update.force_update();
        })
    }
}

#[component]
fn Editor(EditorProps { session: Same(session), onclose }: &EditorProps) -> Html {
    let (language, select) = (use_language(), use_selection().dispatcher());
    let driver = Driver { session: session.clone(), runner: use_runner(), update: use_force_update() };
    let query = Query::Element(session.borrow().query());
    let answer = use_answer(Some(query.clone())).filter(|answer| answer.query == query);
    let seer = driver.clone();
    use_effect_with(answer, move |answer| {
        if let Some(View::Element(view)) = answer.as_ref().map(|answer| (*answer.view).clone())
            && query == Query::Element(seer.session.borrow().query())
        {
            seer.change(Box::new(move |session| session.see(&view)));
        }
    });
    let (ended, closer) = (session.clone(), onclose.clone());
    use_effect_with(session.borrow().is_done(), move |&is_done| {
        if is_done {
            let made = ended.borrow().outcome_key();
            made.into_iter().for_each(|(db, key)| select.dispatch(Select::Pick(Target::Key { db, key: key.into() })));
            closer.emit(());
        }
    });
    let (closer, onclose) = (driver.clone(), onclose.clone());
    let onclose = Callback::from(move |()| {
        closer.change(Box::new(Session::abandon));
        onclose.emit(());
    });
    sheet::sheet(language, &session.borrow(), &driver, onclose)
}
