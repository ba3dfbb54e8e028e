//! A string that can be edited in place: Redis's "simple dynamic string", the `raw` encoding.
//!
//! ```text
//! ┌───────────────────┬──────────────┐
//! │ bytes (len)       │ spare room   │
//! └───────────────────┴──────────────┘
//! ```
//!
//! A string set whole has no spare room. One that grows takes twice what it needs, or a megabyte more once it is that
//! large, so that repeated APPENDs rarely copy.

use std::ops::{Deref, DerefMut, Range};

const MAX_SPARE: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Sds(Vec<u8>);

impl Sds {
    pub fn append(&mut self, bytes: &[u8]) {
        self.make_room(self.len() + bytes.len());
        super::bytes::append(&mut self.0, bytes);
    }

    /// Puts `bytes` in place of a range, which may have another length.
    pub fn splice(&mut self, range: Range<usize>, bytes: &[u8]) {
        let (old_len, end) = (self.len(), range.start + bytes.len());
        let len = old_len - range.len() + bytes.len();
        self.grow(len);
        self.0.copy_within(range.end..old_len, end);
        self.0[range.start..end].copy_from_slice(bytes);
        self.0.truncate(len);
    }

    /// Pads the string with zeros to at least `len` bytes. True if it was shorter.
    #[inline]
    pub fn grow(&mut self, len: usize) -> bool {
        let is_short = len > self.len();
        if is_short {
            self.pad(len);
        }
        is_short
    }

    fn pad(&mut self, len: usize) {
        if len > 2 * self.0.capacity() {
            // The allocator may have zeros to give without writing them.
            let mut padded = vec![0; self.capacity_for(len)];
            padded[..self.len()].copy_from_slice(self);
            self.0 = padded;
        }
        self.make_room(len);
        self.0.resize(len, 0);
    }

    fn make_room(&mut self, len: usize) {
        if len > self.0.capacity() {
            self.0.reserve_exact(self.capacity_for(len) - self.len());
        }
    }

    fn capacity_for(&self, len: usize) -> usize {
        if self.0.capacity() == 0 { len } else { len + len.min(MAX_SPARE) }
    }

    pub fn spare(&self) -> usize {
        self.0.capacity() - self.len()
    }

    pub fn memory(&self) -> usize {
        12 + self.0.capacity()
    }
}

impl From<Vec<u8>> for Sds {
    fn from(mut bytes: Vec<u8>) -> Self {
        bytes.shrink_to_fit();
        Self(bytes)
    }
}

impl Deref for Sds {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Sds {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
