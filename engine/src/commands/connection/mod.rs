//! Commands about the connection itself.

pub mod client;
mod manage;
mod tracking;

use super::prelude::*;
use crate::acl::DEFAULT_USER;
use crate::clients::Silence;
use crate::number::parse_int;
use crate::{DATABASES, REDIS_VERSION};
use client::printable;

const ANY_TIME: u32 = NOSCRIPT | LOADING | STALE | FAST | NO_AUTH | ALLOW_BUSY;

pub const ROWS: &[Command] = &[
    Command::new("ping", -1, ping).flags(FAST | WHILE_SUBSCRIBED).tips(ALL_SHARDS).syntax("[message]").doc(
        "1.0.0",
        "O(1)",
        "Check that the server answers.",
    ),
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
    Command::new("auth", -2, auth).flags(ANY_TIME).syntax("[username] password").doc(
        "1.0.0",
        "O(1)",
        "Log in with a password.",
    ),
    Command::new("reset", 1, reset).flags(ANY_TIME | NOT_QUEUED | WHILE_SUBSCRIBED).doc(
        "6.2.0",
        "O(1)",
        "Put the connection back as it was when new.",
    ),
    Command::new("quit", -1, quit)
        .flags(ANY_TIME | NOT_QUEUED | WHILE_SUBSCRIBED)
        .replaced("7.2.0", "closing the connection")
        .doc("1.0.0", "O(1)", "Close the connection."),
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

/// The argument of SELECT, MOVE and COPY.
pub fn database(word: &[u8]) -> Result<usize> {
    db_index(int_arg_in(word, i32::MIN.into()..=i32::MAX.into())?)
}

fn select(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.vet_in_mode(&args)?;
    cx.db = database(args.word()?)?;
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
    let (mut login, mut name) = (None, None);
    while let Some(option) = args.keyword() {
        match &*option {
            b"auth" if let Some(words) = args.split(2) => login = words.pairs().next(),
            b"setname" if let Some(word) = args.next() => name = Some(printable(word, b"Client names")?),
            _ => return Err(Error::join(&[b"ERR Syntax error in HELLO option '", option.raw, b"'"])),
        }
    }
    if let Some((user, password)) = login {
        cx.log_in(user, password, args.named(0))?;
    }
    if !cx.client().login.authenticated {
        return Err(Error::new(
            "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH \
             <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the \
             same time",
        ));
    }
    if let Some(name) = name {
        cx.client().name = name;
    }
    set_protocol(cx, out, resp3);
    let is_sentinel = cx.mode_name() == "sentinel";
    out.map(if is_sentinel { 6 } else { 7 });
    ["server", "redis", "version", REDIS_VERSION, "proto"].iter().for_each(|text| _ = out.str(text));
    out.int(if resp3 { 3 } else { 2 });
    out.str("id");
    out.int(cx.client().id.into());
    out.field("mode", cx.mode_name().as_bytes());
    if is_sentinel {
        out.str("modules");
        return Ok(out.array(0));
    }
    let role = if cx.is_replica() { "replica" } else { "master" };
    ["role", role, "modules"].iter().for_each(|text| _ = out.str(text));
    Ok(super::module::write_list(out))
}

fn auth(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let command = args.named(0);
    match args.len() {
        1 if cx.acl.user(DEFAULT_USER).is_some_and(|user| user.any_password) => Err(Error::new(
            "ERR AUTH <password> called without any password configured for the default user. Are you sure your \
             configuration is correct?",
        )),
        1 => cx.log_in(DEFAULT_USER, args.word()?, command).map(|()| out.ok()),
        2 => cx.log_in(args.word()?, args.word()?, command).map(|()| out.ok()),
        _ => Err(Error::SYNTAX),
    }
}

fn reset(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.release(cx.clients.current().id);
    set_protocol(cx, out, false);
    let client = cx.clients.current_mut();
    cx.acl.log_out(client);
    (client.db, client.transaction, client.silence) = (0, None, Silence::None);
    (client.no_evict, client.no_touch, client.reads_replica, client.asking) = (false, false, false, 0);
    client.name.clear();
    Ok(out.status("RESET"))
}

fn quit(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.hang_up(cx.clients.current().id);
    Ok(out.ok())
}
