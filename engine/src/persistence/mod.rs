//! Redis's own persistence.

pub mod digest;
