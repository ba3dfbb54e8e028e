//! FCALL and FUNCTION.

use super::{COST, announce, input, is_flush_mode, kill, read_only_runner, runner};
use crate::commands::prelude::*;
use crate::glob::Glob;
use crate::rdb::file::opcode::{LIBRARY, PREVIEW_LIBRARY};
use crate::rdb::{Reader, Writer, payload};
use crate::script::{Functions, Library, Policy, flags};
use crate::table;

const CALL: &str = "function numkeys:int [key...] [arg...]";
const PER_FUNCTION: &str = "O(N) for N functions";
const ENGINE: &str = "LUA";

pub const ROWS: &[Command] = &[
    runner("fcall", fcall::<false>).syntax(CALL).doc("7.0.0", COST, "Call a function from a loaded library."),
    read_only_runner("fcall_ro", fcall::<true>).syntax(CALL).doc("7.0.0", COST, "Call a function that only reads."),
    Command::container("function")
        .doc("7.0.0", "That of the subcommand", "Manage libraries of Lua functions.")
        .subcommands(SUBCOMMANDS),
];

const SUBCOMMANDS: &[Command] = &[
    Command::new("function|delete", 3, delete).flags(WRITE | NOSCRIPT).tips(ALL_SHARDS).syntax("library-name").doc(
        "7.0.0",
        "O(1)",
        "Delete a library and its functions.",
    ),
    Command::new("function|dump", 2, dump).flags(NOSCRIPT).doc(
        "7.0.0",
        PER_FUNCTION,
        "Get every library as one payload, for FUNCTION RESTORE.",
    ),
    Command::new("function|flush", -2, flush).flags(WRITE | NOSCRIPT).tips(ALL_SHARDS).syntax("[ASYNC|SYNC]").doc(
        "7.0.0",
        PER_FUNCTION,
        "Delete every library.",
    ),
    Command::help("function|help", "7.0.0"),
    kill("function|kill").doc("7.0.0", "O(1)", "Stop the running function, if it has not written."),
    Command::new("function|list", -2, list)
        .flags(NOSCRIPT)
        .tips("nondeterministic_output_order")
        .syntax("[LIBRARYNAME library-name-pattern] [WITHCODE]")
        .doc("7.0.0", PER_FUNCTION, "Describe the libraries and their functions."),
    Command::new("function|load", -3, load)
        .flags(WRITE | DENYOOM | NOSCRIPT)
        .tips(ALL_SHARDS)
        .syntax("[REPLACE] function-code")
        .doc("7.0.0", "That of the library's code", "Load a library, whose first line is #!lua name=<library>."),
    Command::new("function|restore", -3, restore)
        .flags(WRITE | DENYOOM | NOSCRIPT)
        .tips(ALL_SHARDS)
        .syntax("serialized-value [FLUSH|APPEND|REPLACE]")
        .doc("7.0.0", PER_FUNCTION, "Load the libraries in a payload from FUNCTION DUMP."),
    Command::new("function|stats", 2, stats)
        .flags(NOSCRIPT | ALLOW_BUSY)
        .tips("nondeterministic_output request_policy:all_shards response_policy:special")
        .doc("7.0.0", "O(1)", "Count the libraries and functions."),
];

fn fcall<const READ_ONLY: bool>(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    announce(cx, &args);
    let function = cx.scripts.functions.find(args.word()?).ok_or(Error::new("ERR Function not found"))?;
    let key_count = args.int().map_err(|_| Error::new("ERR Bad number of keys provided"))?;
    cx.run_function(&function, input(key_count, args, READ_ONLY)?, out)
}

/// Has the command journalled, though it changed no key.
fn note_change(cx: &mut Ctx) {
    cx.call.wrote = true;
    cx.stats.changes += 1;
}

fn load(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (source, replace) = (args.next_back().unwrap_or_default(), !args.is_empty());
    if let Some(option) = args.find(|option| &*Keyword::new(option) != b"replace") {
        return Err(Error::join(&[b"ERR Unknown option given: ", option]));
    }
    let name = cx.load_library(source, replace)?;
    note_change(cx);
    Ok(out.bulk(&name))
}

fn delete(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if !cx.scripts.functions.delete(args.word()?) {
        return Err(Error::new("ERR Library not found"));
    }
    note_change(cx);
    Ok(out.ok())
}

