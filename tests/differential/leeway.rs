//! What Redis leaves unspecified in each reply. Everything else must be equal.

use super::generate::Command;
use super::subjects;
use super::words::FUTURE_SECONDS;
use glasskey_protocol::resp::Value;
use std::mem::discriminant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leeway {
    None,
    /// Runs of this many elements come in a hash table's order.
    Order(usize),
    /// Like `Order`, but two scans can be compared only if each went from start to end.
    Scan {
        run: usize,
        from_start: bool,
    },
    /// Positive integers follow the clock, which ticks this often in a second.
    Clock(i64),
    /// When a stream's entries were delivered, and how long ago, follow the clock.
    Deliveries,
    /// Strings are picked at random.
    Picks,
    /// Any elements, as long as there are as many.
    Length,
    /// Prose, or facts about the server itself.
    Content,
}

const CLOCK_SLACK_SECONDS: i64 = 8;

pub fn has(args: &Command, token: &str) -> bool {
    args.iter().any(|arg| arg.eq_ignore_ascii_case(token.as_bytes()))
}

pub fn name(args: &Command) -> &'static str {
    subjects::called(args).map_or("", |subject| subject.row.name)
}

/// Until a set or hash has been a hash table (`scrambled`), even its order is specified.
pub fn of(args: &Command, scrambled: bool) -> Leeway {
    let from_start = |at: usize| args.get(at).is_some_and(|cursor| cursor == b"0");
    match name(args) {
        "keys" | "sunion" | "sdiff" | "pubsub|channels" | "pubsub|shardchannels" => Leeway::Order(1),
        "smembers" | "sinter" | "hkeys" | "hvals" if scrambled => Leeway::Order(1),
        "hgetall" if scrambled => Leeway::Order(2),
        "scan" => Leeway::Scan { run: 1, from_start: from_start(1) },
        "sscan" if scrambled => Leeway::Scan { run: 1, from_start: from_start(2) },
        "hscan" if scrambled => Leeway::Scan { run: 2 - usize::from(has(args, "NOVALUES")), from_start: from_start(2) },
        "zscan" => Leeway::Scan { run: 2, from_start: from_start(2) },
        "ttl" | "httl" | "expiretime" | "hexpiretime" | "object|idletime" => Leeway::Clock(1),
        "pttl" | "hpttl" | "pexpiretime" | "hpexpiretime" => Leeway::Clock(1000),
        "xinfo|stream" | "xinfo|consumers" | "xpending" | "xreadgroup" => Leeway::Deliveries,
        "spop" | "srandmember" | "hrandfield" | "zrandmember" | "randomkey" | "dump" => Leeway::Picks,
        "unsubscribe" | "punsubscribe" | "sunsubscribe" if args.len() == 1 => Leeway::Picks,
        _ if sorts_by_chance(args, scrambled) => {
            if has(args, "LIMIT") {
                Leeway::Length
            } else {
                Leeway::Order(1)
            }
        }
        name if name == "hello" || name.ends_with("|help") => Leeway::Content,
        _ => Leeway::None,
    }
}

/// No probe sees the encodings inside a transaction, and there Redis counts the queue's references to a value too.
pub fn in_transaction(args: &Command) -> Leeway {
    if name(args) == "object|refcount" { Leeway::Content } else { of(args, true) }
}

/// Ties under ALPHA, and a hash table that is not sorted at all, keep an unspecified order.
pub fn sorts_by_chance(args: &Command, scrambled: bool) -> bool {
    name(args).starts_with("sort") && has(args, "BY") && (scrambled || has(args, "ALPHA"))
}

/// Such a command would remove different expired keys on each server.
pub fn visits_keys_by_chance(args: &Command) -> bool {
    let is_whole_scan = matches!(&args[..], [_, cursor, .., count] if cursor == b"0" && count == b"1000");
    name(args) == "randomkey" || name(args) == "scan" && !is_whole_scan
}

/// Whether the messages that a command sends to one client come in a hash table's order.
pub fn shuffles_messages(args: &Command) -> bool {
    ["publish", "keys", "scan", "randomkey", "swapdb", "flushdb", "flushall", "sort", "sort_ro"].contains(&name(args))
}

/// The copies of one message for several patterns come in a hash table's order.
pub fn order_patterns(values: &mut [Value]) {
    fn message(value: &Value) -> Option<&[Value]> {
        value.items().split_at_checked(2).filter(|(head, _)| head[0].bytes() == Some(b"pmessage")).map(|(_, rest)| rest)
    }
    values.chunk_by_mut(|a, b| message(a).is_some() && message(a) == message(b)).for_each(<[Value]>::sort);
}

impl Leeway {
    pub fn allows(self, real: &Value, ours: &Value) -> bool {
        if real == ours {
            return true;
        }
        if discriminant(real) != discriminant(ours) || matches!(real, Value::Error(_)) {
            return false;
        }
        let each = || {
            real.items().len() == ours.items().len()
                && real.items().iter().zip(ours.items()).all(|(a, b)| self.allows(a, b))
        };
        match (self, real, ours) {
            (Leeway::Content, ..) => true,
            (Leeway::Length, Value::Array(real), Value::Array(ours)) => real.len() == ours.len(),
            (Leeway::Order(run), ..) => !in_order(real, run).is_empty() && in_order(real, run) == in_order(ours, run),
            (Leeway::Scan { run, from_start }, Value::Array(real), Value::Array(ours)) => {
                match (&real[..], &ours[..]) {
                    ([real_cursor, real], [our_cursor, ours]) => {
                        let is_whole =
                            from_start && [real_cursor, our_cursor].iter().all(|at| at.bytes() == Some(b"0"));
                        !is_whole || Leeway::Order(run).allows(real, ours)
                    }
                    _ => false,
                }
            }
            (Leeway::Clock(rate), &Value::Integer(real), &Value::Integer(ours)) => {
                let was_given = (real / rate).abs_diff(FUTURE_SECONDS as i64) < 10;
                !was_given && real >= 0 && ours >= 0 && (real - ours).abs() <= CLOCK_SLACK_SECONDS * rate
            }
            (Leeway::Deliveries, Value::Array(_) | Value::Map(_), _) => {
                let [real, ours] = [real, ours].map(flattened);
                let is_time = |at: usize, number: i64| {
                    let name = at.checked_sub(1).and_then(|before| real[before].bytes());
                    let is_idle = (at, real.len()) == (2, 4) || matches!(name, Some(b"idle" | b"inactive"));
                    is_idle || number.checked_ilog10() == Some(12)
                };
                let allows = |at: usize| match real[at] {
                    &Value::Integer(number) if is_time(at, number) => Leeway::Clock(1000).allows(real[at], ours[at]),
                    _ => self.allows(real[at], ours[at]),
                };
                real.len() == ours.len() && (0..real.len()).all(allows)
            }
            (Leeway::Picks, Value::Bulk(_) | Value::Double(_), _) => true,
            (Leeway::Clock(_) | Leeway::Picks, Value::Array(_) | Value::Set(_) | Value::Push(_), _) => each(),
            _ => false,
        }
    }
}

fn flattened(value: &Value) -> Vec<&Value> {
    match value {
        Value::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
        _ => value.items().iter().collect(),
    }
}

fn in_order(value: &Value, run: usize) -> Vec<Vec<&Value>> {
    let mut runs: Vec<Vec<&Value>> = match value {
        Value::Map(pairs) => pairs.iter().map(|(key, value)| vec![key, value]).collect(),
        _ => value.items().chunks(run).map(|run| run.iter().collect()).collect(),
    };
    runs.sort();
    runs
}
