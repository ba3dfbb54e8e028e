//! Reads an example or a presenter's script into cues, as a paste is read, except that a line which holds no command is a fault.

use super::MOST_CONSOLES;
use super::play::{self, Cue, CueKind, Trouble};
use crate::i18n::Language;
use glasskey_protocol::paste::{self, Doubt, Item, Kind, Reader, Vocabulary};
use glasskey_protocol::transcript::cue::without_console;
use glasskey_protocol::transcript::is_remark;
use glasskey_protocol::words::SplitError;

strings! {
    at(line: usize, why: &str): "Line {line}: {why}", "第 {line} 行：{why}";
    in_setup(line: usize, why: &str): "Set-up line {line}: {why}", "准备命令第 {line} 行：{why}";
    unclosed: "a quote is never closed.", "有一个引号没有闭合。";
    glued: "a closing quote must be followed by a space.", "闭合引号后面必须是空格。";
    stray: "this is not a command.", "这一行不是命令。";
    directive: "an example cannot follow this directive.", "示例无法执行这条指示。";
    crowded(most: usize): "an example can have {most} clients at most.", "一个示例最多只能有 {most} 个客户端。";
    too_large: "an example can have 5,000 lines and 1 MB at most.", "一个示例最多只能有 5,000 行、1 MB。";
    script_directive: "the directives of a script are @wait with milliseconds, as in @wait 30000, and @close with a name.", "讲稿中只能使用两种指示：@wait 加毫秒数（如 @wait 30000），@close 加客户端名。";
    script_crowded(most: usize): "a script can have {most} clients at most.", "一份讲稿最多只能有 {most} 个客户端。";
    script_too_large: "a script can have 5,000 lines and 1 MB at most.", "一份讲稿最多只能有 5,000 行、1 MB。";
    unfinished: "this command did not finish.", "这条命令没有完成。";
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// From 1.
    pub line: usize,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    Quote(SplitError),
    Stray,
    Directive,
    Crowded,
    TooLarge,
    Unfinished,
    Refused(String),
}

impl From<Trouble> for Fault {
    fn from(Trouble { line, error }: Trouble) -> Self {
        Self { line, cause: error.map_or(Cause::Unfinished, Cause::Refused) }
    }
}

impl Fault {
    /// For a presenter's script.
    pub fn explain_in_script(&self, language: Language) -> String {
        let text = Text(language);
        match self.cause {
            Cause::Directive => text.at(self.line, text.script_directive()),
            Cause::Crowded => text.at(self.line, &text.script_crowded(MOST_CONSOLES)),
            Cause::TooLarge => text.at(self.line, text.script_too_large()),
            _ => self.explain(false, language),
        }
    }

    pub fn explain(&self, is_in_setup: bool, language: Language) -> String {
        let text = Text(language);
        let why = match &self.cause {
            Cause::Quote(SplitError::Unclosed(_)) => text.unclosed(),
            Cause::Quote(SplitError::Glued(_)) => text.glued(),
            Cause::Stray => text.stray(),
            Cause::Directive => text.directive(),
            Cause::Crowded => &text.crowded(MOST_CONSOLES),
            Cause::TooLarge => text.too_large(),
            Cause::Unfinished => text.unfinished(),
            Cause::Refused(error) => error,
        };
        if is_in_setup { text.in_setup(self.line, why) } else { text.at(self.line, why) }
    }
}

/// Without the blank lines around it and the indentation that a page's markup gave it.
pub fn dedented(text: &str) -> String {
    let lines = || text.trim_start_matches('\u{feff}').trim_end().lines().skip_while(|line| line.trim().is_empty());
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let least = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    lines().map(|line| &line[least.min(indent(line))..]).collect::<Vec<_>>().join("\n")
}

pub fn is_directive(line: &str) -> bool {
    line.trim_start().starts_with('@')
}

