//! Plays a transcript across the consoles. Each cue waits until the one before is answered or blocked, so that clients
//! take their turns as they were written.

use super::desk::MOST_CONSOLES;
use super::scrollback::{Body, Note};
use super::{Desk, Job};
use crate::workspace::{Health, Listener, Workspace};
use glasskey_protocol::clock::ClockChange;
use glasskey_protocol::message::Request;
use glasskey_protocol::resp::Value;
use glasskey_protocol::transcript;
pub use glasskey_protocol::transcript::cue::{Cue, CueKind, clients};
use gloo_timers::callback::Timeout;
use std::cell::{Ref, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use yew::Callback;

strings! {
    wait(seconds: &str): "(waits {seconds} s)", "（等待 {seconds} 秒）";
}

/// A cue that is entered alone is followed by the drawings, and costs a render. Only the last ones are worth that.
const MOST_ONE_BY_ONE: usize = 50;

pub fn names_clients(cues: &[Cue]) -> bool {
    cues.iter().any(|cue| !cue.client.is_empty())
}

pub fn write(cues: &[Cue]) -> String {
    let is_prompted = names_clients(cues);
    cues.iter().map(|cue| cue.spelled(is_prompted)).collect::<Vec<_>>().join("\n")
}

/// The cues of what [`write`] wrote, if one console could not simply be given its commands.
pub fn for_several(text: &str) -> Option<Vec<Cue>> {
    let lines: Vec<_> = text.lines().collect();
    let cues: Vec<_> = transcript::parse(text).ok()?.iter().filter_map(|step| Cue::of(step, &lines)).collect();
    let is_needed = names_clients(&cues) || cues.iter().any(|cue| matches!(cue.kind, CueKind::Wait(_)));
    (is_needed && clients(&cues).len() <= MOST_CONSOLES).then_some(cues)
}

/// The first cue that went wrong where nobody could see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub line: usize,
    /// None for a command that was not answered, or that waits for something.
    pub error: Option<String>,
}

/// Shown after the command of its line, or else on a line of its own.
pub struct Comment {
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Copy)]
struct Manner {
    is_unseen: bool,
    /// A wait moves the workspace's clock on, and takes no time.
    jumps: bool,
}

/// Dropping it ends the play.
pub struct Player(Rc<RefCell<Play>>);

struct Play {
    desk: Desk,
    clients: Vec<String>,
    cues: VecDeque<Cue>,
    comments: VecDeque<Comment>,
    /// The console and line of the cue under way.
    current: Option<(usize, usize)>,
    pause: Option<Timeout>,
    stops: u32,
    manner: Manner,
    onend: Callback<Option<Trouble>>,
    trouble: Option<Trouble>,
    listener: Option<Listener>,
}

impl Player {
    /// In consoles that are unseen nothing may block, and `onend` is told of the first error.
    pub fn start(desk: &Desk, cues: Vec<Cue>, is_unseen: bool, onend: Callback<Option<Trouble>>) -> Self {
        Self::begin(desk, Self::seat(desk, &cues), cues, Vec::new(), Manner { is_unseen, jumps: false }, onend)
    }

    /// Plays an example. Its clients go on with the connections that they had at `earlier`.
    pub fn explain(
        desk: &Desk,
        cues: Vec<Cue>,
        comments: Vec<Comment>,
        earlier: Option<&Desk>,
        onend: Callback<Option<Trouble>>,
    ) -> Self {
        let clients = Self::seat(desk, &cues);
        earlier.into_iter().for_each(|earlier| desk.take_over(earlier));
        Self::begin(desk, clients, cues, comments, Manner { is_unseen: false, jumps: false }, onend)
    }

    /// Frees a console for each client, and returns their names.
    fn seat(desk: &Desk, cues: &[Cue]) -> Vec<String> {
        let clients = clients(cues);
        for (client, number) in clients.iter().zip(1..=MOST_CONSOLES) {
            let is_free = desk.state().consoles.get(number - 1).map(|console| console.session.is_free());
            match is_free {
                None => desk.open(),
                Some(false) => desk.hang_up(number),
                Some(true) => {}
            }
            desk.rename(number, client);
        }
        clients
    }

    /// Goes on in consoles that [`Desk::assign`] gave these clients, whatever they are in the middle of. Waits move the
    /// clock. `onend` may be called at once, or from a drop, so it must not touch what holds the player.
    pub fn act(desk: &Desk, clients: Vec<String>, cues: Vec<Cue>, onend: Callback<Option<Trouble>>) -> Self {
        Self::begin(desk, clients, cues, Vec::new(), Manner { is_unseen: false, jumps: true }, onend)
    }

    /// The same, in consoles of its own that nobody sees.
    pub fn prepare(workspace: &Workspace, cues: Vec<Cue>, onend: Callback<Option<Trouble>>) -> Self {
        let (desk, clients) = (Desk::new(workspace.clone(), Callback::noop()), clients(&cues));
        desk.assign(&clients);
        Self::begin(&desk, clients, cues, Vec::new(), Manner { is_unseen: true, jumps: true }, onend)
    }

    fn begin(
        desk: &Desk,
        clients: Vec<String>,
        cues: Vec<Cue>,
        comments: Vec<Comment>,
        manner: Manner,
        onend: Callback<Option<Trouble>>,
    ) -> Self {
        let (workspace, stops) = (desk.state().workspace().clone(), desk.state().stops);
        let play = Rc::new_cyclic(|play: &Weak<_>| {
            let play = play.clone();
            RefCell::new(Play {
                desk: desk.clone(),
                clients,
                cues: cues.into(),
                comments: comments.into(),
                current: None,
                pause: None,
                stops,
                manner,
                onend,
                trouble: None,
                listener: Some(workspace.listen(move |_| go_on(&play))),
            })
        });
        go_on(&Rc::downgrade(&play));
        Self(play)
    }

