//! The Bloom filters of RedisBloom. Several of its errors have no `ERR`, and its commands notify nobody.

mod add;
pub mod plan;
mod read;
mod transfer;

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[add::ROWS, read::ROWS, transfer::ROWS];

const NOT_FOUND: Error = Error::new("ERR not found");