pub fn read(text: &str, vocabulary: Vocabulary) -> Result<Vec<Cue>, Fault> {
    paste::check_size(text).or(Err(Fault { line: 1, cause: Cause::TooLarge }))?;
    // Inside a fence, no command is taken for prose.
    let fence = if text.starts_with("```") || text.starts_with("~~~") { "\n" } else { "```redis\n" };
    let fenced = [fence, text].concat();
    let lines: Vec<_> = fenced.lines().collect();
    let (mut reader, mut cues) = (Reader::for_script(fenced.as_bytes()), Vec::new());
    while let Some((number, item)) = reader.read(fenced.as_bytes(), vocabulary) {
        let line = number - 1;
        let fault = |cause| Err(Fault { line, cause });
        let (client, kind) = match item {
            Item::Command { statement, client, .. } => match statement.doubt {
                Some(Doubt::Quote(error)) => return fault(Cause::Quote(error)),
                _ => (client, CueKind::Enter(statement.text().into())),
            },
            Item::Close(client) if lines.get(line).is_some_and(|line| is_directive(line)) => (client, CueKind::Close),
            Item::Close(client) => (client, CueKind::Enter("QUIT".into())),
            Item::Exit => ("", CueKind::Enter("QUIT".into())),
            Item::Unread(Kind::Directive) => return fault(Cause::Directive),
            Item::Unread(_) | Item::NotUtf8 => return fault(Cause::Stray),
            Item::Nothing => match lines.get(line).and_then(|line| line.trim().strip_prefix("@wait ")?.parse().ok()) {
                Some(time) => ("", CueKind::Wait(time)),
                None => continue,
            },
        };
        cues.push(Cue { client: client.into(), line, kind });
    }
    match without_console(&cues) {
        Some(cue) => Err(Fault { line: cue.line, cause: Cause::Crowded }),
        None => Ok(cues),
    }
}

/// The text for a reader to edit: its commands and comments, without the replies, which an edit would make untrue.
pub fn without_replies(text: &str, cues: &[Cue]) -> String {
    let (is_prompted, mut cues) = (play::names_clients(cues), cues.iter().peekable());
    let (mut kept, mut resumes) = (Vec::new(), 0);
    for (line, number) in text.lines().zip(1..) {
        while let Some(cue) = cues.next_if(|cue| cue.line == number) {
            let spelled = cue.spelled(is_prompted);
            resumes = number + spelled.lines().count();
            kept.push(spelled);
        }
        if number >= resumes && is_remark(line) {
            kept.push(line.into());
        }
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cues(text: &str) -> Result<Vec<Cue>, Fault> {
        let known = [("set", "key value"), ("get", "key"), ("blpop", "key... timeout"), ("eval", "script n")];
        let vocabulary =
            |name: &[u8]| known.iter().find(|row| name.eq_ignore_ascii_case(row.0.as_bytes())).map(|row| row.1);
        read(&dedented(text), &vocabulary)
    }

    #[test]
    fn a_transcript_gives_its_commands_clients_and_waits() {
        let text = "\r\n  # Why\r\n  bob> BLPOP q 0\r\n  (no reply)\r\n  @wait 5\r\n  @varies\r\n  \
                    127.0.0.1:6379> SET a 1 # one\r\n  OK\r\n  bob<\r\n  1) \"q\"\r\n  @close bob\r\n";
        let read = cues(text).unwrap();
        let edited = without_replies(&dedented(text), &read);
        assert_eq!(edited, "# Why\nbob> BLPOP q 0\n@wait 5\n> SET a 1\n@close bob");
        assert_eq!(play::write(&cues(&edited).unwrap()), play::write(&read));
    }

    #[test]
    fn a_bare_command_under_a_named_one_is_not_its_reply() {
        let read = cues("老师> SET a 1\nOK\nGET a\nbob> GET a\nget b").unwrap();
        assert_eq!(play::write(&read), "老师> SET a 1\n> GET a\nbob> GET a\n> get b");
    }

    #[test]
    fn a_quotation_keeps_its_lines() {
        let text = "EVAL \"\n\n  # x\n  return 1\" 0\nNOSUCH a";
        assert_eq!(without_replies(text, &cues(text).unwrap()), text);
    }

    #[test]
    fn a_fault_has_its_line() {
        let fault = |text| cues(text).unwrap_err().explain(false, Language::default());
        assert_eq!(fault("\n  SET a 1\n  GET \"a"), "Line 2: a quote is never closed.");
        assert_eq!(fault("> GET a\n(nil)\n\nNow we set it to a value."), "Line 4: this is not a command.");
        assert_eq!(fault("@sleep 1"), "Line 1: an example cannot follow this directive.");
        let five = "a> GET a\nb> GET a\nc> GET a\nd> GET a\ne> GET a";
        assert_eq!(fault(five), "Line 5: an example can have 4 clients at most.");
    }
}
