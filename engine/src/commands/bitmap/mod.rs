//! Bitmap commands.

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[];
