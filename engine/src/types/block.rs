//! One allocation for a hash table node: its chain link, a small head, its key and its value.
//!
//! ```text
//! ┌──────┬──────┬─────────┬───────────┬─────┬───────┐
//! │ next │ head │ key len │ value len │ key │ value │    lengths under 255: one byte each
//! └──────┴──────┴─────────┴───────────┴─────┴───────┘    otherwise: 0xFF, 0xFF, then two u32
//! ```
//!
//! A pointer to it is one word. In wasm a 10-byte key with a 16-byte value takes 36 bytes, where a node of three
//! boxes would take 76, and finding a key costs one cache miss after the bucket's.

use super::bytes;
use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::slice;

const WIDE: u8 = 0xff;

#[repr(C)]
struct Header<N, H> {
    next: Option<N>,
    head: H,
}

/// `N` is the type that wraps the block, and so the type of the next node in its chain.
pub struct Block<N, H>(NonNull<Header<N, H>>);

// SAFETY: a block owns its allocation, as a `Box` does.
unsafe impl<N, H: Send> Send for Block<N, H> {}

/// Where the key and the value lie, as lengths and an offset from the end of the header.
#[derive(Clone, Copy)]
struct Shape {
    start: usize,
    key: usize,
    value: usize,
}

impl Shape {
    fn new(key: usize, value: usize) -> Self {
        Self { start: if key.max(value) < usize::from(WIDE) { 2 } else { 10 }, key, value }
    }

    fn size(self) -> usize {
        self.start + self.key + self.value
    }
}

impl<N, H: Copy> Block<N, H> {
    /// The value is the concatenation of `parts`.
    #[inline]
    pub fn new(head: H, key: &[u8], parts: &[&[u8]]) -> Self {
        let shape = Shape::new(key.len(), parts.iter().map(|part| part.len()).sum());
        let layout = Self::layout(shape);
        // SAFETY: the layout is never empty, and it has room for the header and `shape.size()` bytes, which are
        // all written here.
        unsafe {
            let header = NonNull::new(alloc::alloc(layout)).unwrap_or_else(|| alloc::handle_alloc_error(layout));
            let block = Self(header.cast());
            block.0.write(Header { next: None, head });
            let body = block.body();
            if shape.start == 2 {
                body.cast::<[u8; 2]>().write([shape.key as u8, shape.value as u8]);
            } else {
                let lengths = [shape.key, shape.value].map(|len| u32::try_from(len).expect("strings are under 4 GiB"));
                body.cast::<[u8; 2]>().write([WIDE; 2]);
                body.add(2).cast::<[u32; 2]>().write_unaligned(lengths);
            }
            bytes::copy_raw(key.as_ptr(), body.add(shape.start), key.len());
            let mut at = shape.start + shape.key;
            for part in parts {
                bytes::copy_raw(part.as_ptr(), body.add(at), part.len());
                at += part.len();
            }
            block
        }
    }

    #[inline]
    pub fn head(&self) -> H {
        self.header().head
    }
}

impl<N, H> Block<N, H> {
    #[inline]
    fn layout(shape: Shape) -> Layout {
        Layout::from_size_align(size_of::<Header<N, H>>() + shape.size(), align_of::<Header<N, H>>())
            .expect("a node fits in memory")
    }

    #[inline]
    fn header(&self) -> &Header<N, H> {
        // SAFETY: the header was written by `new` and lives until the block is dropped.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    fn header_mut(&mut self) -> &mut Header<N, H> {
        // SAFETY: as in `header`, and the block is borrowed exclusively.
        unsafe { self.0.as_mut() }
    }

    #[inline]
    fn body(&self) -> *mut u8 {
        // SAFETY: the body follows the header in the same allocation.
        unsafe { self.0.as_ptr().add(1).cast() }
    }

    #[inline]
    fn shape(&self) -> Shape {
        // SAFETY: `new` wrote two bytes, and two u32 after them when the first is `WIDE`.
        unsafe {
            match self.body().cast::<[u8; 2]>().read() {
                [WIDE, _] => {
                    let [key, value] = self.body().add(2).cast::<[u32; 2]>().read_unaligned();
                    Shape { start: 10, key: key as usize, value: value as usize }
                }
                [key, value] => Shape { start: 2, key: key.into(), value: value.into() },
            }
        }
    }

    #[inline]
    pub fn head_mut(&mut self) -> &mut H {
        &mut self.header_mut().head
    }

    #[inline]
    pub fn next(&self) -> &Option<N> {
        &self.header().next
    }

    #[inline]
    pub fn next_mut(&mut self) -> &mut Option<N> {
        &mut self.header_mut().next
    }

    #[inline]
    pub fn key(&self) -> &[u8] {
        let shape = self.shape();
        // SAFETY: the shape describes the initialised body.
        unsafe { slice::from_raw_parts(self.body().add(shape.start), shape.key) }
    }

    #[inline]
    pub fn value(&self) -> &[u8] {
        let shape = self.shape();
        // SAFETY: the shape describes the initialised body.
        unsafe { slice::from_raw_parts(self.body().add(shape.start + shape.key), shape.value) }
    }

    #[inline]
    pub fn value_mut(&mut self) -> &mut [u8] {
        let shape = self.shape();
        // SAFETY: the shape describes the initialised body, and the block is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.body().add(shape.start + shape.key), shape.value) }
    }

    /// The size of this allocation in wasm32.
    #[inline]
    pub fn memory(&self) -> usize {
        (4 + size_of::<H>() + self.shape().size()).next_multiple_of(4)
    }
}

impl<N, H> Drop for Block<N, H> {
    #[inline]
    fn drop(&mut self) {
        let layout = Self::layout(self.shape());
        // SAFETY: the block owns the header and the allocation, which was made with this layout.
        unsafe {
            self.0.drop_in_place();
            alloc::dealloc(self.0.as_ptr().cast(), layout);
        }
    }
}
