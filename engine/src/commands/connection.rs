//! Commands about the connection itself.

use super::prelude::*;
use crate::number::parse_int;
use crate::{DATABASES, REDIS_VERSION};

const ANY_TIME: u32 = NOSCRIPT | LOADING | STALE | FAST | NO_AUTH | ALLOW_BUSY;
const CLIENT: u32 = NOSCRIPT | LOADING | STALE;
const ALL_NODES: &str = "request_policy:all_nodes response_policy:all_succeeded";

pub const ROWS: &[Command] = &[
    Command::new("ping", -1, ping)
        .flags(FAST | WHILE_SUBSCRIBED)
        .tips("request_policy:all_shards response_policy:all_succeeded")
        .syntax("[message]")
        .doc("1.0.0", "O(1)", "Check that the server answers."),
    Command::new("echo", 2, |_, mut args, out| Ok(out.bulk(args.word()?)))
        .flags(LOADING | STALE | FAST)
        .syntax("message")
        .doc("1.0.0", "O(1)", "Get a message back unchanged."),
    Command::new("select", 2, select).flags(LOADING | STALE | FAST).syntax("index:int").doc(
        "1.0.0",
        "O(1)",
        "Switch this connection to another of the 16 databases.",
    ),
    Command::new("hello", -1, hello)
        .flags(ANY_TIME)
        .syntax("[protover:int [AUTH username password] [SETNAME clientname]]")
        .doc("6.0.0", "O(1)", "Choose RESP2 or RESP3, and get facts about the server."),
    Command::new("auth", -2, auth).flags(ANY_TIME).syntax("[username] password").doc("1.0.0", "O(1)", "Log in."),
    Command::new("reset", 1, reset).flags(ANY_TIME | NOT_QUEUED | WHILE_SUBSCRIBED).doc(
        "6.2.0",
        "O(1)",
        "Put the connection back as it was when new.",
    ),
    Command::new("quit", -1, quit)
        .flags(ANY_TIME | NOT_QUEUED | WHILE_SUBSCRIBED)
        .replaced("7.2.0", "closing the connection")
        .doc("1.0.0", "O(1)", "Close the connection."),
    Command::container("client").doc("2.4.0", "That of the subcommand", "Look at and manage connections.").subcommands(
        &[
            Command::new("client|id", 2, |cx, _, out| Ok(out.int(cx.client().id.into()))).flags(CLIENT).doc(
                "5.0.0",
                "O(1)",
                "Get this connection's number.",
            ),
            Command::new("client|getname", 2, get_name).flags(CLIENT).doc(
                "2.6.9",
                "O(1)",
                "Get this connection's name.",
            ),
            Command::new("client|setname", 3, set_name).flags(CLIENT).tips(ALL_NODES).syntax("connection-name").doc(
                "2.6.9",
                "O(1)",
                "Name this connection.",
            ),
            Command::new("client|setinfo", 4, set_info)
                .flags(CLIENT)
                .tips(ALL_NODES)
                .syntax("<LIB-NAME libname|LIB-VER libver>")
                .doc("7.2.0", "O(1)", "Say which library this connection comes from."),
            Command::help("client|help", "5.0.0"),
        ],
    ),
];

fn ping(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let message = args.next();
    args.end().map_err(|_| Error::arity("ping"))?;
    let client = cx.client();
    // A subscribed RESP2 client expects everything it reads to look like a message.
    if client.subscriptions.any() && !client.resp3() {
        out.array(2);
        out.str("pong");
        return Ok(out.bulk(message.unwrap_or_default()));
    }
    Ok(match message {
        Some(message) => out.bulk(message),
        None => out.status("PONG"),
    })
}

/// A database's number, for a word that has been read as a C `int`.
pub fn db_index(number: i64) -> Result<usize> {
    usize::try_from(number).ok().filter(|&db| db < DATABASES).ok_or(Error::new("ERR DB index is out of range"))
}

fn select(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.db = db_index(int_arg_in(args.word()?, i32::MIN.into()..=i32::MAX.into())?)?;
    cx.client().db = cx.db;
    Ok(out.ok())
}

fn set_protocol(cx: &mut Ctx, out: &mut Reply, resp3: bool) {
    out.set_resp3(resp3);
    cx.client().out.set_resp3(resp3);
}

fn hello(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let resp3 = match args.next().map(parse_int) {
        None => out.resp3(),
        Some(Some(version @ (2 | 3))) => version == 3,
        Some(Some(_)) => return Err(Error::new("NOPROTO unsupported protocol version")),
        Some(None) => return Err(Error::new("ERR Protocol version is not an integer or out of range")),
    };
    let (mut user, mut name) = (None, None);
    while let Some(option) = args.keyword() {
        match &*option {
            b"auth" if let Some(mut login) = args.split(2) => user = login.next(),
            b"setname" if let Some(word) = args.next() => name = Some(printable(word, b"Client names")?),
            _ => return Err(Error::join(&[b"ERR Syntax error in HELLO option '", option.raw, b"'"])),
        }
    }
    user.map_or(Ok(()), log_in)?;
    if let Some(name) = name {
        cx.client().name = name;
    }
    set_protocol(cx, out, resp3);
    out.map(7);
    ["server", "redis", "version", REDIS_VERSION, "proto"].iter().for_each(|text| _ = out.str(text));
    out.int(if resp3 { 3 } else { 2 });
    out.str("id");
    out.int(cx.client().id.into());
    ["mode", "standalone", "role", "master", "modules"].iter().for_each(|text| _ = out.str(text));
    Ok(out.array(0))
}

/// The only user is `default`, which has no password and so accepts any.
fn log_in(user: &[u8]) -> Result<()> {
    if user == b"default" {
        Ok(())
    } else {
        Err(Error::new("WRONGPASS invalid username-password pair or user is disabled."))
    }
}

fn auth(_: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    match args.len() {
        1 => Err(Error::new(
            "ERR AUTH <password> called without any password configured for the default user. Are you sure your \
             configuration is correct?",
        )),
        2 => log_in(args.word()?).map(|()| out.ok()),
        _ => Err(Error::SYNTAX),
    }
}

fn reset(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.release(cx.clients.current().id);
    set_protocol(cx, out, false);
    let client = cx.client();
    (client.db, client.transaction) = (0, None);
    client.name.clear();
    Ok(out.status("RESET"))
}

fn quit(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.hang_up(cx.clients.current().id);
    Ok(out.ok())
}

/// CLIENT LIST separates its fields with spaces, so a name may have none. Redis stops looking at a NUL.
fn printable(word: &[u8], what: &[u8]) -> Result<Vec<u8>> {
    if !crate::error::until_nul(word).iter().all(u8::is_ascii_graphic) {
        return Err(Error::join(&[b"ERR ", what, b" cannot contain spaces, newlines or special characters."]));
    }
    Ok(word.to_vec())
}

fn get_name(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let name = &cx.client().name;
    Ok(if name.is_empty() { out.null() } else { out.bulk(name) })
}

fn set_name(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.client().name = printable(args.word()?, b"Client names")?;
    Ok(out.ok())
}

fn set_info(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let attribute = Keyword::new(args.word()?);
    let field = match &*attribute {
        b"lib-name" => &mut cx.client().lib_name,
        b"lib-ver" => &mut cx.client().lib_version,
        _ => return Err(Error::join(&[b"ERR Unrecognized option '", attribute.raw, b"'"])),
    };
    *field = printable(args.word()?, attribute.raw)?;
    Ok(out.ok())
}
