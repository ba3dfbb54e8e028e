//! How far the visitor has got with each lesson. The browser keeps it as the same text that is exported.
//!
//! ```text
//! glasskey progress 1
//! 5 5 done first-steps       the page, from 0; the pages whose exercises were passed; whether it is done; its name
//! 2 - open own:My lesson
//! ```

use crate::preferences;
use std::collections::BTreeMap;

const HEADER: &str = "glasskey progress ";
const VERSION: &str = "1";
const PREFERENCE: &str = "progress";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    pub page: usize,
    pub passed: Vec<usize>,
    pub is_done: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Progress(Vec<(String, Mark)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    Foreign,
    Newer,
    /// From 1.
    Line(usize),
}

fn read_line(line: &str) -> Option<(String, Mark)> {
    let [page, passed, state, name] = line.splitn(4, ' ').collect::<Vec<_>>().try_into().ok()?;
    let passed = passed.split(',').filter(|&page| page != "-").map(|page| page.parse().ok()).collect::<Option<_>>()?;
    let is_done = matches!(state, "done" | "open").then_some(state == "done")?;
    Some((name.into(), Mark { page: page.parse().ok()?, passed, is_done }))
}

impl Progress {
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        let mut lines =
            text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..).filter(|it| !it.0.is_empty());
        match lines.next().and_then(|(line, _)| line.strip_prefix(HEADER)) {
            Some(VERSION) => {}
            Some(version) if version.parse().is_ok_and(|version: u32| version > 1) => return Err(Unreadable::Newer),
            _ => return Err(Unreadable::Foreign),
        }
        lines.map(|(line, number)| read_line(line).ok_or(Unreadable::Line(number))).collect::<Result<_, _>>().map(Self)
    }

    pub fn write(&self) -> String {
        let line = |(name, Mark { page, passed, is_done }): &(String, Mark)| {
            let passed = passed.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
            let (passed, state) =
                (if passed.is_empty() { "-" } else { &passed }, if *is_done { "done" } else { "open" });
            format!("{page} {passed} {state} {name}\n")
        };
        [HEADER, VERSION, "\n", &self.0.iter().map(line).collect::<String>()].concat()
    }

    pub fn load() -> Self {
        preferences::load(PREFERENCE).and_then(|text| Self::read(&text).ok()).unwrap_or_default()
    }

    pub fn of(&self, name: &str) -> Option<&Mark> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, mark)| mark)
    }

    pub fn one(name: &str, mark: Mark) -> Self {
        Self(vec![(name.into(), mark)])
    }

    /// Takes the other's pages, and forgets nothing that either has passed.
    fn absorb(&mut self, other: Self) {
        let mut marks = BTreeMap::<String, Mark>::new();
        for (name, Mark { page, passed, is_done }) in self.0.drain(..).chain(other.0) {
            let mark = marks.entry(name).or_default();
            (mark.page, mark.is_done) = (page, mark.is_done || is_done);
            mark.passed.extend(passed);
        }
        for (name, mut mark) in marks {
            mark.passed.sort_unstable();
            mark.passed.dedup();
            self.0.push((name, mark));
        }
    }

    /// Adds it to what is kept, which another tab may have changed. What a newer version keeps is left alone.
    /// Returns whether it was kept.
    pub fn keep(self) -> bool {
        let mut kept = match preferences::load(PREFERENCE).map(|text| Self::read(&text)) {
            Some(Err(Unreadable::Newer)) => return false,
            kept => kept.and_then(Result::ok).unwrap_or_default(),
        };
        kept.absorb(self);
        preferences::save(PREFERENCE, &kept.write())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::garbling::{garbled, on_small_stack};
    use glasskey_engine::random::Random;

    const FIXTURE: &str = include_str!("../../fixtures/progress-1.txt");

    #[test]
    fn the_first_format_opens_however_it_was_saved() {
        let progress = Progress::read(&format!("\u{feff}{}\r\n", FIXTURE.replace('\n', "\r\n"))).unwrap();
        assert_eq!(progress.of("own:My 课"), Some(&Mark { page: 2, passed: vec![1, 3], is_done: false }));
        assert_eq!(progress.write(), FIXTURE);
    }

    #[test]
    fn an_older_file_takes_nothing_away() {
        let mut progress = Progress::read(FIXTURE).unwrap();
        progress.absorb(Progress::one("first-steps", Mark { page: 1, ..Mark::default() }));
        assert_eq!(progress.of("first-steps"), Some(&Mark { page: 1, passed: vec![5], is_done: true }));
    }

    #[test]
    fn other_files_are_refused() {
        use Unreadable::{Foreign, Line, Newer};
        let texts = ["# A lesson", "glasskey progress 1x", "glasskey progress 2", "glasskey progress 1\n\n1 x done a"];
        assert_eq!(texts.map(Progress::read), [Foreign, Foreign, Newer, Line(3)].map(Err));
    }

    #[test]
    fn a_garbled_file_is_refused_or_takes_nothing_away() {
        let (mut random, mut accepted) = (Random::new(1), 0);
        for _ in 0..20_000 {
            let text = garbled(FIXTURE, "09-+, \t\r\n\0\u{85}\u{feff}课", &mut random);
            let text = &text[..text.floor_char_boundary(random.below(2 * text.len()))];
            match Progress::read(text) {
                Err(Unreadable::Line(line)) => assert!((2..=text.lines().count()).contains(&line), "{text:?}"),
                Err(_) => assert!(!text.starts_with("glasskey progress 1\n"), "{text:?}"),
                Ok(read) => {
                    accepted += 1;
                    let mut kept = Progress::read(FIXTURE).unwrap();
                    kept.absorb(read);
                    for (name, before) in Progress::read(FIXTURE).unwrap().0 {
                        let now = kept.of(&name).unwrap();
                        assert!(now.is_done >= before.is_done, "{text:?}");
                        assert!(before.passed.iter().all(|page| now.passed.contains(page)), "{text:?}");
                    }
                    assert_eq!(Progress::read(&kept.write()), Ok(kept), "{text:?}");
                }
            }
        }
        assert!((2_000..18_000).contains(&accepted), "{accepted}");
    }

    #[test]
    fn a_long_file_is_absorbed_whole() {
        on_small_stack(|| {
            let lines: String = (0..100_000).map(|at| format!("0 - open {at}\n0 {at} open same\n")).collect();
            let mut kept = Progress::default();
            kept.absorb(Progress::read(&format!("{HEADER}{VERSION}\n{lines}")).unwrap());
            assert_eq!((kept.0.len(), kept.of("same").unwrap().passed.len()), (100_001, 100_000));
        });
    }
}
