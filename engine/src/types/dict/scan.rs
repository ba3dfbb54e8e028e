//! Walking a table with a cursor, while it grows and shrinks.
//!
//! The cursor counts with its bits reversed. Doubling a table splits bucket `x` into `0x` and `1x`, which are
//! neighbours in that order, so a node present throughout a scan is visited however the table is resized.

use super::{Dict, EMPTY_VISITS, Node};

/// Visits a cursor's bucket in the smaller table and all that it splits into in the larger: `visit(in_old, bucket)`.
fn scan_buckets(mut cursor: u64, sizes: Option<(usize, usize)>, mut visit: impl FnMut(bool, usize)) -> u64 {
    let Some((main, old)) = sizes else { return 0 };
    let large_mask = main.max(old) as u64 - 1;
    let small_mask = if old == 0 { large_mask } else { main.min(old) as u64 - 1 };
    if old != 0 {
        visit(old <= main, (cursor & small_mask) as usize);
    }
    loop {
        visit(old > main, (cursor & large_mask) as usize);
        cursor = (cursor | !large_mask).reverse_bits().wrapping_add(1).reverse_bits();
        if cursor & (small_mask ^ large_mask) == 0 {
            return cursor;
        }
    }
}

impl<N: Node> Dict<N> {
    /// Visits the nodes that the cursor stands for, and returns the next cursor, or 0 at the end.
    pub fn scan<'a>(&'a self, cursor: u64, mut visit: impl FnMut(&'a N)) -> u64 {
        scan_buckets(cursor, self.sizes(), |in_old, bucket| self.bucket(in_old, bucket).for_each(&mut visit))
    }

    /// One page of SCAN: visits about `count` nodes, giving up after ten times as many buckets.
    pub fn scan_page<'a>(&'a self, cursor: u64, count: usize, mut visit: impl FnMut(&'a N)) -> u64 {
        self.scan_page_buckets(cursor, count, |in_old, bucket| {
            self.bucket(in_old, bucket).inspect(|node| visit(node)).count()
        })
    }

    /// The same, a bucket at a time: `visit(in_old, bucket)` returns how many nodes it holds.
    pub fn scan_page_buckets(&self, mut cursor: u64, count: usize, mut visit: impl FnMut(bool, usize) -> usize) -> u64 {
        let mut seen = 0;
        for _ in 0..=count.saturating_mul(EMPTY_VISITS) {
            cursor = scan_buckets(cursor, self.sizes(), |in_old, bucket| seen += visit(in_old, bucket));
            if cursor == 0 || seen >= count {
                break;
            }
        }
        cursor
    }

    /// The buckets in the main table and in the old one, unless there is nothing in them.
    fn sizes(&self) -> Option<(usize, usize)> {
        (!self.is_empty()).then_some((self.main.len(), self.old.len()))
    }
}
