//! The named fields that a link to a workspace begins with.
//!
//! ```text
//! │ a RESP array: glasskey-link, the version, then names and values │ the data, as a container, or nothing │
//! ```

use crate::resp::{self, Value};

const MAGIC: &[u8] = b"glasskey-link";
const VERSION: &[u8] = b"1";

/// The words of the array.
#[derive(Clone, Debug, PartialEq)]
pub struct Fields(Vec<Vec<u8>>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    Newer,
}

impl Default for Fields {
    fn default() -> Self {
        Self(vec![MAGIC.into(), VERSION.into()])
    }
}

impl Fields {
    /// Leaves out a field that has no value.
    pub fn add(&mut self, name: &str, value: Option<Vec<u8>>) {
        self.0.extend(value.into_iter().flat_map(|value| [name.into(), value]));
    }

    pub fn write(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        resp::encode_command(&self.0, &mut bytes);
        bytes
    }

    /// Also returns where the data begins.
    pub fn read(bytes: &[u8]) -> Result<(Self, usize), Unreadable> {
        let (array, length) = resp::parse(bytes).ok().flatten().ok_or(Unreadable::Damaged)?;
        let words: Vec<_> = array.items().iter().filter_map(Value::bytes).map(Vec::from).collect();
        match &words[..] {
            [magic, version, ..] if magic == MAGIC && version == VERSION => Ok((Self(words), length)),
            [magic, ..] if magic == MAGIC => Err(Unreadable::Newer),
            _ => Err(Unreadable::Damaged),
        }
    }

    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0[2..].as_chunks().0.iter().find(|[own, _]| own == name.as_bytes()).map(|[_, value]| &value[..])
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.bytes(name)?).ok()
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }

    /// Zero if it is missing or too large.
    pub fn small(&self, name: &str) -> u32 {
        self.number(name).and_then(|number| number.try_into().ok()).unwrap_or(0)
    }
}
