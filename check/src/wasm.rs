//! Bindings for web/js/cli/check.ts, which lends the engine.

use crate::{Host, Markup, Server, Session, Severity};
use std::cell::RefCell;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// web/js/cli/check-server.ts
    #[derive(Clone)]
    pub type Lent;
    #[wasm_bindgen(method)]
    fn restart(this: &Lent);
    #[wasm_bindgen(method)]
    fn syntax(this: &Lent, name: &[u8]) -> Option<String>;
    #[wasm_bindgen(method)]
    fn connect(this: &Lent) -> usize;
    #[wasm_bindgen(method)]
    fn send(this: &Lent, client: usize, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn close(this: &Lent, client: usize);
    #[wasm_bindgen(method)]
    fn read(this: &Lent, client: usize) -> Vec<u8>;
    #[wasm_bindgen(method, js_name = isOpen)]
    fn is_open(this: &Lent, client: usize) -> bool;
    #[wasm_bindgen(method)]
    fn wait(this: &Lent, milliseconds: u32);
    #[wasm_bindgen(method, js_name = nextTimer)]
    fn next_timer(this: &Lent) -> Option<u32>;
}

struct Engine(Lent);

impl Server for Engine {
    fn connect(&mut self) -> usize {
        self.0.connect()
    }

    fn send(&mut self, connection: usize, bytes: &[u8]) {
        self.0.send(connection, bytes);
    }

    fn close(&mut self, connection: usize) {
        self.0.close(connection);
    }

    fn settle(&mut self) {
        self.0.wait(0);
    }

    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        into.append(&mut self.0.read(connection));
        self.0.is_open(connection)
    }

    fn wait(&mut self, milliseconds: u32) {
        self.0.wait(milliseconds);
    }

    fn next_timer(&mut self) -> Option<u32> {
        self.0.next_timer()
    }
}

thread_local! {
    /// The rows of the command table that have been asked for.
    static SYNTAX: RefCell<BTreeMap<Vec<u8>, &'static str>> = const { RefCell::new(BTreeMap::new()) };
}

fn syntax(lent: &Lent, name: &[u8]) -> Option<&'static str> {
    SYNTAX.with_borrow_mut(|known| {
        let name = name.to_ascii_lowercase();
        if !known.contains_key(&name) {
            known.insert(name.clone(), lent.syntax(&name)?.leak());
        }
        Some(known[&name])
    })
}

#[wasm_bindgen(getter_with_clone)]
pub struct Outcome {
    pub findings: String,
    /// The page's new text, if it has changed.
    pub page: Option<String>,
    pub transcripts: usize,
    pub replies: usize,
    pub wrong: usize,
    pub errors: usize,
    pub warnings: usize,
    pub updated: usize,
}

/// `page` must have no byte-order mark, which would be lost on its way back.
#[wasm_bindgen]
pub fn check(path: &str, page: &str, is_html: bool, update: bool, lent: &Lent) -> Outcome {
    let start = || {
        lent.restart();
        Session::new(Box::new(Engine(lent.clone())))
    };
    let host = Host { start: &start, vocabulary: &|name| syntax(lent, name) };
    let markup = if is_html { Markup::Html } else { Markup::Markdown };
    let (new, report) =
        if update { crate::update(markup, page, host) } else { (page.into(), crate::check_in(markup, page, host)) };
    Outcome {
        findings: report.describe(path),
        page: (new != page).then_some(new),
        transcripts: report.transcripts,
        replies: report.replies,
        wrong: report.count(Severity::Wrong),
        errors: report.count(Severity::Error),
        warnings: report.count(Severity::Warning),
        updated: report.count(Severity::Updated),
    }
}
