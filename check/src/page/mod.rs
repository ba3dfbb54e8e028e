//! Finds the code blocks and `<glasskey-console>` elements of a page.
//!
//! In Markdown it is looser than CommonMark on purpose: a fence counts at any indentation and straight after a tag, as it does in
//! MkDocs's admonitions and MDX's components.

mod html;

use crate::marks::Marks;
use crate::{Report, Severity, element, indentation};
use std::collections::BTreeSet;
use std::ops::Range;

/// Each has cost a search to the end of the page.
const MOST_UNCLOSED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Html,
}

#[derive(Clone)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Where in the page the line begins.
    pub start: usize,
    /// Where its text is: after any quote markers or tags, and before its end.
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    /// A fence's language in lower case. An indented block has none.
    Code(String),
    /// The same of a `<pre>`, which is escaped as an element is.
    Pre(String),
    /// The text of an element, where `&` and `<` are escaped.
    Element,
    /// Commands that readers do not see, and which must succeed.
    Setup,
}

/// Blocks with the same one run in order on one server.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ServerName {
    /// How many blocks come before its first.
    From(usize),
    /// Where an element that shares no workspace begins.
    Element(usize),
    Workspace(String),
}

pub struct Source {
    pub kind: Kind,
    pub lines: Vec<Line>,
    pub marks: Marks,
    pub server: ServerName,
    /// Its clients are not those of the block before.
    pub reconnects: bool,
}

struct Scanner<'a> {
    markup: Markup,
    page: &'a str,
    lines: Vec<Range<usize>>,
    /// The index of the next line.
    at: usize,
    /// Those for the next block.
    marks: Marks,
    server: ServerName,
    sources: Vec<Source>,
    unclosed: usize,
    /// An element's `setup` runs once in a workspace, however many have it.
    setups: BTreeSet<(ServerName, String)>,
    report: &'a mut Report,
}

pub fn scan(markup: Markup, page: &str, report: &mut Report) -> Vec<Source> {
    let (lines, server) = (split_lines(page), ServerName::From(0));
    let (marks, sources) = (Marks::default(), Vec::new());
    let mut scanner =
        Scanner { markup, page, lines, at: 0, marks, server, sources, unclosed: 0, setups: BTreeSet::new(), report };
    match markup {
        Markup::Html => scanner.read_html(),
        Markup::Markdown => {
            while scanner.at < scanner.lines.len() && !scanner.marks.skips_file && !scanner.has_given_up() {
                scanner.advance();
            }
        }
    }
    if scanner.marks.skips_file { Vec::new() } else { scanner.sources }
}

fn split_lines(page: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), page.len() - page.trim_start_matches('\u{feff}').len());
    while start < page.len() {
        let end = page[start..].find(['\r', '\n']).map_or(page.len(), |length| start + length);
        lines.push(start..end);
        start = end + if page[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

/// How many quotations a line is in, and its text after their markers and those of lists.
fn without_containers(line: &str) -> (usize, &str) {
    let (mut quotes, mut rest) = (0, line.trim_start());
    loop {
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[char] = if after_number.len() < rest.len() { &['.', ')'] } else { &['-', '*', '+', ':'] };
        if let Some(inner) = rest.strip_prefix('>') {
            (quotes, rest) = (quotes + 1, inner.trim_start());
        } else if let Some(item) = after_number.strip_prefix(markers).filter(|item| item.starts_with([' ', '\t'])) {
            rest = item.trim_start();
        } else {
            return (quotes, rest);
        }
    }
}

/// None if the line is in fewer quotations.
fn without_quotes(line: &str, quotes: usize) -> Option<&str> {
    (0..quotes).try_fold(line, |line, _| {
        let inner = line.trim_start().strip_prefix('>')?;
        Some(inner.strip_prefix(' ').unwrap_or(inner))
    })
}

fn is_indented(line: &str) -> bool {
    indentation(line).contains('\t') || indentation(line).chars().count() >= 4
}

/// How many quotations hold a line of an indented block, whose own `>` is a prompt.
fn indented_in(line: &str) -> Option<usize> {
    let mut depths = std::iter::successors(Some(line), |line| without_quotes(line, 1));
    depths.position(|line| is_indented(line) && !line.trim().is_empty())
}

/// The fence that a line begins with, and its info string.
pub fn fence(text: &str) -> Option<(&str, &str)> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, info) = text.split_at(text.len() - text.trim_start_matches(mark).len());
    (fence.len() >= 3 && !(mark == '`' && info.contains('`'))).then(|| (fence, info.trim()))
}

