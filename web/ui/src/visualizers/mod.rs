//! Puts the drawings in the page. Each is a story, told by `glasskey_drawings` and shown by the [`toolkit`].

mod key;
pub mod server;
pub mod toolkit;

pub use key::KeyDrawing;
