//! Commands for keys of any type.

mod dump;
mod expiry;
mod keys;
mod listing;
mod migrate;
mod sort;
mod transfer;

use super::prelude::*;

pub const ROWS: &[&[Command]] = &[
    keys::ROWS,
    expiry::ROWS,
    listing::ROWS,
    transfer::ROWS,
    dump::ROWS,
    sort::ROWS,
    migrate::ROWS,
    super::replication::WAIT_ROWS,
];
