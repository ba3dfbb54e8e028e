//! Clients that send each command through a script. The rest of the fuzzer sees only the command.

use super::generate::Command;
use glasskey_protocol::resp::Value;

/// The one that uses RESP3, inside its script and out.
pub const RESP3_CLIENT: &str = "lua3";

pub const CLIENTS: &[(&str, &str)] = &[
    ("lua", "return redis.call(unpack(ARGV))"),
    ("lua-pcall", "return redis.pcall(unpack(ARGV))"),
    (RESP3_CLIENT, "redis.setresp(3) return redis.call(unpack(ARGV))"),
];

/// What `client` really sends for this command.
pub fn wrap(client: &str, args: &Command) -> Command {
    match CLIENTS.iter().find(|(name, _)| *name == client) {
        Some((_, script)) if args[0] != b"HELLO" => [&["EVAL", script, "0"].map(Vec::from)[..], args].concat(),
        _ => args.clone(),
    }
}

/// A map or a set that has been a Lua table has lost its order.
pub fn order_tables(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(order_tables),
        Value::Set(items) => items.sort(),
        Value::Map(pairs) => {
            pairs.iter_mut().for_each(|(_, value)| order_tables(value));
            pairs.sort();
        }
        _ => {}
    }
}
