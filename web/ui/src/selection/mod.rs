//! What the inspector follows, shared by the consoles and the key browser.

pub mod viewpoint;

pub use viewpoint::{Pose, Viewpoint};

use crate::i18n::Language;
use crate::timer::after;
use glasskey_protocol::Bytes;
use glasskey_protocol::message::Focus;
use glasskey_protocol::view::MemoryQuery;
use gloo_render::request_animation_frame;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Key {
        db: u32,
        key: Bytes,
    },
    PubSub,
    /// A [`Tab`], by name. Once picked by hand, it stays in front while commands run.
    Tab(&'static str),
}

/// A view of the whole server, beside those of a key and of Pub/Sub.
pub struct Tab {
    /// What [`Target::Tab`] and links call it.
    pub name: &'static str,
    pub label: fn(Language) -> &'static str,
    /// Given the width that it may take.
    pub content: fn(i32) -> Html,
}

/// The name of the tab that SCAN brings up.
pub const KEYSPACE: &str = "keyspace";

/// Where the memory view is looking. It outlives the view, so that a visit to a key does not lose the place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    pub query: MemoryQuery,
    /// The console's database when the view last followed it.
    pub followed: u32,
}

/// The command that touched the target, by its name and group in the command table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cause {
    pub command: String,
    pub group: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub target: Option<Target>,
    /// The key that was last the target, or would have been but for a tab in front.
    pub last_key: Option<Target>,
    /// None when the target was picked by hand.
    pub cause: Option<Cause>,
    /// A program led here, so the next may lead on.
    pub is_led: bool,
    /// The active console's database.
    pub db: u32,
    /// Counts picks by hand. Where the panes are tabs, each one brings the inspector forward.
    pub picks: u32,
    /// Counts the commands followed, so that one run twice is followed twice.
    pub follows: u32,
    /// Where in a key the inspector is looking. It moves in place, since nothing else is drawn from it.
    pub viewpoint: Rc<RefCell<Viewpoint>>,
    /// The same for the memory view.
    pub survey: Rc<RefCell<Survey>>,
    /// A command that is about to be followed, unless something is picked first.
    pub heard: Rc<RefCell<Option<Focus>>>,
}

impl Selection {
    /// A tab that gives way to the first command on a key.
    pub fn passing(tab: &Tab) -> Self {
        Self { target: Some(Target::Tab(tab.name)), cause: Some(Cause::default()), ..Self::default() }
    }
}

pub enum Select {
    /// A console ran a command.
    Follow(Focus),
    /// A program ran one. It takes the visitor from something else only if they have `asked` to follow programs.
    Program { focus: Focus, asked: bool },
    /// The visitor chose something to look at.
    Pick(Target),
    /// The visitor went back to the last key, if there is one.
    Back,
    /// The active console is in this database.
    Database(u32),
}

impl Reducible for Selection {
    type Action = Select;

    fn reduce(self: Rc<Self>, action: Select) -> Rc<Self> {
        let mut next = (*self).clone();
        if let Some(key @ Target::Key { .. }) = &self.target {
            next.last_key = Some(key.clone());
        }
        next.is_led &= matches!(action, Select::Database(_));
        match action {
            Select::Program { focus, asked } if asked || self.is_led || self.target.is_none() => {
                next = (*self.reduce(Select::Follow(focus))).clone();
                next.is_led = next.cause.is_some();
            }
            Select::Program { .. } => return self,
            Select::Follow(Focus { db, key, .. })
                if matches!(self.target, Some(Target::Tab(_))) && self.cause.is_none() =>
            {
                next.last_key = key.map(|key| Target::Key { db, key }).or(next.last_key);
            }
            Select::Back => {
                (next.target, next.cause, next.picks) = (next.last_key.clone(), None, next.picks.wrapping_add(1))
            }
            Select::Follow(Focus { command, group, db, key }) => {
                let keyless = if command == "scan" { Target::Tab(KEYSPACE) } else { Target::PubSub };
                next.target = Some(key.map_or(keyless, |key| Target::Key { db, key }));
                next.cause = Some(Cause { command, group });
                next.follows = next.follows.wrapping_add(1);
            }
            Select::Pick(target) => {
                next.heard.take();
                next.target = Some(target);
                next.cause = None;
                next.picks = next.picks.wrapping_add(1);
            }
            Select::Database(db) => next.db = db,
        }
        Rc::new(next)
    }
}

/// For the consoles. A command is followed once its reply has been painted: moving the tree and the inspector first
/// would hold that frame back.
pub fn after_the_reply(selection: &UseReducerHandle<Selection>) -> Callback<Select> {
    let (select, heard, frame) = (selection.dispatcher(), selection.heard.clone(), Cell::new(None));
    let viewpoint = selection.viewpoint.clone();
    Callback::from(move |action| {
        let Select::Follow(focus) = action else { return select.dispatch(action) };
        // A link's pose that has not been drawn yet is meant for the key as it came, not for this command.
        viewpoint.borrow_mut().pose.turn.get_or_insert(0);
        heard.replace(Some(focus));
        let (select, heard) = (select.clone(), heard.clone());
        let follow = move || heard.take().into_iter().for_each(|focus| select.dispatch(Select::Follow(focus)));
        frame.set(Some(request_animation_frame(move |_| after(0, follow))));
    })
}

/// Read it as a [`Selection`]; change it with `dispatch(Select::Pick(..))`.
#[hook]
pub fn use_selection() -> UseReducerHandle<Selection> {
    use_context().expect("the shell provides the selection")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_stays_in_front_until_the_visitor_leaves() {
        let key = Bytes::from("k");
        let focus = Focus { command: "get".into(), group: "string".into(), db: 2, key: Some(key.clone()) };
        let tab = Rc::new(Selection::default()).reduce(Select::Pick(Target::Tab("memory")));
        assert_eq!(tab.clone().reduce(Select::Back).target, None);
        let after = tab.reduce(Select::Follow(focus));
        assert_eq!(after.target, Some(Target::Tab("memory")));
        assert_eq!(after.reduce(Select::Back).target, Some(Target::Key { db: 2, key }));
    }

    #[test]
    fn programs_lead_only_a_visitor_who_is_idle_or_has_asked() {
        let target = |key: &str| Target::Key { db: 0, key: Bytes::from(key) };
        let program = |key: &str, asked| Select::Program {
            focus: Focus { command: "get".into(), group: "string".into(), db: 0, key: Some(Bytes::from(key)) },
            asked,
        };
        let led = Rc::new(Selection::default()).reduce(program("a", false)).reduce(program("b", false));
        assert_eq!(led.target, Some(target("b")));
        let picked = led.reduce(Select::Pick(target("mine"))).reduce(program("c", false));
        assert_eq!(picked.target, Some(target("mine")));
        assert_eq!(picked.reduce(program("d", true)).target, Some(target("d")));
    }

    #[test]
    fn scan_brings_up_the_keyspace_until_the_next_command_on_a_key() {
        let follow =
            |command: &str, key| Select::Follow(Focus { command: command.into(), group: String::new(), db: 0, key });
        let (key, keyspace) = (Bytes::from("k"), Target::Tab(KEYSPACE));
        let scanned = Rc::new(Selection::default()).reduce(follow("scan", None));
        assert_eq!(scanned.target, Some(keyspace.clone()));
        let picked = scanned.clone().reduce(Select::Pick(keyspace.clone()));
        assert_eq!(picked.reduce(follow("scan", None)).reduce(follow("get", Some(key.clone()))).target, Some(keyspace));
        assert_eq!(scanned.reduce(follow("get", Some(key.clone()))).target, Some(Target::Key { db: 0, key }));
    }
}
