//! Where a command's keys are among its words: Redis's key specifications.

use crate::number::parse_int;
use crate::resp::Args;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Begin {
    /// At this word; the command's name is word 0.
    At(u8),
    /// After a keyword, searched for from this word on, or backwards from the end if negative.
    After(&'static str, i8),
    Unknown,
}

/// One run of keys.
#[derive(Clone, Copy, Debug)]
pub struct Keys {
    pub begin: Begin,
    pub flags: u32,
    /// The run begins with its own length.
    pub counted: bool,
    /// The last key, after the first; if negative, from the end of the command.
    pub last: i8,
    pub step: u8,
    /// If not zero, the keys are only one in so many of the remaining words.
    pub share: u8,
    /// Finds the index of a key that no specification can describe.
    finder: Option<fn(&Args<'_>) -> Option<usize>>,
}

impl Keys {
    const fn new(begin: Begin, flags: u32) -> Self {
        Self { begin, flags, counted: false, last: 0, step: 1, share: 0, finder: None }
    }

    pub const fn at(index: u8, flags: u32) -> Self {
        Self::new(Begin::At(index), flags)
    }

    pub const fn after(keyword: &'static str, from: i8, flags: u32) -> Self {
        Self::new(Begin::After(keyword, from), flags)
    }

    pub const fn unknown(flags: u32) -> Self {
        Self::new(Begin::Unknown, flags)
    }

    pub const fn found_by(self, finder: fn(&Args<'_>) -> Option<usize>) -> Self {
        Self { finder: Some(finder), ..self }
    }

    pub const fn through(self, last: i8) -> Self {
        Self { last, ..self }
    }

    pub const fn step(self, step: u8) -> Self {
        Self { step, ..self }
    }

    pub const fn share(self, share: u8) -> Self {
        Self { share, ..self }
    }

    pub const fn counted(self) -> Self {
        Self { counted: true, ..self }
    }

    /// The indexes of this run's keys in `words`, or `None` if the words do not fit it.
    pub fn find(&self, words: &Args<'_>) -> Option<std::iter::StepBy<std::ops::Range<usize>>> {
        let (len, step) = (words.len(), usize::from(self.step));
        let first = match self.begin {
            Begin::At(index) => usize::from(index),
            Begin::Unknown => self.finder?(words)?,
            Begin::After(keyword, from) => {
                let is_keyword =
                    |&at: &usize| words.get(at).is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()));
                let found = match usize::try_from(from) {
                    Ok(from) => (from..len - 1).find(is_keyword),
                    Err(_) => (1..=len.saturating_add_signed(from.into())).rfind(is_keyword),
                };
                let Some(at) = found else { return Some((0..0).step_by(1)) };
                at + 1
            }
        };
        let (first, end) = if self.counted {
            let count = usize::try_from(parse_int(words.get(first)?)?).ok().filter(|&count| count <= len)?;
            (first + 1, first + 1 + (count * step).saturating_sub(step - 1))
        } else if self.last >= 0 {
            (first, first + self.last as usize + 1)
        } else {
            let words = len.checked_sub(first)? / usize::from(self.share.max(1));
            (first, (first + words + 1).checked_add_signed(self.last.into())?)
        };
        (end <= len).then(|| (first..end).step_by(step))
    }
}
