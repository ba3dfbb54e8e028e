//! A key with its value: a node of the keyspace's table.
//!
//! ```text
//! ┌──────┬──────┬──────┬─────┬──────────┬───────────────────────────────────┐
//! │ next │ meta │ lens │ key │ [expiry] │ an integer, a short string, or a  │
//! │  4   │  4   │  2   │     │    8     │ pointer to a structure            │
//! └──────┴──────┴──────┴─────┴──────────┴───────────────────────────────────┘
//! meta: 24 bits of access history, then the form, whether there is an expiry, and two marks for walks
//! ```
//!
//! So `int` and `embstr` strings need no allocation of their own, as in Redis.

use super::block::Block;
use super::dict::Node;
use super::value::with_type;
use super::{Element, Encoding, Kind, Sds, Stored, Value, ValueRef};
use std::borrow::Cow;

/// Redis embeds a string when its object, key and value fit one 64-byte cache line, which leaves this for the two.
pub const EMBEDDED: usize = 41;
/// A key's share of the table.
pub const BUCKET: usize = 4;

const ACCESS: u32 = (1 << 24) - 1;
const FORM_SHIFT: u32 = 24;
const FORM: u32 = 0xf << FORM_SHIFT;
const EXPIRES: u32 = 1 << 28;
const MARKS_SHIFT: u32 = 29;
const MARKS: u32 = 0b11 << MARKS_SHIFT;

/// The forms. From `POINTER` on, the form is `POINTER + kind`.
const INT: u32 = 0;
const EMBSTR: u32 = 1;
const POINTER: u32 = 2;

pub struct Object(Block<Object, u32>);

impl Object {
    #[inline]
    pub fn new(key: &[u8], value: Value<'_>, expiry: Option<i64>) -> Self {
        match value {
            Value::Int(number) => Self::build(INT << FORM_SHIFT, key, &number.to_le_bytes(), expiry),
            Value::Text(text) if key.len() + text.len() <= EMBEDDED => {
                Self::build(EMBSTR << FORM_SHIFT, key, &text, expiry)
            }
            value => Self::pointing(key, value, expiry),
        }
    }

    fn pointing(key: &[u8], value: Value<'_>, expiry: Option<i64>) -> Self {
        match value.into_pointer() {
            Ok((kind, pointer)) => Self::build(
                (POINTER + kind as u32) << FORM_SHIFT,
                key,
                &pointer.expose_provenance().to_ne_bytes(),
                expiry,
            ),
            Err(Value::Text(text)) => Self::pointing(key, Value::Raw(text.into_owned().into()), expiry),
            Err(inline) => Self::new(key, inline, expiry),
        }
    }

    #[inline]
    fn build(meta: u32, key: &[u8], payload: &[u8], expiry: Option<i64>) -> Self {
        Self(match expiry {
            Some(when) => Block::new(meta | EXPIRES, key, &[&when.to_le_bytes(), payload]),
            None => Block::new(meta & !EXPIRES, key, &[payload]),
        })
    }

    #[inline]
    fn form(&self) -> u32 {
        (self.0.head() & FORM) >> FORM_SHIFT
    }

    #[inline]
    fn payload(&self) -> &[u8] {
        &self.0.value()[if self.0.head() & EXPIRES == 0 { 0 } else { 8 }..]
    }

    /// The structure, if this object points to a `T`.
    #[inline]
    fn pointer<T: Stored>(&self) -> Option<*mut T> {
        let address = self.0.value().last_chunk().filter(|_| self.form() == POINTER + T::KIND as u32)?;
        Some(std::ptr::with_exposed_provenance_mut(usize::from_ne_bytes(*address)))
    }

    /// The structure, if it is a `T`. A string is an [`Sds`] only in the `raw` encoding.
    #[inline]
    pub fn get<T: Stored>(&self) -> Option<&T> {
        // SAFETY: the form says that the payload is a `Box<T>`, which this object owns.
        self.pointer::<T>().map(|pointer| unsafe { &*pointer })
    }

    #[inline]
    pub fn get_mut<T: Stored>(&mut self) -> Option<&mut T> {
        // SAFETY: as in `get`, and the object is borrowed exclusively.
        self.pointer::<T>().map(|pointer| unsafe { &mut *pointer })
    }

    /// Takes the structure out, leaving a form that owns nothing.
    fn take<T: Stored>(&mut self) -> Option<Box<T>> {
        let pointer = self.pointer::<T>()?;
        self.disown();
        // SAFETY: the payload was a `Box<T>` that this object owned, and it no longer does.
        Some(unsafe { Box::from_raw(pointer) })
    }

    fn disown(&mut self) {
        *self.0.head_mut() = self.0.head() & !FORM | EMBSTR << FORM_SHIFT;
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        Kind::ALL[self.form().saturating_sub(POINTER) as usize]
    }

