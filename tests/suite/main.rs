//! One test binary, because each costs a link.

mod clients;
mod dump;
mod fuzz;
mod keys;
mod lua;
mod lua_libraries;
mod modules;
mod persistence;
mod player;
mod propagation;
mod redis_cli;
mod replication;
mod scripts;
mod sketches;
mod streams;
mod table;
mod users;
