//! The engines' stopwatch. It counts its own readings, so that a script meets its time limit at the same instruction
//! in every playing of a run.

use crate::Time;
use std::cell::Cell;

/// A script reads it once in a thousand instructions, which take about this many microseconds.
const READING: u64 = 25;

thread_local! {
    static MICROS: Cell<u64> = const { Cell::new(0) };
}

/// Sets it to the virtual time, before an engine is given work.
pub fn wind(now: Time) {
    MICROS.set(now as u64 * 1000);
}

pub fn read() -> u64 {
    MICROS.set(MICROS.get() + READING);
    MICROS.get()
}
