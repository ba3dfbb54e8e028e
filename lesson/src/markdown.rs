//! Cuts Markdown into titles, prose and the fences that a lesson gives a meaning to. HTML stays text.

use crate::mistakes::{Result, Text, mistake};
use glasskey_protocol::lesson::{Both, Node, Prose, Tag};
use pulldown_cmark::{self as cmark, CodeBlockKind, Event, HeadingLevel, Options, Parser};

const COMMON: [&str; 8] = ["redis", "question", "interview", "setup", "hint", "solution", "wrong", "check"];
const DEEPEST: usize = 24;
const MOST_CELLS: usize = 20_000;

pub enum Block {
    Title(usize, String),
    Heading(String),
    /// `<!-- lesson: name -->`
    Setting(usize, String),
    Prose(Prose),
    Fence(Fence),
}

pub struct Fence {
    /// Of its opening, from 1.
    pub line: usize,
    pub kind: String,
    pub text: String,
}

/// An element that has begun. Without a tag, its children go straight to its parent.
struct Open<'a> {
    source: cmark::Tag<'a>,
    children: Vec<Node>,
}

#[derive(Default)]
struct Cutter<'a> {
    blocks: Vec<Result<Block>>,
    open: Vec<Open<'a>>,
    english: Vec<Node>,
    /// From its marker on.
    chinese: Option<Vec<Node>>,
}

/// The text before ` | ` and after it, or all of it twice.
pub fn both(line: &str) -> Both<String> {
    let (english, chinese) = line.split_once(" | ").unwrap_or((line, line));
    [english, chinese].map(|text| text.trim().into())
}

/// Markdown pads each row of a table to the width of its head, so 2 kB can make 250,000 cells. The parser does that
/// before it yields anything, so they are counted first: from each rule under a head to the next blank line.
pub fn check_cells(file: &str) -> Result<()> {
    let (mut columns, mut cells) = (0, 0);
    for (line, number) in file.lines().zip(1..) {
        if line.trim_matches([' ', '\t']).is_empty() {
            columns = 0;
        } else if line.contains('|') && line.chars().all(|c| "|-:>".contains(c) || c.is_whitespace()) {
            columns = line.split('|').filter(|column| column.contains('-')).count().max(columns);
        }
        cells += columns;
        if cells > MOST_CELLS {
            return Err(mistake(number, Text::too_many_cells));
        }
    }
    Ok(())
}

pub fn blocks(file: &str) -> Vec<Result<Block>> {
    cut(file, 1, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
}

/// Markdown inside a fence, which begins at this line.
pub fn prose(text: &str, line: usize) -> Result<Prose> {
    let mut prose = Prose::default();
    for block in cut(text, line, Options::ENABLE_TABLES) {
        let Block::Prose(more) = block? else { return Err(mistake(line, Text::nested_fence)) };
        prose.iter_mut().zip(more).for_each(|(nodes, more)| nodes.extend(more));
    }
    Ok(prose)
}

/// One line in both languages. One that Markdown would take for a list or a heading, as `- 1` or `# 2`, is only text.
pub fn phrase(line: &str) -> Prose {
    both(line).map(|text| match prose(&text, 1).as_mut().map(|[nodes, _]| &mut nodes[..]) {
        Ok([Node::Element(Tag::Paragraph, children)]) => std::mem::take(children),
        _ => vec![Node::Text(text)],
    })
}

fn cut(text: &str, first_line: usize, options: Options) -> Vec<Result<Block>> {
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut cutter = Cutter::default();
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        let line = first_line + breaks.partition_point(|&at| at < span.start);
        match event {
            Event::Start(_) if cutter.open.len() == DEEPEST => return vec![Err(mistake(line, Text::too_deep))],
            Event::Start(source) => cutter.open.push(Open { source, children: Vec::new() }),
            Event::End(_) => cutter.close(line, &text[span]),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => cutter.put(Node::Text(text.to_string())),
            Event::Code(code) => cutter.put(Node::Element(Tag::Code, vec![Node::Text(code.to_string())])),
            Event::SoftBreak => cutter.put(Node::Text(" ".into())),
            Event::HardBreak => cutter.put(Node::Element(Tag::Break, Vec::new())),
            _ => {}
        }
    }
    cutter.end_prose();
    cutter.blocks
}

fn plain(nodes: &[Node]) -> String {
    let text = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(_, children) => plain(children),
    };
    nodes.iter().map(text).collect()
}

