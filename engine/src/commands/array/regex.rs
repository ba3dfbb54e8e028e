//! Regular expressions over bytes, in the extended POSIX dialect that ARGREP takes.
//!
//! A pattern becomes a small program, and the search follows every path through it at once, a byte at a time
//! (Thompson's construction). So it takes at most the program's length for each byte, whatever the pattern.
//!
//! ```text
//! a(b|c)+      0 take a    1 fork 4    2 take b    3 jump 5    4 take c    5 fork 1    6 found
//! ```

mod class;
mod compile;

use crate::error::Result;
use class::Class;

/// Distances are counted from the step itself, so that a run of steps can be copied.
#[derive(Clone, Copy)]
enum Step {
    /// A byte of the class with this number.
    Take(u16),
    Check(Boundary),
    /// Both the next step, and the one so far away.
    Fork(i32),
    Jump(i32),
}

#[derive(Clone, Copy)]
enum Boundary {
    Start,
    End,
    WordStart,
    WordEnd,
    Word,
    NotWord,
}

impl Boundary {
    fn is_at(self, text: &[u8], at: usize) -> bool {
        let [before, after] = [at.wrapping_sub(1), at].map(|at| text.get(at).is_some_and(class::is_word));
        // To Redis, both ends of the text are boundaries of a word even if no word is there.
        let is_edge = at == 0 || at == text.len() || before != after;
        match self {
            Self::Start => at == 0,
            Self::End => at == text.len(),
            Self::WordStart => !before && after,
            Self::WordEnd => before && !after,
            Self::Word => is_edge,
            Self::NotWord => !is_edge,
        }
    }
}

pub struct Regex {
    steps: Vec<Step>,
    classes: Vec<Class>,
    /// For each step, the last turn on which a path reached it. There is a turn for each position in each text.
    reached: Vec<u64>,
    turn: u64,
    /// The steps to follow at this position, and at the next.
    paths: [Vec<usize>; 2],
}

impl Regex {
    /// How many steps the expressions of one command may have between them. Nested counts multiply.
    pub const ROOM: usize = 1 << 20;

    pub fn new(pattern: &[u8], any_case: bool, room: &mut usize) -> Result<Self> {
        let (steps, classes) = compile::compile(pattern, any_case, *room)?;
        *room = room.saturating_sub(steps.len());
        Ok(Self { reached: vec![0; steps.len()], steps, classes, turn: 0, paths: Default::default() })
    }

    pub fn is_found_in(&mut self, text: &[u8]) -> bool {
        let [now, next] = &mut self.paths;
        now.clear();
        next.clear();
        for at in 0..=text.len() {
            self.turn += 1;
            now.push(0);
            while let Some(path) = now.pop() {
                let Some(&step) = self.steps.get(path) else { return true };
                if std::mem::replace(&mut self.reached[path], self.turn) == self.turn {
                    continue;
                }
                let away = |distance: i32| path.wrapping_add_signed(distance as isize);
                match step {
                    Step::Take(class)
                        if text.get(at).is_some_and(|&byte| self.classes[usize::from(class)].has(byte)) =>
                    {
                        next.push(path + 1);
                    }
                    Step::Check(boundary) if boundary.is_at(text, at) => now.push(path + 1),
                    Step::Take(_) | Step::Check(_) => {}
                    Step::Fork(distance) => now.extend([path + 1, away(distance)]),
                    Step::Jump(distance) => now.push(away(distance)),
                }
            }
            std::mem::swap(now, next);
        }
        false
    }
}

fn invalid(why: &str) -> crate::error::Error {
    format!("ERR invalid regular expression: {why}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compile(pattern: &str) -> Result<Regex> {
        Regex::new(pattern.as_bytes(), false, &mut { Regex::ROOM })
    }

    #[test]
    fn ambiguous_patterns_do_not_explode() {
        for pattern in ["(a*)*b", "(a|aa)+$", "^(a?){40}a{40}b"] {
            assert!(!compile(pattern).unwrap().is_found_in(&[&[b'a'; 500][..], b"!"].concat()), "{pattern}");
        }
    }

    #[test]
    fn counts_cannot_multiply_without_bound() {
        assert!(compile("(a{255}){255}").is_ok());
        assert_eq!(compile("((a{255}){255}){255}").err(), Some(invalid("Out of memory")));
    }
}
