//! How much wasm memory grows at a time. Each growth prompts JavaScript to collect its garbage, which in a large program
//! takes longer than filling the new pages does. Pages cost nothing until they are used, but can never be given back.

use std::cell::Cell;

thread_local! {
    static FRACTION: Cell<usize> = const { Cell::new(32) };
}

/// The fewest pages to add to so many.
#[cfg(target_arch = "wasm32")]
pub fn step(pages: usize) -> usize {
    (pages / FRACTION.get()).max(8)
}

/// Does work that may fill memory fast, with larger steps.
pub fn in_bulk<T>(work: impl FnOnce() -> T) -> T {
    let usual = FRACTION.replace(3);
    let outcome = work();
    FRACTION.set(usual);
    outcome
}
