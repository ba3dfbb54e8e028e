//! A node of a large hash, set or sorted set.

use super::block::Block;
use super::dict::Node;

/// A key, a value and a small `head` of the owner's choosing, in one allocation that never moves.
pub struct Entry<H = ()>(Block<Entry<H>, H>);

impl<H: Copy> Entry<H> {
    /// The value is the concatenation of `parts`.
    #[inline]
    pub fn new(head: H, key: &[u8], parts: &[&[u8]]) -> Self {
        Self(Block::new(head, key, parts))
    }

    #[inline]
    pub fn head(&self) -> H {
        self.0.head()
    }

    #[inline]
    pub fn value(&self) -> &[u8] {
        self.0.value()
    }

    #[inline]
    pub fn value_mut(&mut self) -> &mut [u8] {
        self.0.value_mut()
    }

    #[inline]
    pub fn memory(&self) -> usize {
        self.0.memory()
    }
}

/// Copies this node alone, not the rest of its chain.
impl<H: Copy> Clone for Entry<H> {
    fn clone(&self) -> Self {
        Self::new(self.head(), self.key(), &[self.value()])
    }
}

impl<H> Node for Entry<H> {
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
