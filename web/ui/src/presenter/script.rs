//! A prepared script, as the steps that a clicker goes through.

use crate::console::cues::{self, Fault};
use crate::console::play::{self, Cue, CueKind};
use glasskey_protocol::paste::Vocabulary;

#[derive(Debug, PartialEq)]
pub enum Step {
    /// It stays up until the next.
    Caption(String),
    Cue(Cue),
}

#[derive(Debug, Default, PartialEq)]
pub struct Script {
    /// The caption that is up before the first step.
    opening: String,
    pub steps: Vec<Step>,
    pub clients: Vec<String>,
    /// Whether a command is shown with its client's name.
    pub is_prompted: bool,
}

impl Script {
    /// Comment lines that follow each other make one caption.
    pub fn read(text: &str, vocabulary: Vocabulary) -> Result<Self, Fault> {
        let text = text.trim_start_matches('\u{feff}');
        let cues = cues::read(text, vocabulary)?;
        let (clients, is_prompted) = (play::clients(&cues), play::names_clients(&cues));
        let (mut cues, mut steps) = (cues.into_iter().peekable(), Vec::new());
        let (mut resumes, mut is_open) = (0, false);
        for (line, number) in text.lines().zip(1..) {
            while let Some(cue) = cues.next_if(|cue| cue.line <= number) {
                resumes = number + cue.spelled(false).lines().count();
                steps.push(Step::Cue(cue));
            }
            let comment = line.trim().strip_prefix('#').filter(|_| number >= resumes);
            match (comment.map(|comment| comment.trim_start_matches('#').trim()), steps.last_mut()) {
                (Some(more), Some(Step::Caption(caption))) if is_open => *caption += &format!("\n{more}"),
                (Some(caption), _) => steps.push(Step::Caption(caption.into())),
                (None, _) => {}
            }
            is_open = comment.is_some();
        }
        let mut opening = String::new();
        if let Some(Step::Caption(first)) = steps.first_mut() {
            opening = std::mem::take(first);
            steps.remove(0);
        }
        Ok(Self { opening, steps, clients, is_prompted })
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.opening.is_empty()
    }

    pub fn has_wait(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Cue(Cue { kind: CueKind::Wait(_), .. })))
    }

    /// The captions that have been up by the end of this many steps, in order.
    pub fn captions(&self, taken: usize) -> impl Iterator<Item = &str> {
        let later = self.steps.iter().take(taken).filter_map(|step| match step {
            Step::Caption(caption) => Some(caption),
            Step::Cue(_) => None,
        });
        [&self.opening].into_iter().chain(later).map(|caption| caption.trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Script, Fault> {
        Script::read(text, &|name| {
            ["set", "eval"].iter().any(|it| name.eq_ignore_ascii_case(it.as_bytes())).then_some("a b")
        })
    }

    #[test]
    fn comments_are_captions_except_in_a_quotation() {
        let text = "\u{feff}\r\n# One\r\n## 二\r\n\r\n# Three\r\nann> SET a 1\r\nOK\r\n@wait 5\r\n> EVAL \"\r\n# x\r\n\" 0\r\n# End";
        let script = read(text).unwrap();
        let spelled = script.steps.iter().map(|step| match step {
            Step::Caption(caption) => caption.clone(),
            Step::Cue(cue) => cue.spelled(true).replace(['\r', '\n'], ""),
        });
        assert_eq!(spelled.collect::<Vec<_>>(), ["Three", "ann> SET a 1", "@wait 5", "> EVAL \"# x\" 0", "End"]);
        let captions = [0, 1, 4, 5].map(|taken| script.captions(taken).last().unwrap());
        assert_eq!(captions, ["One\n二", "Three", "Three", "End"]);
        assert_eq!(script.clients, ["", "ann"]);
    }

    #[test]
    fn a_mistake_has_the_line_that_it_was_written_on() {
        assert_eq!(read("\n\n# Why\nSET a \"1").unwrap_err().line, 4);
        assert!(read(" \n").unwrap().is_empty() && !read("# Title").unwrap().is_empty());
    }
}
