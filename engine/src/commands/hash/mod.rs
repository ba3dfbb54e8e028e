//! Hash commands.

mod expire;
mod get_set_ex;
mod options;
mod read;
mod write;

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[read::ROWS, write::ROWS, expire::ROWS, get_set_ex::ROWS];
