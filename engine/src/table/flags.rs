//! The flags of a command and of its keys, and the ACL categories, under the names that COMMAND reports.

macro_rules! bits {
    ($names:ident: $($flag:ident = $name:literal),+ $(,)?) => {
        /// In bit order, which is the order Redis lists them in.
        pub const $names: &[&str] = &[$($name),+];
        bits!(@each 0; $($flag)+);
    };
    (@each $bit:expr; $flag:ident $($rest:ident)*) => {
        pub const $flag: u32 = 1 << $bit;
        bits!(@each $bit + 1; $($rest)*);
    };
    (@each $bit:expr;) => {};
}

bits!(FLAG_NAMES:
    WRITE = "write", READONLY = "readonly", DENYOOM = "denyoom", MODULE = "module", ADMIN = "admin",
    PUBSUB = "pubsub", NOSCRIPT = "noscript", BLOCKING = "blocking", LOADING = "loading", STALE = "stale",
    SKIP_MONITOR = "skip_monitor", SKIP_SLOWLOG = "skip_slowlog", ASKING = "asking", FAST = "fast",
    NO_AUTH = "no_auth", NO_MANDATORY_KEYS = "no_mandatory_keys", NO_ASYNC_LOADING = "no_async_loading",
    NO_MULTI = "no_multi", MOVABLEKEYS = "movablekeys", ALLOW_BUSY = "allow_busy",
);

/// Runs at once inside MULTI. COMMAND does not report this flag, nor those below.
pub const NOT_QUEUED: u32 = 1 << 24;
/// A subscribed RESP2 client may run it.
pub const WHILE_SUBSCRIBED: u32 = 1 << 25;
/// Expires whatever keys it meets, so its journal records are not one transaction.
pub const ANY_KEYS: u32 = 1 << 26;
/// Refused unless `enable-debug-command` allows it.
pub const PROTECTED: u32 = 1 << 27;

bits!(KEY_FLAG_NAMES:
    RO = "RO", RW = "RW", OW = "OW", RM = "RM", ACCESS = "access", UPDATE = "update", INSERT = "insert",
    DELETE = "delete", NOT_KEY = "not_key", INCOMPLETE = "incomplete", VARIABLE_FLAGS = "variable_flags",
);

pub mod acl {
    bits!(NAMES:
        KEYSPACE = "keyspace", READ = "read", WRITE = "write", SET = "set", SORTEDSET = "sortedset", LIST = "list",
        HASH = "hash", STRING = "string", ARRAY = "array", BITMAP = "bitmap", HYPERLOGLOG = "hyperloglog",
        GEO = "geo", STREAM = "stream", PUBSUB = "pubsub", ADMIN = "admin", FAST = "fast", SLOW = "slow",
        BLOCKING = "blocking", DANGEROUS = "dangerous", CONNECTION = "connection", TRANSACTION = "transaction",
        SCRIPTING = "scripting", BLOOM = "bloom",
    );
}

/// The names of the bits that are set.
pub fn names_of(bits: u32, names: &'static [&'static str]) -> impl Iterator<Item = &'static str> + Clone {
    names.iter().enumerate().filter(move |(bit, _)| bits >> bit & 1 == 1).map(|(_, name)| *name)
}
