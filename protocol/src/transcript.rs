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

mod matching;

use crate::format::prints_raw;
use crate::words::{self, SplitError};
pub use matching::Match;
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
}

/// The client that a line's prompt names (empty for any of redis-cli's own prompts) and the text after it.
pub fn strip_prompt(line: &str) -> Option<(&str, &str)> {
    let (prompt, rest) = line.trim_start().split_once('>')?;
    let prompt = prompt.trim_end_matches("(subscribed mode)").trim_end_matches("(TX)");
    let is_address = |text: &str| {
        let is_socket = text.rsplit_once(':').is_some_and(|(_, port)| port.starts_with(|c: char| c.is_ascii_digit()));
        is_socket && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:-_[]".contains(&byte))
    };
    let client = match prompt {
        "" | "redis" | "valkey" => "",
        _ if is_name(prompt) => prompt,
        _ if prompt.starts_with("redis[") && prompt.ends_with(']') => "",
        _ if is_address(prompt.trim_start_matches("redis ")) => "",
        _ => return None,
    };
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| (client, rest.trim_start()))
}

fn is_name(text: &str) -> bool {
    !text.starts_with('-') && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn receiver(line: &str) -> Option<&str> {
    line.trim().strip_suffix('<').filter(|name| is_name(name))
}

/// A blank line or a comment.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#') || line.starts_with("//")
}

pub fn parse(text: &str) -> Result<Vec<Step<'_>>, Error> {
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    let first = lines.iter().find(|line| !is_remark(line) && !line.trim_start().starts_with('@'));
    let is_list = first.is_some_and(|line| strip_prompt(line).is_none());
    let mut steps = Vec::new();
    let (mut matching, mut raw) = (Match::Exact, false);
    let mut next = 0;
    while let Some(&line) = lines.get(next) {
        let start = next;
        let error = |fault| Error { line: start, fault };
        next += 1;
        let prompt = strip_prompt(line);
        if is_remark(line) || prompt.is_some_and(|(_, command)| is_remark(command)) {
            continue;
        }
        let (client, action) = if let Some(directive) = line.trim().strip_prefix('@') {
            match directive.split_once(' ').unwrap_or((directive, "")) {
                ("wait", time) if let Ok(time) = time.parse() => ("", Action::Wait(time)),
                ("close", client) if is_name(client) => (client, Action::Close),
                ("raw", "") => {
                    raw = true;
                    continue;
                }
                (mark, detail) => {
                    matching = Match::from_mark(mark, detail).ok_or(error(Fault::UnknownDirective))?;
                    continue;
                }
            }
        } else if let Some(client) = receiver(line) {
            (client, Action::Receive)
        } else {
            let (client, command) = prompt.or(is_list.then_some(("", line))).ok_or(error(Fault::StrayText))?;
            let args = read_command(command, &lines, &mut next).map_err(|quote| error(Fault::Quote(quote)))?;
            (client, if std::mem::take(&mut raw) { Action::Raw(args.concat()) } else { Action::Command(args) })
        };
        let bare = prompt.is_none() && matches!(action, Action::Command(_) | Action::Raw(_));
        let reply = match &action {
            _ if is_list => Vec::new(),
            Action::Wait(_) | Action::Close => Vec::new(),
            Action::Command(args) => read_reply(line, &lines[next..], prints_raw(args)),
            Action::Raw(_) | Action::Receive => read_reply(line, &lines[next..], false),
        };
        let span = start..next;
        next += reply.len();
        steps.push(Step { client, action, bare, lines: span, reply, matching: std::mem::take(&mut matching) });
    }
    Ok(steps)
}

/// An open quote continues on the following lines.
fn read_command(first: &str, lines: &[&str], next: &mut usize) -> Result<Vec<Vec<u8>>, SplitError> {
    let mut command = String::from(first);
    let mut args = words::arguments(command.as_bytes());
    while let (Err(SplitError::Unclosed(_)), Some(line)) = (&args, lines.get(*next)) {
        if strip_prompt(line).is_some() {
            break;
        }
        command.extend(["\n", line]);
        *next += 1;
        if line.contains(['"', '\'']) {
            args = words::arguments(command.as_bytes());
        }
    }
    args
}

/// The lines up to the next prompt, directive, comment or blank, less the prompt's indentation.
fn read_reply<'a>(prompt: &str, lines: &[&'a str], is_report: bool) -> Vec<&'a str> {
    let indent = &prompt[..prompt.len() - prompt.trim_start().len()];
    // INFO's sections have headings like `# Keyspace`, with a blank line before each.
    let is_heading = |at: usize| {
        let title = lines.get(at).and_then(|line| line.trim().strip_prefix("# "));
        is_report && title.is_some_and(|title| title.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    let belongs = |&(at, line): &(usize, &&str)| match line.trim() {
        "" => is_heading(at + 1),
        _ if is_remark(line) => is_heading(at),
        text => !text.starts_with('@') && strip_prompt(text).is_none() && receiver(text).is_none(),
    };
    let reply = lines.iter().enumerate().take_while(belongs);
    reply.map(|(_, line)| line.strip_prefix(indent).unwrap_or(line).trim_end()).collect()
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
