//! Sets of bytes, and the bracket expressions that name them.

use super::invalid;
use crate::error::Result;

type Predicate = fn(&u8) -> bool;

const NAMED: [(&[u8], Predicate); 11] = [
    (b"alnum", u8::is_ascii_alphanumeric),
    (b"alpha", u8::is_ascii_alphabetic),
    (b"cntrl", u8::is_ascii_control),
    (b"digit", u8::is_ascii_digit),
    (b"graph", u8::is_ascii_graphic),
    (b"lower", u8::is_ascii_lowercase),
    (b"print", |byte| (b' '..=b'~').contains(byte)),
    (b"punct", u8::is_ascii_punctuation),
    (b"space", is_space),
    (b"upper", u8::is_ascii_uppercase),
    (b"xdigit", u8::is_ascii_hexdigit),
];

pub fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[derive(Clone, Copy, Default)]
pub struct Class([u8; 32]);

impl Class {
    pub fn of(is_member: &dyn Fn(&u8) -> bool) -> Self {
        let mut class = Self::default();
        (0..=u8::MAX).filter(is_member).for_each(|byte| class.0[usize::from(byte / 8)] |= 1 << (byte % 8));
        class
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 8)] >> (byte % 8) & 1 == 1
    }

    pub fn in_any_case(self) -> Self {
        Self::of(&|byte| self.has(byte.to_ascii_lowercase()) || self.has(byte.to_ascii_uppercase()))
    }

    /// Reads from after a `[` to after its `]`. A backslash is itself here.
    pub fn bracketed(rest: &mut &[u8], any_case: bool) -> Result<Self> {
        let is_negated = super::compile::skip(rest, b'^');
        let (mut class, length) = (Self::default(), rest.len());
        loop {
            let is_first = rest.len() == length;
            let (item, after) = match *rest {
                [] => return Err(invalid("Missing ']'")),
                [b']', after @ ..] if !is_first => {
                    *rest = after;
                    let class = if any_case { class.in_any_case() } else { class };
                    return Ok(Self::of(&|byte| class.has(*byte) != is_negated));
                }
                [low, b'-', high, after @ ..] if *high != b']' => {
                    if low > high {
                        return Err(invalid("Invalid character range"));
                    }
                    (Self::of(&|byte| (low..=high).contains(&byte)), after)
                }
                [b'[', b'.' | b'=', ..] => return Err(invalid("Unknown collating element")),
                [b'[', b':', after @ ..] => {
                    let name = after.iter().position(|&byte| byte == b':').map(|end| &after[..end]);
                    let known = NAMED.iter().find(|(own, _)| Some(*own) == name);
                    let (name, is_member) = known.ok_or_else(|| invalid("Unknown character class name"))?;
                    (Self::of(is_member), after.get(name.len() + 2..).unwrap_or_default())
                }
                [b'-', next, ..] if !is_first && *next != b']' => return Err(invalid("Invalid character range")),
                [only, after @ ..] => (Self::of(&|byte| byte == only), after),
            };
            (class, *rest) = (Self::of(&|byte| class.has(*byte) || item.has(*byte)), after);
        }
    }
}
