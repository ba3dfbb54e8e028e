//! Reads a transcript: commands after prompts, each followed by its reply as redis-cli prints it.
//!
//! ```text
//! # A comment. The word before `>` names a client, and `<` shows what reached it later.
//! bob> BLPOP jobs 0
//! (no reply)
//! > RPUSH jobs mail
//! (integer) 1
//! bob<
//! 1) "jobs"
//! 2) "mail"
//! ```
//!
//! A text whose first command has no prompt is a plain list of commands, without replies.

pub mod cue;
mod matching;

use crate::format::prints_raw;
use crate::words::{self, SplitError};
pub use matching::{Match, fits, split_indices, type_label};
use std::ops::Range;

/// Printed for a client that has received nothing.
pub const NO_REPLY: &str = "(no reply)";
/// Printed after the last reply on a connection that the server closed.
pub const CLOSED: &str = "(connection closed)";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Command(Vec<Vec<u8>>),
    /// `@raw` before a command: its words are sent as they are, not as RESP.
    Raw(Vec<u8>),
    /// `name<`
    Receive,
    /// `@wait milliseconds`
    Wait(u32),
    /// `@close name`
    Close,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step<'a> {
    /// Empty for the default client.
    pub client: &'a str,
    pub action: Action,
    /// The command was written without a prompt.
    pub bare: bool,
    /// The lines of the action itself, from 0. Those of the reply come straight after.
    pub lines: Range<usize>,
    pub reply: Vec<&'a str>,
    pub matching: Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 0.
    pub line: usize,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Quote(SplitError),
    UnknownDirective,
    /// Text that is neither a command nor directly under one.
    StrayText,
    NotUtf8,
}

/// One of redis-cli's prompts, or a client's name before `>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prompt<'a> {
    /// Empty for any of redis-cli's own prompts.
    pub client: &'a str,
    /// The number in brackets.
    pub db: Option<u32>,
    /// It names a server, as a prompt does that would show any database but 0.
    pub has_server: bool,
    pub in_transaction: bool,
}

impl<'a> Prompt<'a> {
    /// The prompt that a line begins with, and all that follows its `>`.
    pub fn split(line: &'a str) -> Option<(Self, &'a str)> {
        let (prompt, rest) = line.trim_start().split_once('>')?;
        let prompt = prompt.trim_end_matches("(subscribed mode)");
        let (in_transaction, prompt) = (prompt.ends_with("(TX)"), prompt.trim_end_matches("(TX)"));
        let numbered = prompt.strip_suffix(']').and_then(|prompt| prompt.rsplit_once('['));
        let (server, db) =
            numbered.and_then(|(server, db)| Some((server, Some(db.parse().ok()?)))).unwrap_or((prompt, None));
        let after_name =
            ["redis", "valkey"].iter().find_map(|name| server.strip_prefix(name)?.strip_prefix(char::is_whitespace));
        let client = match server {
            "" | "redis" | "valkey" | "not connected" => "",
            _ if db.is_none() && is_name(server) => server,
            _ if is_address(after_name.unwrap_or(server)) => "",
            _ => return None,
        };
        Some((Self { client, db, has_server: client.is_empty() && !server.is_empty(), in_transaction }, rest))
    }
}

fn is_address(text: &str) -> bool {
    let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.starts_with(|c: char| c.is_ascii_digit()));
    (has_port || text.ends_with(".sock"))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:-_[]/".contains(&byte))
}

/// The client that a line's prompt names (empty for any of redis-cli's own prompts) and the text after it.
pub fn strip_prompt(line: &str) -> Option<(&str, &str)> {
    let (prompt, rest) = Prompt::split(line)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| (prompt.client, rest.trim_start()))
}

fn is_name(text: &str) -> bool {
    !text.starts_with('-') && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c) || is_cjk(c))
}

/// Chinese, Japanese or Korean writing, as opposed to its punctuation.
pub(crate) fn is_cjk(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// The client of a line such as `bob<`.
pub fn receiver(line: &str) -> Option<&str> {
    line.trim().strip_suffix('<').filter(|name| is_name(name))
}

/// A line that begins with `@`.
pub(crate) enum Directive<'a> {
    Wait(u32),
    Close(&'a str),
    Raw,
    Matching(Match),
}

impl<'a> Directive<'a> {
    /// `text` is what follows the `@`.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        match text.split_once(' ').unwrap_or((text, "")) {
            ("wait", time) if let Ok(time) = time.parse() => Some(Self::Wait(time)),
            ("close", client) if is_name(client) => Some(Self::Close(client)),
            ("raw", "") => Some(Self::Raw),
            (mark, detail) => Match::from_mark(mark, detail).map(Self::Matching),
        }
    }
}

