//! Finds the commands in what is in the field. They are split as redis-cli splits them: only a paste is tidied.

use crate::i18n::Language;
use glasskey_protocol::paste::odd::{self, Class};
use glasskey_protocol::transcript::{self, Action, strip_prompt};
use glasskey_protocol::words::SplitError;

strings! {
    no_break: "a no-break space", "不换行空格";
    full_width_space: "a full-width space", "全角空格";
    space(code: &str): "an unusual space ({code})", "特殊空格（{code}）";
    zero_width: "a zero-width space", "零宽空格";
    invisible(code: &str): "an invisible character ({code})", "不可见字符（{code}）";
    curly(sign: char): "a curly quote {sign}", "弯引号（中文引号）{sign}";
    dash(sign: char): "a long dash {sign}", "长横线 {sign}";
    full_width(sign: char): "a full-width {sign}", "全角字符“{sign}”";
    not_space(name: &str): "This is {name}, which does not separate words.", "这是{name}，不能分隔参数。";
    not_quote(name: &str): "This is {name}, which does not quote anything.", "这是{name}，Redis 不把它当作引号。";
    in_word(name: &str): "This is {name}, which Redis takes as part of the word.", "这是{name}，Redis 会把它当作参数的一部分。";
}

/// The name of a character that passes for another, or for none.
pub fn name_odd(character: char, language: Language) -> String {
    let (text, code) = (Text(language), format!("U+{:04X}", u32::from(character)));
    match (character, Class::of(character)) {
        ('\u{a0}', _) => text.no_break().into(),
        ('\u{3000}', _) => text.full_width_space().into(),
        ('\u{200b}', _) => text.zero_width().into(),
        (_, Some(Class::Space)) => text.space(&code),
        (_, Some(Class::Quote)) if !matches!(character, '＂' | '＇') => text.curly(character),
        (_, Some(Class::Dash)) => text.dash(character),
        (_, Some(Class::Quote | Class::FullWidth)) => text.full_width(character),
        _ => text.invisible(&code),
    }
}

/// A sentence that names it, and says what is wrong with it.
pub fn explain_odd(character: char, language: Language) -> String {
    let (text, name) = (Text(language), name_odd(character, language));
    match Class::of(character) {
        Some(Class::Space) => text.not_space(&name),
        Some(Class::Quote) => text.not_quote(&name),
        _ => text.in_word(&name),
    }
}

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
    /// It looks like a space, a quote or nothing, but Redis would take it as part of a word.
    Space(char),
    /// The line is not a command at all.
    Stray,
}

impl Fault {
    pub fn in_quotes(text: &str, error: SplitError) -> Self {
        let (SplitError::Unclosed(at) | SplitError::Glued(at)) = error;
        Self::at(text, at, Cause::Quote(error))
    }

    /// For a command's first unusual space, curly quote or invisible character outside quotes.
    pub fn odd_space(text: &str) -> Option<Self> {
        let oddities = if text.is_ascii() { Vec::new() } else { odd::mend(text, false).1 };
        let first = oddities.iter().find(|oddity| oddity.class.is_grave())?;
        Some(Self::at(text, first.at, Cause::Space(first.character)))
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
        Ok(steps) => steps
            .into_iter()
            .filter(|step| matches!(step.action, Action::Command(_)))
            .map(|step| spelled(&lines[step.lines]))
            .map(|command| Fault::odd_space(&command).map_or_else(|| Ok(command.trim_ascii().into()), Err))
            .collect(),
        Err(transcript::Error { line, fault: transcript::Fault::Quote(error) }) => {
            Err(Fault::in_quotes(&spelled(&lines[line..]), error))
        }
        Err(error) => Err(Fault::at(lines[error.line], 0, Cause::Stray)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_gives_only_its_commands() {
        let pasted = "\u{feff}```redis\r\n127.0.0.1:6379> SET k \"a b\"\r\nOK\r\n\r\nredis[3](TX)> get k\r\n\
                      (error) ERR can't\r\nredis>\r\n```\r\n";
        assert_eq!(commands(pasted).unwrap(), ["SET k \"a b\"", "get k"]);
    }

    #[test]
    fn only_a_whole_line_is_a_comment() {
        assert_eq!(commands("SADD s a # b\n# c").unwrap(), ["SADD s a # b"]);
        assert_eq!(commands("\u{feff}  SET a 1\r\n\r\n# why\nGET a\r\n").unwrap(), ["SET a 1", "GET a"]);
    }

    #[test]
    fn a_quotation_may_span_lines_and_is_never_altered() {
        let script = "EVAL \"\n  # x\n```\n  return 1\" 0";
        assert_eq!(commands(&format!("{script}\nPING")).unwrap(), [script, "PING"]);
    }

    #[test]
    fn odd_characters_are_faults_outside_quotes() {
        assert_eq!(commands("# don't\nGET “a”").unwrap_err().cause, Cause::Space('“'));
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
