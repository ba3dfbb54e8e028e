//! A string's object, and a window onto its bytes.

use crate::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    Int(i64),
    #[default]
    Embstr,
    Raw,
}

/// Sizes are in bytes, as in wasm.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StringView {
    pub storage: Storage,
    /// As STRLEN gives it.
    pub len: u32,
    pub spare: u32,
    /// The most that a key and its value may come to, for the value to be embedded.
    pub embeddable: u32,
    /// Unix milliseconds.
    pub expiry: Option<i64>,
    /// The object's own allocation, and all that MEMORY USAGE counts.
    pub block: u32,
    pub memory: u32,
    /// The window, which runs on over the spare room: its first byte, how many it holds, and those of the string.
    pub first: u32,
    pub count: u32,
    pub bytes: Bytes,
    pub columns: u32,
    /// The bytes that the command read or wrote, from the first to one past the last, if it names a part.
    pub span: Option<(u32, u32)>,
}
