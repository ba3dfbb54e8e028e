//! MIGRATE: what is asked for, and what is sent. The [move itself](crate::migration) outlasts the handler.

use crate::commands::prelude::*;
use crate::commands::replication::no_outbound;
use crate::migration::Order;
use crate::rdb::payload;
use crate::resp::{Request, write_bulk, write_header};

const MOVED: u32 = RW | ACCESS | DELETE;

pub const ROWS: &[Command] = &[Command::new("migrate", -6, migrate)
    .flags(WRITE)
    .acl(acl::DANGEROUS | acl::KEYSPACE)
    .keys(&[Keys::at(3, MOVED), Keys::after("KEYS", -2, MOVED | INCOMPLETE).through(-1)])
    .tips("nondeterministic_output")
    .syntax(
        "host port:int <key|\"\"> destination-db:int timeout:int [COPY] [REPLACE] \
         [AUTH password|AUTH2 username password] [KEYS key...]",
    )
    .doc("2.6.0", "O(N) in the size of the values", "Move keys to another server, in a lab or under glasskey serve.")];

fn migrate(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (host, port) = (args.word()?, args.word()?);
    let mut keys = args.split(1).ok_or(Error::SYNTAX)?;
    let (db, timeout) = (args.word()?, args.word()?);
    let (mut is_copy, mut replace, mut user, mut password) = (false, None, None, None);
    while let Some(option) = args.keyword() {
        match &*option {
            b"copy" => is_copy = true,
            b"replace" => replace = Some(&b"REPLACE"[..]),
            b"auth" => password = Some(args.word()?),
            b"auth2" => (user, password) = (Some(args.word()?), Some(args.word()?)),
            b"keys" if keys.get(0) == Some(b"") => keys = std::mem::take(&mut args),
            b"keys" => {
                return Err(Error::new(
                    "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string",
                ));
            }
            _ => return Err(Error::SYNTAX),
        }
    }
    let (timeout, target_db) = (int_arg(timeout)?, int_arg(db)?);
    let keys: Request = keys.filter(|key| cx.lookup(key, Access::Read).is_some()).collect();
    if keys.args().is_empty() {
        return Ok(out.status("NOKEY"));
    } else if !cx.dialler.is_allowed {
        return Err(no_outbound("MIGRATE"));
    } else if !cx.may_block {
        return Err(Error::new(
            "ERR MIGRATE must wait for another server, which Glasskey cannot do inside MULTI or a script. Nothing was \
             changed.",
        ));
    }
    let port = port_number(port).ok_or(Error::new("IOERR error or timeout writing to target instance"))?;
    let (mut login, mut restores) = (Vec::new(), Vec::new());
    if password.is_some() {
        write_command(&mut login, &[Some(b"AUTH"), user, password]);
    }
    let name: &[u8] = if cx.mode_name() == "cluster" { b"RESTORE-ASKING" } else { b"RESTORE" };
    for (key, object) in keys.args().filter_map(|key| Some((key, cx.keyspace.keys(cx.db).get(key)?))) {
        let ttl = object.expiry().map_or(0, |when| (when - cx.now).max(1)).to_string();
        let value = payload::dump(object.value(), cx.settings.rdb_compression);
        // One key may be named any number of times.
        if restores.len() + value.len() > cx.settings.reply_limit() {
            return Err(Error::new("ERR These keys are too large for one MIGRATE. Nothing was changed."));
        }
        write_command(&mut restores, &[Some(name), Some(key), Some(ttl.as_bytes()), Some(&value), replace]);
    }
    let (host, timeout) = (String::from_utf8_lossy(host).into(), if timeout > 0 { timeout } else { 1000 });
    cx.wait_for(Args::default(), Kind::String, Timeout::NEVER);
    cx.begin_migration(Order { host, port, target_db, timeout, is_copy, login, keys, restores });
    Ok(Replied)
}

/// Redis reads as many digits as there are.
fn port_number(word: &[u8]) -> Option<u16> {
    let word = word.trim_ascii_start();
    let mut digits = word.strip_prefix(b"+").unwrap_or(word).iter().take_while(|byte| byte.is_ascii_digit());
    digits.try_fold(0u16, |port, digit| port.checked_mul(10)?.checked_add((digit - b'0').into())).filter(|&it| it > 0)
}

fn write_command(bytes: &mut Vec<u8>, words: &[Option<&[u8]>]) {
    write_header(bytes, b'*', words.iter().flatten().count());
    words.iter().flatten().for_each(|word| write_bulk(bytes, word));
}
