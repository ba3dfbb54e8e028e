//! Finds the commands in what was typed or pasted.

use glasskey_protocol::transcript::{self, Action, strip_prompt};
use glasskey_protocol::words::SplitError;

/// Why some text cannot run: one of its lines, cut at the character to blame.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// None if the line is not a command at all.
    pub quote: Option<SplitError>,
    pub before: String,
    pub after: String,
}

impl Fault {
    pub fn in_quotes(text: &str, error: SplitError) -> Self {
        const CONTEXT: usize = 60;
        let (SplitError::Unclosed(at) | SplitError::Glued(at)) = error;
        let (before, after) = text.split_at_checked(at).unwrap_or(("", text));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let before = before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT))..].into();
        let after = after.chars().take_while(|&c| c != '\n').take(CONTEXT).collect();
        Self { quote: Some(error), before, after }
    }
}

/// Each command as it was spelled, without the prompts, replies, comments and Markdown fences around it.
pub fn commands(text: &str) -> Result<Vec<String>, Fault> {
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
        Err(error) => Err(Fault { quote: None, ..Fault::in_quotes(lines[error.line], SplitError::Glued(0)) }),
    }
}

/// What to put at the prompt for a paste, if more than white space has to come out of it.
pub fn tidy(pasted: &str) -> Option<String> {
    let tidied = commands(pasted).ok().filter(|commands| !commands.is_empty())?.join("\n");
    let ink = |text: &str| text.chars().filter(|&c| !c.is_whitespace() && c != '\u{feff}').count();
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
    fn a_fault_points_at_its_quote() {
        let fault = commands("PING\nSET 键 \"id\":5\nPING").unwrap_err();
        assert_eq!((&*fault.before, &*fault.after), ("SET 键 \"id", "\":5"));
        let fault = commands("> PING\nPONG\n> GET 'a").unwrap_err();
        assert_eq!((&*fault.before, &*fault.after), ("GET ", "'a"));
    }
}
