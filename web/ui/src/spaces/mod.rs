//! Which workspace is on show, and the way to others.
//!
//! To bring data in, open a [`Space`] with [`Spaces::open_saved`] or [`Spaces::open_temporary`], fill its workspace,
//! and then either [`Spaces::show`] it or [`Spaces::discard`] it.

mod banner;
mod catalog;
mod dialogs;
mod manage;
mod menu;
pub mod name;
mod opening;
mod switching;

pub use banner::Banner;
pub use dialogs::Dialogs;
pub use menu::WorkspaceMenu;
pub use opening::{LinkSource, OpenLesson, Opening};

use crate::selection::Selection;
use crate::workspace::{Health, Workspace};
use catalog::{Catalog, settled};
use glasskey_protocol::message::{Eviction, Open, Storage};
use js_sys::{Function, JsString};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

/// An open workspace.
#[derive(Clone, PartialEq)]
pub struct Space {
    pub workspace: Workspace,
    /// What a temporary one is called.
    pub label: Option<AttrValue>,
    /// The address's fragment, if it was opened from a shared link or for a lesson.
    pub link: Option<AttrValue>,
}

impl Space {
    /// What the visitor knows it as.
    pub fn title(&self) -> Option<String> {
        self.workspace.name().map(name::shown).or_else(|| self.label.as_deref().map(String::from))
    }

    /// Whether another tab has deleted or renamed it.
    fn is_gone(&self) -> bool {
        matches!(self.workspace.eviction(), Some(Eviction::Deleted | Eviction::Renamed { .. }))
    }
}

/// One showing of a workspace: its consoles, selection and views last as long as this does.
#[derive(PartialEq)]
pub struct Visit {
    /// From 0.
    pub number: u32,
    pub space: Space,
    pub opening: Opening,
    /// As it is now.
    pub selection: RefCell<Selection>,
    /// Whether it is temporary and has been written to.
    edited: Cell<bool>,
}

impl Visit {
    fn new(number: u32, space: Space, opening: Opening) -> Rc<Self> {
        Rc::new(Self { number, space, opening, selection: RefCell::default(), edited: Cell::new(false) })
    }
}

/// The dialog that is open.
#[derive(Clone, PartialEq)]
pub enum Ask {
    Import,
    Export,
    Create,
    Rename,
    Duplicate,
    /// Duplicates what is sound of a damaged workspace.
    Recover,
    /// Saves the temporary workspace at once, under a name like its label.
    Keep,
    KeepAs,
    Delete {
        name: String,
        size: Option<u64>,
    },
    Reset,
    /// What to do with the changes to a temporary workspace.
    Leave,
    /// A shared link is being opened.
    Link(LinkSource),
    /// Something could not be done, for this reason.
    Failed(String),
}

/// What was just done, where nothing else would show it.
#[derive(Clone)]
enum Note {
    Reset,
    /// The store takes no change, so the reset is in memory only.
    ResetForNow,
    Kept(String),
    Deleted(String),
    Renamed(String),
}

struct State {
    visit: Rc<Visit>,
    /// Where a temporary workspace leads back to. It stays open meanwhile, as it may be in memory only.
    home: Option<Space>,
    asked: Option<Ask>,
    /// What waits for the answer to [`Ask::Leave`].
    next: Option<(Space, Opening)>,
    note: Option<Note>,
    revision: u32,
    render: Callback<()>,
}

struct Shared {
    open_port: Function,
    /// None in another site's page, whose other workspaces are not ours to touch.
    catalog: Option<Catalog>,
    root: NodeRef,
    /// Whether the visitor has written to a workspace that the browser will not store. It stays open until the tab ends.
    has_unsaved: Cell<bool>,
    state: RefCell<State>,
}

/// A context that outlasts every switch. Components that use it are drawn again when it changes.
#[derive(Clone)]
pub struct Spaces {
    shared: Rc<Shared>,
    revision: u32,
}

impl PartialEq for Spaces {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shared, &other.shared) && self.revision == other.revision
    }
}

#[hook]
pub fn use_spaces() -> Spaces {
    use_context().expect("the shell provides the workspaces")
}

impl Spaces {
    /// `catalog` is an object only on our own site.
    pub(crate) fn new(open_port: Function, catalog: &JsValue, name: Option<String>, opening: Opening) -> Self {
        let workspace = Workspace::open(open_port.clone(), Open { name, ..Open::default() });
        let visit = Visit::new(0, Space { workspace, label: None, link: None }, opening);
        let state =
            State { visit, home: None, asked: None, next: None, note: None, revision: 0, render: Callback::noop() }
                .into();
        let catalog = catalog.is_object().then(|| catalog.clone().unchecked_into());
        Self {
            shared: Rc::new(Shared {
                open_port,
                catalog,
                root: NodeRef::default(),
                has_unsaved: Cell::new(false),
                state,
            }),
            revision: 0,
        }
    }

    /// The value to provide as the context, now and after each call of `render`.
    pub(crate) fn watched(&self, render: Callback<()>) -> Self {
        let mut state = self.shared.state.borrow_mut();
        state.render = render;
        Self { shared: self.shared.clone(), revision: state.revision }
    }

