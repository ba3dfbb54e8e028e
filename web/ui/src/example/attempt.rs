//! One go at an example: a port to its workspace, the consoles, and the set-up that comes before anything is entered.

use super::table::Borrower;
use super::{Options, earlier};
use crate::console::cues::Fault;
use crate::console::play::{Cue, CueKind, Player, Trouble, clients};
use crate::console::{Desk, Embedding, Found, Job};
use crate::selection::Select;
use crate::workspace::{Health, Listener, Workspace};
use glasskey_protocol::message::{Event, Focus, Open, Request, Storage};
use glasskey_protocol::{repeat, words};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use yew::Callback;

/// What becomes of data that the workspace has already.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    First,
    /// It has been set up already.
    Keeping,
    Erasing,
}

/// What the consoles tell the panels.
#[derive(Default)]
pub struct Following {
    pub select: RefCell<Callback<Select>>,
    /// The last command on a key of each group, oldest first.
    pub latest: RefCell<Vec<Focus>>,
}

/// How a play ended, once it has.
type End = Rc<Cell<Option<Option<Trouble>>>>;

enum Setup {
    Due,
    /// Finding out whether it has been run before.
    Probing(Desk, Rc<Cell<Option<bool>>>),
    Playing {
        _player: Player,
        end: End,
    },
    /// The blocks above it are being run.
    Replaying {
        _player: Player,
        end: End,
    },
    Done,
}

pub struct Attempt {
    pub workspace: Workspace,
    pub desk: Desk,
    pub following: Rc<Following>,
    pub borrower: Borrower,
    /// The example's own commands, once they have been run.
    pub player: Option<Player>,
    pub setup_fault: Option<Fault>,
    /// How many cues that player began with.
    pub played: usize,
    /// The clients of the blocks above it, some of which may still be waiting.
    pub earlier: Option<Desk>,
    pub start: Start,
    /// How much of what was entered its company has been told of. None before the set-up.
    pub noted: Option<usize>,
    setup: Setup,
    update: Callback<()>,
    _listener: Listener,
}

impl Drop for Attempt {
    fn drop(&mut self) {
        self.workspace.close();
    }
}

fn follower(following: &Rc<Following>) -> Callback<Select> {
    let following = following.clone();
    Callback::from(move |select| {
        if let Select::Follow(focus @ Focus { key: Some(_), .. }) = &select {
            let mut latest = following.latest.borrow_mut();
            latest.retain(|earlier| earlier.group != focus.group);
            latest.push(focus.clone());
        }
        following.select.borrow().emit(select);
    })
}

/// Fixed, so that all who read a page see the same, there and in the playground.
pub const SEED: u32 = 0;

impl Attempt {
    pub fn new(options: &Options, start: Start, update: Callback<()>) -> Self {
        let workspace =
            Workspace::open(options.open_port.clone().unchecked_into(), Open { seed: Some(SEED), ..Open::default() });
        if start == Start::Erasing {
            workspace.send(&Request::ResetSettings);
        }
        let following = Rc::default();
        let embedding = Embedding { is_held: true, onenter: update.clone(), ..Embedding::default() };
        let desk = Desk::for_example(workspace.clone(), follower(&following), embedding);
        if options.panels.iter().any(|panel| panel == "console") {
            desk.open();
            desk.activate(1);
        }
        let changed = update.clone();
        let _listener = workspace.listen(move |event| {
            let has_blocked = matches!(event, Event::Output { status: Some(status), .. } if status.blocked);
            if has_blocked || matches!(event, Event::Storage(_) | Event::Interrupted { .. } | Event::Crashed { .. }) {
                changed.emit(());
            }
        });
        let borrower = Borrower::new(update.clone());
        let setup = Setup::Due;
        Self {
            workspace,
            desk,
            following,
            borrower,
            player: None,
            played: 0,
            earlier: None,
            noted: None,
            setup_fault: None,
            start,
            setup,
            update,
            _listener,
        }
    }

    /// Whether its data outlasts it, in storage.
    pub fn is_saved(&self) -> bool {
        !matches!(self.workspace.health(), Health::Open(Storage::Memory | Storage::Denied { .. }) | Health::Crashed(_))
    }

