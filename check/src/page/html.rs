//! Finds the `<pre>` blocks and `<glasskey-console>` elements of HTML, which cares nothing for lines.

use super::{Kind, Scanner};
use crate::{Severity, element};

/// Tags whose content is not the page's text, and what ends each.
const OPAQUE: [(&str, &str); 4] =
    [("script", "</script"), ("style", "</style"), ("textarea", "</textarea"), ("template", "</template")];

/// Whether a text begins with this opening tag.
pub fn opens(text: &str, name: &str) -> bool {
    let rest = text.strip_prefix('<').and_then(|rest| rest.split_at_checked(name.len()));
    rest.is_some_and(|(own, rest)| {
        own.eq_ignore_ascii_case(name) && rest.starts_with(['>', '/', ' ', '\t', '\r', '\n'])
    })
}

fn find(text: &str, tag: &str) -> Option<usize> {
    let is_it = |&at: &usize| text.get(at..at + tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(tag));
    text.match_indices('<').map(|(at, _)| at).find(is_it)
}

/// What a class or an attribute of these tags calls the language.
fn language(tags: &str) -> Option<String> {
    let name =
        ["language-", "lang-", "data-lang=", "data-language="].iter().find_map(|sign| Some(tags.split_once(sign)?.1));
    let name = name?.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ' ', ',']).next()?;
    Some(name.to_ascii_lowercase())
}

impl Scanner<'_> {
    pub(super) fn read_html(&mut self) {
        let mut from = 0;
        while let Some(start) = self.page[from..].find('<').map(|length| from + length)
            && !self.marks.skips_file
            && !self.has_given_up()
        {
            let rest = &self.page[start..];
            self.at = self.lines.partition_point(|line| line.end <= start);
            let end = if rest.starts_with("<!--") {
                self.read_comment(start + "<!--".len(), "-->", 0)
            } else if opens(rest, "glasskey-console") {
                self.read_element(start, 0)
            } else if opens(rest, "pre") {
                self.read_pre(start, 0)
            } else {
                let closing = OPAQUE.iter().find(|(name, _)| opens(rest, name));
                closing.map(|(_, closing)| start + find(rest, closing).unwrap_or(rest.len()))
            };
            from = end.unwrap_or(start + 1);
        }
    }

    /// Returns where its text ends.
    pub(super) fn read_pre(&mut self, start: usize, quotes: usize) -> Option<usize> {
        let number = self.at + 1;
        let Some(end) = find(&self.page[start..], "</pre").map(|length| start + length) else {
            return self.pass_unclosed();
        };
        let block = &self.page[start..end];
        let mut inside = block.split_once('>').map_or("", |(_, inside)| inside);
        let mut closing = 0;
        if let Some(at) = find(inside, "<code").filter(|&at| element::text_of(&inside[..at]).trim().is_empty()) {
            inside = inside[at..].split_once('>').map_or("", |(_, inside)| inside);
            closing = find(inside, "</code").map_or(0, |at| inside.len() - at);
        }
        // A highlighter may name the language on a wrapper.
        let before = &self.page[self.page.ceil_char_boundary(start.saturating_sub(200))..start];
        let wrapper = before.rsplit("</div").next().and_then(|open| Some(&open[open.find("<div")?..]));
        let named = language(&block[..block.len() - inside.len()]).or_else(|| language(wrapper?)).unwrap_or_default();
        let mut lines = self.take(end - inside.len()..end - closing, quotes);
        if find(inside, "<br").or(find(inside, "<div")).is_some() {
            if named.starts_with("redis") && !std::mem::take(&mut self.marks).skips {
                let message = "not checked: tags break this block's lines. Check the page that it was made from";
                self.report.add(number, Severity::Warning, message.into());
            }
            return Some(end);
        }
        lines.iter_mut().for_each(|line| line.text = element::text_of(&line.text));
        self.add_code(Kind::Pre(named), lines);
        Some(end)
    }
}