    fn change(&self, change: &mut dyn FnMut(&mut State)) {
        let mut state = self.shared.state.borrow_mut();
        change(&mut state);
        state.revision = state.revision.wrapping_add(1);
        let render = state.render.clone();
        drop(state);
        render.emit(());
    }

    pub(crate) fn close(&self) {
        self.current().workspace.close();
        self.shared.state.borrow().home.iter().for_each(|home| home.workspace.close());
    }

    /// For the root element.
    pub(crate) fn root(&self) -> NodeRef {
        self.shared.root.clone()
    }

    pub fn visit(&self) -> Rc<Visit> {
        self.shared.state.borrow().visit.clone()
    }

    pub fn current(&self) -> Space {
        self.visit().space.clone()
    }

    pub fn asked(&self) -> Option<Ask> {
        self.shared.state.borrow().asked.clone()
    }

    /// Opens a dialog, or closes it.
    pub fn ask(&self, mut ask: Option<Ask>) {
        self.change(&mut |state| state.asked = ask.take());
    }

    pub fn asking(&self, ask: Ask) -> Callback<MouseEvent> {
        let spaces = self.clone();
        Callback::from(move |_| spaces.ask(Some(ask.clone())))
    }

    fn note(&self) -> Option<Note> {
        self.shared.state.borrow().note.clone()
    }

    fn tell(&self, mut note: Option<Note>) {
        self.change(&mut |state| state.note = note.take());
    }

    /// Whether this is our own page, rather than a part of another site's.
    pub fn is_site(&self) -> bool {
        self.shared.catalog.is_some()
    }

    /// Whether there can be new saved workspaces: not in another site's page, nor where the browser denies storage.
    pub fn can_save(&self) -> bool {
        let state = self.shared.state.borrow();
        let health = state.home.as_ref().unwrap_or(&state.visit.space).workspace.health();
        self.is_site() && !matches!(health, Health::Open(Storage::Denied { .. }))
    }

    fn catalog(&self) -> Result<&Catalog, String> {
        self.shared.catalog.as_ref().ok_or_else(|| "this page has one workspace only".into())
    }

    fn open(&self, name: Option<String>, label: Option<AttrValue>) -> Space {
        let workspace = Workspace::open(self.shared.open_port.clone(), Open { name, ..Open::default() });
        Space { workspace, label, link: None }
    }

    /// Opens an empty workspace in memory.
    pub fn open_temporary(&self, label: &str) -> Space {
        self.open(None, Some(label.to_owned().into()))
    }

    /// The same, with the chance of everyone else who uses this seed.
    pub fn open_seeded(&self, label: &str, seed: u32) -> Space {
        let workspace = Workspace::open(self.shared.open_port.clone(), Open { seed: Some(seed), ..Open::default() });
        Space { workspace, label: Some(label.to_owned().into()), link: None }
    }

    /// Opens an empty saved workspace under a free name like `suggestion`. It is in no list until it is shown, and is
    /// cleared away if the tab ends first. Call it on a gesture: it also asks the browser never to evict the data.
    pub fn open_saved(&self, suggestion: &str, then: Callback<Result<Space, String>>) {
        let (spaces, suggestion) = (self.clone(), suggestion.to_owned());
        spawn_local(async move { then.emit(spaces.reserve_like(&suggestion).await) });
    }

    async fn reserve_like(&self, suggestion: &str) -> Result<Space, String> {
        let (suggestion, mut number) = (composed(suggestion), 1);
        loop {
            match self.reserve(name::numbered(&suggestion, number)).await? {
                Some(space) => return Ok(space),
                None => number += 1,
            }
        }
    }

    /// None if the name is taken.
    async fn reserve(&self, name: String) -> Result<Option<Space>, String> {
        let catalog = self.catalog()?;
        let free = settled(catalog.reserve(&name)).await?.is_truthy();
        Ok(free.then(|| {
            _ = catalog.persist(false);
            self.open(Some(name), None)
        }))
    }

    /// Closes a workspace that was never shown, and leaves nothing of it.
    pub fn discard(&self, space: &Space) {
        space.workspace.close();
        if let (Ok(catalog), Some(name)) = (self.catalog(), space.workspace.name()) {
            _ = catalog.abandon(name);
        }
    }

    /// Puts a new workspace in the list, if it is saved, and on show. The one before is closed once it is saved;
    /// if that would lose changes, the visitor is asked first.
    /// Until this returns, the workspace would not outlast the tab. After a failure nothing is left of it.
    pub async fn show(&self, space: Space, opening: Opening) -> Result<(), String> {
        self.finish(&space).await.inspect_err(|_| self.discard(&space))?;
        self.leave_for(space, opening);
        Ok(())
    }

    pub(crate) fn prompt(&self) -> Option<HtmlTextAreaElement> {
        Some(self.shared.root.cast::<Element>()?.query_selector(".gk-active textarea").ok()??.unchecked_into())
    }
}

/// In Unicode's composed form, so that names that are the same text are the same name.
fn composed(text: &str) -> String {
    JsString::from(text).normalize("NFC").into()
}