fn flush(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    if args.len() > 1 {
        return Err(table::subcommand_misused(&args, "function"));
    }
    if !is_flush_mode(args) {
        return Err(Error::new("ERR FUNCTION FLUSH only supports SYNC|ASYNC option"));
    }
    cx.scripts.functions = Functions::default();
    note_change(cx);
    Ok(out.ok())
}

fn dump(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let mut bytes = Vec::new();
    for source in cx.library_sources() {
        bytes.push(LIBRARY);
        Writer::new(&mut bytes, cx.settings.rdb_compression).string(source);
    }
    Ok(out.bulk(&payload::seal(bytes)))
}

fn restore(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if args.len() > 2 {
        return Err(table::subcommand_misused(&args, "function"));
    }
    let sealed = args.word()?;
    let policy = match args.keyword().as_deref() {
        None | Some(b"append") => Policy::Append,
        Some(b"replace") => Policy::Replace,
        Some(b"flush") => Policy::Flush,
        _ => {
            return Err(Error::new("ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE."));
        }
    };
    if !payload::is_sealed(sealed, cx.ignores_checksums()) {
        return Err(Error::new("ERR DUMP payload version or checksum are wrong"));
    }
    const UNREADABLE: Error = Error::new("ERR Failed loading library payload");
    let mut room = if cx.replaying { usize::MAX } else { cx.settings.script_memory_limit() };
    let (mut reader, mut sources) = (Reader::new(&sealed[..sealed.len() - payload::SEAL_LEN], room), Vec::new());
    while let Ok(opcode) = reader.byte() {
        match opcode {
            LIBRARY => sources.push(reader.string().map_err(|_| UNREADABLE)?),
            PREVIEW_LIBRARY => return Err(Error::new("ERR Pre-GA function format not supported")),
            _ => return Err(Error::new("ERR given type is not a function")),
        }
        let unpacked = sources.last().map_or(0, |source| source.len());
        room = room.checked_sub(unpacked).ok_or(UNREADABLE)?;
    }
    cx.load_libraries(&sources.iter().map(|source| &source[..]).collect::<Vec<_>>(), policy)?;
    note_change(cx);
    Ok(out.ok())
}

fn list(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (mut pattern, mut with_code) = (None, false);
    while let Some(option) = args.keyword() {
        match &*option {
            b"withcode" if !with_code => with_code = true,
            b"libraryname" if pattern.is_none() => {
                let given = args.next().ok_or(Error::new("ERR library name argument was not given"))?;
                pattern = Some(Glob::new(&given.to_ascii_lowercase(), false)?);
            }
            _ => return Err(Error::join(&[b"ERR Unknown argument ", option.raw])),
        }
    }
    let is_wanted =
        |library: &&Library| pattern.as_ref().is_none_or(|pattern| pattern.matches(&library.name.to_ascii_lowercase()));
    let libraries = cx.scripts.functions.libraries().filter(is_wanted);
    out.array(libraries.clone().count());
    libraries.for_each(|library| describe(library, with_code, out));
    Ok(Replied)
}

fn describe(library: &Library, with_code: bool, out: &mut Reply) {
    out.map(3 + usize::from(with_code));
    out.str("library_name");
    out.bulk(&library.name);
    ["engine", ENGINE, "functions"].into_iter().for_each(|word| _ = out.str(word));
    out.array(library.functions().len());
    for function in library.functions() {
        out.map(3);
        out.str("name");
        out.bulk(&function.name);
        out.str("description");
        out.element_or_null(function.description.as_deref().map(Element::Bytes));
        out.str("flags");
        out.set(function.flags.count_ones() as usize);
        names_of(function.flags, flags::NAMES).for_each(|name| _ = out.status(name));
    }
    if with_code {
        out.str("library_code");
        out.bulk(&library.source);
    }
}

fn stats(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    out.map(2);
    out.str("running_script");
    out.null();
    out.str("engines");
    out.map(1);
    out.str(ENGINE);
    out.map(2);
    out.str("libraries_count");
    out.count(cx.scripts.functions.libraries().len());
    out.str("functions_count");
    Ok(out.count(cx.scripts.functions.count()))
}
