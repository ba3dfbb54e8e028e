//! The command reference: a sheet beside the consoles, which [`links`](crate::commands::links) open. The examples are in
//! `web/ui/reference/`.

mod example;
mod pages;
mod sheet;
mod trial;

pub use sheet::Reference;