/// The text after the start of a comment, in HTML or MDX, and what ends it.
fn comment(text: &str) -> Option<(&str, &'static str)> {
    [("<!--", "-->"), ("{/*", "*/}")].iter().find_map(|(start, end)| Some((text.strip_prefix(start)?, *end)))
}

impl<'a> Scanner<'a> {
    fn text(&self, index: usize) -> Option<&'a str> {
        self.lines.get(index).map(|line| &self.page[line.clone()])
    }

    /// The part of a line that lies within these bytes of the page, less its quote markers.
    fn line(&self, index: usize, within: &Range<usize>, quotes: usize) -> Line {
        let whole = &self.lines[index];
        let text = &self.page[whole.clone()];
        let end = whole.end.min(within.end);
        let start = (whole.end - without_quotes(text, quotes).unwrap_or(text).len()).max(within.start).min(end);
        Line { number: index + 1, start: whole.start, span: start..end, text: self.page[start..end].into() }
    }

    /// The lines that these bytes of the page touch, from the present one on. It moves past them.
    fn take(&mut self, within: Range<usize>, quotes: usize) -> Vec<Line> {
        let first = self.at;
        self.at = self.lines.partition_point(|line| line.start <= within.end).max(first + 1);
        let touched = (first..self.at).filter(|&index| self.lines[index].end >= within.start);
        touched.map(|index| self.line(index, &within, quotes)).collect()
    }

    fn take_while(&mut self, quotes: usize, belongs: &dyn Fn(&str) -> bool) -> Vec<Line> {
        let first = self.at;
        while self.text(self.at).and_then(|line| without_quotes(line, quotes)).is_some_and(belongs) {
            self.at += 1;
        }
        (first..self.at).map(|index| self.line(index, &(0..self.page.len()), quotes)).collect()
    }

    fn advance(&mut self) {
        let (first, end) = (self.at, self.lines[self.at].end);
        let whole = self.text(first).unwrap_or_default();
        let (quotes, text) = without_containers(whole);
        if let Some((opening, info)) = fence(text) {
            self.read_fence(opening, info, quotes);
        } else if let Some((inside, closing)) = comment(text) {
            self.read_comment(end - inside.len(), closing, quotes);
        } else if let Some(at) = element::find(text) {
            self.read_element(end - text.len() + at, quotes);
        } else if html::opens(text, "pre") {
            self.read_pre(end - text.len(), quotes);
        } else if let Some(quotes) = indented_in(whole) {
            let is_plain = |text| fence(text).is_none() && comment(text).is_none() && element::find(text).is_none();
            let mut last = first;
            while let Some(line) = self.text(last + 1).and_then(|line| without_quotes(line, quotes))
                && (line.trim().is_empty() || is_indented(line) && is_plain(without_containers(line).1))
            {
                last += 1;
            }
            let lines = self.take(0..self.lines[last].end, quotes);
            // Without a prompt it may be the prose of a list, between a mark and the block that it is for.
            if lines.iter().any(|line| line.text.contains('>')) {
                self.add_code(Kind::Code(String::new()), lines);
            }
        } else {
            self.at += 1;
        }
    }

    fn read_fence(&mut self, opening: &str, info: &str, quotes: usize) {
        self.at += 1;
        let closes =
            |line: &str| fence(line.trim()).is_some_and(|(own, info)| own.starts_with(opening) && info.is_empty());
        let lines = self.take_while(quotes, &|line| !closes(line));
        if self.text(self.at).and_then(|line| without_quotes(line, quotes)).is_some() {
            self.at += 1;
        }
        // Quoted text is a title, whose words are not marks.
        let unquoted = info.split(['"', '\'']).step_by(2).flat_map(|part| part.split('[').next());
        let words = unquoted.flat_map(|part| part.split(|c: char| c.is_whitespace() || "{},:.".contains(c)));
        let mut words = words.filter(|word| !word.is_empty());
        let language = words.next().unwrap_or_default().to_ascii_lowercase();
        words.for_each(|word| self.marks.read_attribute(word));
        self.add_code(Kind::Code(language), lines);
    }

    fn add_code(&mut self, kind: Kind, lines: Vec<Line>) {
        let marks = std::mem::take(&mut self.marks);
        if marks.is_fresh {
            self.server = ServerName::From(self.sources.len());
        }
        self.add(Source { kind, lines, marks, server: self.server.clone(), reconnects: false });
    }

    fn add(&mut self, mut source: Source) {
        if source.marks.skips {
            return;
        }
        let lines = std::mem::take(&mut source.marks.setup);
        if !lines.is_empty() {
            let (server, reconnects) = (source.server.clone(), std::mem::take(&mut source.reconnects));
            self.sources.push(Source { kind: Kind::Setup, lines, marks: Marks::default(), server, reconnects });
        }
        self.sources.push(source);
    }

    fn has_given_up(&self) -> bool {
        self.unclosed > MOST_UNCLOSED
    }

    fn pass_unclosed(&mut self) -> Option<usize> {
        (self.at, self.unclosed) = (self.at + 1, self.unclosed + 1);
        if self.has_given_up() {
            let message =
                format!("over {MOST_UNCLOSED} comments or elements are never closed, so the rest is not checked");
            self.report.add(self.at, Severity::Error, message);
        }
        None
    }

    /// Returns where its text ends.
    fn read_comment(&mut self, start: usize, closing: &str, quotes: usize) -> Option<usize> {
        let Some(length) = self.page[start..].find(closing) else { return self.pass_unclosed() };
        let lines = self.take(start..start + length, quotes);
        self.marks.read_comment(lines, self.report);
        Some(start + length)
    }

    /// Returns where its text ends.
    fn read_element(&mut self, start: usize, quotes: usize) -> Option<usize> {
        let number = self.at + 1;
        let Some(found) = element::read(self.page, start) else {
            self.report.add(number, Severity::Warning, "this <glasskey-console> is never closed".into());
            return self.pass_unclosed();
        };
        for (severity, message) in found.faults.into_iter().filter(|_| !self.marks.skips) {
            self.report.add(number, severity, message);
        }
        let end = found.content.end;
        let mut lines = self.take(found.content, quotes);
        // Markdown inside the element makes the `<pre>`, and does the escaping.
        let is_fenced = lines.iter().any(|line| fence(line.text.trim_start()).is_some());
        for line in lines.iter_mut().filter(|_| !is_fenced) {
            line.text =
                if self.markup == Markup::Html { element::text_of(&line.text) } else { element::unescape(&line.text) };
        }
        let mut marks = std::mem::take(&mut self.marks);
        let server = found.workspace.map_or(ServerName::Element(start), ServerName::Workspace);
        let is_due = !marks.skips && self.setups.insert((server.clone(), found.setup.clone()));
        let setup = found.setup.lines().filter(|_| is_due).map(|text| without_quotes(text, quotes).unwrap_or(text));
        marks.setup.extend(setup.map(|text| Line { number, start, span: start..start, text: text.into() }));
        let kind = if is_fenced { Kind::Code("redis".into()) } else { Kind::Element };
        self.add(Source { kind, lines, marks, server, reconnects: true });
        Some(end)
    }
}
