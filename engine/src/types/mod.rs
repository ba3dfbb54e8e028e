//! The data structures. They know nothing of commands, clients or the wire.
//!
//! Each reports its `memory()` in constant time, counted as it is laid out in wasm32, so that the figure is the same
//! on every platform.

pub mod array;
pub mod bits;
mod block;
pub mod bloom;
pub mod bytes;
pub mod dict;
mod element;
mod encoding;
mod entry;
pub mod geo;
pub mod hash;
pub mod hyperloglog;
pub mod intset;
mod list;
pub mod listpack;
pub mod murmur;
pub mod object;
pub mod quicklist;
mod sds;
pub mod set;
pub mod skiplist;
pub mod sorted_set;
pub mod stream;
mod value;
mod vector;

pub use array::Array;
pub use bloom::Bloom;
pub use dict::Dict;
pub use element::{Element, Text};
pub use encoding::{Encoding, Limits};
pub use entry::Entry;
pub use hash::Hash;
pub use intset::Intset;
pub use list::List;
pub use listpack::Listpack;
pub use object::Object;
pub use quicklist::End;
pub use sds::Sds;
pub use set::Set;
pub use skiplist::Skiplist;
pub use sorted_set::SortedSet;
pub use stream::Stream;
pub use value::{Kind, Stored, Value, ValueRef};
