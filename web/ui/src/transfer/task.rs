//! Running an import or an export on a workspace.

use crate::download::{file_of, joined};
use crate::workspace::{Health, Workspace};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::transfer::{
    Cause, ExportOptions, Failure, FileInfo, Format, ImportOptions, News, Order, Progress, Report,
};
use js_sys::{Array, Object, Uint8Array};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;
use yew::Callback;

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// An import's files are on their way to the engine.
    Reading(Progress),
    Loading(Progress),
    /// An import is being committed, and can no longer be cancelled.
    Saving,
    Writing(Progress),
}

/// Runs transfers, one at a time. Once cancelled, it fails them all.
#[derive(Clone, Default)]
pub struct Task(Rc<Shared>);

#[derive(Default)]
struct Shared {
    onstep: Callback<Step>,
    cancelled: Cell<bool>,
    running: RefCell<Option<(Workspace, u32)>>,
    inbox: RefCell<VecDeque<News>>,
    waker: Cell<Option<Waker>>,
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Task {
    pub fn new(onstep: Callback<Step>) -> Self {
        Self(Rc::new(Shared { onstep, ..Shared::default() }))
    }

    /// The transfer then fails as [`Cause::Cancelled`], unless it is an import that has got as far as [`Step::Saving`].
    pub fn cancel(&self) {
        self.0.cancelled.set(true);
        self.order(Order::Cancel);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.get()
    }

    /// Ends once the data is saved.
    pub async fn import(
        &self,
        workspace: &Workspace,
        files: &[File],
        options: ImportOptions,
    ) -> Result<Report, Failure> {
        let infos = files.iter().map(|file| FileInfo { name: file.name(), size: file.size() as u64 }).collect();
        self.run(workspace, Order::Import { files: infos, options }, files, &Array::new()).await
    }

    /// The file has no name.
    pub async fn export(&self, workspace: &Workspace, options: ExportOptions) -> Result<(File, Report), Failure> {
        let pieces = Array::new();
        let report = self.run(workspace, Order::Export { options }, &[], &pieces).await?;
        Ok((joined("", &pieces), report))
    }

    /// Makes `to` what `from` is, with its seed, settings and users.
    pub async fn copy(&self, from: &Workspace, to: &Workspace) -> Result<Report, Failure> {
        let (file, _) = self.export(from, ExportOptions { format: Format::Container, public: false }).await?;
        self.import(to, &[file], ImportOptions { replace: true, ..ImportOptions::default() }).await
    }

    fn order(&self, order: Order) {
        if let Some((workspace, id)) = &*self.0.running.borrow() {
            workspace.send(&Request::Transfer { id: *id, order });
        }
    }

    async fn run(
        &self,
        workspace: &Workspace,
        order: Order,
        files: &[File],
        pieces: &Array,
    ) -> Result<Report, Failure> {
        if self.is_cancelled() {
            return Err(Cause::Cancelled.into());
        }
        if let Health::Crashed(detail) = workspace.health() {
            return Err(Cause::Unavailable { detail }.into());
        }
        let (id, shared) = (workspace.next_id(), self.0.clone());
        let _listener = workspace.listen(move |event| {
            shared.inbox.borrow_mut().push_back(match event {
                Event::Transfer { id: other, news } if *other == id => news.clone(),
                Event::Interrupted { .. } | Event::Crashed { .. } => failed(Cause::Interrupted),
                _ => return,
            });
            shared.waker.take().into_iter().for_each(Waker::wake);
        });
        self.0.running.replace(Some((workspace.clone(), id)));
        self.order(order);
        let outcome = self.follow(files, pieces).await;
        if outcome.is_err() {
            self.order(Order::Cancel);
        }
        self.0.running.take();
        self.0.inbox.take();
        outcome
    }

    async fn next_news(&self) -> News {
        poll_fn(|context| {
            self.0.waker.set(Some(context.waker().clone()));
            self.0.inbox.borrow_mut().pop_front().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    async fn follow(&self, files: &[File], pieces: &Array) -> Result<Report, Failure> {
        let mut read = Progress { done: 0, total: files.iter().map(|file| file.size() as u64).sum() };
        loop {
            let step = match self.next_news().await {
                News::Want { file, start, end } => {
                    let file = &files[file as usize];
                    let bytes = read_part(file, start, end).await.map_err(|error| {
                        let detail = error.unchecked_into::<Object>().to_string().into();
                        Cause::Unavailable { detail }.in_file(&file.name())
                    })?;
                    self.order(Order::Feed { bytes: bytes.into() });
                    read.done += u64::from(end - start);
                    Step::Reading(read)
                }
                News::Progress(progress) => Step::Loading(progress),
                News::Saving => Step::Saving,
                News::Begun => continue,
                News::Piece { bytes, progress } => {
                    // As a blob, the piece leaves the page's heap, and joining the pieces copies nothing.
                    pieces.push(&file_of("", &bytes));
                    Step::Writing(progress)
                }
                News::Done(report) => return Ok(*report),
                News::Failed { failure, .. } => return Err(failure),
            };
            self.0.onstep.emit(step);
        }
    }
}

fn failed(cause: Cause) -> News {
    News::Failed { failure: cause.into(), message: String::new() }
}

async fn read_part(file: &File, start: u32, end: u32) -> Result<Vec<u8>, JsValue> {
    let buffer = JsFuture::from(file.slice_with_f64_and_f64(start.into(), end.into())?.array_buffer()).await?;
    let bytes = Uint8Array::new(&buffer).to_vec();
    if bytes.len() != (end - start) as usize {
        return Err(JsError::new("the file changed while it was being read").into());
    }
    Ok(bytes)
}
