//! What a page says of a block without showing it to readers: `<!-- glasskey: fresh; varies TIME -->`.

use crate::page::Line;
use crate::{Report, Severity, word};
use glasskey_protocol::transcript::Match;

const KNOWN: &str = "skip, skip-file, fresh, setup, varies, any, unordered, unordered-pairs and wait MILLISECONDS";

#[derive(Default)]
pub struct Marks {
    pub skips: bool,
    pub skips_file: bool,
    pub is_fresh: bool,
    pub setup: Vec<Line>,
    matches: Vec<(Match, Targets)>,
    waits: Vec<(u32, Targets)>,
}

/// Commands of a block, by name or by number from 1.
struct Targets(Vec<String>);

impl Targets {
    fn of(words: &[&str]) -> Self {
        Self(words.iter().map(|word| word.to_ascii_lowercase()).collect())
    }

    fn has(&self, number: usize, args: &[Vec<u8>]) -> bool {
        self.0.is_empty() || self.0.iter().any(|target| *target == word(args, 0) || target.parse() == Ok(number))
    }
}

impl Marks {
    /// A word after a fence's language. Most are for the site's generator.
    pub fn read_attribute(&mut self, word: &str) {
        self.read(&[if word == "ignore" { "skip" } else { word }]);
    }

    /// The lines inside a comment, which may not be ours.
    pub fn read_comment(&mut self, lines: Vec<Line>, report: &mut Report) {
        let mut lines = lines.into_iter().skip_while(|line| line.text.trim().is_empty());
        let Some(mut first) = lines.next() else { return };
        let Some(marks) = first.text.trim_start().strip_prefix("glasskey:") else { return };
        first.text = marks.into();
        let mut is_setup = false;
        for line in std::iter::once(first).chain(lines) {
            let mut rest = line.text.trim();
            while !is_setup && !rest.is_empty() {
                if let Some(commands) = rest.strip_prefix("setup") {
                    (is_setup, rest) = (true, commands);
                    break;
                }
                let (mark, others) = rest.split_once(';').unwrap_or((rest, ""));
                if !self.read(&mark.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()) {
                    report.add(line.number, Severity::Error, format!("\"{mark}\" is not a mark. They are {KNOWN}"));
                }
                rest = others.trim_start();
            }
            if !rest.is_empty() {
                self.setup.push(Line { text: rest.into(), ..line.clone() });
            }
        }
    }

    /// Whether it is a mark.
    fn read(&mut self, words: &[&str]) -> bool {
        match words {
            ["skip"] => self.skips = true,
            ["skip-file"] => self.skips_file = true,
            ["fresh"] => self.is_fresh = true,
            ["varies", targets @ ..] => self.matches.push((Match::Varies, Targets::of(targets))),
            ["any", targets @ ..] => self.matches.push((Match::Any, Targets::of(targets))),
            ["unordered", targets @ ..] => self.matches.push((Match::Unordered(1), Targets::of(targets))),
            ["unordered-pairs", targets @ ..] => self.matches.push((Match::Unordered(2), Targets::of(targets))),
            ["wait", time] if let Ok(time) = time.parse() => self.waits.push((time, Targets::of(&["1"]))),
            ["wait", time, "before", targets @ ..] if let Ok(time) = time.parse() => {
                self.waits.push((time, Targets::of(targets)));
            }
            _ => return false,
        }
        true
    }

    pub fn matching(&self, number: usize, args: &[Vec<u8>]) -> Option<Match> {
        self.matches.iter().rfind(|(_, targets)| targets.has(number, args)).map(|mark| mark.0)
    }

    /// The milliseconds that pass before a command.
    pub fn wait(&self, number: usize, args: &[Vec<u8>]) -> u32 {
        let waits = self.waits.iter().filter(|(_, targets)| targets.has(number, args));
        waits.fold(0, |total, mark| total.saturating_add(mark.0))
    }
}
