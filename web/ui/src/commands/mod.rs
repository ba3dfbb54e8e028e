//! The command table as the page knows it, for the consoles and for the reference.

pub mod catalog;
mod facts;
mod groups;
pub mod links;
mod search;
mod translation;

pub use catalog::{COURSE, Catalog, LOCAL, title, usage};
pub use facts::{definitions, facts};
pub use groups::{GROUPS, Group};
pub use search::{related, search};
pub use translation::{CHINESE, Table, use_chinese};
