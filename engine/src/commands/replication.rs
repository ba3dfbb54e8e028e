//! The commands of replication. This server is always a primary.

use super::prelude::*;
use crate::number::parse_int;
use crate::replication::{Link, Need};

const SYNCING: u32 = ADMIN | NOSCRIPT | NO_ASYNC_LOADING | NO_MULTI;
const WAIT_TIPS: &str = "request_policy:all_shards response_policy:agg_min";
/// An address must be shorter than this.
const ADDRESS_LIMIT: usize = 256;

const fn follow(name: &'static str, since: &'static str) -> Command {
    Command::new(name, 3, replicaof)
        .flags(ADMIN | NOSCRIPT | STALE | NO_ASYNC_LOADING)
        .syntax("<host port:int|NO ONE>")
        .doc(since, "O(1)", "Become a replica of another server, or a primary again. Glasskey is always a primary.")
}

pub const ROWS: &[Command] = &[
    Command::new("sync", 1, sync).flags(SYNCING).doc(
        "1.0.0",
        "O(N) for N keys",
        "Become a replica: receive all the data as an RDB file, and then every write.",
    ),
    Command::new("psync", -3, sync).flags(SYNCING).syntax("replicationid offset:int").doc(
        "2.8.0",
        "O(N) for N keys, or N bytes missed",
        "Become a replica, and receive only the missed writes if the backlog still has them.",
    ),
    Command::new("replconf", -1, replconf).flags(ADMIN | NOSCRIPT | LOADING | STALE | ALLOW_BUSY).doc(
        "3.0.0",
        "O(1)",
        "As a replica, describe yourself or say how much you have applied.",
    ),
    Command::new("role", 1, role).flags(NOSCRIPT | LOADING | STALE | FAST).acl(acl::ADMIN | acl::DANGEROUS).doc(
        "2.8.12",
        "O(1)",
        "Get this server's role, its replication offset and its replicas.",
    ),
    follow("replicaof", "5.0.0"),
    follow("slaveof", "1.0.0").replaced("5.0.0", "REPLICAOF"),
    Command::new("failover", -1, failover)
        .flags(ADMIN | NOSCRIPT | STALE)
        .syntax("[TO host port:int [FORCE]] [ABORT] [TIMEOUT milliseconds:int]")
        .doc("6.2.0", "O(1)", "Swap roles with a replica. Glasskey is always a primary."),
];

/// Redis files these with the generic commands.
pub const WAIT_ROWS: &[Command] = &[
    Command::new("wait", 3, wait)
        .flags(BLOCKING)
        .acl(acl::CONNECTION)
        .tips(WAIT_TIPS)
        .syntax("numreplicas:int timeout:int")
        .doc("3.0.0", "O(1)", "Wait until so many replicas have this connection's writes."),
    Command::new("waitaof", 4, waitaof)
        .flags(BLOCKING)
        .acl(acl::CONNECTION)
        .tips(WAIT_TIPS)
        .syntax("numlocal:int numreplicas:int timeout:int")
        .doc("7.2.0", "O(1)", "Wait until this connection's writes are synced to so many append-only files."),
];

/// The error for a command that would have to dial out.
pub fn no_outbound(command: &str) -> Error {
    format!("ERR {command} needs a connection to another server, which Glasskey cannot make. Nothing was changed.")
        .into()
}

/// SYNC, or with arguments PSYNC.
fn sync(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    // To Redis a monitor is a kind of replica.
    if cx.client().link.is_replica || cx.client().monitoring {
        return Ok(Replied);
    }
    let id = args.next();
    if args.get(1).is_some_and(|word| word.eq_ignore_ascii_case(b"failover")) {
        return Err(Error::new("ERR PSYNC FAILOVER can't be sent to a master."));
    }
    if !out.bytes().is_empty() {
        return Err(Error::new("ERR SYNC and PSYNC are invalid with pending output"));
    }
    match id {
        Some(id) if cx.resync_partly(id, args.int()?, out) => {}
        _ => cx.resync_fully(id.is_some(), out)?,
    }
    Ok(Replied)
}

