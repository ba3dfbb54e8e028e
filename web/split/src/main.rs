//! Cuts a wasm module in two: what a first command needs, and the rest.
//!
//! ```text
//!   linked.wasm ──reach──► the table slots and constants that can wait
//!        │                              │
//!   wasm-bindgen, wasm-opt              ▼
//!        └───────► whole.wasm ───────parts──► NAME.wasm, NAME-rest.wasm
//! ```
//!
//! A cut is a function that is called through a pointer, and whose name contains one of the given patterns. Whatever
//! only cuts lead to goes in the rest, which shares the first part's memory and table and fills their gaps as it is
//! instantiated. Slots and addresses are the same in both inputs, though the functions are not.

mod module;
mod order;
mod parts;
mod reach;

use anyhow::{Context, Result, bail};
use module::Module;
use reach::Reach;
use std::fs;

const USAGE: &str = "Usage: glasskey-split CUTS LINKED.wasm [WHOLE.wasm NAME]
CUTS has a pattern on each line. Without the last two, it lists what is in the first part, and what leads to each.";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [cuts, linked, output @ ..] = &args[..] else { bail!(USAGE) };
    let cuts = fs::read_to_string(cuts).context(cuts.clone())?;
    let cuts: Vec<&str> = cuts.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let linked = fs::read(linked).context(linked.clone())?;
    let linked = Module::parse(&linked)?;
    let reach = Reach::find(&linked, &cuts)?;
    match output {
        [] => print!("{}", reach.explain()),
        [whole, name] => {
            let whole = fs::read(whole).context(whole.clone())?;
            let [first, rest] = parts::split(&Module::parse(&whole)?, &reach.plan(&linked))?;
            fs::write(format!("{name}.wasm"), first)?;
            fs::write(format!("{name}-rest.wasm"), rest)?;
        }
        _ => bail!(USAGE),
    }
    Ok(())
}
