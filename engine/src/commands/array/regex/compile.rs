//! From a pattern to its steps, in one pass and with no recursion.

use super::class::{self, Class};
use super::{Boundary, Step, invalid};
use crate::error::{Error, Result};

const MOST_REPEATS: usize = 255;

/// What `(?i)` and `(?n)` switch on.
#[derive(Clone, Copy)]
struct Mode {
    any_case: bool,
    dot_stops_at_line: bool,
}

#[derive(Clone, Copy)]
struct Group {
    /// Its first step.
    start: usize,
    /// The first step of its latest alternative.
    branch: usize,
    mode: Mode,
    /// It has no `)` of its own: it is the whole pattern, or all that follows a bare `(?i)`.
    is_implied: bool,
}

struct Compiler<'a> {
    rest: &'a [u8],
    steps: Vec<Step>,
    classes: Vec<Class>,
    group: Group,
    outer: Vec<Group>,
    /// The first step of what a repetition would repeat.
    atom: usize,
    captures: u8,
    highest_reference: Option<u8>,
    room: usize,
}

pub fn compile(pattern: &[u8], any_case: bool, room: usize) -> Result<(Vec<Step>, Vec<Class>)> {
    let group = Group { start: 0, branch: 0, mode: Mode { any_case, dot_stops_at_line: false }, is_implied: true };
    let (steps, classes, outer) = Default::default();
    let mut compiler =
        Compiler { rest: pattern, steps, classes, group, outer, atom: 0, captures: 0, highest_reference: None, room };
    while let Some(&byte) = compiler.rest.split_off_first() {
        compiler.item(byte)?;
    }
    match compiler.highest_reference {
        _ if compiler.is_in_parentheses() => Err(invalid("Missing ')'")),
        Some(number) if number > compiler.captures => Err(invalid("Invalid back reference")),
        Some(_) => Err(Error::new("ERR regular expression backreferences are not supported")),
        None => {
            compiler.close();
            Ok((compiler.steps, compiler.classes))
        }
    }
}

/// Takes the next byte if it is this one.
pub fn skip(rest: &mut &[u8], byte: u8) -> bool {
    rest.first() == Some(&byte) && rest.split_off_first().is_some()
}

