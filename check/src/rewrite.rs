//! Puts the server's reply in place of a wrong one, and touches no other byte.

use crate::block::{Block, Step};
use crate::compare::{is_same_line, remark};
use crate::page::{Kind, fence};
use crate::{element, indentation};
use glasskey_protocol::paste::is_reply;
use glasskey_protocol::transcript::{self, split_indices};
use std::ops::Range;

pub struct Edit {
    span: Range<usize>,
    text: String,
}

pub fn apply(page: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut mended, mut at) = (String::new(), 0);
    for Edit { span, text } in edits {
        mended.extend([&page[at..span.start], &text]);
        at = span.end;
    }
    mended + &page[at..]
}

/// The indentation that the lines of a step's reply share, and each line without it.
pub fn shown<'a>(step: &Step<'a>) -> (&'a str, Vec<&'a str>) {
    let lines = step.reply.iter().map(|line| line.text.trim_end());
    let margin = lines.clone().filter(|line| !line.is_empty()).map(indentation).min_by_key(|margin| margin.len());
    let margin = margin.unwrap_or_default();
    (margin, lines.map(|line| line.strip_prefix(margin).unwrap_or(line)).collect())
}

/// Whether these lines would be read back as the reply, and not as a prompt, a comment or the end of the block.
fn can_be_written(block: &Block, step: &Step, printed: &[String]) -> bool {
    let name = step.args().iter().take(2).map(|word| glasskey_protocol::words::quote(word)).collect::<Vec<_>>();
    let text = format!("> {} \n{}", if name.is_empty() { "PING".into() } else { name.join(" ") }, printed.join("\n"));
    let is_read_back = matches!(transcript::parse(&text).as_deref(), Ok([step]) if step.reply == printed);
    let needs_looks = block.is_list && crate::word(step.args(), 0) != "type";
    let is_safe = |line: &String| fence(line.trim()).is_none() && (!needs_looks || is_reply(line.trim()));
    block.source.kind != Kind::Setup && is_read_back && printed.iter().all(is_safe)
}

/// The server's lines as they would be written: one that fits is the page's own, and another keeps its remark.
pub fn mended(shown: &[&str], printed: &[String]) -> Vec<String> {
    let mend = |(at, new): (usize, &String)| match shown.get(at) {
        Some(old) if is_same_line(old, new) => (*old).into(),
        Some(old) => {
            let noted = format!("{new}{}", remark(split_indices(old).1.trim_start()));
            if is_same_line(&noted, new) { noted } else { new.clone() }
        }
        None => new.clone(),
    };
    printed.iter().enumerate().map(mend).collect()
}

/// Empty if the reply cannot be rewritten.
pub fn edits(page: &str, block: &Block, step: &Step, printed: &[String]) -> Vec<Edit> {
    let Some(last) = step.reply.last().filter(|_| can_be_written(block, step, printed)) else { return Vec::new() };
    let (margin, shown) = shown(step);
    let is_html = matches!(block.source.kind, Kind::Element | Kind::Pre(_));
    // A highlighter's tags may close on another line.
    if is_html && step.reply.iter().any(|line| element::unescape(&page[line.span.clone()]) != line.text) {
        return Vec::new();
    }
    let printed = mended(&shown, printed);
    let escape = |text: &str| if is_html { element::escape(text) } else { text.into() };
    let line_end_before = |start: usize| {
        let length = if page[..start].ends_with("\r\n") { 2 } else { 1 };
        start - length..start
    };
    let mut edits = Vec::new();
    for (at, line) in step.reply.iter().enumerate() {
        match printed.get(at) {
            Some(new) if shown[at] == new => {}
            Some(new) => {
                let end = line.span.start + page[line.span.clone()].trim_end().len();
                edits.push(Edit { span: line.span.start..end, text: escape(&format!("{margin}{new}")) });
            }
            None => edits.push(Edit { span: line_end_before(line.start).start..line.span.end, text: String::new() }),
        }
    }
    let lead = [&page[line_end_before(last.start)], &page[last.start..last.span.start], margin].concat();
    let added: String = printed.iter().skip(shown.len()).map(|line| format!("{lead}{}", escape(line))).collect();
    edits.extend((!added.is_empty()).then_some(Edit { span: last.span.end..last.span.end, text: added }));
    edits
}
