//! Reads the fences that hold commands, questions and checks.

use crate::markdown::{Fence, phrase, prose};
use crate::mistakes::{Result, Text, mistake};
use glasskey_protocol::lesson::{Check, Node, Part, Question, Tag};
use glasskey_protocol::transcript::cue::Cue;
use glasskey_protocol::transcript::{self, Action, Fault, Match, Step};
use glasskey_protocol::words::{self, SplitError};

fn steps(fence: &Fence) -> Result<Vec<Step<'_>>> {
    let steps = transcript::parse(&fence.text).map_err(|error| {
        let why = match error.fault {
            Fault::Quote(SplitError::Unclosed(_)) => Text::unclosed_quote,
            Fault::Quote(SplitError::Glued(_)) => Text::glued_quote,
            Fault::UnknownDirective => Text::directive,
            Fault::StrayText | Fault::NotUtf8 => Text::stray,
        };
        mistake(fence.line + 1 + error.line, why)
    })?;
    let is_odd = |step: &&Step| matches!(&step.action, Action::Command(words) if words.first().is_some_and(|name| !name.is_ascii()));
    if let Some(step) = steps.iter().find(is_odd) {
        return Err(mistake(fence.line + 1 + step.lines.start, Text::odd_name));
    }
    match steps.iter().find(|step| matches!(step.action, Action::Raw(_))) {
        Some(raw) => Err(mistake(fence.line + raw.lines.start, Text::directive)),
        None if steps.is_empty() => Err(mistake(fence.line, Text::empty)),
        None => Ok(steps),
    }
}

pub fn cues(fence: &Fence) -> Result<Vec<Cue>> {
    let lines: Vec<_> = fence.text.lines().collect();
    let cues = steps(fence)?.into_iter().filter_map(|step| Cue::of(&step, &lines));
    Ok(cues.map(|cue| Cue { line: fence.line + cue.line, ..cue }).collect())
}

/// A comment covers the commands up to the next.
pub fn checks(fence: &Fence) -> Result<Vec<Check>> {
    let lines: Vec<_> = fence.text.lines().collect();
    let (mut checks, mut read, mut is_covered) = (Vec::new(), 0, false);
    for step in steps(fence)? {
        let (Action::Command(command), "", false) = (step.action, step.client, step.bare) else {
            return Err(mistake(fence.line + 1 + step.lines.start, Text::lone_check));
        };
        let above = lines[read..step.lines.start].iter().rev().find_map(|line| line.trim().strip_prefix('#'));
        (is_covered, read) = (is_covered || above.is_some(), step.lines.end + step.reply.len());
        let spelled = vec![Node::Element(Tag::Code, vec![Node::Text(words::join(&command))])];
        let expectation = if is_covered { above.map(phrase) } else { Some([spelled.clone(), spelled]) };
        let reply = step.reply.into_iter().map(String::from).collect();
        checks.push(Check { command, reply, matching: step.matching, expectation });
    }
    let is_idle = checks.iter().all(|check| check.reply.is_empty() && check.matching != Match::Any);
    if is_idle { Err(mistake(fence.line, Text::no_replies)) } else { Ok(checks) }
}

pub fn question(fence: &Fence) -> Result<Question> {
    let (mut question, mut rights) = (Question::default(), 0);
    for line in fence.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let prose = match line.split_once(' ') {
            Some((mark @ ("+" | "-"), option)) => {
                if mark == "+" {
                    (question.right, rights) = (question.options.len(), rights + 1);
                }
                question.options.push(phrase(option));
                continue;
            }
            _ if question.options.is_empty() => &mut question.asked,
            _ => &mut question.why,
        };
        for (nodes, more) in prose.iter_mut().zip(phrase(line)) {
            nodes.extend(nodes.first().map(|_| Node::Text(" ".into())).into_iter().chain(more));
        }
    }
    match question {
        _ if question.asked[0].is_empty() => Err(mistake(fence.line + 1, Text::unasked)),
        _ if rights != 1 || question.options.len() < 2 => Err(mistake(fence.line, Text::options)),
        question => Ok(question),
    }
}

pub fn interview(fence: &Fence) -> Result<Part> {
    match fence.text.trim_end().split_once('\n') {
        Some((asked, answer)) => Ok(Part::Interview(phrase(asked), prose(answer, fence.line + 2)?)),
        None => Err(mistake(fence.line, Text::unanswered)),
    }
}
