//! Steps through a script. No command is ever taken back or run twice: to go back, a temporary workspace is replaced by
//! a new one, made from what the first began as, in which the script is played up to that point.

use super::clicker::Way;
use super::mode::Presenting;
use super::script::{Script, Step};
use crate::console::Desk;
use crate::console::play::{Cue, CueKind, Player};
use crate::spaces::{Opening, Space, Spaces};
use crate::transfer::Task;
use crate::workspace::Workspace;
use glasskey_protocol::transfer::{ExportOptions, Failure, Format, ImportOptions};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

/// Up to this many, a player enters its cues one by one, so that each counts as one use of a console.
const MOST_AT_ONCE: usize = 50;

/// What a temporary workspace began as. It has the seed and the clock too, so a replay draws the same skiplist.
#[derive(Clone)]
pub struct Origin {
    file: File,
    label: String,
}

impl Origin {
    pub async fn of(workspace: &Workspace, label: &str, task: &Task) -> Result<Self, Failure> {
        let (file, _) = task.export(workspace, ExportOptions { format: Format::Container, public: false }).await?;
        Ok(Self { file, label: label.into() })
    }

    pub async fn open(&self, spaces: &Spaces, task: &Task) -> Result<Space, Failure> {
        let (space, options) =
            (spaces.open_temporary(&self.label), ImportOptions { replace: true, ..Default::default() });
        let filled = task.import(&space.workspace, std::slice::from_ref(&self.file), options).await;
        filled.inspect_err(|_| spaces.discard(&space))?;
        Ok(space)
    }
}

/// A script, and the one workspace that it is for.
pub struct Talk {
    pub script: Rc<Script>,
    pub workspace: Workspace,
    /// None in the visitor's own workspace.
    pub origin: Option<Origin>,
    /// How many steps have been asked for.
    pub taken: Cell<usize>,
}

/// Why a press did nothing.
#[derive(Clone)]
pub enum Refusal {
    /// The command ran in the visitor's own workspace.
    Lasting,
    /// Commands that are not the script's would be lost. A second press goes back all the same.
    Typed,
    /// The next command is for a console that is blocked.
    Blocked,
    Failed(Failure),
}

/// A talk under way in the consoles.
pub struct Delivery {
    pub talk: Rc<Talk>,
    pub refusal: RefCell<Option<Refusal>>,
    desk: Desk,
    spaces: Spaces,
    presenting: Presenting,
    update: UseForceUpdateHandle,
    /// How many steps have been given to a player.
    played: Cell<usize>,
    player: RefCell<Option<Player>>,
    /// What [`Delivery::uses`] comes to if only the script has used the consoles.
    own_uses: Cell<usize>,
    is_rewinding: Cell<bool>,
}

fn is_entered(kind: &CueKind) -> bool {
    matches!(kind, CueKind::Enter(_))
}

impl Delivery {
    pub fn new(
        talk: Rc<Talk>,
        desk: Desk,
        spaces: Spaces,
        presenting: Presenting,
        update: UseForceUpdateHandle,
    ) -> Self {
        let (refusal, played, player, own_uses, is_rewinding) = Default::default();
        Self { talk, refusal, desk, spaces, presenting, update, played, player, own_uses, is_rewinding }
    }

    pub fn begin(self: &Rc<Self>) {
        if !self.talk.script.clients.is_empty() {
            self.desk.assign(&self.talk.script.clients);
        }
        self.own_uses.set(self.uses());
        self.play();
    }

    fn uses(&self) -> usize {
        self.desk.state().consoles.iter().map(|console| console.uses as usize).sum()
    }

    fn has_typed(&self) -> bool {
        let to_come = |player: &Player| player.remaining().iter().filter(|cue| is_entered(&cue.kind)).count();
        self.uses() + self.player.borrow().as_ref().map_or(0, to_come) != self.own_uses.get()
    }

    pub fn is_busy(&self) -> bool {
        self.is_rewinding.get() || self.player.borrow().is_some()
    }

    fn is_blocked(&self, step: Option<&Step>) -> bool {
        let Some(Step::Cue(Cue { client, kind: CueKind::Enter(_), .. })) = step else { return false };
        let number = self.talk.script.clients.iter().position(|own| own == client).unwrap_or(0) + 1;
        !self.is_busy() && self.desk.state().consoles.iter().any(|it| it.number == number && it.session.status.blocked)
    }