fn replconf(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if !args.len().is_multiple_of(2) {
        return Err(Error::SYNTAX);
    }
    while let Some((option, value)) = args.keyword().zip(args.next()) {
        let link = &mut cx.client().link;
        let switch = || int_arg_in(value, 0..=1).map(|number| number == 1);
        match &*option {
            b"listening-port" => link.port = int_arg(value)? as i32,
            b"ip-address" if value.len() < ADDRESS_LIMIT => link.ip = Some(String::from_utf8_lossy(value).into()),
            b"ip-address" => {
                let len = value.len();
                return Err(
                    format!("ERR REPLCONF ip-address provided by replica instance is too long: {len} bytes").into()
                );
            }
            b"capa" => {
                link.reads_marked |= value.eq_ignore_ascii_case(b"eof");
                link.psync2 |= value.eq_ignore_ascii_case(b"psync2");
            }
            b"ack" => {
                let synced = if args.flag("fack") { args.next().and_then(parse_int) } else { Some(0) };
                parse_int(value).zip(synced).inspect(|&(applied, synced)| cx.acknowledge(applied, synced));
                return Ok(Replied);
            }
            b"getack" => return Ok(Replied),
            b"rdb-only" => link.file_only = switch()?,
            b"rdb-no-compress" => link.no_compression = switch()?,
            b"rdb-no-checksum" => link.no_checksum = switch()?,
            b"rdb-filter-only" => filter(link, value)?,
            // No replica is ever told to open a second connection for its file.
            b"rdb-channel" => _ = switch()?,
            b"main-ch-client-id" => return Err(format!("ERR Unrecognized RDB client id: {}", int_arg(value)?).into()),
            _ => return Err(Error::join(&[b"ERR Unrecognized REPLCONF option: ", option.raw])),
        }
    }
    Ok(out.ok())
}

/// Leaves out of the file everything but what is named.
fn filter(link: &mut Link, names: &[u8]) -> Result<()> {
    let names =
        glasskey_protocol::words::arguments(names).map_err(|_| Error::new("ERR Missing rdb-filter-only values"))?;
    (link.no_keys, link.no_functions) = (true, names.is_empty());
    match names.iter().find(|name| !name.eq_ignore_ascii_case(b"functions")) {
        Some(name) => Err(Error::join(&[b"ERR Unsupported rdb-filter-only option: ", name])),
        None => Ok(()),
    }
}

fn await_copies(cx: &mut Ctx, need: Need, timeout: &[u8], out: &mut Reply) -> Outcome {
    let millis = parse_int(timeout).ok_or(Error::new("ERR timeout is not an integer or out of range"))?;
    cx.await_copies(need, Timeout::millis(millis, cx.now)?, out)
}

fn wait(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    await_copies(cx, Need { replicas: args.int()?, local: None }, args.word()?, out)
}

fn waitaof(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let local = Some(int_arg_in(args.word()?, 0..=1)? == 1);
    let replicas = args.int().ok().filter(|&count| count >= 0).ok_or(Error::NOT_POSITIVE)?;
    await_copies(cx, Need { replicas, local }, args.word()?, out)
}

fn role(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    out.array(3);
    out.str("master");
    out.int(cx.journal.offset as i64);
    out.array(cx.replication.replicas.len());
    for (replica, ip, port) in cx.replicas() {
        out.array(3);
        out.str(ip);
        out.digits(port.into());
        out.digits(replica.acked as i64);
    }
    Ok(Replied)
}

fn replicaof(_: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (host, port) = (args.word()?, args.word()?);
    if host.eq_ignore_ascii_case(b"no") && port.eq_ignore_ascii_case(b"one") {
        return Ok(out.ok());
    }
    int_arg_in(port, 0..=65535).map_err(|_| Error::new("ERR Invalid master port"))?;
    Err(no_outbound("REPLICAOF"))
}

fn failover(cx: &mut Ctx, mut args: Args, _: &mut Reply) -> Outcome {
    if args.len() == 1 && args.flag("abort") {
        return Err(Error::new("ERR No failover in progress."));
    }
    let (mut target, mut timed, mut force) = (None, false, false);
    while let Some(option) = args.keyword() {
        match &*option {
            b"timeout" if !timed && args.int()? > 0 => timed = true,
            b"timeout" if !timed => return Err(Error::new("ERR FAILOVER timeout must be greater than 0")),
            b"to" if target.is_none() => target = Some((args.word()?, args.int()?)),
            b"force" if !force => force = true,
            _ => return Err(Error::SYNTAX),
        }
    }
    let is_replica = |(host, port): (&[u8], i64)| {
        cx.replicas().any(|(_, ip, own)| ip.as_bytes().eq_ignore_ascii_case(host) && i64::from(own) == port)
    };
    Err(if cx.replication.replicas.is_empty() {
        Error::new("ERR FAILOVER requires connected replicas.")
    } else if force && !(timed && target.is_some()) {
        Error::new("ERR FAILOVER with force option requires both a timeout and target HOST and IP.")
    } else if !target.is_none_or(is_replica) {
        Error::new("ERR FAILOVER target HOST and PORT is not a replica.")
    } else {
        no_outbound("FAILOVER")
    })
}
