//! Which console runs what is typed, clicked or played.

use super::{Console, Desk, MOST_CONSOLES, State};
use crate::console::play::{Cue, CueKind};
use crate::console::script;
use crate::console::scrollback::{Body, Note};
use crate::console::session::Job;
use crate::workspace::Health;
use std::mem::take;

impl Desk {
    /// Runs what was typed. Returns false if it has several lines and a fault, in which case none of them ran.
    pub fn submit(&self, number: usize, text: &str) -> bool {
        let text = text.trim_start_matches('\u{feff}').trim_ascii();
        let tutor = self.state().tutor.clone();
        if tutor.is_some_and(|tutor| tutor.emit(text.into())) {
            self.0.borrow_mut().history.add(&[text]);
            return true;
        }
        let lines = if text.contains('\n') { script::commands(text) } else { Ok(vec![text.into()]) };
        let accepted = lines.is_ok();
        let jobs = match lines {
            Ok(lines) => lines.into_iter().map(Job::Line).collect(),
            Err(fault) => vec![Job::Print(Body::Fault(fault))],
        };
        self.enqueue(Some(number), jobs);
        accepted
    }

    /// Runs jobs in the active console, or in another if that one is not free, which then becomes the active one.
    pub fn run(&self, jobs: Vec<Job>) {
        let number = self.0.borrow_mut().find(&|console| console.session.is_free() && !console.session.is_watching);
        self.enqueue(number, jobs);
    }

    /// Runs a SUBSCRIBE beside the console that [`Desk::run`] would use.
    pub fn listen(&self, line: String) {
        let mut state = self.0.borrow_mut();
        let speaker = state.find(&|console| console.session.is_free());
        let listening =
            state.consoles.iter().find(|console| console.session.status.subscribed).map(|console| console.number);
        let number =
            listening.or_else(|| state.find(&|console| console.session.is_free() && Some(console.number) != speaker));
        drop(state);
        self.enqueue(number, vec![Job::Line(line)]);
    }

    /// Runs jobs in a console of their own, and leaves the active one active. They never take the last one that could
    /// publish: a console that is subscribed already runs them then.
    pub fn spawn(&self, jobs: Vec<Job>) {
        let mut state = self.0.borrow_mut();
        let active = state.active;
        let usable = MOST_CONSOLES - state.consoles.iter().filter(|console| !console.session.is_free()).count();
        let number = if usable > 1 {
            state.open().or_else(|| state.find(&|other| other.session.is_free() && other.number != active))
        } else {
            state.consoles.iter().rfind(|console| console.session.status.subscribed).map(|console| console.number)
        };
        drop(state);
        self.enqueue(number, jobs);
        self.activate(active);
    }

    /// This many consoles that have nothing under way, in order, opening them if need be.
    pub fn idle_consoles(&self, count: usize) -> Option<Vec<usize>> {
        let mut state = self.0.borrow_mut();
        let idle = state.consoles.iter().filter(|console| console.session.is_free() && !console.session.is_watching);
        let mut numbers: Vec<usize> = idle.map(|console| console.number).take(count).collect();
        if numbers.len() + MOST_CONSOLES - state.consoles.len() < count {
            return None;
        }
        numbers.extend((numbers.len()..count).filter_map(|_| state.open()));
        Some(numbers)
    }

    pub fn enqueue(&self, number: Option<usize>, mut jobs: Vec<Job>) {
        let workspace = self.state().workspace.clone();
        if matches!(workspace.health(), Health::Crashed(_)) {
            workspace.reopen();
        }
        let lines: Vec<_> = jobs.iter().filter_map(Job::line).filter(|line| !line.is_empty()).collect();
        self.0.borrow_mut().history.add(&lines);
        if let Some(client) = number.and_then(|number| self.state().client(number)) {
            for line in lines {
                self.record(Cue { client: client.clone(), line: 0, kind: CueKind::Enter(line.into()) });
            }
        }
        self.change(&mut |state| {
            let used = number.unwrap_or(state.active);
            let Some(console) = state.consoles.iter_mut().find(|console| console.number == used) else { return };
            (state.active, console.uses) = (used, console.uses.wrapping_add(1));
            match number {
                Some(_) => console.session.enqueue(take(&mut jobs)),
                None => console.session.scrollback.print(Body::Note(Note::AllBusy)),
            }
        });
    }
}

impl State {
    /// The active console if it suits, or else another that does, or else a new one.
    fn find(&mut self, suits: &dyn Fn(&Console) -> bool) -> Option<usize> {
        let suitable = self.consoles.iter().filter(|console| suits(console)).map(|console| console.number);
        suitable.min_by_key(|&number| number != self.active).or_else(|| self.open())
    }

    /// What a transcript would call a console.
    fn client(&self, number: usize) -> Option<String> {
        let name = &self.consoles.iter().find(|console| console.number == number)?.given_name;
        Some(if name.is_empty() && number > 1 { format!("console{number}") } else { name.clone() })
    }
}
