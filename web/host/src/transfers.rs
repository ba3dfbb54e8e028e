//! The imports and exports under way on one engine. They are stepped in slices of time, between other requests.

use crate::growth::in_bulk;
use glasskey_engine::Engine;
use glasskey_engine::transfer::{File, Import};
use glasskey_protocol::later;
use glasskey_protocol::transfer::{Cause, ExportOptions, Failure, FileInfo, ImportOptions, News, Order, Progress};
use std::collections::VecDeque;

/// How long commands may have to wait, in milliseconds.
const SLICE: i64 = 25;
/// The most bytes asked of the page at once.
const FEED: usize = 4 << 20;
/// The data that goes into one piece of an export.
const PIECE: usize = 256 << 10;

enum Job {
    /// The files, as far as they have come, and their sizes.
    Receiving(Vec<File>, Vec<usize>, ImportOptions),
    Importing(Import),
    /// It waits for the engine's one export, or for commands that came before it.
    Queued(ExportOptions),
    Exporting,
}

/// How a piece of news stands to the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Free,
    /// An export has taken its moment, which is void if the writes before it cannot be committed.
    Moment,
    /// It must not overtake a `Moment`.
    After,
    /// An import has been adopted, and is in no journal.
    Adopted,
}

#[derive(Default)]
pub struct Transfers {
    jobs: VecDeque<(u32, Job)>,
    /// For the caller to take.
    pub news: Vec<(u32, News, Wait)>,
}

impl Transfers {
    pub fn order(&mut self, engine: &mut Engine, id: u32, order: Order, now: i64) {
        later(|| self.obey(engine, id, order, now));
    }

    fn obey(&mut self, engine: &mut Engine, id: u32, order: Order, now: i64) {
        let outcome = match order {
            Order::Import { files, options } => {
                make_room(files, options, engine.file_limit()).and_then(|job| self.receive(engine, id, job, &[]))
            }
            Order::Export { options } => self.export(engine, id, options, now),
            Order::Feed { bytes } => match self.take(id) {
                Some(job) => self.receive(engine, id, job, &bytes),
                None => return,
            },
            Order::Cancel => return self.end(engine, &|other| other == id, &Cause::Cancelled),
        };
        self.settle(id, outcome.map(Some));
    }

    /// Fails some transfers. An import that has been adopted is no longer among them.
    pub fn end(&mut self, engine: &mut Engine, which: &dyn Fn(u32) -> bool, cause: &Cause) {
        self.jobs.retain(|(id, job)| {
            if which(*id) {
                self.news.push((*id, News::failed(cause.clone().into()), Wait::Free));
                matches!(job, Job::Exporting).then(|| engine.abandon_export());
            }
            !which(*id)
        });
    }

    fn take(&mut self, id: u32) -> Option<Job> {
        self.jobs.remove(self.jobs.iter().position(|(other, _)| *other == id)?).map(|(_, job)| job)
    }

    fn settle(&mut self, id: u32, outcome: Result<Option<Job>, Failure>) {
        match outcome {
            Ok(job) => self.jobs.extend(job.map(|job| (id, job))),
            Err(failure) => self.tell(id, News::failed(failure)),
        }
    }

    fn tell(&mut self, id: u32, news: News) {
        self.news.push((id, news, Wait::Free));
    }

    fn receive(&mut self, engine: &Engine, id: u32, job: Job, bytes: &[u8]) -> Result<Job, Failure> {
        let Job::Receiving(mut files, sizes, options) = job else { return Ok(job) };
        let unfinished = |files: &[File]| files.iter().zip(&sizes).position(|(file, &size)| file.bytes.len() < size);
        if let Some(index) = unfinished(&files) {
            let file = &mut files[index].bytes;
            file.extend_from_slice(&bytes[..bytes.len().min(sizes[index] - file.len())]);
        }
        let Some(index) = unfinished(&files) else { return engine.begin_import(files, options).map(Job::Importing) };
        let start = files[index].bytes.len();
        let end = sizes[index].min(start + FEED);
        self.tell(id, News::Want { file: index as u32, start: start as u32, end: end as u32 });
        Ok(Job::Receiving(files, sizes, options))
    }

