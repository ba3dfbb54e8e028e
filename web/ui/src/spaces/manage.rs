//! Creating, copying, renaming and deleting. At every instant the original is whole, or a whole copy is listed.

use super::catalog::settled;
use super::{Note, Opening, Space, Spaces, name};
use crate::preferences;
use crate::transfer::Task;
use crate::workspace::{Health, Workspace};
use glasskey_protocol::message::{Request, Storage};
use glasskey_protocol::transfer::{Cause, Failure};
use gloo_timers::callback::Interval;
use wasm_bindgen::JsValue;

/// How long writes stay paused after a renaming tab was last heard from, in milliseconds.
const LEASE: u32 = 3_000;
/// How many times a rename copies a workspace that changes meanwhile, and a reset that does not stand is made.
const ATTEMPTS: usize = 3;

pub enum Trouble {
    Taken(String),
    /// Another tab keeps writing, so nothing was renamed.
    Busy,
    /// The original changed at the last moment or could not be deleted, so it stays beside the copy.
    Both,
    Cancelled,
    Failed(Failure),
}

impl From<String> for Trouble {
    fn from(detail: String) -> Self {
        Self::Failed(Cause::Unavailable { detail }.into())
    }
}

/// Fails unless the workspace can be read.
fn readable(workspace: &Workspace) -> Result<(), String> {
    match workspace.health() {
        Health::Crashed(reason) | Health::Open(Storage::Unreadable { reason } | Storage::Newer { reason }) => {
            Err(reason)
        }
        _ => Ok(()),
    }
}

/// Waits until everything sent so far is committed or undone, and fails unless the store is sound.
async fn caught_up(workspace: &Workspace) -> Result<(), String> {
    while readable(workspace).is_ok() && !workspace.stands().await {}
    if let Health::Open(Storage::Damaged { reason, .. }) = workspace.health() {
        Err(reason)
    } else {
        readable(workspace)
    }
}

async fn copy(task: &Task, from: &Space, to: &Space) -> Result<(), Trouble> {
    task.copy(&from.workspace, &to.workspace).await.map(drop).map_err(Trouble::Failed)
}

fn copy_history(from: &Space, to: &Space) {
    let [from, to] = [from, to].map(|space| space.workspace.name().map(preferences::history));
    if let Some((lines, to)) = from.and_then(|from| preferences::load(&from)).zip(to) {
        preferences::save(&to, &lines);
    }
}

impl Spaces {
    async fn claim(&self, name: &str) -> Result<Space, Trouble> {
        self.reserve(name.into()).await?.ok_or_else(|| Trouble::Taken(name.into()))
    }

    /// Lists a new workspace if it was `filled`, and otherwise leaves nothing of it.
    async fn conclude(&self, space: &Space, task: &Task, filled: Result<(), Trouble>) -> Result<(), Trouble> {
        let outcome = match filled {
            _ if task.is_cancelled() => Err(Trouble::Cancelled),
            Ok(()) => self.finish(space).await.map_err(Trouble::from),
            trouble => trouble,
        };
        outcome.inspect_err(|_| self.discard(space))
    }

    pub(super) async fn create(&self, name: &str, task: &Task) -> Result<(), Trouble> {
        let space = self.claim(name).await?;
        self.conclude(&space, task, Ok(())).await?;
        self.leave_for(space, Opening::default());
        Ok(())
    }

    /// Saves a copy of the current workspace under exactly this name, or else under one like its label.
    pub(super) async fn save_copy(&self, name: Option<&str>, task: &Task) -> Result<Space, Trouble> {
        let current = self.current();
        let space = match name {
            Some(name) => self.claim(name).await?,
            None => self.reserve_like(current.label.as_deref().unwrap_or_default()).await?,
        };
        self.conclude(&space, task, copy(task, &current, &space).await).await?;
        copy_history(&current, &space);
        Ok(space)
    }

    pub(super) async fn rename(&self, name: &str, task: &Task) -> Result<(), Trouble> {
        let old = self.current();
        let Some(old_name) = old.workspace.name().filter(|&old_name| old_name != name) else { return Ok(()) };
        let new = self.claim(name).await?;
        // The pause only makes success likely. What keeps a write from being lost is the stamp.
        let paused = old.workspace.clone();
        let pause = move || paused.send(&Request::PauseWrites { millis: LEASE });
        pause();
        let _renewals = Interval::new(LEASE / 3, pause);
        let mut stamp = JsValue::NULL;
        let copied = self.copy_at_rest(task, &old, &new, &mut stamp).await;
        self.conclude(&new, task, copied).await?;
        copy_history(&old, &new);
        let retired = settled(self.catalog()?.retire(old_name, &stamp, name)).await;
        if !retired.is_ok_and(|retired| retired.is_truthy()) {
            new.workspace.close();
            return Err(Trouble::Both);
        }
        preferences::remove(&preferences::history(old_name));
        self.enter(new, self.carried());
        Ok(())
    }

    /// Copies until the store's `stamp` is the same after the copy as before it.
    async fn copy_at_rest(&self, task: &Task, old: &Space, new: &Space, stamp: &mut JsValue) -> Result<(), Trouble> {
        let (catalog, name) = (self.catalog()?, old.workspace.name().unwrap_or_default());
        for _ in 0..ATTEMPTS {
            caught_up(&old.workspace).await?;
            *stamp = settled(catalog.stamp(name)).await?;
            copy(task, old, new).await?;
            if settled(catalog.stamp(name)).await? == *stamp {
                return Ok(());
            }
        }
        Err(Trouble::Busy)
    }

    pub(super) async fn delete(&self, name: &str) -> Result<(), Trouble> {
        let has_name = |space: &mut Space| space.workspace.name() == Some(name);
        self.change(&mut |state| state.home.take_if(has_name).iter().for_each(|home| home.workspace.close()));
        let doomed = Some(self.current()).take_if(has_name);
        doomed.iter().for_each(|space| space.workspace.close());
        let removed = settled(self.catalog()?.remove(name)).await;
        if removed.is_ok() {
            preferences::remove(&preferences::history(name));
        }
        if doomed == Some(self.current()) {
            self.enter(self.open_starting().await?, Opening::default());
        }
        removed?;
        self.tell(Some(Note::Deleted(name::shown(name))));
        Ok(())
    }

    pub(super) async fn reset_settings(&self) -> Result<(), Trouble> {
        let workspace = self.current().workspace;
        // Resetting twice does no harm. One that storage had no room for is undone, and the next is made in memory.
        for _ in 0..ATTEMPTS {
            readable(&workspace)?;
            workspace.send(&Request::ResetSettings);
            if workspace.stands().await {
                let in_memory = matches!(
                    workspace.health(),
                    Health::Open(Storage::Damaged { .. } | Storage::Full { deletes: false })
                );
                self.tell(Some(if in_memory { Note::ResetForNow } else { Note::Reset }));
                return Ok(());
            }
        }
        Err(match workspace.health() {
            Health::Open(Storage::Failed { reason }) => reason.into(),
            _ => Trouble::Failed(Cause::Interrupted.into()),
        })
    }

    /// Takes a filled workspace out of the ledger, once it is known to be saved.
    pub(super) async fn finish(&self, space: &Space) -> Result<(), String> {
        let Some(name) = space.workspace.name() else { return Ok(()) };
        caught_up(&space.workspace).await?;
        if let Health::Open(Storage::Denied { reason }) = space.workspace.health() {
            return Err(reason);
        }
        settled(self.catalog()?.finish(name)).await.map(drop)
    }
}
