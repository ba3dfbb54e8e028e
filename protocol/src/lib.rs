//! What the engine, the worker and the page share. It depends on none of them.

pub mod clock;
mod compact;
pub mod damage;
pub mod drawing;
pub mod format;
pub mod hint;
pub mod history;
pub mod lab;
mod later;
pub mod lesson;
pub mod link;
pub mod message;
pub mod paste;
pub mod reference;
pub mod repeat;
pub mod resp;
pub mod spelling;
pub mod syntax;
pub mod transcript;
pub mod transfer;
pub mod view;
pub mod words;

pub use later::later;

/// Binary-safe text that crosses to JavaScript as a `Uint8Array`.
pub type Bytes = serde_bytes::ByteBuf;
