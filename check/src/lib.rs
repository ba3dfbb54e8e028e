//! Plays transcripts on a server, and checks those in Markdown and HTML.
//!
//! [`page`] finds a page's blocks, [`block`] reads each as a transcript, [`play`] runs them, [`compare`] judges the
//! replies and [`rewrite`] mends the wrong ones. It links no engine, so as wasm it is a module of its own that no
//! browser fetches.

mod attributes;
mod block;
mod compare;
mod element;
mod marks;
mod order;
mod page;
mod play;
mod report;
mod rewrite;
mod session;
#[cfg(target_arch = "wasm32")]
mod wasm;

use glasskey_protocol::paste::Vocabulary;
pub use page::Markup;
pub use report::{Finding, Report, Severity, diff};
pub use session::{Arrivals, PATIENCE_MS, Server, Session};

/// A mended reply can change later ones, as when it shows that a blocked command timed out.
const MOST_UPDATES: usize = 5;

/// What transcripts are run on.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Starts an empty server. The last one is no longer in use.
    pub start: &'a dyn Fn() -> Session,
    pub vocabulary: Vocabulary<'a>,
}

/// Runs the transcripts in a page of Markdown.
pub fn check(page: &str, host: Host) -> Report {
    check_in(Markup::Markdown, page, host)
}

/// The same in any markup.
pub fn check_in(markup: Markup, page: &str, host: Host) -> Report {
    let mut report = Report::default();
    let sources = page::scan(markup, page, &mut report);
    let blocks: Vec<_> =
        sources.iter().filter_map(|source| block::read(source, host.vocabulary, &mut report)).collect();
    let mut servers: Vec<_> = blocks.iter().map(|block| &block.source.server).collect();
    servers.sort();
    servers.dedup();
    for server in servers {
        let own = blocks.iter().filter(|block| block.source.server == *server);
        play::play(page, &own.collect::<Vec<_>>(), (host.start)(), &mut report);
    }
    report.findings.sort_by_key(|finding| finding.line);
    report
}

/// The page with its wrong replies rewritten, and a report of those and of what is still amiss.
pub fn update(markup: Markup, page: &str, host: Host) -> (String, Report) {
    let (mut page, mut updated) = (page.to_owned(), Vec::new());
    let mut report = check_in(markup, &page, host);
    for _ in 0..MOST_UPDATES {
        if report.edits.is_empty() {
            break;
        }
        page = rewrite::apply(&page, report.edits);
        let mended = report.findings.into_iter().filter(|finding| finding.can_be_mended);
        updated.extend(mended.map(|finding| Finding { severity: Severity::Updated, ..finding }));
        report = check_in(markup, &page, host);
    }
    report.findings.splice(..0, updated);
    (page, report)
}

/// A command's word, in lower case. Empty past the last.
fn word(args: &[Vec<u8>], at: usize) -> String {
    args.get(at).map_or(String::new(), |word| String::from_utf8_lossy(word).to_ascii_lowercase())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
