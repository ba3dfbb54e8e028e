//! Sorted-set commands.

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[];
