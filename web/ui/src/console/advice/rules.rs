//! Errors whose text is enough to say what they mean.

use super::case::{Advice, Case, say, shown};
use glasskey_protocol::spelling::closest;

strings! {
    overflow: "Counters are signed 64-bit integers, and this would pass about ±9.2 × 10¹⁸. The value was left as it was.", "计数器是 64 位有符号整数，这次运算会超出约 ±9.2 × 10¹⁸ 的范围。原值未变。";
    not_a_number: "The result would not be a number that Redis can store, so the value was left as it was.", "运算结果不是 Redis 能保存的数字，所以原值未变。";
    expire_time: "An expiry must be above zero, and small enough to count in milliseconds. For a key that never expires, leave it out.", "过期时间必须大于 0，且换算成毫秒后不能溢出。如果不需要过期，不写即可。";
    far_future: "That time is too far off to count in milliseconds.", "这个时间太远，换算成毫秒后会溢出。";
    index: "The list has no element at that index. Indexes run from 0, or from -1 backwards, and only a push makes a list longer.", "列表在这个下标上没有元素。下标从 0 开始，或从 -1 倒数；只有插入才能让列表变长。";
    no_key: "This command needs a key that exists. Names are case-sensitive, and each database has its own.", "这条命令要求键已经存在。键名区分大小写，而且各数据库互不相通。";
    offset: "The offset counts bytes from 0, and cannot be negative.", "偏移量从 0 开始按字节计数，不能为负。";
    bit_offset: "The offset counts bits from 0, and must be a whole number below 2³², which is 512 MB of them.", "偏移量从 0 开始按位计数，必须是小于 2³²（即 512 MB）的整数。";
    bit: "A bit is `0` or `1`.", "位的值只能是 `0` 或 `1`。";
    count: "The count must be a whole number, and not negative.", "数量必须是非负整数。";
    timeout: "A timeout is a number that is not negative, and `0` waits for ever.", "超时必须是非负数，`0` 表示一直等待。";
    cursor: "A scan starts with the cursor `0`, and goes on with the one in each reply. A pattern goes after `MATCH`.", "遍历从游标 `0` 开始，之后使用每次回复中的游标。匹配模式要写在 `MATCH` 后面。";
    limit: "`LIMIT` pages through a range of scores or names. By position, the start and the stop already choose the page.", "`LIMIT` 用于给分数或字典序范围分页。按名次查询时，起止位置本身就决定了范围。";
    conditions: "`NX` acts only where there is nothing yet and `XX` only where there is; `GT` only raises and `LT` only lowers. These cannot all hold at once.", "`NX` 只在尚不存在时生效，`XX` 只在已存在时生效；`GT` 只增大，`LT` 只减小。你给出的条件无法同时成立。";
    sort: "`SORT` compares numbers, unless you add `ALPHA`.", "`SORT` 默认按数字排序，按文本排序请加上 `ALPHA`。";
    no_place: "That member is not in the index. Add it with `GEOADD`, or search from coordinates.", "索引中没有这个成员。请先用 `GEOADD` 添加，或改用经纬度查询。";
    aborted: "A command was refused while it was being queued, so none of the transaction ran. Begin again.", "有命令在入队时被拒绝，所以整个事务都没有执行。请重新开始。";
    no_transaction: "No transaction is open. `MULTI` opens one, later commands are queued, and `EXEC` runs them together.", "当前没有事务。`MULTI` 开启事务，之后的命令会入队，`EXEC` 再一并执行。";
    nested: "A transaction is open already, and is unharmed. End it with `EXEC` or `DISCARD`.", "已经有一个事务在进行，它不受影响。请用 `EXEC` 或 `DISCARD` 结束它。";
    late_watch: "`WATCH` goes before `MULTI`: watch a key, read it, and then queue the writes that depend on it.", "`WATCH` 要放在 `MULTI` 之前：先监视键，再读取它，然后把依赖它的写命令入队。";
    subscribed: "A subscribed connection only listens. Run other commands in another console, or stop listening with Ctrl-C.", "订阅中的连接只能接收消息。请在另一个控制台运行其他命令，或按 Ctrl-C 退出订阅。";
    monitoring: "After `MONITOR` a connection only watches. Use another console, or stop with Ctrl-C.", "执行 `MONITOR` 后，连接只能旁观。请使用另一个控制台，或按 Ctrl-C 退出。";
    no_auth: "This server has a password. Log in with `AUTH password`, or `AUTH user password`.", "此服务器设有密码。请用 `AUTH 密码` 或 `AUTH 用户名 密码` 登录。";
    wrong_password: "Either the name or the password is wrong, or the user is off. With a password alone, `AUTH` tries the user `default`.", "用户名或密码不对，或者该用户已被停用。只给出密码时，`AUTH` 登录的是 `default` 用户。";
    no_password: "No password is set, so there is no need to log in. For a user of your own, give the name too: `AUTH user password`.", "没有设置密码，无需登录。要以自建用户登录，请同时给出用户名：`AUTH 用户名 密码`。";
    no_permission: "This user's ACL rules do not allow that. Log in as another with `AUTH`, or have the rules widened with `ACL SETUSER`.", "当前用户的 ACL 规则不允许此操作。请用 `AUTH` 换一个用户，或用 `ACL SETUSER` 放宽规则。";
    maxmemory: "The data has reached `maxmemory`, and the eviction policy found nothing to remove. Delete keys, raise the limit, or choose a policy such as `allkeys-lru`.", "数据已达到 `maxmemory`，而淘汰策略找不到可以删除的键。请删除一些键、调高上限，或改用 `allkeys-lru` 等策略。";
    data_limit: "This limit is Glasskey's own, and keeps the tab from running out of memory. Reads and deletes still work.", "这是 Glasskey 自己的限制，用来防止标签页耗尽内存。读取和删除仍然可用。";
    reply_limit: "This limit is Glasskey's own. Ask for a part at a time, with a range or one of the `SCAN` commands.", "这是 Glasskey 自己的限制。请用范围查询或 `SCAN` 系列命令分批读取。";
    long_string: "A string can be at most `proto-max-bulk-len` bytes long, and writing at an offset fills everything before it.", "字符串最长为 `proto-max-bulk-len` 字节，而在某个偏移量处写入会填满它之前的所有位置。";
    script_limit: "No other client is served while a script runs, so Glasskey stops one that takes too much. Look for a loop that never ends.", "脚本运行期间其他客户端都得等待，所以 Glasskey 会终止消耗过多的脚本。请检查是否有死循环。";
    not_saved: "Glasskey answers a write only once the browser has stored it. This one was not stored, so the data is as it was before.", "写入只有存进浏览器之后，Glasskey 才会回复成功。这次没有存入，所以数据保持原样。";
    unknown_outcome: "The write was either kept whole or not at all. Look at the data before you repeat it.", "这次写入要么完整保留，要么完全没有保留。重新运行前请先查看数据。";
    no_script: "No cached script has that digest. The cache is not saved, so programs fall back on `EVAL`, or run `SCRIPT LOAD` again.", "缓存中没有这个摘要对应的脚本。脚本缓存不会保存，所以程序通常改用 `EVAL`，或重新执行 `SCRIPT LOAD`。";
    no_function: "A function must be loaded with `FUNCTION LOAD` first, and is called by its own name, not its library's.", "函数要先用 `FUNCTION LOAD` 加载，调用时用函数名，而不是库名。";
    replace: "That name is taken. `REPLACE` overwrites what has it now.", "这个名字已被占用。加上 `REPLACE` 会覆盖现有内容。";
    database: "Databases have numbers rather than names, from 0 to 15.", "数据库没有名字，只有 0 到 15 的编号。";
    filter_exists: "The filter exists already, and its size cannot be changed. Reserve one before the first `BF.ADD`.", "过滤器已经存在，容量无法修改。请在第一次 `BF.ADD` 之前预留。";
    no_setting: "There is no setting called `$1`. `CONFIG GET` takes a pattern, which helps to find the name.", "没有名为 `$1` 的配置项。`CONFIG GET` 支持通配符，可以用来查找名称。";
    meant_setting: "Did you mean `$1`?", "你想输入的是 `$1` 吗？";
    immutable: "Redis reads this setting only when it starts.", "这个配置项只在 Redis 启动时读取。";
    bad_setting: "No setting was changed. The present value shows the form that it takes.", "配置均未改动。可以参考当前值的写法。";
    frequency: "Each key tracks either how often or how lately it was used, and `maxmemory-policy` decides which.", "每个键只记录访问频率或最近访问时间中的一种，由 `maxmemory-policy` 决定。";
    cluster: "This is a single server that holds every key, so there are no slots or nodes to ask about. The cluster lab has them.", "这是一台保存全部键的单机服务器，没有槽位或节点可供查询。集群实验里有。";
    outbound: "A page cannot open a connection to another Redis. To move data, export it from the workspace menu.", "网页无法连接到另一台 Redis。要迁移数据，请从工作区菜单导出。";
    replicas: "`min-replicas-to-write` asks for replicas, and this server has too few.", "`min-replicas-to-write` 要求有副本在线，而此服务器的副本不够。";
    no_file: "There is no configuration file here. A saved workspace keeps its settings by itself.", "这里没有配置文件。已保存的工作区会自动保留配置。";
    protocol: "The protocol versions are 2 and 3.", "协议版本只有 2 和 3。";
}

