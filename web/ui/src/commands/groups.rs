//! The groups of the command table, in the order to learn them.

use crate::i18n::Language;

pub struct Group {
    /// As in the table, and in redis-cli's `HELP @group`.
    pub id: &'static str,
    /// Other names that people type, with spaces between.
    aliases: &'static str,
    /// In English and in Chinese.
    pub names: [&'static str; 2],
    /// What it is used for. The search reads this too.
    pub uses: [&'static str; 2],
}

const fn group(id: &'static str, aliases: &'static str, names: [&'static str; 2], uses: [&'static str; 2]) -> Group {
    Group { id, aliases, names, uses }
}

#[rustfmt::skip]
pub static GROUPS: [Group; 19] = [
    group("string", "", ["Strings", "字符串"], ["Caches, counters and locks", "缓存、计数器、分布式锁"]),
    group("hash", "", ["Hashes", "哈希"], ["Objects with named fields", "由字段组成的对象，也叫散列"]),
    group("list", "", ["Lists", "列表"], ["Queues, stacks and recent items", "队列、栈、最近记录"]),
    group("set", "", ["Sets", "集合"], ["Tags, unique items, intersections and unions", "标签、去重、共同好友"]),
    group("sorted-set", "zset sorted_set sortedset", ["Sorted sets", "有序集合"], ["Leaderboards and priority queues, on a skiplist", "排行榜、延时队列，基于跳表"]),
    group("generic", "key keyspace", ["Keys", "键"], ["Expiry, renaming, scanning and deleting, for any type", "过期时间、重命名、遍历和删除，适用于所有类型"]),
    group("stream", "", ["Streams", "流"], ["Event logs, and message queues with consumer groups", "事件日志、带消费者组的消息队列"]),
    group("pubsub", "", ["Pub/Sub", "发布/订阅"], ["Broadcasting messages on channels", "通过频道广播消息"]),
    group("transactions", "transaction", ["Transactions", "事务"], ["Several commands as one, and optimistic locks", "一次执行多条命令、乐观锁"]),
    group("scripting", "lua", ["Scripting", "脚本"], ["Lua scripts and functions", "Lua 脚本和函数"]),
    group("bitmap", "", ["Bitmaps", "位图"], ["Flags and attendance, one bit each", "签到、在线状态，每项只占一位"]),
    group("hyperloglog", "hll", ["HyperLogLog", "HyperLogLog"], ["Counting unique visitors in 12 kB", "用 12 kB 做基数统计，例如 UV"]),
    group("geo", "geospatial", ["Geo", "地理位置"], ["Places, distances and what is nearby", "坐标、距离、附近的人"]),
    group("array", "", ["Arrays", "数组"], ["Values by index, with gaps, and ring buffers", "按索引存取的稀疏数组、环形缓冲区"]),
    group("bf", "bloom module", ["Bloom filters", "布隆过滤器"], ["Probably seen, or certainly not", "海量去重、防止缓存穿透"]),
    group("redis-cell", "cell module", ["Rate limiting", "限流"], ["Throttling, with the redis-cell module", "redis-cell 模块的漏斗限流"]),
    group("connection", "", ["Connections", "连接"], ["Logging in, protocols and clients", "登录、协议、客户端管理"]),
    group("server", "", ["Server", "服务器"], ["Settings, users, persistence, replication and diagnosis", "配置、权限、持久化、主从复制、诊断"]),
    group("cluster", "", ["Cluster", "集群"], ["Slots and nodes, which a standalone server lacks", "槽和节点，单机服务器不支持"]),
];

impl Group {
    pub fn of(id: &str) -> Option<&'static Self> {
        GROUPS.iter().find(|group| group.id == id)
    }

    pub fn name(&self, language: Language) -> &'static str {
        language.pick(self.names[0], self.names[1])
    }

    pub fn is_called(&self, name: &str) -> bool {
        let name = name.strip_prefix('@').unwrap_or(name);
        let mut known = self.aliases.split_ascii_whitespace().chain([self.id]).chain(self.names);
        known.any(|known| {
            known.eq_ignore_ascii_case(name)
                || known.strip_suffix('s').is_some_and(|one| one.eq_ignore_ascii_case(name))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Another test holds the files of examples to the command table.
    #[test]
    fn these_are_the_groups_of_the_table() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/reference/examples")).unwrap();
        let ids: Vec<_> = files.map(|file| file.unwrap().path().file_stem().unwrap().to_owned()).collect();
        assert_eq!(ids.len(), GROUPS.len());
        for id in ids {
            assert!(Group::of(id.to_str().unwrap()).is_some(), "{id:?}");
        }
    }

    #[test]
    fn a_group_answers_to_its_other_names() {
        for name in ["@sorted-set", "@SORTED_SET", "zset", "sorted set", "Sorted sets", "@有序集合"] {
            assert!(Group::of("sorted-set").unwrap().is_called(name), "{name}");
        }
        assert!(GROUPS.iter().all(|group| !group.is_called("") && !group.is_called("@")));
    }
}
