//! The kinds of value that a key can hold.

use super::{Array, Bloom, Element, Encoding, Hash, List, Sds, Set, SortedSet, Stream};
use std::borrow::Cow;

/// A structure that a key points to.
pub trait Stored: Default + Clone + sealed::Sealed {
    const KIND: Kind;

    fn encoding(&self) -> Encoding;
    fn memory(&self) -> usize;
    /// Its bytes or elements, for the kinds whose sizes INFO reports.
    fn length(&self) -> usize;
    /// Whether a key that holds this ceases to exist.
    fn is_void(&self) -> bool;
    /// When the first part of it expires.
    fn part_expiry(&self) -> Option<i64>;
}

mod sealed {
    /// An object finds its structure's type by `KIND`, so no two types may share one.
    pub trait Sealed {}
}

impl sealed::Sealed for Sds {}

impl Stored for Sds {
    const KIND: Kind = Kind::String;

    fn encoding(&self) -> Encoding {
        Encoding::Raw
    }

    fn memory(&self) -> usize {
        self.memory()
    }

    fn length(&self) -> usize {
        self.len()
    }

    fn is_void(&self) -> bool {
        false
    }

    fn part_expiry(&self) -> Option<i64> {
        None
    }
}

/// Declares the types other than strings: `Type: its TYPE name, its length, when it is void, when part of it expires`.
macro_rules! kinds {
    ($($kind:ident: $name:literal, $length:expr, $is_void:expr, $part_expiry:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Kind { String, $($kind),+ }

        impl Kind {
            pub const ALL: &[Self] = &[Self::String, $(Self::$kind),+];

            /// What TYPE reports.
            pub fn name(self) -> &'static str {
                match self { Self::String => "string", $(Self::$kind => $name),+ }
            }
        }

        /// A value on its way into a key or out of one.
        #[derive(Clone)]
        pub enum Value<'a> {
            Int(i64),
            /// Stored with its key (`embstr`) if they are short enough together, and otherwise as `Raw`.
            Text(Cow<'a, [u8]>),
            Raw(Sds),
            $($kind(Box<$kind>)),+
        }

        /// A stored value, borrowed.
        #[derive(Clone, Copy)]
        pub enum ValueRef<'a> {
            String(Element<'a>),
            $($kind(&'a $kind)),+
        }

        $(
            impl sealed::Sealed for $kind {}

            impl Stored for $kind {
                const KIND: Kind = Kind::$kind;

                #[inline]
                fn encoding(&self) -> Encoding { $kind::encoding(self) }
                #[inline]
                fn memory(&self) -> usize { $kind::memory(self) }
                #[inline]
                fn length(&self) -> usize { $length(self) }
                #[inline]
                fn is_void(&self) -> bool { $is_void(self) }
                #[inline]
                fn part_expiry(&self) -> Option<i64> { $part_expiry(self) }
            }

            impl From<$kind> for Value<'_> {
                fn from(value: $kind) -> Self { Self::$kind(Box::new(value)) }
            }
        )+

        /// Runs `$body` with `$T` naming the structure of `$of`, a [`Kind`].
        macro_rules! with_type {
            ($of:expr, $T:ident => $body:expr) => {
                match $of {
                    Kind::String => { type $T = Sds; $body }
                    $(Kind::$kind => { type $T = super::$kind; $body })+
                }
            };
        }
        pub(super) use with_type;

        impl Value<'_> {
            /// What it adds to the cost of a key.
            pub fn memory(&self) -> usize {
                match self {
                    Self::Int(number) => size_of_val(number),
                    Self::Text(text) => text.len(),
                    Self::Raw(text) => text.memory(),
                    $(Self::$kind(value) => value.memory(),)+
                }
            }

            /// Gives up a structure as a pointer to its box, or gives back a string that needs none.
            pub(super) fn into_pointer(self) -> Result<(Kind, *mut ()), Self> {
                match self {
                    Self::Raw(text) => Ok((Kind::String, Box::into_raw(Box::new(text)).cast())),
                    $(Self::$kind(value) => Ok((Kind::$kind, Box::into_raw(value).cast())),)+
                    inline => Err(inline),
                }
            }
        }

        $(impl<'a> From<&'a $kind> for ValueRef<'a> {
            fn from(value: &'a $kind) -> Self { Self::$kind(value) }
        })+
    };
}

kinds! {
    List: "list", List::len, List::is_empty, |_| None;
    Set: "set", Set::len, Set::is_empty, |_| None;
    SortedSet: "zset", SortedSet::len, SortedSet::is_empty, |_| None;
    Hash: "hash", Hash::len, Hash::is_empty, Hash::next_expiry;
    Array: "array", |_| 0, Array::is_empty, |_| None;
    Stream: "stream", |_| 0, |_| false, |_| None;
    Bloom: "MBbloom--", |_| 0, |_| false, |_| None;
}

impl<'a> Value<'a> {
    /// A string as SET stores it: as an integer if it spells one.
    #[inline]
    pub fn string(bytes: &'a [u8]) -> Self {
        match Element::new(bytes) {
            Element::Int(number) => Self::Int(number),
            Element::Bytes(bytes) => Self::Text(Cow::Borrowed(bytes)),
        }
    }
}

impl From<Sds> for Value<'_> {
    fn from(text: Sds) -> Self {
        Self::Raw(text)
    }
}

impl<'a> From<&'a Sds> for ValueRef<'a> {
    fn from(text: &'a Sds) -> Self {
        Self::String(Element::Bytes(text))
    }
}
