//! The command table, which one of a page's examples asks its engine for and all of them use.

use crate::commands::{Catalog, Table};
use crate::workspace::{Health, Listener, Workspace};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::view::{CommandDoc, Query, View};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use yew::Callback;

#[derive(Default)]
struct SharedTable {
    english: Rc<[CommandDoc]>,
    /// In English, and in translation.
    catalogs: [Option<Rc<Catalog>>; 2],
    is_asked_for: bool,
    waiting: Vec<Weak<Callback<()>>>,
}

thread_local! {
    static TABLE: RefCell<SharedTable> = RefCell::default();
}

/// Lets those who wait look again: the table has come, or one of them must ask for it.
fn wake() {
    let waiting = TABLE.with_borrow_mut(|table| {
        table.is_asked_for = false;
        std::mem::take(&mut table.waiting)
    });
    waiting.iter().filter_map(Weak::upgrade).for_each(|update| update.emit(()));
}

struct TableRequest {
    _listener: Listener,
}

impl Drop for TableRequest {
    fn drop(&mut self) {
        wake();
    }
}

pub struct Borrower {
    update: Rc<Callback<()>>,
    asking: Option<TableRequest>,
}

impl Borrower {
    pub fn new(update: Callback<()>) -> Self {
        Self { update: update.into(), asking: None }
    }

    /// None until the table has come. Call it again on `update`, and when the workspace's health changes.
    pub fn catalog(&mut self, workspace: &Workspace, translation: Option<Rc<str>>) -> Option<Rc<Catalog>> {
        let is_open = matches!(workspace.health(), Health::Open(_));
        self.asking.take_if(|_| !is_open);
        TABLE.with_borrow_mut(|SharedTable { english, catalogs, is_asked_for, waiting }| {
            if english.is_empty() {
                waiting.push(Rc::downgrade(&self.update));
                if is_open && !std::mem::replace(is_asked_for, true) {
                    self.asking = Some(ask(workspace));
                }
                return None;
            }
            let catalog = &mut catalogs[usize::from(translation.is_some())];
            let make = || Catalog::new(Table { english: english.clone(), translation }.translated()).into();
            Some(catalog.get_or_insert_with(make).clone())
        })
    }
}

fn ask(workspace: &Workspace) -> TableRequest {
    workspace.send(&Request::Inspect { id: workspace.next_id(), query: Query::Commands });
    let _listener = workspace.listen(|event| {
        if let Event::View { view: View::Commands(commands), .. } = event {
            TABLE.with_borrow_mut(|table| table.english = commands.as_slice().into());
            wake();
        }
    });
    TableRequest { _listener }
}
