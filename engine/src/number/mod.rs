//! Numbers as Redis reads and prints them.

mod double;
mod exact;
mod grisu;
mod integer;
mod literal;
mod long_double;

pub use double::{DoubleText, format_double, format_shortest, parse_double, parse_loose_double, whole_number};
pub use exact::{format_17_digits, format_fixed, format_significant};
pub use integer::{parse_int, parse_unsigned};
pub use long_double::LongDouble;