/// A phrase of the error; what it means; and lines to offer, where `_` is the command's first argument.
type Rule = (&'static str, fn(Text) -> &'static str, &'static [&'static str]);

pub const RULES: &[Rule] = &[
    ("ERR not saved", Text::not_saved, &[]),
    ("ERR outcome unknown", Text::unknown_outcome, &[]),
    ("crement would overflow", Text::overflow, &[]),
    ("NaN or Infinity", Text::not_a_number, &[]),
    ("resulting score is not a number", Text::not_a_number, &[]),
    ("ERR index out of range", Text::index, &["LLEN _"]),
    ("ERR no such key", Text::no_key, &[]),
    ("ERR offset is out of range", Text::offset, &[]),
    ("ERR bit offset is not", Text::bit_offset, &[]),
    ("ERR bit is not", Text::bit, &[]),
    ("ERR The bit argument", Text::bit, &[]),
    ("out of range, must be positive", Text::count, &[]),
    ("ERR timeout is", Text::timeout, &[]),
    ("LIMIT is only supported", Text::limit, &[]),
    ("NX options at the same time", Text::conditions, &[]),
    ("LT options at the same time", Text::conditions, &[]),
    ("could not decode requested zset member", Text::no_place, &[]),
    ("because of previous errors", Text::aborted, &["MULTI"]),
    ("without MULTI", Text::no_transaction, &["MULTI"]),
    ("MULTI calls can not be nested", Text::nested, &["EXEC", "DISCARD"]),
    ("WATCH inside MULTI", Text::late_watch, &["DISCARD"]),
    ("are allowed in this context", Text::subscribed, &[]),
    ("Replica can't interact", Text::monitoring, &[]),
    ("NOAUTH ", Text::no_auth, &[]),
    ("WRONGPASS ", Text::wrong_password, &[]),
    ("without any password configured", Text::no_password, &[]),
    ("NOPERM ", Text::no_permission, &[]),
    ("used memory > 'maxmemory'", Text::maxmemory, &["CONFIG GET maxmemory*"]),
    ("workspace's data limit", Text::data_limit, &["INFO memory"]),
    ("larger than the reply limit", Text::reply_limit, &[]),
    ("exceeds maximum allowed size", Text::long_string, &[]),
    ("ERR Script stopped at the time", Text::script_limit, &[]),
    ("ERR Script stopped at the memory", Text::script_limit, &[]),
    ("NOSCRIPT ", Text::no_script, &[]),
    ("ERR Function not found", Text::no_function, &["FUNCTION LIST"]),
    ("DB index", Text::database, &[]),
    ("ERR item exists", Text::filter_exists, &["BF.INFO _"]),
    ("can't set immutable config", Text::immutable, &[]),
    ("An LFU maxmemory policy is", Text::frequency, &["CONFIG GET maxmemory-policy"]),
    ("cluster support disabled", Text::cluster, &[]),
    ("which Glasskey cannot make", Text::outbound, &[]),
    ("NOREPLICAS ", Text::replicas, &["CONFIG SET min-replicas-to-write 0"]),
    ("without a config file", Text::no_file, &[]),
    ("NOPROTO ", Text::protocol, &["HELLO 3"]),
];

