//! One test binary, because each costs a link.

mod player;
mod redis_cli;
mod scripts;
mod table;
