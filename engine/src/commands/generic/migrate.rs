//! MIGRATE, as far as it goes without a connection to another server.

use crate::commands::prelude::*;
use crate::commands::replication::no_outbound;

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
    .doc("2.6.0", "O(N) in the size of the values", "Move keys to another server. Glasskey cannot reach one.")];

fn migrate(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    args.split(2);
    let mut keys = args.split(1).ok_or(Error::SYNTAX)?;
    let (db, timeout) = (args.word()?, args.word()?);
    while let Some(option) = args.keyword() {
        match &*option {
            b"copy" | b"replace" => {}
            b"auth" => _ = args.word()?,
            b"auth2" => _ = (args.word()?, args.word()?),
            b"keys" if keys.get(0) == Some(b"") => keys = std::mem::take(&mut args),
            b"keys" => {
                return Err(Error::new(
                    "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string",
                ));
            }
            _ => return Err(Error::SYNTAX),
        }
    }
    int_arg(timeout).and(int_arg(db))?;
    match keys.filter(|key| cx.lookup(key, Access::Read).is_some()).count() {
        0 => Ok(out.status("NOKEY")),
        _ => Err(no_outbound("MIGRATE")),
    }
}
