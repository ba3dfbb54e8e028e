//! COMMAND: the table, as clients read it.

mod docs;
mod info;

use super::prelude::*;
use crate::acl::category_named;
use crate::glob::Glob;
use crate::table::{self, Row};

const UNORDERED: &str = "nondeterministic_output_order";

const fn row(name: &'static str, arity: i32, handler: table::Handler) -> Command {
    Command::new(name, arity, handler).flags(LOADING | STALE).acl(acl::CONNECTION)
}

pub const ROWS: &[Command] =
    &[row("command", -1, describe)
        .tips(UNORDERED)
        .doc("2.8.13", "O(N) for N commands", "Describe every command.")
        .subcommands(&[
            row("command|count", 2, |_, _, out| Ok(out.count(commands().count()))).doc(
                "2.8.13",
                "O(1)",
                "Count the commands.",
            ),
            row("command|docs", -2, document).tips(UNORDERED).syntax("[command-name...]").doc(
                "7.0.0",
                "O(N) for N commands",
                "Get the summaries and arguments of these commands, or of all.",
            ),
            row("command|getkeys", -3, |_, args, out| get_keys(args, out, false)).syntax("command [arg...]").doc(
                "2.8.13",
                "O(N) for N arguments",
                "Pick out the keys among a command's arguments.",
            ),
            row("command|getkeysandflags", -3, |_, args, out| get_keys(args, out, true))
                .syntax("command [arg...]")
                .doc("7.0.0", "O(N) for N arguments", "Pick out a command's keys, and say what it does to each."),
            row("command|info", -2, describe).tips(UNORDERED).syntax("[command-name...]").doc(
                "2.8.13",
                "O(N) for N commands",
                "Get the arity, flags and key positions of these commands, or of all.",
            ),
            row("command|list", -2, list)
                .tips(UNORDERED)
                .syntax("[FILTERBY <MODULE module-name|ACLCAT category|PATTERN pattern>]")
                .doc("7.0.0", "O(N) for N commands", "List the names of commands and subcommands."),
            Command::help("command|help", "5.0.0").acl(acl::CONNECTION),
        ])];

fn commands() -> impl Iterator<Item = &'static Row> {
    table::rows().iter().filter(|row| row.depth == 1)
}

/// The rows of these names; with no names, every command. A name may be repeated, so only the limit bounds the reply.
fn asked(names: Args, out: &mut Reply) -> Vec<Option<&'static Row>> {
    out.enforce_limit(true);
    if names.is_empty() { commands().map(Some).collect() } else { names.map(table::find_full).collect() }
}

fn describe(_: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let rows = asked(args, out);
    out.array(rows.len());
    for row in rows {
        out.room_for(0)?;
        match row {
            Some(row) => out.recall(&row.description, &|out| info::write(row, out)),
            None => out.null(),
        };
    }
    Ok(Replied)
}

fn document(_: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let rows = asked(args, out);
    out.map(rows.iter().flatten().count());
    for row in rows.into_iter().flatten() {
        out.room_for(0)?;
        docs::write(row, out);
    }
    Ok(Replied)
}

fn get_keys(words: Args, out: &mut Reply, with_flags: bool) -> Outcome {
    let row = table::resolve(&words).map_err(|_| Error::new("ERR Invalid command specified"))?;
    if row.keys.iter().all(|run| run.flags & NOT_KEY != 0) {
        return Err(Error::new("ERR The command has no key arguments"));
    }
    if !row.accepts(words.len()) {
        return Err(Error::new("ERR Invalid number of arguments specified for command"));
    }
    let keys = if row.keys_fit(&words) { row.find_keys(words) } else { Vec::new() };
    if keys.is_empty() && !row.is(NO_MANDATORY_KEYS) {
        return Err(Error::new("ERR Invalid arguments specified for command"));
    }
    out.array(keys.len());
    for (key, flags) in keys {
        if with_flags {
            out.array(2);
            out.bulk(key);
            info::flag_set(out, "", flags, KEY_FLAG_NAMES);
        } else {
            out.bulk(key);
        }
    }
    Ok(Replied)
}

pub(super) fn list_names(out: &mut Reply, wanted: &dyn Fn(&Row) -> bool) -> Outcome {
    let names: Vec<&str> = table::rows().iter().filter(|row| wanted(row)).map(|row| row.name).collect();
    Ok(out.strs(Reply::array, &names))
}

fn list(_: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if args.is_empty() {
        return list_names(out, &|_| true);
    }
    if args.len() != 3 || !args.flag("filterby") {
        return Err(Error::SYNTAX);
    }
    let (filter, word) = (Keyword::new(args.word()?), args.word()?.to_ascii_lowercase());
    match &*filter {
        b"module" => list_names(out, &|row| row.is(MODULE) && row.group.name.as_bytes() == word),
        b"aclcat" => list_names(out, &|row| row.categories() & category_named(&word).unwrap_or(0) != 0),
        b"pattern" => {
            let glob = Glob::new(&word, false)?;
            list_names(out, &|row| glob.matches(row.name.as_bytes()))
        }
        _ => Err(Error::SYNTAX),
    }
}
