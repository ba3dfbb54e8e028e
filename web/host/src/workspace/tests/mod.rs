//! Workspaces on a disk that the test runs by hand.

mod clock;
mod commits;
mod damage;
mod fixtures;
mod history;
mod room;
mod simulation;
mod sockets;

use super::durability::not_saved;
use super::*;
use crate::store::{Fault, HEAD, JOURNAL, Key, OWNER, Outcome, RESERVE, SNAPSHOTS, TIP, Transaction};
use glasskey_engine::random::Random;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Default)]
struct Browser {
    chunks: Rc<RefCell<BTreeMap<Key, Vec<u8>>>>,
    epoch: Rc<Cell<u64>>,
    now: Rc<Cell<i64>>,
    /// As in Chromium, what a transaction deletes makes no room for what it writes.
    quota: Rc<Cell<Option<usize>>>,
}

struct Tab {
    browser: Browser,
    workspace: Workspace,
    epoch: u64,
    in_flight: Option<Rc<Transaction>>,
    replies: String,
    events: Vec<Event>,
}

impl Browser {
    fn new() -> Self {
        Self { now: Rc::new(Cell::new(1_700_000_000_000)), ..Self::default() }
    }

    fn start(&self) -> Tab {
        let now = self.now.clone();
        let options = Options { seed: self.epoch.get() as u32, journal: true, ..Options::default() };
        let workspace = Workspace::new(options, Box::new(move || now.get()));
        let mut tab = Tab {
            browser: self.clone(),
            workspace,
            epoch: 0,
            in_flight: None,
            replies: String::new(),
            events: Vec::new(),
        };
        tab.request(Request::Connect { client: 1, label: None, session: Vec::new(), address: None });
        tab
    }

    fn open(&self) -> Tab {
        let mut tab = self.start();
        tab.settle();
        tab
    }

    fn size(&self) -> usize {
        self.chunks.borrow().values().map(Vec::len).sum()
    }

    /// Another browser with the same chunks, at the same time.
    fn copy(&self) -> Self {
        let chunks = Rc::new(self.chunks.borrow().clone().into());
        Self { chunks, now: Rc::new(self.now.get().into()), ..Self::default() }
    }
}

impl Tab {
    fn request(&mut self, request: Request) {
        self.workspace.request(request);
        self.poll();
    }

    fn send(&mut self, line: &str) {
        self.request(Request::Send { client: 1, bytes: format!("{line}\r\n").into_bytes().into() });
    }

    fn poll(&mut self) {
        while let Some(event) = self.workspace.next_event() {
            match event {
                Event::Output { bytes, .. } => self.replies += &String::from_utf8_lossy(&bytes).replace("\r\n", " "),
                event => self.events.push(event),
            }
        }
        let next = self.workspace.next_transaction();
        self.in_flight = self.in_flight.take().or(next);
    }

    /// Ends the transaction in flight, if there is one.
    fn finish(&mut self, fault: Option<Fault>) -> bool {
        let Some(transaction) = self.in_flight.take() else { return false };
        let outcome = fault.map_or_else(|| self.apply(transaction), Err);
        self.workspace.completed(outcome);
        self.poll();
        true
    }

    fn apply(&mut self, transaction: Rc<Transaction>) -> Outcome {
        let written =
            transaction.put.iter().map(|(_, chunk)| chunk.len()).sum::<usize>() + usize::from(transaction.claim);
        if written > 0 && self.browser.quota.get().is_some_and(|quota| self.browser.size() + written > quota) {
            return Err(Fault::Full("QuotaExceededError".into()));
        }
        if transaction.claim {
            self.browser.epoch.update(|epoch| epoch + 1);
            self.epoch = self.browser.epoch.get();
        } else if !transaction.unfenced && self.epoch != self.browser.epoch.get() {
            return Err(Fault::Fenced);
        }
        let mut chunks = self.browser.chunks.borrow_mut();
        chunks.retain(|key, _| !transaction.delete.iter().any(|keys| keys.contains(key)));
        assert!(transaction.put.iter().all(|(key, _)| *key != OWNER));
        chunks.extend(transaction.put.clone());
        let (keys, limit) = transaction.read.clone().unwrap_or_default();
        Ok(chunks.range(keys).take(limit as usize).map(|(key, chunk)| (*key, chunk.clone())).collect())
    }

    fn settle(&mut self) -> String {
        for _ in 0..100_000 {
            let pausing = self.workspace.requests_wait() || self.workspace.replies_wait();
            if !self.finish(None) {
                if !pausing {
                    return std::mem::take(&mut self.replies).trim_end().into();
                }
                self.pass(150);
            }
        }
        panic!("the workspace never comes to rest")
    }

    /// Lets time pass, and wakes the workspace if it asked to be.
    fn pass(&mut self, millis: i64) {
        self.browser.now.update(|now| now + millis);
        if self.workspace.deadline().is_some_and(|deadline| deadline <= self.browser.now.get()) {
            self.workspace.tick();
            self.poll();
        }
    }

    /// Lets a minute pass, with all the chores that fall due.
    fn wait(&mut self) {
        for _ in 0..60 {
            self.pass(1_000);
            while self.finish(None) {}
        }
    }

    /// Fails every write until the workspace has given up on what it was saving.
    fn fail_writes(&mut self) {
        while self.workspace.replies_wait() {
            self.finish(broken().filter(|_| self.in_flight.as_ref().is_some_and(|it| it.read.is_none())));
        }
    }

    fn run(&mut self, lines: &str) -> String {
        self.send(lines);
        self.settle()
    }

    fn storage(&self) -> Option<&Storage> {
        self.events
            .iter()
            .rev()
            .find_map(|event| if let Event::Storage(storage) = event { Some(storage) } else { None })
    }
}

fn broken() -> Option<Fault> {
    Some(Fault::Failed("UnknownError".into()))
}
