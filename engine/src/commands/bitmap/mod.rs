//! Bitmap commands. A bitmap is a string, read as bits.

mod bit;
mod combine;
mod field;
mod search;

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[bit::ROWS, search::ROWS, combine::ROWS, field::ROWS];
