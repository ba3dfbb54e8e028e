//! A lesson's file, which may come from anyone.

use crate::material;
use glasskey_protocol::lesson::{Node, Part, Prose, Tag};
use glasskey_protocol::resp::Value;
use glasskey_protocol::transcript::cue;

pub fn check(input: &[u8]) {
    let lesson = match glasskey_lesson::read(input) {
        Ok(lesson) => lesson,
        Err(mistakes) => {
            let lines = 1..=input.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count() + 1;
            assert!(!mistakes.is_empty());
            return mistakes.iter().for_each(|mistake| assert!(lines.contains(&mistake.line), "{mistake:?}"));
        }
    };
    assert!(!lesson.pages.is_empty() && !lesson.title[0].is_empty());
    for page in &lesson.pages {
        assert_eq!(cue::without_console(&page.cues), None);
        for part in &page.parts {
            match part {
                Part::Prose(words) => prose(words),
                Part::Commands(cues) => assert!(page.cues.get(cues.clone()).is_some()),
                Part::Question(question) => {
                    assert!(question.right < question.options.len());
                    question.options.iter().chain([&question.asked, &question.why]).for_each(prose);
                }
                Part::Programs(programs) => assert!(!programs.is_empty()),
                Part::Interview(asked, answer) => [asked, answer].into_iter().for_each(prose),
                Part::Exercise => assert!(page.exercise.as_ref().is_some_and(|exercise| !exercise.checks.is_empty())),
            }
        }
        for exercise in page.exercise.iter() {
            exercise.hints.iter().for_each(prose);
            for check in &exercise.checks {
                assert!(!check.command.is_empty());
                check.expectation.iter().for_each(prose);
                check.accepts(&Value::Bulk(check.command.concat()));
            }
        }
    }
}

fn prose(both: &Prose) {
    both.iter().for_each(|words| nodes(words, 0));
}

/// The page walks them by recursion, and follows their links.
fn nodes(all: &[Node], depth: usize) {
    assert!(depth < 100);
    for node in all {
        let Node::Element(tag, children) = node else { continue };
        if let Tag::Link(address) = tag {
            let address = address.to_ascii_lowercase();
            assert!(["http://", "https://", "#"].iter().any(|start| address.starts_with(start)), "{address}");
        }
        nodes(children, depth + 1);
    }
}

/// Each page of the course, as a lesson of its own.
pub fn seeds() -> Vec<Vec<u8>> {
    let files = [material::texts("lessons", "md"), material::texts("tests/browser/fixtures", "md")].concat();
    files.iter().flat_map(|file| file.split("\n## ").skip(1)).map(|page| format!("# T\n\n## {page}").into()).collect()
}