    pub fn step(self: &Rc<Self>, way: Way) {
        let (Talk { script, taken, origin, .. }, refusal) = (&*self.talk, self.refusal.take());
        match (way, taken.get().checked_sub(1)) {
            (Way::On, _) if self.is_blocked(script.steps.get(taken.get())) => {
                self.refusal.replace(Some(Refusal::Blocked));
            }
            (Way::On, _) => {
                taken.set(script.steps.len().min(taken.get() + 1));
                self.play();
            }
            (Way::Back, None) => {}
            (Way::Back, Some(last)) if self.is_rewinding.get() => taken.set(last),
            (Way::Back, Some(last)) if last >= self.played.get() || matches!(script.steps[last], Step::Caption(_)) => {
                taken.set(last);
                self.played.update(|played| played.min(last));
            }
            (Way::Back, Some(last)) => match origin {
                None => _ = self.refusal.replace(Some(Refusal::Lasting)),
                Some(_) if self.has_typed() && !matches!(refusal, Some(Refusal::Typed)) => {
                    self.refusal.replace(Some(Refusal::Typed));
                }
                Some(origin) => {
                    taken.set(last);
                    self.is_rewinding.set(true);
                    spawn_local(self.clone().rewind(origin.clone()));
                }
            },
        }
        self.update.force_update();
    }

    /// Gives a player the steps that have been asked for, unless one is at work.
    fn play(self: &Rc<Self>) {
        let (from, script) = (self.played.get(), &self.talk.script);
        let to = self.talk.taken.get().min(from + MOST_AT_ONCE);
        if self.is_busy() || from >= to {
            return;
        }
        // The presenter may have closed a client's console.
        for (client, number) in script.clients.iter().zip(1..) {
            if self.desk.state().consoles.iter().all(|console| console.number != number) {
                self.desk.open();
                self.desk.rename(number, client);
            }
        }
        let cues = script.steps[from..to].iter().filter_map(|step| match step {
            Step::Cue(cue) => Some(cue.clone()),
            Step::Caption(_) => None,
        });
        let cues: Vec<_> = cues.collect();
        self.played.set(to);
        self.own_uses.update(|uses| uses + cues.iter().filter(|cue| is_entered(&cue.kind)).count());
        let delivery = Rc::downgrade(self);
        let onend = Callback::from(move |_| {
            let delivery = delivery.clone();
            spawn_local(async move {
                let Some(delivery) = delivery.upgrade() else { return };
                delivery.player.take();
                delivery.play();
                delivery.update.force_update();
            });
        });
        let player = Player::act(&self.desk, script.clients.clone(), cues, onend);
        self.player.replace(Some(player));
    }

    fn is_current(&self) -> bool {
        self.presenting.talk().is_some_and(|talk| Rc::ptr_eq(&talk, &self.talk))
    }

    async fn rewind(self: Rc<Self>, origin: Origin) {
        match origin.open(&self.spaces, &Task::default()).await {
            Ok(space) if self.is_current() => {
                let (script, taken) = (self.talk.script.clone(), self.talk.taken.clone());
                self.presenting.set_talk(Some(Talk {
                    script,
                    workspace: space.workspace.clone(),
                    origin: Some(origin),
                    taken,
                }));
                let draft = self.spaces.prompt().map(|prompt| prompt.value()).unwrap_or_default();
                self.spaces.enter(space, Opening { draft, ..Opening::default() });
            }
            Ok(space) => self.spaces.discard(&space),
            Err(failure) => {
                self.talk.taken.set(self.played.get());
                self.is_rewinding.set(false);
                self.refusal.replace(Some(Refusal::Failed(failure)));
                self.update.force_update();
            }
        }
    }

    /// So that its steps are not played again if its workspace comes back on show.
    pub fn forget(&self) {
        if self.is_current() {
            self.presenting.set_talk(None);
        }
    }

    /// A temporary workspace is left only if the script could make it again.
    pub fn end(&self) {
        self.forget();
        if self.talk.origin.is_some() && !self.has_typed() {
            self.spaces.abandon();
        }
        self.player.take();
    }
}