/// INFO's sections have headings like `# Keyspace`, which are not comments.
pub(crate) fn is_heading(line: &str) -> bool {
    line.trim().strip_prefix("# ").is_some_and(|title| title.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// A blank line or a comment.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#') || line.starts_with("//")
}

pub fn parse(text: &str) -> Result<Vec<Step<'_>>, Error> {
    let (mut reader, mut steps) = (Reader::default(), Vec::new());
    while reader.position() < text.len() {
        steps.extend(reader.read(text.as_bytes())?);
    }
    Ok(steps)
}

/// A place in a transcript, for reading a long one a little at a time.
#[derive(Default)]
pub struct Reader {
    cursor: Cursor,
    /// Unknown until the first command.
    is_list: Option<bool>,
    /// What directives have said of the next step.
    matching: Match,
    raw: bool,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    byte: usize,
    line: usize,
}

impl Cursor {
    /// None at the end, and at a line that is not UTF-8.
    fn next<'a>(&mut self, text: &'a [u8]) -> Option<&'a str> {
        let line = str::from_utf8(text.get(self.byte..)?.split_inclusive(|&byte| byte == b'\n').next()?).ok()?;
        *self = Self { byte: self.byte + line.len(), line: self.line + 1 };
        line.lines().next()
    }

    /// Takes the next line if `accept`, which is also given the place after that line, wants it.
    fn next_if<'a>(&mut self, text: &'a [u8], accept: impl FnOnce(&str, Self) -> bool) -> Option<&'a str> {
        let mut after = *self;
        after.next(text).filter(|line| accept(line, after)).inspect(|_| *self = after)
    }
}

impl Reader {
    /// How many bytes it has read.
    pub fn position(&self) -> usize {
        self.cursor.byte
    }