/// The settings that tutorials change.
pub const SETTINGS: &str = "maxmemory maxmemory-policy maxmemory-samples maxclients appendonly appendfsync save timeout \
    requirepass notify-keyspace-events slowlog-log-slower-than slowlog-max-len latency-monitor-threshold \
    hash-max-listpack-entries hash-max-listpack-value zset-max-listpack-entries zset-max-listpack-value \
    set-max-intset-entries set-max-listpack-entries set-max-listpack-value list-max-listpack-size";

pub fn by_text(case: &Case) -> Option<Advice> {
    let text = Text(case.language);
    if let Some((_, meaning, lines)) = RULES.iter().find(|(phrase, ..)| case.has(phrase)) {
        // With no word of its keys it may be a script, whose first argument is not one.
        let lines = lines.iter().filter(|line| !line.ends_with('_') || case.keys.is_some());
        return Some(lines.fold(say(meaning(text), &[]), |advice, line| advice.suggest(line, &[case.word(1)])));
    }
    let with = |at: usize, added: &[&[u8]]| case.sound(case.splice(at, 0, added));
    let end = case.words.len();
    Some(match case.name() {
        "select" if case.has("not an integer") => say(text.database(), &[]),
        name if case.has("invalid expire time in") => {
            say(if name.contains("expire") { text.far_future() } else { text.expire_time() }, &[])
        }
        name if case.has("ERR invalid cursor") => {
            let at = if name == "scan" { 1 } else { 2 };
            say(text.cursor(), &[]).offer(with(at, &[b"0"]).or_else(|| with(at, &[b"0", b"MATCH"])))
        }
        _ if case.has("can't be converted into double") => say(text.sort(), &[]).offer(with(end, &[b"ALPHA"])),
        _ if case.has("BUSYKEY ") => say(text.replace(), &[]).offer(with(end, &[b"REPLACE"])),
        "function|load" if case.has("ERR Library '") => say(text.replace(), &[]).offer(with(2, &[b"REPLACE"])),
        "config|set" if case.has("CONFIG SET failed") => {
            say(text.bad_setting(), &[]).suggest("CONFIG GET _", &[case.quoted_after("argument")?.as_bytes()])
        }
        "config|set" => {
            let name = case.quoted_after("Unknown option")?;
            match closest(name.as_bytes(), &mut SETTINGS.split(' '))[..] {
                [meant] => say(text.meant_setting(), &[meant])
                    .offer(case.position(name).map(|at| case.splice(at, 1, &[meant.as_bytes()]))),
                _ => {
                    let pattern = ["*", &name[..name.floor_char_boundary(4)], "*"].concat();
                    say(text.no_setting(), &[&shown(name.as_bytes())]).suggest("CONFIG GET _", &[pattern.as_bytes()])
                }
            }
        }
        _ => return None,
    })
}
