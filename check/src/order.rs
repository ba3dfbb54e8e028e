//! What Redis leaves unspecified in each command's reply.

use crate::word;
use glasskey_protocol::paste::is_among;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    /// As printed, but for RESP3's sets and maps, which never have an order.
    Fixed,
    /// Runs of this many elements may swap places.
    Runs(usize),
    /// A cursor, then such runs.
    Scan(usize),
    /// EXEC's: one for each command.
    Each(Vec<Order>),
    /// HELLO's, where some fields describe the server and the connection.
    Greeting,
}

pub fn of(args: &[Vec<u8>]) -> Order {
    // The first three words hold a key, which may have any name.
    let has = |options: &str| (3..args.len()).any(|at| is_among(&word(args, at), options));
    match (&*word(args, 0), &*word(args, 1)) {
        ("keys" | "smembers" | "sinter" | "sunion" | "sdiff" | "hkeys" | "hvals" | "spop" | "srandmember", _)
        | ("pubsub", "channels" | "shardchannels")
        | ("acl", "cat" | "users" | "list")
        | ("command" | "function" | "module", "list") => Order::Runs(1),
        ("hgetall", _) | ("config", "get") | ("command", "docs") => Order::Runs(2),
        ("hrandfield" | "zrandmember", _) => Order::Runs(1 + usize::from(has("withvalues withscores"))),
        ("scan" | "sscan", _) => Order::Scan(1),
        ("hscan" | "zscan", _) => Order::Scan(2 - usize::from(has("novalues"))),
        // COUNT sorts by distance, unless it has ANY.
        (name, _) if name == "geosearch" || name.starts_with("georadius") => {
            if has("asc desc") || has("count") && !has("any") { Order::Fixed } else { Order::Runs(1) }
        }
        ("hello", _) => Order::Greeting,
        _ => Order::Fixed,
    }
}

/// Whether a real server's reply may differ from one run to the next.
pub fn varies(args: &[Vec<u8>]) -> bool {
    const COMMANDS: &str = "time lastsave info spop srandmember hrandfield zrandmember randomkey ttl pttl hpttl expiretime \
        pexpiretime hexpiretime hpexpiretime xpending xinfo memory slowlog latency lolwut debug dump role monitor";
    let (name, second) = (word(args, 0), word(args, 1));
    is_among(&name, COMMANDS)
        || name == "xadd" && args.iter().any(|word| word == b"*")
        || is_among(&format!("{name}|{second}"), "client|id client|list client|info object|idletime acl|genpass")
}
