//! The commands of replication.

use super::prelude::*;
use crate::number::parse_int;
use crate::replication::{Failover, Gap, Link, Need, Step};

const SYNCING: u32 = ADMIN | NOSCRIPT | NO_ASYNC_LOADING | NO_MULTI;
const WAIT_TIPS: &str = "request_policy:all_shards response_policy:agg_min";
/// An address must be shorter than this.
const ADDRESS_LIMIT: usize = 256;

const fn follow(name: &'static str, since: &'static str) -> Command {
    Command::new(name, 3, replicaof)
        .flags(ADMIN | NOSCRIPT | STALE | NO_ASYNC_LOADING)
        .syntax("<host port:int|NO ONE>")
        .doc(since, "O(1)", "Become a replica of another server, or a primary again. A workspace cannot be a replica.")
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
        .doc("6.2.0", "O(1)", "Swap roles with a replica, losing no write. A workspace cannot be a replica."),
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
        if !cx.is_replica() {
            return Err(Error::new("ERR PSYNC FAILOVER can't be sent to a master."));
        }
        if !id.is_some_and(|id| id.eq_ignore_ascii_case(cx.replication.id.as_bytes())) {
            return Err(Error::new("ERR PSYNC FAILOVER replid must match my replid."));
        }
        cx.become_primary();
    }
    if cx.is_failing_over() {
        return Err(Error::new("NOMASTERLINK Can't SYNC while failing over"));
    }
    if cx.is_cut_off() {
        return Err(Error::new("NOMASTERLINK Can't SYNC while not connected with my master"));
    }
    if !out.bytes().is_empty() {
        return Err(Error::new("ERR SYNC and PSYNC are invalid with pending output"));
    }
    let gap = match id {
        Some(id) => cx.resync_partly(id, args.int()?, out),
        None => Some(Gap::NoHistory),
    };
    if let Some(gap) = gap {
        cx.resync_fully(id.is_some(), gap, out)?;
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
            b"getack" => {
                cx.send_ack();
                return Ok(Replied);
            }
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
    let timeout = Timeout::millis(timeout, cx.now)?;
    if cx.is_replica() {
        return Err(Error::new(
            "ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just \
             local and are not propagated.",
        ));
    }
    cx.await_copies(need, timeout, out)
}

fn wait(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if cx.is_replica() {
        return Err(Error::new(
            "ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is \
             configured to be writable (which is not the default) writes to replicas are just local and are not \
             propagated.",
        ));
    }
    await_copies(cx, Need { replicas: args.int()?, local: None }, args.word()?, out)
}

fn waitaof(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let local = Some(int_arg_in(args.word()?, 0..=1)? == 1);
    let replicas = args.int().ok().filter(|&count| count >= 0).ok_or(Error::NOT_POSITIVE)?;
    await_copies(cx, Need { replicas, local }, args.word()?, out)
}

fn role(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    if let Some(upstream) = cx.upstream() {
        out.array(5);
        out.str("slave");
        out.str(&upstream.host);
        out.int(upstream.port.into());
        out.str(upstream.step.name());
        return Ok(out.int(if upstream.step == Step::Streaming { cx.journal.offset as i64 } else { -1 }));
    }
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

fn replicaof(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.vet_in_mode(&args)?;
    let (host, port) = (args.word()?, args.word()?);
    if cx.is_failing_over() {
        return Err(Error::new("ERR REPLICAOF not allowed while failing over."));
    }
    if host.eq_ignore_ascii_case(b"no") && port.eq_ignore_ascii_case(b"one") {
        cx.become_primary();
        return Ok(out.ok());
    }
    let port = int_arg_in(port, 0..=65535).map_err(|_| Error::new("ERR Invalid master port"))? as u16;
    let host = String::from_utf8_lossy(host);
    if !cx.dialler.is_allowed {
        return Err(no_outbound("REPLICAOF"));
    }
    if cx.upstream().is_some_and(|upstream| upstream.host.eq_ignore_ascii_case(&host) && upstream.port == port) {
        return Ok(out.status("OK Already connected to specified master"));
    }
    cx.follow_primary(&host, port);
    Ok(out.ok())
}

fn failover(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.vet_in_mode(&args)?;
    if args.len() == 1 && args.flag("abort") {
        if !cx.is_failing_over() {
            return Err(Error::new("ERR No failover in progress."));
        }
        cx.abort_failover();
        return Ok(out.ok());
    }
    let (mut target, mut deadline, mut force) = (None, None, false);
    while let Some(option) = args.keyword() {
        match &*option {
            b"timeout" if deadline.is_none() => match args.int()? {
                ..=0 => return Err(Error::new("ERR FAILOVER timeout must be greater than 0")),
                millis => deadline = Some(cx.now.saturating_add(millis)),
            },
            b"to" if target.is_none() => target = Some((args.word()?, args.int()?)),
            b"force" if !force => force = true,
            _ => return Err(Error::SYNTAX),
        }
    }
    let named = target.map(|(host, port)| {
        cx.replicas().find(|&(_, ip, own)| ip.as_bytes().eq_ignore_ascii_case(host) && i64::from(own) == port)
    });
    Err(match named {
        _ if cx.is_failing_over() => Error::new("ERR FAILOVER already in progress."),
        _ if cx.is_replica() => Error::new("ERR FAILOVER is not valid when server is a replica."),
        _ if cx.replication.replicas.is_empty() => Error::new("ERR FAILOVER requires connected replicas."),
        _ if force && !(deadline.is_some() && target.is_some()) => {
            Error::new("ERR FAILOVER with force option requires both a timeout and target HOST and IP.")
        }
        Some(None) => Error::new("ERR FAILOVER target HOST and PORT is not a replica."),
        _ if !cx.dialler.is_allowed => no_outbound("FAILOVER"),
        Some(Some((replica, ..))) if !replica.is_online() => Error::new("ERR FAILOVER target replica is not online."),
        _ => {
            let target = named.flatten().map(|(_, ip, port)| (ip.into(), port));
            cx.begin_failover(Failover { target, deadline, force });
            return Ok(out.ok());
        }
    })
}