    fn is_exporting(&self) -> bool {
        self.jobs.iter().any(|(_, job)| matches!(job, Job::Exporting))
    }

    fn export(&mut self, engine: &mut Engine, id: u32, options: ExportOptions, now: i64) -> Result<Job, Failure> {
        if self.is_exporting() || engine.has_backlog() {
            return Ok(Job::Queued(options));
        }
        engine.begin_export(options, now)?;
        self.news.push((id, News::Begun, Wait::Moment));
        Ok(Job::Exporting)
    }

    fn next_due(&self) -> Option<u32> {
        let is_due = |job: &Job| match job {
            Job::Receiving(..) => false,
            Job::Queued(_) => !self.is_exporting(),
            Job::Importing(_) | Job::Exporting => true,
        };
        self.jobs.iter().find(|(_, job)| is_due(job)).map(|&(id, _)| id)
    }

    /// Whether [`step`](Self::step) has work.
    pub fn is_due(&self) -> bool {
        self.next_due().is_some()
    }

    /// Gives one slice of time to the transfer whose turn it is.
    pub fn step(&mut self, engine: &mut Engine, clock: &dyn Fn() -> i64) {
        let Some((id, job)) = self.next_due().and_then(|id| Some((id, self.take(id)?))) else { return };
        let began = clock();
        // A clock that stands still or goes back must not keep the slice from ending.
        let mut steps = 0..1000;
        let mut is_over = || steps.next().is_none() || !(began..began + SLICE).contains(&clock());
        let outcome = later(|| match job {
            Job::Importing(import) => self.import(engine, id, import, began, &mut is_over),
            Job::Queued(options) => self.export(engine, id, options, began).map(Some),
            _ => Ok(self.write(engine, id, &mut is_over)),
        });
        self.settle(id, outcome);
    }

    fn import(
        &mut self,
        engine: &mut Engine,
        id: u32,
        mut import: Import,
        now: i64,
        is_over: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Job>, Failure> {
        while let Some(progress) = in_bulk(|| import.step(now))? {
            if is_over() {
                self.tell(id, News::Progress(progress));
                return Ok(Some(Job::Importing(import)));
            }
        }
        if engine.has_backlog() {
            return Ok(Some(Job::Importing(import)));
        }
        let report = engine.adopt(import, now)?;
        self.tell(id, News::Saving);
        self.news.push((id, News::Done(Box::new(report)), Wait::Adopted));
        Ok(None)
    }

    fn write(&mut self, engine: &mut Engine, id: u32, is_over: &mut dyn FnMut() -> bool) -> Option<Job> {
        let (mut bytes, mut progress, mut report) = (Vec::new(), Progress::default(), None);
        while let Some(piece) = in_bulk(|| engine.next_piece(PIECE)) {
            if bytes.is_empty() {
                bytes = piece.bytes
            } else {
                bytes.extend(piece.bytes)
            }
            (progress, report) = (piece.progress, piece.report);
            if bytes.len() >= FEED || is_over() {
                break;
            }
        }
        self.tell(id, News::Piece { bytes: bytes.into(), progress });
        let Some(report) = report else { return Some(Job::Exporting) };
        self.news.push((id, News::Done(Box::new(report)), Wait::After));
        None
    }
}

/// Before a byte of the files is read.
fn make_room(infos: Vec<FileInfo>, options: ImportOptions, limit: u64) -> Result<Job, Failure> {
    if infos.iter().fold(0u64, |total, info| total.saturating_add(info.size)) > limit {
        return Err(Cause::FileTooLarge { limit }.into());
    }
    let (mut files, mut sizes) = (Vec::new(), Vec::new());
    for FileInfo { name, size } in infos {
        let mut bytes = Vec::new();
        if bytes.try_reserve_exact(size as usize).is_err() {
            return Err(
                Cause::Unavailable { detail: "there is not enough memory to hold the file".into() }.in_file(&name)
            );
        }
        files.push(File { name, bytes });
        sizes.push(size as usize);
    }
    Ok(Job::Receiving(files, sizes, options))
}
