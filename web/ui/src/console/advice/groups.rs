//! Errors that only a replica, a sentinel or a cluster's node gives, and so only a lab shows.

use super::case::{Advice, Case, say};

strings! {
    moved: "Another node serves this key's slot, and nodes never forward a command. Pick that node, or turn on `-c` to follow redirects as `redis-cli -c` does.", "这个键所在的槽由另一个节点负责，而节点从不转发命令。请选择那个节点，或打开 `-c`，像 `redis-cli -c` 那样跟随重定向。";
    ask: "The slot is on its way to another node, and this key is not here. That node serves it just after `ASKING`, which `-c` sends for you.", "这个槽正在迁往另一个节点，而这个键不在本节点。先发送 `ASKING`，那个节点才会处理它；打开 `-c` 后会自动发送。";
    cross_slot: "All the keys of one command must be in one slot. Give them the same hash tag, as in `{ann}:cart` and `{ann}:name`.", "一条命令的所有键必须位于同一个槽。请给它们加上相同的哈希标签，如 `{ann}:cart` 和 `{ann}:name`。";
    try_again: "The slot is being moved, and only some of these keys have gone so far. Try again once the move has ended.", "这个槽正在迁移，这些键只迁走了一部分。请等迁移结束后再试。";
    cluster_down: "This node finds a slot that nobody serves, or cannot reach a majority of the primaries.", "此节点发现有槽无人服务，或者联系不上多数主节点。";
    read_only: "This node is a replica, and its data comes from its primary. Write there.", "此节点是副本，数据来自它的主节点。请到主节点上写入。";
    no_data: "A sentinel holds no data, and has only a few commands. Pick a server for the others.", "哨兵不保存数据，只支持少数几条命令。其他命令请到服务器上执行。";
    no_sentinel: "Only a sentinel has this command. The Sentinel lab has some.", "只有哨兵才有这条命令。哨兵实验里有。";
    primary_down: "This replica has lost its primary, and is set to refuse reads that might be stale.", "此副本与主节点断开了，并且被设置为拒绝可能过时的读取。";
}

/// The error's code, what it means, and a line to offer.
type Rule = (&'static str, fn(Text) -> &'static str, Option<&'static str>);

const RULES: &[Rule] = &[
    ("MOVED ", Text::moved, None),
    ("ASK ", Text::ask, None),
    ("CROSSSLOT ", Text::cross_slot, None),
    ("TRYAGAIN ", Text::try_again, None),
    ("CLUSTERDOWN ", Text::cluster_down, Some("CLUSTER INFO")),
    ("READONLY ", Text::read_only, Some("ROLE")),
    ("MASTERDOWN ", Text::primary_down, Some("INFO replication")),
];

pub fn by_code(case: &Case) -> Option<Advice> {
    let (_, meaning, line) = RULES.iter().find(|(code, ..)| case.error.starts_with(code))?;
    Some(line.iter().fold(say(meaning(Text(case.language)), &[]), |advice, line| advice.suggest(line, &[])))
}

/// For a command that is unknown here.
pub fn misplaced(case: &Case) -> Option<Advice> {
    if case.commands.iter().any(|doc| doc.name == "sentinel") {
        return Some(say(Text(case.language).no_data(), &[]).suggest("SENTINEL HELP", &[]));
    }
    case.word(0).eq_ignore_ascii_case(b"sentinel").then(|| say(Text(case.language).no_sentinel(), &[]))
}