fn is_closed(fence: &str) -> bool {
    let (mark, last) = (fence.trim_start().chars().next(), fence.trim_end().rsplit_once('\n').map(|(_, last)| last));
    last.map(str::trim).is_some_and(|last| last.len() >= 3 && last.chars().all(|c| Some(c) == mark))
}

impl Cutter<'_> {
    fn put(&mut self, node: Node) {
        let top = self.chinese.as_mut().unwrap_or(&mut self.english);
        self.open.last_mut().map_or(top, |open| &mut open.children).push(node);
    }

    fn end_prose(&mut self) {
        let english = std::mem::take(&mut self.english);
        let chinese = self.chinese.take().unwrap_or_else(|| english.clone());
        if !(english.is_empty() && chinese.is_empty()) {
            self.blocks.push(Ok(Block::Prose([english, chinese])));
        }
    }

    fn add(&mut self, block: Result<Block>) {
        self.end_prose();
        self.blocks.push(block);
    }

    fn close(&mut self, line: usize, spelled: &str) {
        let Some(Open { source, children }) = self.open.pop() else { return };
        let (parent, text) = (self.open.last().map(|open| &open.source), || plain(&children));
        let tag = match source {
            cmark::Tag::Heading { level: HeadingLevel::H1, .. } if parent.is_none() => {
                return self.add(Ok(Block::Title(line, text())));
            }
            cmark::Tag::Heading { level: HeadingLevel::H2, .. } if parent.is_none() => {
                return self.add(Ok(Block::Heading(text())));
            }
            cmark::Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let kind = info.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
                let kind = if kind == "redis-cli" { "redis".into() } else { kind };
                let (is_common, is_nested) = (COMMON.contains(&&*kind), parent.is_some());
                let is_program = crate::PROGRAMS.iter().any(|(name, _)| *name == kind);
                match (is_nested, is_common) {
                    (true, true) => return self.blocks.push(Err(mistake(line, Text::nested_fence))),
                    (false, _) if !is_closed(spelled) => return self.add(Err(mistake(line, Text::unclosed_fence))),
                    (false, _) if is_common || is_program => {
                        return self.add(Ok(Block::Fence(Fence { line, kind, text: text() })));
                    }
                    // It is the same in both languages, and so ends the prose before it.
                    (false, _) => {
                        let listing = vec![Node::Element(Tag::Listing, children)];
                        return self.add(Ok(Block::Prose([listing.clone(), listing])));
                    }
                    _ => Tag::Listing,
                }
            }
            cmark::Tag::HtmlBlock => match text().trim().strip_prefix("<!--").and_then(|it| it.strip_suffix("-->")) {
                Some(comment) => return self.heed(line, comment.trim()),
                None => Tag::Listing,
            },
            cmark::Tag::MetadataBlock(_) => return,
            cmark::Tag::CodeBlock(_) => Tag::Listing,
            cmark::Tag::Paragraph => Tag::Paragraph,
            cmark::Tag::Heading { .. } => Tag::Heading,
            cmark::Tag::BlockQuote(_) => Tag::Quotation,
            cmark::Tag::List(start) => start.map_or(Tag::Bullets, Tag::Numbers),
            cmark::Tag::Item => Tag::Item,
            cmark::Tag::Table(_) => Tag::Table,
            cmark::Tag::TableHead | cmark::Tag::TableRow => Tag::Row,
            cmark::Tag::TableCell if parent == Some(&cmark::Tag::TableHead) => Tag::Header,
            cmark::Tag::TableCell => Tag::Cell,
            cmark::Tag::Emphasis => Tag::Emphasis,
            cmark::Tag::Strong => Tag::Strong,
            cmark::Tag::Link { dest_url, .. }
                if ["https://", "http://", "#"].iter().any(|start| dest_url.starts_with(start)) =>
            {
                Tag::Link(dest_url.to_string())
            }
            // A picture leaves its description, and any other link its text.
            _ => return children.into_iter().for_each(|child| self.put(child)),
        };
        self.put(Node::Element(tag, children));
    }

    fn heed(&mut self, line: usize, comment: &str) {
        if let Some(name) = comment.strip_prefix("lesson:") {
            self.blocks.push(Ok(Block::Setting(line, name.trim().into())));
        } else if comment == "zh" && self.chinese.replace(Vec::new()).is_some() {
            self.blocks.push(Err(mistake(line, Text::retranslated)));
        }
    }
}
