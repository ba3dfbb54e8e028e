//! Giving a value another name or another database.

use crate::commands::connection::database;
use crate::commands::prelude::*;
use crate::types::Object;

pub const ROWS: &[Command] = &[
    Command::new("rename", 3, rename)
        .flags(WRITE)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, OW | UPDATE)])
        .syntax("key newkey:key")
        .doc("1.0.0", "O(1)", "Give a key a new name, replacing whatever had that name."),
    Command::new("renamenx", 3, renamenx)
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, OW | INSERT)])
        .syntax("key newkey:key")
        .doc("1.0.0", "O(1)", "Give a key a new name, unless that name is taken."),
    Command::new("copy", -3, copy)
        .flags(WRITE | DENYOOM)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RO | ACCESS), Keys::at(2, OW | UPDATE)])
        .syntax("source:key destination:key [DB destination-db:int] [REPLACE]")
        .doc("6.2.0", "O(N) in the size of the value", "Copy a key, with its expiry, to another name or database."),
    Command::new("move", 3, move_command)
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key db:int")
        .doc("1.0.0", "O(1)", "Move a key to another database, unless the name is taken there."),
];

const SAME_KEY: Error = Error::new("ERR source and destination objects are the same");

fn expiry(object: &Object) -> Ttl {
    object.expiry().map_or(Ttl::Clear, Ttl::At)
}

/// Takes a key out, to put it somewhere else.
fn lift(cx: &mut Ctx, key: &[u8]) -> Result<(Ttl, Value<'static>)> {
    let object = cx.slot(key, Access::Quiet).displace().ok_or(Error::NO_KEY)?;
    Ok((expiry(&object), object.into_value()))
}

fn rename(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    rename_key(cx, args, true)?;
    Ok(out.ok())
}

fn renamenx(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Ok(out.flag(rename_key(cx, args, false)?))
}

fn rename_key(cx: &mut Ctx, mut args: Args, replace: bool) -> Result<bool> {
    let (from, to) = (args.word()?, args.word()?);
    cx.lookup(from, Access::Write).ok_or(Error::NO_KEY)?;
    if from == to || (cx.lookup(to, Access::Write).is_some() && !replace) {
        return Ok(false);
    }
    let (ttl, value) = lift(cx, from)?;
    let events = [(Event::generic("rename_from"), from), (Event::generic("rename_to"), to)];
    cx.slot(to, Access::Quiet).supplant(value, ttl, &events);
    Ok(true)
}

fn copy(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.vet_in_mode(&args)?;
    let (from, to) = (args.word()?, args.word()?);
    let (mut db, mut replace) = (cx.db, false);
    while let Some(option) = args.keyword() {
        match &*option {
            b"replace" => replace = true,
            b"db" => db = database(args.word()?)?,
            _ => return Err(Error::SYNTAX),
        }
    }
    if (from, cx.db) == (to, db) {
        return Err(SAME_KEY);
    }
    if cx.lookup(from, Access::Read).is_none() || (is_taken(cx, db, to) && !replace) {
        return Ok(out.flag(false));
    }
    let original = cx.peek(from).ok_or(Error::NO_KEY)?;
    cx.reserve(original.memory() as u64)?;
    let (ttl, value) = (expiry(original), original.to_value());
    cx.in_db(db, |cx| cx.slot(to, Access::Quiet).supplant(value, ttl, &[(Event::generic("copy_to"), to)]));
    Ok(out.flag(true))
}

fn move_command(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.vet_in_mode(&args)?;
    let (key, db) = (args.word()?, database(args.word()?)?);
    if db == cx.db {
        return Err(SAME_KEY);
    }
    if cx.lookup(key, Access::Write).is_none() || is_taken(cx, db, key) {
        return Ok(out.flag(false));
    }
    let (ttl, value) = lift(cx, key)?;
    cx.in_db(db, |cx| cx.slot(key, Access::Quiet).put(value, ttl, Event::NONE));
    cx.notify(Event::generic("move_from"), key);
    cx.in_db(db, |cx| cx.notify(Event::generic("move_to"), key));
    Ok(out.flag(true))
}

fn is_taken(cx: &mut Ctx, db: usize, key: &[u8]) -> bool {
    cx.in_db(db, |cx| cx.lookup(key, Access::Write).is_some())
}