    /// Reads a step, or one line that is not a step. Every call must be given the same text.
    pub fn read<'a>(&mut self, text: &'a [u8]) -> Result<Option<Step<'a>>, Error> {
        let start = self.cursor.line;
        let error = |fault| Error { line: start, fault };
        let Some(line) = self.cursor.next(text) else { return self.check_text(text).map(|()| None) };
        let line = if start == 0 { line.trim_start_matches('\u{feff}') } else { line };
        if is_remark(line) {
            return Ok(None);
        }
        let prompt = strip_prompt(line);
        let (client, action) = if let Some(directive) = line.trim().strip_prefix('@') {
            match Directive::parse(directive).ok_or(error(Fault::UnknownDirective))? {
                Directive::Wait(time) => ("", Action::Wait(time)),
                Directive::Close(client) => (client, Action::Close),
                Directive::Raw => {
                    self.raw = true;
                    return Ok(None);
                }
                Directive::Matching(matching) => {
                    self.matching = matching;
                    return Ok(None);
                }
            }
        } else {
            let is_list = *self.is_list.get_or_insert(prompt.is_none());
            match (receiver(line), prompt.or(is_list.then_some(("", line)))) {
                (Some(client), _) => (client, Action::Receive),
                (_, None) => return Err(error(Fault::StrayText)),
                (_, Some((_, command))) if is_remark(command) => return Ok(None),
                (_, Some((client, command))) => {
                    let args = self.read_command(command, prompt.is_some(), text);
                    if let Err(SplitError::Unclosed(_)) = args {
                        self.check_text(text)?;
                    }
                    let args = args.map_err(|quote| error(Fault::Quote(quote)))?;
                    let is_raw = std::mem::take(&mut self.raw);
                    (client, if is_raw { Action::Raw(args.concat()) } else { Action::Command(args) })
                }
            }
        };
        let bare = prompt.is_none() && matches!(action, Action::Command(_) | Action::Raw(_));
        let lines = start..self.cursor.line;
        let reply = match &action {
            _ if self.is_list == Some(true) => Vec::new(),
            Action::Wait(_) | Action::Close => Vec::new(),
            Action::Command(args) => self.read_reply(line, text, prints_raw(args)),
            Action::Raw(_) | Action::Receive => self.read_reply(line, text, false),
        };
        Ok(Some(Step { client, action, bare, lines, reply, matching: std::mem::take(&mut self.matching) }))
    }

    /// Fails if the next line is not UTF-8.
    fn check_text(&self, text: &[u8]) -> Result<(), Error> {
        let is_text = self.cursor.byte >= text.len() || { self.cursor }.next(text).is_some();
        if is_text { Ok(()) } else { Err(Error { line: self.cursor.line, fault: Fault::NotUtf8 }) }
    }

    /// An open quote continues on the following lines: after a prompt, only as far as the next.
    fn read_command(&mut self, first: &str, is_prompted: bool, text: &[u8]) -> Result<Vec<Vec<u8>>, SplitError> {
        let mut quote = match words::arguments(first.as_bytes()) {
            Err(SplitError::Unclosed(at)) => first.as_bytes()[at],
            args => return args,
        };
        let mut command = String::from(first);
        while let Some(line) = self.cursor.next_if(text, |line, _| !is_prompted || strip_prompt(line).is_none()) {
            command.extend(["\n", line]);
            // Only the new line is split, or a quote left open in a long text would take quadratic time.
            let rest = [&[quote], line.as_bytes()].concat();
            let Err(SplitError::Unclosed(at)) = words::split(&rest) else { break };
            quote = rest[at];
        }
        words::arguments(command.as_bytes())
    }

    /// The lines up to the next prompt, directive, comment or blank, less the prompt's indentation.
    fn read_reply<'a>(&mut self, prompt: &str, text: &'a [u8], is_report: bool) -> Vec<&'a str> {
        let indent = &prompt[..prompt.len() - prompt.trim_start().len()];
        // A blank line comes before each heading.
        let is_heading = |line: &str| is_report && is_heading(line);
        let belongs = |line: &str, mut after: Cursor| match line.trim() {
            "" => after.next(text).is_some_and(is_heading),
            _ if is_remark(line) => is_heading(line),
            text => !text.starts_with('@') && strip_prompt(text).is_none() && receiver(text).is_none(),
        };
        let reply = std::iter::from_fn(|| self.cursor.next_if(text, belongs));
        reply.map(|line| line.strip_prefix(indent).unwrap_or(line).trim_end()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(line: &str) -> Action {
        Action::Command(words::arguments(line.as_bytes()).unwrap())
    }

    fn summary(text: &str) -> Vec<(&str, Action, Vec<&str>)> {
        parse(text).unwrap().into_iter().map(|step| (step.client, step.action, step.reply)).collect()
    }

    #[test]
    fn knows_the_prompts_people_copy() {
        let hosts = ["127.0.0.1:6379", "127.0.0.1:6379[3]", "redis", "redis 10.0.0.1:7000", "[::1]:6379(TX)"];
        for prompt in hosts.into_iter().chain(["", "(TX)", "localhost:6379(subscribed mode)"]) {
            assert_eq!(strip_prompt(&format!("  {prompt}> GET a>b")), Some(("", "GET a>b")), "{prompt}");
        }
        assert_eq!(strip_prompt("bob(TX)> EXEC"), Some(("bob", "EXEC")));
        for line in ["1# \"a\" => 1", "-> invalidate: 'k'", "XREADGROUP GROUP g c STREAMS s:1 >", "\"<b> x\"", ">x"] {
            assert_eq!(strip_prompt(line), None, "{line}");
        }
    }

    #[test]
    fn reads_clients_replies_and_directives() {
        let text = "\u{feff}# intro\r\n  bob> GET #\r\n   1) a \r\n\r\n@wait 5\n@unordered 2\nbob<\nx\n@close bob\n>\n";
        let expected = [
            ("bob", command("GET #"), vec![" 1) a"]),
            ("", Action::Wait(5), vec![]),
            ("bob", Action::Receive, vec!["x"]),
            ("bob", Action::Close, vec![]),
        ];
        assert_eq!(summary(text), expected);
        let marks: Vec<_> = parse(text).unwrap().iter().map(|step| step.matching).collect();
        assert_eq!(marks, [Match::Exact, Match::Exact, Match::Unordered(2), Match::Exact]);
    }

    #[test]
    fn a_list_has_no_replies_and_a_quote_may_span_lines() {
        let text = "PING\nEVAL 'a\n\nb' 0\nbob> PING\n@raw\n\"PING\\r\\n\"";
        let actions: Vec<_> = parse(text).unwrap().into_iter().map(|step| (step.action, step.lines)).collect();
        let raw = Action::Raw(b"PING\r\n".into());
        assert_eq!(
            actions,
            [(command("PING"), 0..1), (command("EVAL 'a\n\nb' 0"), 1..4), (command("PING"), 4..5), (raw, 6..7)]
        );
    }

    #[test]
    fn one_quotation_may_end_on_the_line_where_another_begins() {
        let steps = summary("MSET a \"1\\\n'\" b '2\n\"\\'\n3'\nPING");
        let words = ["MSET", "a", "1\n'", "b", "2\n\"'\n3"].map(Vec::from).into();
        assert_eq!(steps, [("", Action::Command(words), vec![]), ("", command("PING"), vec![])]);
    }

    #[test]
    fn info_headings_are_not_comments() {
        let steps = summary("> INFO\n# Server\na:1\n\n# Keyspace\n\n# The end.\n");
        assert_eq!(steps[0].2, ["# Server", "a:1", "", "# Keyspace"]);
    }

    #[test]
    fn reports_the_faulty_line() {
        let fault = |text| parse(text).map_err(|error| (error.line, error.fault)).unwrap_err();
        assert_eq!(fault("> PING\nPONG\n\nPING"), (3, Fault::StrayText));
        assert_eq!(fault("@sleep 1"), (0, Fault::UnknownDirective));
        assert_eq!(fault("\n> GET \"a\nx\n> GET \"b\""), (1, Fault::Quote(SplitError::Unclosed(4))));
    }
}