impl Compiler<'_> {
    fn item(&mut self, byte: u8) -> Result<()> {
        let mode = self.group.mode;
        match byte {
            b'*' => self.repeat(0, None)?,
            b'+' => self.repeat(1, None)?,
            b'?' => self.repeat(0, Some(1))?,
            b'{' => self.counted()?,
            b'|' => self.alternative(),
            b'(' => self.open()?,
            b')' if self.is_in_parentheses() => self.close(),
            b'^' => self.push(Step::Check(Boundary::Start)),
            b'$' => self.push(Step::Check(Boundary::End)),
            b'.' => self.take(Class::of(&|&byte| byte != b'\n' || !mode.dot_stops_at_line)),
            b'[' => {
                let class = Class::bracketed(&mut self.rest, mode.any_case)?;
                self.take(class);
            }
            b'\\' => self.escape()?,
            _ => self.literal(byte.into()),
        }
        Ok(())
    }

    fn push(&mut self, step: Step) {
        self.atom = self.steps.len();
        self.steps.push(step);
    }

    fn take(&mut self, class: Class) {
        self.push(Step::Take(self.classes.len() as u16));
        self.classes.push(class);
    }

    /// A code past 255 matches nothing.
    fn literal(&mut self, code: usize) {
        let class = Class::of(&|&byte| usize::from(byte) == code);
        self.take(if self.group.mode.any_case { class.in_any_case() } else { class });
    }

    fn number(&mut self, radix: u32, most_digits: usize) -> Option<usize> {
        let mut number = None::<usize>;
        for digit in self.rest.iter().take(most_digits).map_while(|&byte| char::from(byte).to_digit(radix)) {
            number = Some((number.unwrap_or(0) * radix as usize + digit as usize).min(1 << 24));
            self.rest = &self.rest[1..];
        }
        number
    }

    fn escape(&mut self) -> Result<()> {
        let &byte = self.rest.split_off_first().ok_or_else(|| invalid("Trailing backslash"))?;
        let shorthand = |is_member: fn(&u8) -> bool| Class::of(&|it| is_member(it) == byte.is_ascii_lowercase());
        match byte {
            b'd' | b'D' => self.take(shorthand(u8::is_ascii_digit)),
            b's' | b'S' => self.take(shorthand(class::is_space)),
            b'w' | b'W' => self.take(shorthand(class::is_word)),
            b'b' => self.push(Step::Check(Boundary::Word)),
            b'B' => self.push(Step::Check(Boundary::NotWord)),
            b'<' => self.push(Step::Check(Boundary::WordStart)),
            b'>' => self.push(Step::Check(Boundary::WordEnd)),
            b'x' => {
                let is_braced = skip(&mut self.rest, b'{');
                let code = self.number(16, if is_braced { 8 } else { 2 });
                if is_braced && !skip(&mut self.rest, b'}') {
                    return Err(invalid("Missing '}'"));
                }
                self.literal(code.unwrap_or(0));
            }
            b'Q' => {
                let end = self.rest.windows(2).position(|pair| pair == br"\E").unwrap_or(self.rest.len());
                self.rest[..end].iter().for_each(|&byte| self.literal(byte.into()));
                self.rest = self.rest.get(end + 2..).unwrap_or_default();
            }
            b'0'..=b'9' => self.highest_reference = self.highest_reference.max(Some(byte - b'0')),
            _ => {
                let control = b"aefnrt".iter().zip(b"\x07\x1b\x0c\n\r\t").find(|(letter, _)| **letter == byte);
                self.literal(control.map_or(byte, |(_, control)| *control).into());
            }
        }
        Ok(())
    }

    fn is_in_parentheses(&self) -> bool {
        self.outer.iter().chain([&self.group]).any(|group| !group.is_implied)
    }

    fn open(&mut self) -> Result<()> {
        let (mut mode, mut is_implied, mut on) = (self.group.mode, false, true);
        self.atom = self.steps.len();
        let has_options = skip(&mut self.rest, b'?');
        self.captures = self.captures.saturating_add((!has_options).into());
        while has_options && !is_implied {
            match self.rest.split_off_first() {
                Some(b'i') => mode.any_case = on,
                Some(b'n') => mode.dot_stops_at_line = on,
                // These choose between matches, and only whether there is one matters here.
                Some(b'r' | b'U') => {}
                Some(b'-') => on = false,
                Some(b':') => break,
                Some(b')') => is_implied = true,
                Some(b'#') if let Some(end) = self.rest.iter().position(|&byte| byte == b')') => {
                    (self.rest, is_implied) = (&self.rest[end + 1..], true);
                }
                _ => return Err(invalid("Invalid regexp")),
            }
        }
        let inner = Group { start: self.atom, branch: self.atom, mode, is_implied };
        self.outer.push(std::mem::replace(&mut self.group, inner));
        Ok(())
    }

    /// Each alternative but the last ends in a jump to the end of the next, which `land` fills in.
    fn alternative(&mut self) {
        let branch = self.group.branch;
        self.steps.insert(branch, Step::Fork((self.steps.len() - branch + 2) as i32));
        self.land();
        self.steps.push(Step::Jump(1));
        (self.group.branch, self.atom) = (self.steps.len(), self.steps.len());
    }

    fn land(&mut self) {
        let Group { start, branch, .. } = self.group;
        if branch > start {
            self.steps[branch - 1] = Step::Jump((self.steps.len() - branch + 1) as i32);
        }
    }

    /// Ends the innermost parentheses, or the whole pattern, with the implied groups inside.
    fn close(&mut self) {
        loop {
            self.land();
            self.atom = self.group.start;
            let Some(outer) = self.outer.pop() else { return };
            if !std::mem::replace(&mut self.group, outer).is_implied {
                return;
            }
        }
    }

    fn counted(&mut self) -> Result<()> {
        let least = self.number(10, usize::MAX);
        let has_comma = skip(&mut self.rest, b',');
        let most = if has_comma { self.number(10, usize::MAX) } else { least };
        let is_backwards = least.zip(most).is_some_and(|(least, most)| least > most);
        if !is_backwards && least.max(most) > Some(MOST_REPEATS) {
            return Err(invalid("Maximum repetition in {} larger than 255"));
        }
        if !is_backwards && self.rest.is_empty() {
            return Err(invalid("Missing '}'"));
        }
        if is_backwards || least.is_none() && !has_comma || !skip(&mut self.rest, b'}') {
            return Err(invalid("Invalid contents of {}"));
        }
        self.repeat(least.unwrap_or(0), most)
    }

    fn repeat(&mut self, least: usize, most: Option<usize>) -> Result<()> {
        // A `?` after a repetition asks for the shortest match.
        if !skip(&mut self.rest, b'?') && matches!(self.rest.first(), Some(b'*' | b'+')) {
            return Err(invalid("Invalid use of repetition operators"));
        }
        let body = self.steps.split_off(self.atom);
        let (len, copies) = (body.len() as i32, most.unwrap_or(least.max(1)));
        if self.atom + (body.len() + 1) * copies > self.room {
            return Err(invalid("Out of memory"));
        }
        for copy in 0..copies {
            if copy >= least {
                self.steps.push(Step::Fork((len + 1) * (copies - copy) as i32));
            }
            self.steps.extend_from_slice(&body);
        }
        if most.is_none() {
            self.steps.push(Step::Fork(-len));
            // With no copy required, the fork in front must skip the loop as well.
            if least == 0 {
                self.steps[self.atom] = Step::Fork(len + 2);
            }
        }
        Ok(())
    }
}