    /// Takes the set-up as far as it can go now, and returns whether it is over. `settings` are always run.
    pub fn set_up(&mut self, settings: &[Cue], cues: &[Cue], above: &[Cue]) -> bool {
        let hidden = || Desk::for_example(self.workspace.clone(), follower(&self.following), Embedding::default());
        let (desk, cues) = match &self.setup {
            Setup::Done => return true,
            Setup::Due if !matches!(self.workspace.health(), Health::Open(_)) => return false,
            Setup::Due if self.start == Start::Keeping => (hidden(), &[][..]),
            Setup::Due => {
                let has_data = self.start == Start::First && self.is_saved();
                let keys: Vec<_> = cues.iter().filter(|_| has_data).filter_map(first_argument).collect();
                if !keys.is_empty() {
                    self.setup = self.probe(hidden(), keys);
                    return false;
                }
                (hidden(), cues)
            }
            Setup::Probing(desk, found) => match found.get() {
                None => return false,
                Some(any) => (desk.clone(), if any { &[] } else { cues }),
            },
            Setup::Playing { end, .. } => {
                let Some(trouble) = end.take() else { return false };
                self.setup_fault = trouble.map(Fault::from);
                if above.is_empty() {
                    return self.finish();
                }
                let (desk, cues, (end, onend)) = (hidden(), earlier::joined(above, &[]), self.ending());
                let clients = clients(&cues);
                desk.assign(&clients);
                self.setup = Setup::Replaying { _player: Player::act(&desk, clients, cues, onend), end };
                self.earlier = Some(desk);
                return false;
            }
            Setup::Replaying { end, .. } => return end.take().is_some() && self.finish(),
        };
        let erase = (self.start == Start::Erasing).then(|| unwritten("FLUSHALL".into()));
        let cues = erase.iter().chain(settings).chain(cues).cloned().collect();
        let (end, onend) = self.ending();
        self.setup = Setup::Playing { _player: Player::start(&desk, cues, true, onend), end };
        false
    }

    fn finish(&mut self) -> bool {
        self.setup = Setup::Done;
        self.desk.release();
        true
    }

    /// Whether its play can go no further until someone else unblocks a client.
    pub fn is_held_up(&self) -> bool {
        let Some(player) = &self.player else { return false };
        let (state, remaining) = (self.desk.state(), player.remaining());
        let is_blocked = |cue: &Cue| {
            let mut blocked = state.consoles.iter().filter(|console| console.session.status.blocked);
            matches!(cue.kind, CueKind::Enter(_)) && blocked.any(|console| console.given_name == cue.client)
        };
        remaining.front().is_some_and(is_blocked)
    }

    fn ending(&self) -> (End, Callback<Option<Trouble>>) {
        let (end, update) = (Rc::new(Cell::new(None)), self.update.clone());
        let ended = end.clone();
        let onend = Callback::from(move |trouble| {
            ended.set(Some(trouble));
            update.emit(());
        });
        (end, onend)
    }

    /// A set-up must not run over what the reader has since done with its keys.
    fn probe(&self, desk: Desk, keys: Vec<String>) -> Setup {
        let found = Rc::new(Cell::new(None));
        let answer = Answer(found.clone(), self.update.clone());
        desk.run(vec![Job::Exists(keys, Callback::from(move |Found { any, .. }| answer.give(any)))]);
        Setup::Probing(desk, found)
    }
}

/// A probe that is refused, as it is behind a password, is dropped unanswered. The data is then left alone.
struct Answer(Rc<Cell<Option<bool>>>, Callback<()>);

impl Answer {
    fn give(&self, any: bool) {
        self.0.set(self.0.get().or(Some(any)));
        self.1.emit(());
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        self.give(true);
    }
}

/// A command that is not in the page's text.
pub fn unwritten(line: String) -> Cue {
    Cue { client: String::new(), line: 0, kind: CueKind::Enter(line) }
}

fn first_argument(cue: &Cue) -> Option<String> {
    let CueKind::Enter(line) = &cue.kind else { return None };
    let key = words::arguments(repeat::command(line).as_bytes()).ok()?.into_iter().nth(1)?;
    Some(String::from_utf8(key).ok()?.replace("{i}", "1"))
}
