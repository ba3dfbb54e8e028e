//! The examples that share a workspace: which of them have run, and all that they have done to it.

use super::{Options, earlier};
use crate::console::play::Cue;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use yew::Callback;

#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    Unrun,
    /// One below it is waiting for it to run.
    Asked,
    Running,
    Done,
}

#[derive(Default)]
struct Company {
    number: u32,
    members: RefCell<Vec<Weak<Member>>>,
    /// Each cue, after the number of the member that entered it.
    log: RefCell<Vec<(u32, Cue)>>,
    /// The hidden commands that the data has had.
    setups: RefCell<Vec<Vec<Cue>>>,
    revision: Cell<u32>,
}

thread_local! {
    static COMPANIES: RefCell<Vec<Weak<Company>>> = RefCell::default();
}

pub struct Member {
    pub turn: Cell<Turn>,
    /// What its Run would enter.
    pub cues: RefCell<Vec<Cue>>,
    options: Rc<Options>,
    company: Rc<Company>,
    update: Callback<()>,
}

impl Drop for Member {
    fn drop(&mut self) {
        self.company.members.borrow_mut().retain(|member| member.strong_count() > 0);
        self.announce();
    }
}

impl Member {
    pub fn join(options: Rc<Options>, update: Callback<()>) -> Rc<Self> {
        let company = COMPANIES.with_borrow_mut(|all| {
            all.retain(|company| company.strong_count() > 0);
            all.iter().filter_map(Weak::upgrade).find(|company| company.number == options.company).unwrap_or_else(
                || {
                    let company = Rc::new(Company { number: options.company, ..Company::default() });
                    all.push(Rc::downgrade(&company));
                    company
                },
            )
        });
        let turn = Cell::new(if options.is_used { Turn::Done } else { Turn::Unrun });
        let member = Rc::new(Self { turn, cues: RefCell::default(), options, company, update });
        member.company.members.borrow_mut().push(Rc::downgrade(&member));
        member
    }

    fn all(&self) -> Vec<Rc<Member>> {
        self.company.members.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// In the page's order.
    fn above(&self) -> Vec<Rc<Member>> {
        let all = self.all();
        let find = |number: &u32| all.iter().find(|member| member.options.member == *number).cloned();
        self.options.above.iter().filter_map(find).collect()
    }

    /// Lets all of them look again.
    pub fn announce(&self) {
        self.company.revision.update(|revision| revision.wrapping_add(1));
        self.all().iter().for_each(|member| member.update.emit(()));
    }

    pub fn revision(&self) -> u32 {
        self.company.revision.get()
    }

    /// Whether all above it have run. The first that has not is asked to.
    pub fn is_next(&self) -> bool {
        let Some(first) = self.above().into_iter().find(|member| member.turn.get() != Turn::Done) else { return true };
        if first.turn.get() == Turn::Unrun {
            first.turn.set(Turn::Asked);
            first.update.emit(());
        }
        false
    }

    pub fn finish(&self) {
        if self.turn.replace(Turn::Done) != Turn::Done {
            self.announce();
        }
    }

    pub fn note(&self, cues: &[Cue]) {
        self.company.log.borrow_mut().extend(cues.iter().map(|cue| (self.options.member, cue.clone())));
        if !cues.is_empty() && self.turn.get() != Turn::Running {
            self.announce();
        }
    }

    pub fn has_had(&self, setup: &[Cue]) -> bool {
        setup.is_empty() || self.company.setups.borrow().iter().any(|had| had == setup)
    }

    pub fn note_setup(&self, setup: &[Cue]) {
        if !self.has_had(setup) {
            self.company.setups.borrow_mut().push(setup.into());
            self.note(setup);
        }
    }

    /// The data has been deleted.
    pub fn forget(&self) {
        self.company.log.take();
        self.company.setups.take();
        self.all().iter().for_each(|member| member.turn.set(Turn::Unrun));
        self.announce();
    }

    /// What has been entered, with what a Run would enter above if `runs`: up to the last of another's, and after it.
    pub fn history(&self, runs: bool) -> (Vec<Cue>, Vec<Cue>) {
        let mut log = self.company.log.borrow().clone();
        for member in
            self.above().iter().filter(|member| runs && matches!(member.turn.get(), Turn::Unrun | Turn::Asked))
        {
            log.extend(member.cues.borrow().iter().map(|cue| (member.options.member, cue.clone())));
        }
        let log = earlier::on_one_connection(log, self.options.member);
        let others = log.iter().rposition(|(member, _)| *member != self.options.member).map_or(0, |last| last + 1);
        let mut before: Vec<_> = log.into_iter().map(|(_, cue)| cue).collect();
        let own = before.split_off(others);
        (before, own)
    }
}
