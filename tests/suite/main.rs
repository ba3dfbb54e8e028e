//! One test binary, because each costs a link.

mod player;
mod scripts;
