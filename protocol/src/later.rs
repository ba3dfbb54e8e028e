//! Marks code that need not be downloaded before the first reply.

use std::hint::black_box;

/// Calls `work`. Whatever only such calls lead to is put in the second part of the wasm, by `web/split`.
#[inline]
pub fn later<R, F: FnOnce() -> R>(work: F) -> R {
    black_box(cut::<R, F> as fn(F) -> R)(work)
}

/// The splitter knows it by its name. Naming the static keeps the compiler from merging it with a function that is no cut.
#[inline(never)]
fn cut<R, F: FnOnce() -> R>(work: F) -> R {
    static MARK: u8 = 0;
    black_box(&MARK);
    work()
}
