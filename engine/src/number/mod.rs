//! Numbers as Redis reads and prints them.

mod integer;

pub use integer::parse_int;
