//! Bitmap commands. A bitmap is a string, read as bits.

pub mod bit;
pub mod combine;
pub mod field;
pub mod search;

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[bit::ROWS, search::ROWS, combine::ROWS, field::ROWS];
