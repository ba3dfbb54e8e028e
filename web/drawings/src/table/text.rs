//! What the hash table's drawing says.

use glasskey_language::readable::counted;
use glasskey_protocol::drawing::table::Holder;

strings! {
    title: "Hash table", "哈希表";
    title_of_keys: "Hash table of keys", "键的哈希表";
    key: "key", "个键";
    field: "field", "个字段";
    member: "member", "个成员";
    bucket: "bucket", "个桶";
    comparison: "comparison", "次比较";
    insert: "more insert", "次";
    rehashing: "rehashing", "正在 rehash";
    caption:
        "The low bits of a name's hash pick a bucket, and names that share one are chained. A full table gives way to one \
         twice its size, and each insert or delete moves one bucket across. This is Glasskey's table, hashed with xxHash32. C Redis uses \
         SipHash with a random seed, so its order differs, and there lookups move buckets too.",
        "名字的哈希值的低位决定它所在的桶，同一个桶里的名字连成一条链。表满后换成两倍大的新表，每次插入或删除搬一个桶。\
         图中是 Glasskey 的表，使用 xxHash32。C 版 Redis 使用带随机种子的 SipHash，所以顺序不同，而且查找也会搬桶。";
    scan_caption:
        "A cursor is a bucket's number, counted up from its highest bit. The two buckets that one splits into are \
         neighbours in that order, so a resize between calls cannot make a scan miss an entry. The buckets are \
         Glasskey's: C Redis hashes differently.",
        "游标就是桶的编号，只是从最高位开始加一。一个桶分裂出的两个桶在这个顺序里相邻，所以两次调用之间即使扩缩容，\
         扫描也不会遗漏。图中是 Glasskey 的桶：C 版 Redis 的哈希函数不同。";

    table(buckets: &str): "Table · {buckets}", "表 · {buckets}";
    old_table(buckets: &str): "Old table · {buckets}", "旧表 · {buckets}";
    new_table(buckets: &str): "New table · {buckets}", "新表 · {buckets}";
    plain_bucket(index: u32): "bucket {index}", "{index} 号桶";
    old_bucket(index: u32): "old bucket {index}", "旧表 {index} 号桶";
    new_bucket(index: u32): "new bucket {index}", "新表 {index} 号桶";
    old: "old", "旧";
    new: "new", "新";
    no_buckets: "No buckets yet: the first key brings four.", "还没有桶：第一个键会带来四个。";

    index(index: u32): "rehash index {index}", "rehash 下标 {index}";
    left_out(count: &str): "{count} not drawn", "略去 {count} 个桶";
    empty: "empty", "空";
    node_hint(name: &str, hash: u32): "{name} · hash 0x{hash:08x} · look it up", "{name} · 哈希值 0x{hash:08x} · 查找它";
    stretch(first: u32, last: u32): "Go to buckets {first}–{last}", "转到 {first}–{last} 号桶";
    load(ratio: &str): "Load factor {ratio}", "负载因子 {ratio}";
    shrinks: "shrinks at ⅛", "到 ⅛ 缩容";
    grows: "grows at 1", "到 1 扩容";
    grows_in(inserts: &str): "{inserts} to grow", "再插入 {inserts}就扩容";
    is_held: "resizing is off", "已禁止扩缩容";
    moved_share(moved: &str, size: &str): "Moved {moved} of {size}", "已搬 {moved} / {size}";
    ungrowing: "It cannot grow again until all are moved.", "全部搬完之前不会再扩容。";
    lengths: "Chain lengths", "链长分布";
    sampled_lengths: "Chains, sampled", "链长分布（抽样）";
    touched: "this command", "本条命令";
    entry: "entry", "条目";
    this_call: "this call", "本次调用";
    passed_over: "filtered out", "被过滤";
    covered: "before its cursor", "游标之前的部分";

    hashes(name: &str, hash: u32):
        "{name} is hashed to 32 bits: 0x{hash:08x}. The same name always gives the same bits.",
        "{name} 被哈希成 32 位：0x{hash:08x}。同一个名字总是得到同样的结果。";
    masks(buckets: &str, mask: u32, bits: u32, place: &str):
        "With {buckets}, the mask {mask} keeps the low {bits} bits, which pick {place}.",
        "共有 {buckets}，掩码 {mask} 留下低 {bits} 位，得到 {place}。";
    is_empty: "That bucket is empty.", "这个桶是空的。";
    differs(other: &str, name: &str): "{other} is not {name}: follow its link.", "{other} 不是 {name}：沿指针继续。";
    ends(other: &str, name: &str): "{other} is not {name}, and the chain ends.", "{other} 不是 {name}，链到此结束。";
    matches(name: &str): "This entry's name is {name}: found.", "这个条目的名字正是 {name}：找到了。";
    tries_old(mask: u32, place: &str):
        "The name may still be in the old table, whose mask, {mask}, picks {place}.",
        "这个名字可能还在旧表里。旧表的掩码 {mask} 得到 {place}。";
    skips_old(index: u32):
        "Old bucket {index} is behind the rehash index, so it has been moved and needs no search.",
        "旧表 {index} 号桶在 rehash 下标之前，已经搬空，不必再找。";
    is_due(index: u32, moves: &str):
        "The write also does a step of the rehash: old bucket {index} is next, and the new mask sends {moves}.",
        "这次写入还要做一步 rehash：轮到旧表 {index} 号桶，按新掩码搬迁：{moves}。";
    sends(name: &str, index: u32): "{name} to bucket {index}", "{name} 到 {index} 号桶";
    found(name: &str, place: &str, comparisons: &str):
        "{name} is in {place}, found with {comparisons}.", "{name} 在 {place}，用了 {comparisons}。";
    absent(name: &str, place: &str, comparisons: &str):
        "{name} is not there: its hash leads to {place}, and that took {comparisons}.",
        "没有 {name}：它的哈希值指向 {place}，用了 {comparisons}。";
    lies(name: &str, place: &str): "{name} is in {place}.", "{name} 在 {place}。";
    lacks(name: &str): "{name} is not in the table now.", "{name} 现在不在表中。";
    linked(name: &str, place: &str): "{name} was linked at the head of {place}.", "{name} 被插到 {place}的链头。";
    unlinked(name: &str, place: &str): "{name} was unlinked from {place}.", "{name} 已从 {place}的链上摘下。";
    stays(name: &str, place: &str): "{name} was already there, and is in {place}.", "{name} 本来就有，位于 {place}。";
    others(names: &str):
        "The command has {names}, each looked up in the same way.", "这条命令共有 {names}，每个都这样查找。";
    gained(entries: &str): "The table gained {entries}.", "表中多了 {entries}。";
    lost(entries: &str): "The table lost {entries}.", "表中少了 {entries}。";
    scratch:
        "A scratch entry was added and removed: two writes, and so two steps of the rehash.",
        "添加又删除了一个临时条目：两次写入，也就是两步 rehash。";
    moved_one(index: u32, next: u32):
        "The last write moved old bucket {index}, and the rehash index is now {next}.",
        "最后一次写入搬走了旧表 {index} 号桶，rehash 下标现在是 {next}。";
    moved_none(from: u32, next: u32):
        "Its rehash step met only empty buckets, and took the index from {from} to {next}.",
        "这一步 rehash 只遇到空桶，下标从 {from} 走到 {next}。";
    moved_many(from: u32, next: u32):
        "The rehash index went from {from} to {next}.", "rehash 下标从 {from} 走到 {next}。";
    moved_nothing:
        "A lookup moves nothing here: it takes an insert or a delete to advance a rehash.", "在这里查找不会搬桶：要有插入或删除才能推进 rehash。";
    finished: "The rehash is over, and the old table has been freed.", "rehash 结束，旧表已释放。";
    grew(from: &str, to: &str): "The table was full, so it grows from {from} buckets to {to}.", "表已满，于是从 {from} 个桶扩容到 {to} 个。";
    shrank(from: &str, to: &str):
        "The table was mostly empty, so it shrinks from {from} buckets to {to}.", "表太空了，于是从 {from} 个桶缩容到 {to} 个。";
    begun: "Each later insert or delete moves one bucket across.", "之后每次插入或删除都会搬一个桶。";
    is_done: "The move is already complete.", "搬迁已经完成。";
    background:
        "Background work helps it along: turn that off to follow it command by command.",
        "后台任务也在搬：关掉它，就能一条命令一条命令地观察。";
    walks(command: &str, buckets: &str):
        "{command} walks all {buckets} in order, which is why the order of its reply looks random.",
        "{command} 按顺序走遍全部 {buckets}，所以回复的顺序看起来是乱的。";
    counts(command: &str): "{command} reads the count that the table keeps, and visits no bucket.", "{command} 直接读取表中保存的计数，不访问任何桶。";
    picks(command: &str):
        "{command} picks at random. For one entry, it draws a bucket and a place in its chain until it hits one.",
        "{command} 随机挑选。要挑一个条目，就反复抽取桶和链中的位置，直到抽中为止。";
    made(command: &str, entries: &str, buckets: &str):
        "After {command}, the key holds a table of {entries} in {buckets}.", "{command} 之后，这个键是一张表：{entries}，{buckets}。";

    cursor_order(percent: u64): "In the cursor's order · {percent}%", "按游标顺序 · {percent}%";
    in_memory: "In memory", "内存中的顺序";
    old_in_memory: "Old table, in memory", "旧表在内存中的顺序";
    new_in_memory: "New table, in memory", "新表在内存中的顺序";

    reversed: "reversed", "反转";
    bits: "bits", "二进制";
    bucket_heading: "bucket", "桶";
    next_cursor: "← the next cursor", "← 下一个游标";
    back_to_zero: "← back to 0: done", "← 回到 0：结束";
    starts(cursor: u64, place: &str): "Cursor {cursor} stands for {place}.", "游标 {cursor} 对应 {place}。";
    counts_on(from: &str, to: &str, place: &str):
        "Add one at the left end: {from} becomes {to}, which is {place}.", "从最左一位加一：{from} 变成 {to}，即 {place}。";
    pairs(place: &str):
        "Its entries may be in the larger table, in any bucket with the same low bits: {place} is one.",
        "它的条目也可能在较大的表里低位相同的桶中：{place}就是一个。";
    holds(entries: &str, seen: u32, count: u32):
        "It holds {entries}, making {seen} toward COUNT {count}.", "桶里有 {entries}，累计 {seen} 个（COUNT 为 {count}）。";
    scanned(command: &str, buckets: &str, entries: &str, returned: u32):
        "{command} visited {buckets} holding {entries}, and returned {returned}.",
        "{command} 访问了 {buckets}，其中有 {entries}，返回了 {returned} 个。";
    goes_on(cursor: u64): "The next call starts at cursor {cursor}.", "下一次调用从游标 {cursor} 开始。";
    is_over: "The cursor is back at 0, so the scan is complete.", "游标回到 0，扫描结束。";
    gave_up: "It stopped early, having met so many empty buckets.", "遇到的空桶太多，它提前停下了。";
    too_long(command: &str, buckets: &str):
        "{command} visited at least {buckets}. These are the first.", "{command} 至少访问了 {buckets}。图中是最前面的几个。";
    has_changed:
        "The table has changed since that call, so this is what it would do now.", "那次调用之后表有了变化，图中是它现在执行的结果。";

    name: "Name", "名字";
    look_up: "Look up", "查找";
    add: "Add", "添加";
    delete: "Delete", "删除";
    fill(entries: &str): "Add {entries} to make it grow", "添加 {entries}，让它扩容";
    advance: "Advance the rehash", "推进 rehash";
    scan: "Start a scan", "开始扫描";
    scan_on(cursor: u64): "Next call, from cursor {cursor}", "从游标 {cursor} 继续";
    show_chains: "Show the whole table", "显示整张表";
    in_background: "Background rehashing", "后台 rehash";
    on: "On", "开";
    off: "Off", "关";
    buckets_unit: "buckets", "个桶";
}

impl Text {
    pub fn entries(self, holder: Holder, count: u32) -> String {
        let noun = match holder {
            Holder::Keyspace => self.key(),
            Holder::Hash => self.field(),
            Holder::Set => self.member(),
        };
        counted(self.0, count, noun)
    }

    pub fn buckets(self, count: u32) -> String {
        counted(self.0, count, self.bucket())
    }

    /// `in_old` is None where there is only one table.
    pub fn place(self, in_old: Option<bool>, index: u32) -> String {
        match in_old {
            None => self.plain_bucket(index),
            Some(true) => self.old_bucket(index),
            Some(false) => self.new_bucket(index),
        }
    }

    pub fn join(self, sentences: &[String]) -> String {
        sentences.join(self.0.pick(" ", ""))
    }
}
