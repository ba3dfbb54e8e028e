//! One bitmap against another, in one pass over memory.

use crate::types::vector::Vector;
use std::borrow::Cow;
use std::ops::Deref;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    And,
    Or,
    Xor,
    /// The left's bits that the right lacks.
    Without,
    /// The opposite of the right.
    Not,
}

/// A result in the making. It borrows its first source, so that the first merge is also the copy.
pub struct Bitmap<'a> {
    bytes: Cow<'a, [u8]>,
    /// What it will have when it is finished.
    len: usize,
}

impl<'a> Bitmap<'a> {
    pub fn new(first: &'a [u8], len: usize) -> Self {
        Self { bytes: first.into(), len }
    }

    pub fn merge(&mut self, gate: Gate, source: &[u8]) {
        let shared = self.bytes.len().min(source.len());
        if let Cow::Borrowed(first) = self.bytes {
            let mut bytes = Vec::with_capacity(self.len.max(shared));
            // SAFETY: all three have `shared` bytes, and those that are counted have been written.
            unsafe {
                apply(gate, first.as_ptr(), source.as_ptr(), bytes.as_mut_ptr(), shared);
                bytes.set_len(shared);
            }
            bytes.extend_from_slice(if gate == Gate::And { &[] } else { &first[shared..] });
            self.bytes = bytes.into();
        } else {
            let bytes = self.bytes.to_mut().as_mut_ptr();
            // SAFETY: both have `shared` bytes.
            unsafe { apply(gate, bytes, source.as_ptr(), bytes, shared) };
        }
        match gate {
            Gate::And => self.bytes.to_mut().truncate(shared),
            Gate::Or | Gate::Xor => self.bytes.to_mut().extend_from_slice(&source[shared..]),
            Gate::Without | Gate::Not => {}
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let mut bytes = self.bytes.into_owned();
        bytes.resize(self.len, 0);
        bytes
    }
}

impl Deref for Bitmap<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// # Safety
/// All three must be valid for `len` bytes. `to` may be `left`, and need not be initialised if it is not.
#[inline(never)]
unsafe fn apply(gate: Gate, left: *const u8, right: *const u8, to: *mut u8, len: usize) {
    // SAFETY: the caller's promise is passed on.
    unsafe {
        match gate {
            Gate::And => sweep(left, right, to, len, Vector::and),
            Gate::Or => sweep(left, right, to, len, Vector::or),
            Gate::Xor => sweep(left, right, to, len, Vector::xor),
            Gate::Without => sweep(left, right, to, len, |left, right| left.xor(left.and(right))),
            Gate::Not => sweep(left, right, to, len, |_, right| right.xor(Vector::all(0xff))),
        }
    }
}

/// # Safety
/// As for [`apply`].
#[inline]
unsafe fn sweep(left: *const u8, right: *const u8, to: *mut u8, len: usize, gate: impl Fn(Vector, Vector) -> Vector) {
    // SAFETY: every vector and byte lies within `len`.
    unsafe {
        let step = |at: usize| {
            let read = |from: *const u8| Vector::new(from.add(at).cast::<[u8; 16]>().read());
            to.add(at).cast::<[u8; 16]>().write(gate(read(left), read(right)).bytes());
        };
        let mut at = 0;
        while len - at >= 64 {
            step(at);
            step(at + 16);
            step(at + 32);
            step(at + 48);
            at += 64;
        }
        for at in at..len {
            to.add(at).write(gate(Vector::all(*left.add(at)), Vector::all(*right.add(at))).bytes()[0]);
        }
    }
}