    /// The cues that are still to come.
    pub fn remaining(&self) -> Ref<'_, VecDeque<Cue>> {
        Ref::map(self.0.borrow(), |play| &play.cues)
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        self.onend.emit(self.trouble.take());
    }
}

fn go_on(weak: &Weak<RefCell<Play>>) {
    let Some(play) = weak.upgrade() else { return };
    // Entering a line can itself make the workspace speak.
    let Ok(mut play) = play.try_borrow_mut() else { return };
    while play.pause.is_none() && play.is_due() {
        let Some(cue) = play.cues.pop_front() else { return play.end() };
        let number = play.console_of(&cue);
        play.comment(number, cue.line, matches!(cue.kind, CueKind::Enter(_)));
        match cue.kind {
            CueKind::Enter(line) => {
                play.current = Some((number, cue.line));
                let mut jobs = vec![Job::Line(line)];
                while !play.manner.is_unseen
                    && play.cues.len() > MOST_ONE_BY_ONE
                    && play.comments.front().is_none_or(|comment| comment.line > play.cues[0].line)
                    && let Some(Cue { kind: CueKind::Enter(line), .. }) = play
                        .cues
                        .pop_front_if(|next| next.client == cue.client && matches!(next.kind, CueKind::Enter(_)))
                {
                    jobs.push(Job::Line(line));
                }
                play.desk.enqueue(Some(number), jobs);
                continue;
            }
            CueKind::Close => play.desk.hang_up(number),
            CueKind::Wait(time) if play.manner.jumps => {
                let (workspace, change) = (play.desk.state().workspace().clone(), ClockChange::Advance(time.into()));
                workspace.send(&Request::Clock { id: workspace.next_id(), change: Some(change) });
            }
            CueKind::Wait(time) => {
                let notice = Text(play.desk.state().language).wait(&seconds(time));
                play.desk.enqueue(Some(number), vec![Job::Print(Body::Comment(notice))]);
                let weak = weak.clone();
                play.pause = Some(Timeout::new(time.min(i32::MAX as u32), move || {
                    let _pause = weak.upgrade().map(|play| play.borrow_mut().pause.take());
                    go_on(&weak);
                }));
            }
        }
        play.desk.record(cue);
    }
}

impl Play {
    fn console_of(&self, cue: &Cue) -> usize {
        self.clients.iter().position(|client| *client == cue.client).unwrap_or(0) + 1
    }

    /// Shows the comments up to a line.
    fn comment(&mut self, number: usize, until: usize, is_command: bool) {
        while let Some(Comment { line, text }) = self.comments.pop_front_if(|comment| comment.line <= until) {
            if line == until && is_command {
                self.desk.annotate(number, text);
            } else {
                self.desk.enqueue(Some(number), vec![Job::Print(Body::Comment(text))]);
            }
        }
    }

    fn is_due(&mut self) -> bool {
        let desk = self.desk.clone();
        let state = desk.state();
        let session = |number: usize| state.consoles.iter().find(|console| console.number == number);
        let session = |number| session(number).map(|console| &console.session);
        let has_crashed = self.current.is_some() && matches!(state.workspace().health(), Health::Crashed(_));
        if state.stops != self.stops || has_crashed {
            self.cues.clear();
            self.comments.clear();
        }
        if let Some((number, line)) = self.current
            && let Some(current) = session(number)
        {
            if current.is_waiting() && !current.status.blocked {
                return false;
            }
            self.current = None;
            if self.manner.is_unseen {
                let is_blocked = current.status.blocked;
                let error = current.scrollback.entries().find_map(|entry| error_in(entry.body.as_ref()?));
                let error = error.or(is_blocked.then_some(None));
                self.trouble = self.trouble.take().or(error.map(|error| Trouble { line, error }));
                drop(state);
                if is_blocked {
                    desk.hang_up(number);
                }
                desk.clear(number);
                return true;
            }
        }
        let next = self.cues.front().filter(|cue| matches!(cue.kind, CueKind::Enter(_)));
        !next.and_then(|cue| session(self.console_of(cue))).is_some_and(|session| session.is_waiting())
    }

    fn end(&mut self) {
        self.listener = None;
        let active = self.desk.state().active;
        self.comment(active, usize::MAX, false);
        if self.manner.is_unseen {
            (1..=self.clients.len()).for_each(|number| self.desk.hang_up(number));
        }
        std::mem::take(&mut self.onend).emit(self.trouble.take());
    }
}

fn seconds(milliseconds: u32) -> String {
    format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000).trim_end_matches('0').trim_end_matches('.').into()
}

fn error_in(body: &Body) -> Option<Option<String>> {
    match body {
        Body::Reply(reply) => {
            let reply = &reply.failure.as_ref()?.reply;
            let error = reply.items().iter().chain([reply]).find_map(|item| match item {
                Value::Error(text) => Some(String::from_utf8_lossy(text).into()),
                _ => None,
            });
            Some(error)
        }
        Body::Fault(_) | Body::Note(Note::BadCount | Note::Replaced(..)) => Some(None),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_clients_come_back_as_they_were_written() {
        let text = "bob> BLPOP q 0\n@wait 5\n> EVAL \"\n  return 1\" 0\n@close bob";
        let cues = for_several(text).unwrap();
        assert_eq!((write(&cues), clients(&cues)), (text.into(), vec![String::new(), "bob".into()]));
        assert_eq!(for_several("> SET a 1\nOK\n> GET a"), None);
    }
}
