//! Wasm memory, as dlmalloc's source of pages.

use super::Slabs;
use crate::growth;
use dlmalloc::Dlmalloc;
use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::UnsafeCell;
use std::ptr::null_mut;

const PAGE: usize = 64 << 10;

struct Pages;

// SAFETY: it hands out only pages that it has just added, and never takes any back.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let needed = size.div_ceil(PAGE);
        let grow = |pages| Some((memory_grow(0, pages), pages)).filter(|&(first, _)| first != usize::MAX);
        match grow(needed.max(growth::step(memory_size(0)))).or_else(|| grow(needed)) {
            Some((first, pages)) => ((first * PAGE) as *mut u8, pages * PAGE, 0),
            None => (null_mut(), 0, 0),
        }
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        PAGE
    }
}

struct Heap(UnsafeCell<Dlmalloc<Pages>>);

// SAFETY: every call goes straight to dlmalloc, which does not call back, so its borrow is the only one.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe { (*self.0.get()).malloc(layout.size(), layout.align()) }
    }

    /// Pages that are added for the block are zero already, and writing to them would make the system find each a home.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let old_end = memory_size(0).saturating_mul(PAGE);
        // SAFETY: see above. dlmalloc's records lie outside a block that it cuts from new pages.
        unsafe {
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size().min(old_end.saturating_sub(block.addr())));
            }
            block
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { (*self.0.get()).free(block, layout.size(), layout.align()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        unsafe { (*self.0.get()).realloc(block, layout.size(), layout.align(), size) }
    }
}

// SAFETY: this module is built without atomics, so an instance has one thread.
unsafe impl Sync for Slabs<Heap> {}

#[global_allocator]
static ALLOCATOR: Slabs<Heap> = Slabs::new(Heap(UnsafeCell::new(Dlmalloc::new_with_allocator(Pages))));
