//! The patterns of SORT's BY and GET, which lead from an element to a value in another key.

use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::types::Hash;

#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    /// `#`: the element itself.
    Element,
    /// A pattern with no star.
    Nothing,
    /// `before*after` names a string, and `before*after->field` a field of a hash.
    Key { before: &'a [u8], after: &'a [u8], field: Option<&'a [u8]> },
}

impl<'a> Pattern<'a> {
    /// Redis looks for the star and the arrow no further than a NUL.
    pub fn new(word: &'a [u8]) -> Self {
        let visible = until_nul(word);
        let Some(star) = visible.iter().position(|&byte| byte == b'*') else {
            return if visible == b"#" { Self::Element } else { Self::Nothing };
        };
        let (before, rest, visible) = (&word[..star], &word[star + 1..], &visible[star + 1..]);
        match visible.windows(3).position(|bytes| bytes.starts_with(b"->")) {
            Some(arrow) => Self::Key { before, after: &rest[..arrow], field: Some(&rest[arrow + 2..]) },
            None => Self::Key { before, after: rest, field: None },
        }
    }

    /// What `element` leads to, read as a command reads it. `name` is room to spell the key in.
    pub fn look_up<'v>(self, cx: &'v mut Ctx, element: &'v [u8], name: &mut Vec<u8>) -> Option<Element<'v>> {
        let Self::Key { field, .. } = self else { return self.peek(cx, element, name) };
        let name = self.spell(element, name);
        let Some(field) = field else { return cx.lookup(name, Access::Read)?.string() };
        cx.read_field(name, field).ok()?.map(|field| field.value)
    }

    /// The same again, with no effect of any kind.
    pub fn peek<'v>(self, cx: &'v Ctx, element: &'v [u8], name: &mut Vec<u8>) -> Option<Element<'v>> {
        match self {
            Self::Element => Some(Element::Bytes(element)),
            Self::Nothing => None,
            Self::Key { field: None, .. } => cx.peek(self.spell(element, name))?.string(),
            Self::Key { field: Some(field), .. } => {
                let field = cx.peek(self.spell(element, name))?.get::<Hash>()?.get(field)?;
                (!field.is_expired(cx.field_clock())).then_some(field.value)
            }
        }
    }

    fn spell<'n>(self, element: &[u8], name: &'n mut Vec<u8>) -> &'n [u8] {
        name.clear();
        if let Self::Key { before, after, .. } = self {
            [before, element, after].into_iter().for_each(|part| name.extend_from_slice(part));
        }
        name
    }
}