    /// The value, if it is a string in any encoding.
    #[inline]
    pub fn string(&self) -> Option<Element<'_>> {
        match self.form() {
            INT => self.0.value().last_chunk().map(|bytes| Element::Int(i64::from_le_bytes(*bytes))),
            EMBSTR => Some(Element::Bytes(self.payload())),
            _ => self.get::<Sds>().map(|text| Element::Bytes(text)),
        }
    }

    pub fn value(&self) -> ValueRef<'_> {
        let value = self
            .string()
            .map(ValueRef::String)
            .or_else(|| with_type!(self.kind(), T => self.get::<T>().map(ValueRef::from)));
        value.expect("the kind comes from the form")
    }

    /// A copy of the value, in the same encoding.
    pub fn to_value(&self) -> Value<'static> {
        with_type!(self.kind(), T => self.get::<T>().cloned().map(Value::from)).unwrap_or_else(|| self.inline_value())
    }

    pub fn into_value(mut self) -> Value<'static> {
        with_type!(self.kind(), T => self.take::<T>().map(|value| Value::from(*value)))
            .unwrap_or_else(|| self.inline_value())
    }

    fn inline_value(&self) -> Value<'static> {
        match self.string() {
            Some(Element::Int(number)) => Value::Int(number),
            _ => Value::Text(Cow::Owned(self.payload().to_vec())),
        }
    }

    /// Overwrites an `int` in place, and returns what it was. Nothing if the value has another encoding.
    #[inline]
    pub fn replace_int(&mut self, number: i64) -> Option<i64> {
        let is_int = self.form() == INT;
        let bytes = self.0.value_mut().last_chunk_mut().filter(|_| is_int)?;
        Some(i64::from_le_bytes(std::mem::replace(bytes, number.to_le_bytes())))
    }

    /// Overwrites a string in place. False unless that leaves just what a new object with no expiry would be.
    #[inline]
    pub fn set_text(&mut self, text: &[u8]) -> bool {
        let room = if self.expiry().is_some() {
            None
        } else if self.key().len() + text.len() > EMBEDDED {
            self.get_mut::<Sds>().filter(|old| old.spare() == 0).map(|old| &mut **old)
        } else {
            (self.form() == EMBSTR).then(|| self.0.value_mut())
        };
        room.filter(|room| room.len() == text.len()).map(|room| super::bytes::copy(room, text)).is_some()
    }

    pub fn encoding(&self) -> Encoding {
        let inline = if self.form() == INT { Encoding::Int } else { Encoding::Embstr };
        with_type!(self.kind(), T => self.get::<T>().map_or(inline, Stored::encoding))
    }

    /// What the key costs: this node, its share of the table, and the structure it points to.
    #[inline]
    pub fn memory(&self) -> usize {
        if self.form() < POINTER {
            return BUCKET + self.0.memory();
        }
        // A pointer counts as four bytes on every platform.
        BUCKET + self.0.memory() + 4 - size_of::<usize>() + self.structure_memory()
    }

    pub fn structure_len(&self) -> usize {
        with_type!(self.kind(), T => self.get::<T>().map_or(0, Stored::length))
    }

    fn structure_memory(&self) -> usize {
        with_type!(self.kind(), T => self.get::<T>().map_or(0, Stored::memory))
    }

    /// When the key expires, in Unix milliseconds.
    #[inline]
    pub fn expiry(&self) -> Option<i64> {
        if self.0.head() & EXPIRES == 0 {
            return None;
        }
        self.0.value().first_chunk().map(|bytes| i64::from_le_bytes(*bytes))
    }

    pub fn set_expiry(&mut self, expiry: Option<i64>) {
        if let Some((when, _)) = expiry.zip(self.expiry()) {
            self.0.value_mut()[..8].copy_from_slice(&when.to_le_bytes());
            return;
        }
        let mut resized = Self::build(self.0.head(), self.key(), self.payload(), expiry);
        self.disown();
        *resized.next_mut() = self.next_mut().take();
        *self = resized;
    }

    /// Moves its expiry and its fields' by this many milliseconds, which may be negative. Not for a key in a database.
    pub fn postpone(&mut self, delay: i64) {
        if delay == 0 {
            return;
        }
        if let Some(when) = self.expiry() {
            self.set_expiry(Some(when.saturating_add(delay).max(0)));
        }
        if let Some(hash) = self.get_mut::<super::Hash>() {
            hash.postpone(delay);
        }
    }

    /// When the first of a hash's fields expires.
    #[inline]
    pub fn part_expiry(&self) -> Option<i64> {
        with_type!(self.kind(), T => self.get::<T>()?.part_expiry())
    }

    /// 24 bits that say how recently, or how often, the key was used.
    #[inline]
    pub fn access(&self) -> u32 {
        self.0.head() & ACCESS
    }

    #[inline]
    pub fn set_access(&mut self, access: u32) {
        *self.0.head_mut() = self.0.head() & !ACCESS | access & ACCESS;
    }

    /// Two bits, by which a snapshot and an export each know the keys that they have written.
    #[inline]
    pub fn marks(&self) -> u8 {
        ((self.0.head() & MARKS) >> MARKS_SHIFT) as u8
    }

    #[inline]
    pub fn set_marks(&mut self, marks: u8) {
        *self.0.head_mut() = self.0.head() & !MARKS | u32::from(marks) << MARKS_SHIFT & MARKS;
    }

    #[inline(never)]
    fn drop_structure(&mut self) {
        with_type!(self.kind(), T => drop(self.take::<T>()));
    }
}

impl Drop for Object {
    #[inline]
    fn drop(&mut self) {
        if self.form() >= POINTER {
            self.drop_structure();
        }
    }
}

impl Node for Object {
    #[inline]
    fn key(&self) -> &[u8] {
        self.0.key()
    }

    #[inline]
    fn next(&self) -> &Option<Self> {
        self.0.next()
    }

    #[inline]
    fn next_mut(&mut self) -> &mut Option<Self> {
        self.0.next_mut()
    }
}
