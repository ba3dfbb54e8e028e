//! Lua 5.1 scripts, on the rilua interpreter. Nothing outside this module names it.
//!
//! ```text
//! cache (EVAL) ─┐                  ┌─ api: the `redis` table ── run ── Ctx::call
//!               ├─ vm ── a script ─┤
//! functions ────┘   │              └─ library: string, cjson, ...
//!                   └─ budget: time and memory
//! ```

mod api;
pub mod budget;
mod cache;
pub mod flags;
mod from_reply;
mod functions;
pub mod library;
mod readonly;
mod register;
mod run;
mod to_reply;
mod values;
mod vm;

pub(crate) use budget::tripped;
pub use cache::Cache;
pub use functions::{Functions, Library, Policy};
pub use vm::Input;

#[derive(Default)]
pub struct Scripts {
    pub cache: Cache,
    pub functions: Functions,
    /// The command under way comes from a script.
    pub running: bool,
    /// The server was past `maxmemory` when the client's command, which may be EXEC, began.
    pub(crate) full: bool,
}

/// In lower-case hexadecimal.
fn sha1(text: &[u8]) -> [u8; 40] {
    let digest = sha1_smol::Sha1::from(text).digest().bytes();
    std::array::from_fn(|at| b"0123456789abcdef"[usize::from(digest[at / 2] >> (4 - at % 2 * 4) & 15)])
}
