//! Finds the commands in what was typed or pasted.

use glasskey_protocol::transcript::{self, Action, strip_prompt};
use glasskey_protocol::words::SplitError;

/// Why some text cannot run: one of its lines, cut at the character to blame.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub cause: Cause,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Quote(SplitError),
    /// It looks like a space, but Redis would take it as part of a word.
    Space(char),
    /// The line is not a command at all.
    Stray,
}

impl Fault {
    pub fn in_quotes(text: &str, error: SplitError) -> Self {
        let (SplitError::Unclosed(at) | SplitError::Glued(at)) = error;
        Self::at(text, at, Cause::Quote(error))
    }

    /// For the first no-break, full-width or other unusual space outside quotes.
    pub fn odd_space(text: &str) -> Option<Self> {
        odd_spaces(text).first().map(|&(at, space)| Self::at(text, at, Cause::Space(space)))
    }

    fn at(text: &str, at: usize, cause: Cause) -> Self {
        const CONTEXT: usize = 60;
        let (before, after) = text.split_at_checked(at).unwrap_or(("", text));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let before = before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT))..].into();
        let after = after.chars().take_while(|&c| c != '\n').take(CONTEXT).collect();
        Self { cause, before, after }
    }
}

/// Web pages and input methods put these between words. Inside quotes they are data.
fn odd_spaces(text: &str) -> Vec<(usize, char)> {
    let (mut found, mut quote, mut start) = (Vec::new(), None, 0);
    let is_odd = |c: char| !c.is_ascii() && c.is_whitespace();
    for line in text.split_inclusive('\n') {
        // An apostrophe in a reply or a comment opens nothing.
        quote = quote.filter(|_| strip_prompt(&line.replace(is_odd, " ")).is_none());
        let is_remark = quote.is_none() && transcript::is_remark(line);
        let mut characters = line.char_indices().filter(|_| !is_remark);
        while let Some((at, c)) = characters.next() {
            match (quote, c) {
                (None, '"' | '\'') => quote = Some(c),
                (None, _) if is_odd(c) => found.push((start + at, c)),
                (Some('"'), '\\') => _ = characters.next(),
                (Some(_), '\\') if line[at..].starts_with("\\'") => _ = characters.next(),
                _ => quote = quote.filter(|&open| open != c),
            }
        }
        start += line.len();
    }
    found
}

/// Each command as it was spelled, without the prompts, replies, comments and Markdown fences around it.
pub fn commands(text: &str) -> Result<Vec<String>, Fault> {
    if let Some(fault) = Fault::odd_space(text) {
        return Err(fault);
    }
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let text = text.trim_start_matches('\u{feff}');
    let fenced = is_fence(text);
    let lines: Vec<&str> = text.lines().map(|line| if fenced && is_fence(line) { "" } else { line }).collect();
    let spelled = |lines: &[&str]| {
        let text = lines.join("\n");
        let prompt = lines.first().and_then(|first| Some(first.len() - strip_prompt(first)?.1.len()));
        text[prompt.unwrap_or(0)..].to_owned()
    };
    match transcript::parse(&lines.join("\n")) {
        Ok(steps) => Ok(steps
            .into_iter()
            .filter(|step| matches!(step.action, Action::Command(_)))
            .map(|step| spelled(&lines[step.lines]).trim_ascii().into())
            .collect()),
        Err(transcript::Error { line, fault: transcript::Fault::Quote(error) }) => {
            Err(Fault::in_quotes(&spelled(&lines[line..]), error))
        }
        Err(error) => Err(Fault::at(lines[error.line], 0, Cause::Stray)),
    }
}

/// What to put at the prompt for a paste, if more than plain white space has to come out of it.
pub fn tidy(pasted: &str) -> Option<String> {
    let text = pasted.replace("\r\n", "\n").replace('\r', "\n");
    let mut odd = odd_spaces(&text).into_iter().peekable();
    let respaced: String =
        text.char_indices().map(|(at, c)| odd.next_if(|&(odd_at, _)| odd_at == at).map_or(c, |_| ' ')).collect();
    let tidied = commands(&respaced).ok().filter(|commands| !commands.is_empty())?.join("\n");
    let ink = |text: &str| text.chars().filter(|&c| !c.is_ascii_whitespace() && c != '\u{feff}').count();
    (ink(&tidied) != ink(pasted)).then_some(tidied)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_gives_only_its_commands() {
        let pasted = "\u{feff}```redis\r\n127.0.0.1:6379> SET k \"a b\"\r\nOK\r\n\r\nredis[3](TX)> get k\r\n\
                      (error) ERR can't\r\nredis>\r\n```\r\n";
        assert_eq!(tidy(pasted).unwrap(), "SET k \"a b\"\nget k");
    }

    #[test]
    fn plain_commands_are_left_as_pasted() {
        assert_eq!(tidy("\u{feff}  SET a 1\r\n\r\nSORT ids GET # GET name:*\r\n"), None);
        assert_eq!(commands("\u{feff}  SET a 1\r\n\r\n# why\nGET a\r\n").unwrap(), ["SET a 1", "GET a"]);
    }

    #[test]
    fn a_quotation_may_span_lines_and_is_never_altered() {
        let script = "EVAL \"\n  # x\n```\n  return 1\" 0";
        assert_eq!(commands(&format!("{script}\nPING")).unwrap(), [script, "PING"]);
    }

    #[test]
    fn odd_spaces_and_line_ends_are_made_plain_outside_quotes() {
        let pasted = ">\u{a0}GET\u{a0}a\r(error) can't\r>\u{a0}SET k\u{3000}\"a\u{a0}\\\"\u{3000}\"\u{a0}NX\rOK";
        assert_eq!(tidy(pasted).unwrap(), "GET a\nSET k \"a\u{a0}\\\"\u{3000}\" NX");
        assert_eq!(tidy("# don't\nGET\u{a0}a").unwrap(), "GET a");
        assert_eq!(Fault::odd_space("SET k '你\u{3000}好'"), None);
        let fault = Fault::odd_space("SADD s a\u{3000}b").unwrap();
        assert_eq!((fault.cause, &*fault.before), (Cause::Space('\u{3000}'), "SADD s a"));
    }

    #[test]
    fn a_fault_points_at_its_quote() {
        let fault = commands("PING\nSET 键 \"id\":5\nPING").unwrap_err();
        assert_eq!((&*fault.before, &*fault.after), ("SET 键 \"id", "\":5"));
        let fault = commands("> PING\nPONG\n> GET 'a").unwrap_err();
        assert_eq!((&*fault.before, &*fault.after), ("GET ", "'a"));
    }
}
