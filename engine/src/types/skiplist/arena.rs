//! A growing array that is indexed by `u32` and kept in pages.
//!
//! One `Vec` would be up to half empty, and would need its old and new selves at once to grow. Pages waste less than
//! one page, and what is in them never moves.

use std::ops::{Index, IndexMut};

const PAGE: usize = 1024;

pub struct Arena<T> {
    pages: Vec<Vec<T>>,
    len: u32,
}

impl<T> Arena<T> {
    pub fn new() -> Self {
        Self { pages: vec![Vec::new()], len: 0 }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    /// The first page doubles its way up to full size, so that a small list stays small.
    pub fn capacity(&self) -> usize {
        let len = self.len as usize;
        if len < PAGE { len.next_power_of_two() } else { len.next_multiple_of(PAGE) }
    }

    /// Returns the item's index.
    #[inline]
    pub fn push(&mut self, item: T) -> u32 {
        let page = self.len as usize / PAGE;
        if page == self.pages.len() {
            self.pages.push(Vec::with_capacity(PAGE));
        }
        self.pages[page].push(item);
        self.len += 1;
        self.len - 1
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.pages[index as usize / PAGE][index as usize % PAGE]
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.pages[index as usize / PAGE][index as usize % PAGE]
    }
}
