//! Lets any part of the page run commands where the visitor can see them.

use super::click::{Click, Group, Outcome, Refusal};
use super::history::has_password;
use super::scrollback::{Body, Note};
use super::{Desk, Job, script};
use crate::i18n::Language;
pub use glasskey_drawings::{Command, command};
use std::rc::Rc;
use yew::prelude::*;

strings! {
    unanswered: "The command did not finish. The console says why.", "命令没有完成，原因见控制台。";
}

/// Runs commands in the active console, echoed as if typed. If that console is subscribed, blocked or in a
/// transaction, they go to one that is free, opened for the purpose if need be.
#[derive(Clone, PartialEq)]
pub struct Runner(pub(crate) Desk);

impl Runner {
    pub fn run(&self, commands: Vec<Command>) {
        self.start(None, commands, None);
    }

    /// Runs commands about keys in `db`, after a visible SELECT if the console is in another database.
    pub fn run_in(&self, db: u32, commands: Vec<Command>) {
        self.start(Some(db), commands, None);
    }

    /// Like [`Runner::run_in`], and tells `each` what came of each command. An error does not stop the rest.
    pub fn run_each(&self, db: u32, commands: Vec<Command>, each: Callback<Outcome>) {
        let click = |args| Job::Click(Click::new(args, Some(Group::new(1, false, deferred(each.clone())))));
        self.0.run([Job::Select(db)].into_iter().chain(commands.into_iter().map(click)).collect());
    }

    /// Like [`Runner::run_in`], in a console that is opened for them.
    pub fn spawn(&self, db: u32, commands: Vec<Command>) {
        let clicks = commands.into_iter().map(|args| Job::Click(Click::new(args, None)));
        self.0.spawn([Job::Select(db)].into_iter().chain(clicks).collect());
    }

    /// Like [`Runner::run_in`], but stops at the first error, and calls `then` exactly once with what happened.
    pub fn ask(&self, db: u32, commands: Vec<Command>, then: Callback<Outcome>) {
        let group = Group::new(commands.len(), false, deferred(then));
        self.start(Some(db), commands, Some(group));
    }

    /// Like [`Runner::ask`], between MULTI and EXEC. The replies are those inside EXEC's.
    pub fn transact(&self, db: u32, mut commands: Vec<Command>, then: Callback<Outcome>) {
        commands.insert(0, command(&[&"MULTI"]));
        commands.push(command(&[&"EXEC"]));
        let group = Group::new(commands.len(), true, deferred(then));
        self.start(Some(db), commands, Some(group));
    }

    /// Like [`Runner::ask`], but not shown. It is for the rest of a long series, which [`Runner::say`] then sums up.
    pub fn ask_unseen(&self, db: u32, commands: Vec<Command>, then: Callback<Outcome>) {
        let group = Group::new(commands.len(), false, deferred(then));
        let clicks = commands.into_iter().map(|args| Job::Click(Click::unseen(args, group.clone())));
        self.0.run([Job::Select(db)].into_iter().chain(clicks).collect());
    }

    pub fn say(&self, summary: String) {
        self.0.run(vec![Job::Print(Body::Note(Note::Summary(summary)))]);
    }

    fn start(&self, db: Option<u32>, commands: Vec<Command>, group: Option<Rc<Group>>) {
        let clicks = commands.into_iter().map(|args| Job::Click(Click::new(args, group.clone())));
        self.0.run(db.map(Job::Select).into_iter().chain(clicks).collect());
    }

    /// The commands on the active console's screen that reached the server and hold no password.
    pub fn entered(&self) -> String {
        let state = self.0.state();
        let active = state.consoles.iter().filter(|console| console.number == state.active);
        let entries = active.flat_map(|console| console.session.scrollback.entries());
        let sent = entries.filter(|entry| !matches!(entry.body, Some(Body::Fault(_) | Body::Help(_))));
        without_passwords(&mut sent.filter_map(|entry| Some(&*entry.echo.as_ref().filter(|echo| !echo.is_cut)?.line)))
    }
}

/// The consoles are in the middle of a change when a group ends, and `then` may well run another command.
fn deferred(then: Callback<Outcome>) -> Callback<Outcome> {
    Callback::from(move |outcome| {
        let then = then.clone();
        wasm_bindgen_futures::spawn_local(async move { then.emit(outcome) });
    })
}

impl Refusal {
    pub fn message(&self, language: Language) -> String {
        match self {
            Self::Error(text) => text.clone(),
            Self::Aborted | Self::Unanswered => Text(language).unanswered().into(),
        }
    }
}

/// The commands in `text` that hold no password; none if it cannot be read.
pub fn shareable(text: &str) -> Option<String> {
    Some(without_passwords(&mut script::commands(text).ok()?.iter().map(String::as_str)))
}

fn without_passwords(lines: &mut dyn Iterator<Item = &str>) -> String {
    lines.filter(|line| !line.is_empty() && !has_password(line)).collect::<Vec<_>>().join("\n")
}

#[hook]
pub fn use_runner() -> Runner {
    use_context().expect("the shell provides the runner")
}
