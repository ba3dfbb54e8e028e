//! DEBUG: looking inside, and switches for testing.

mod absent;
mod data;
mod structure;
mod switches;
mod trials;

use super::prelude::*;
use crate::table;

pub const ROWS: &[Command] = &[Command::new("debug", -2, debug)
    .flags(ADMIN | NOSCRIPT | LOADING | STALE | PROTECTED)
    .syntax("subcommand [argument...]")
    .doc("1.0.0", "That of the subcommand", "Look inside the server, or change how it behaves for a test.")];

/// Redis does not list these as subcommands, so they are not in the command table. As there, a row's arity counts
/// every word, and its handler's arguments begin after its name.
static SUBCOMMANDS: &[&[Command]] = &[
    data::ROWS,
    structure::ROWS,
    switches::ROWS,
    trials::ROWS,
    absent::ROWS,
    &[Command::new("help", 2, |_, args, out| table::list_subcommands(SUBCOMMANDS, &args, out))
        .summary("List the subcommands.")],
];

fn debug(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let name = args.word()?;
    let mut rows = SUBCOMMANDS.iter().copied().flatten();
    let row = rows.find(|row| row.own_name().as_bytes().eq_ignore_ascii_case(name) && row.accepts(args.len() + 2));
    (row.ok_or_else(|| absent::refusal(name).unwrap_or_else(|| table::subcommand_misused(&args, "debug")))?.handler)(
        cx, args, out,
    )
}

/// An arity gives only the least number of words.
fn at_most(args: &Args, count: usize) -> Result<()> {
    if args.len() > count { Err(table::subcommand_misused(args, "debug")) } else { Ok(()) }
}
