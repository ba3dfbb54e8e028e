//! The allocator. Most of a Redis is small nodes, so those come from slabs of equal blocks, with no header and sizes in
//! steps of four bytes; dlmalloc serves the slabs themselves and everything larger.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{self, null_mut};

const STEP: usize = 4;
const LARGEST: usize = 128;
/// A slab is aligned to this, so that a block's address gives its slab's.
const SLAB: usize = 16 << 10;
/// A little short, which leaves room for the large allocator's header between one slab and the next.
const SLAB_LAYOUT: Layout = match Layout::from_size_align(SLAB - 8, SLAB) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

#[repr(C, align(8))]
struct Slab {
    /// The offset of the first freed block, which holds the offset of the next; zero for none.
    free: u32,
    /// The offset of the first block never used.
    fresh: u32,
    /// How many blocks are in use, and how many there are.
    used: u16,
    blocks: u16,
    previous: *mut Slab,
    next: *mut Slab,
}

pub struct Slabs<A> {
    /// By size: the slabs that have room.
    open: [Cell<*mut Slab>; LARGEST / STEP + 1],
    large: A,
}

/// The block size that serves a layout, if a slab does. A block is aligned as well as its size is, up to 8.
#[inline]
fn block_size(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST && layout.align() <= 8).then(|| {
        let step = layout.align().max(STEP);
        (layout.size() + step - 1) & !(step - 1)
    })
}

impl<A: GlobalAlloc> Slabs<A> {
    pub const fn new(large: A) -> Self {
        Self { open: [const { Cell::new(null_mut()) }; LARGEST / STEP + 1], large }
    }

    #[cold]
    fn add_slab(&self, size: usize) -> *mut Slab {
        // SAFETY: the layout is not empty, and a slab is written only if its memory was given.
        unsafe {
            let slab = self.large.alloc(SLAB_LAYOUT).cast::<Slab>();
            if !slab.is_null() {
                let blocks = ((SLAB_LAYOUT.size() - size_of::<Slab>()) / size) as u16;
                let fresh = size_of::<Slab>() as u32;
                slab.write(Slab { free: 0, fresh, used: 0, blocks, previous: null_mut(), next: null_mut() });
                self.link(slab, size);
            }
            slab
        }
    }

    /// # Safety
    /// `slab` is a live slab of this size that is in no list.
    unsafe fn link(&self, slab: *mut Slab, size: usize) {
        let next = self.open[size / STEP].replace(slab);
        // SAFETY: the lists hold only live slabs.
        unsafe {
            ((*slab).previous, (*slab).next) = (null_mut(), next);
            if let Some(next) = next.as_mut() {
                next.previous = slab;
            }
        }
    }

    /// # Safety
    /// `slab` is in the list for this size.
    unsafe fn unlink(&self, slab: *mut Slab, size: usize) {
        // SAFETY: the lists hold only live slabs.
        unsafe {
            let Slab { previous, next, .. } = *slab;
            match previous.as_mut() {
                Some(previous) => previous.next = next,
                None => self.open[size / STEP].set(next),
            }
            if let Some(next) = next.as_mut() {
                next.previous = previous;
            }
        }
    }
}

// SAFETY: a block is handed out once until it is freed, lies within its slab, and is aligned as `block_size` says. A
// layout always takes the same path, so memory goes back where it came from.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Slabs<A> {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: a listed slab has a freed block or a fresh one.
        unsafe {
            let Some(size) = block_size(layout) else { return self.large.alloc(layout) };
            let listed = self.open[size / STEP].get();
            let slab = if listed.is_null() { self.add_slab(size) } else { listed };
            let Some(header) = slab.as_mut() else { return null_mut() };
            let offset = if header.free == 0 { header.fresh } else { header.free };
            let block = slab.cast::<u8>().add(offset as usize);
            if header.free == 0 {
                header.fresh += size as u32;
            } else {
                header.free = block.cast::<u32>().read();
            }
            header.used += 1;
            if header.used == header.blocks {
                self.unlink(slab, size);
            }
            block
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: only a block that was given is written, within its size.
        unsafe {
            if block_size(layout).is_none() {
                return self.large.alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `alloc` with this layout, so its slab is live, and is listed unless it is full.
        unsafe {
            let Some(size) = block_size(layout) else { return self.large.dealloc(block, layout) };
            let offset = block.addr() % SLAB;
            let slab = block.sub(offset).cast::<Slab>();
            block.cast::<u32>().write((*slab).free);
            (*slab).free = offset as u32;
            (*slab).used -= 1;
            if (*slab).used + 1 == (*slab).blocks {
                self.link(slab, size);
            } else if (*slab).used == 0 && !((*slab).previous.is_null() && (*slab).next.is_null()) {
                // The last open slab of a size stays, or one block coming and going would make and free a slab each time.
                self.unlink(slab, size);
                self.large.dealloc(slab.cast(), SLAB_LAYOUT);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and the new size, and the copy fits both blocks.
        unsafe {
            let resized = Layout::from_size_align_unchecked(size, layout.align());
            match (block_size(layout), block_size(resized)) {
                (None, None) => self.large.realloc(block, layout, size),
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(resized);
                    if !moved.is_null() {
                        ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(target_arch = "wasm32")]
mod heap;

#[cfg(test)]
mod tests {
    use super::*;
    use glasskey_engine::random::Random;
    use std::alloc::System;

    struct Counted<'a>(&'a Cell<usize>);

    // SAFETY: it only counts what the system allocator does.
    unsafe impl GlobalAlloc for Counted<'_> {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            self.0.update(|live| live + 1);
            // SAFETY: the caller's promise is passed on.
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            self.0.update(|live| live - 1);
            // SAFETY: the caller's promise is passed on.
            unsafe { System.dealloc(block, layout) }
        }
    }

    #[test]
    fn blocks_keep_their_contents_and_empty_slabs_are_given_back() {
        let (live, mut random) = (Cell::new(0), Random::new(3));
        let slabs = Slabs::new(Counted(&live));
        let mut blocks: Vec<(*mut u8, Layout, u8)> = Vec::new();
        // SAFETY: each block is used within its layout, and freed once.
        unsafe {
            for step in 0.. {
                let (size, fill) = (1 + random.below(160), step as u8);
                let (block, layout) = if step < 60_000 && (blocks.is_empty() || random.below(3) > 0) {
                    let layout = Layout::from_size_align(size, 1 << random.below(5)).unwrap();
                    (slabs.alloc(layout), layout)
                } else if blocks.is_empty() {
                    break;
                } else {
                    let (block, layout, old_fill) = blocks.swap_remove(random.below(blocks.len()));
                    let holds = |block, len| std::slice::from_raw_parts(block, len) == vec![old_fill; len];
                    assert!(holds(block, layout.size()));
                    if step % 3 > 0 {
                        slabs.dealloc(block, layout);
                        continue;
                    }
                    let block = slabs.realloc(block, layout, size);
                    assert!(holds(block, size.min(layout.size())));
                    (block, Layout::from_size_align(size, layout.align()).unwrap())
                };
                assert_eq!(block.addr() % layout.align(), 0);
                block.write_bytes(fill, size);
                blocks.push((block, layout, fill));
            }
        }
        assert_eq!(live.get(), LARGEST / STEP, "one slab of each size stays");
    }
}
