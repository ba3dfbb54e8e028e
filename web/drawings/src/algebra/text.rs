//! The Venn diagram's words.

strings! {
    title: "Set algebra", "集合运算";
    caption:
        "Each region gives the true number of its members in a box, and then the first few; areas are not to scale. The engine \
         stores no such diagram, and works the result out afresh for each command.",
        "每个区域的方框里是其成员的真实数量，下面是前几个成员；面积不按比例。引擎并不存储这张图，每条命令的结果都是现算的。";
    member: "member", "个成员";
    key: "key", "个键";
    missing: "no such key", "键不存在";
    and_more(key: &str, more: u32): "{key} and {more} more", "{key} 及另外 {more} 个键";
    in_all: "what they all share", "它们的交集";
    in_any: "taken together", "它们的并集";
    open(label: &str, key: &str): "{label}: inspect {key}", "{label}：查看 {key}";
    only_in(circles: &str): "Only in {circles}", "仅属于 {circles}";
    region(name: &str, members: &str): "{name}: {members}", "{name}：{members}";
    in_result: "in the result (✓)", "属于结果（✓）";
    left_out: "left out", "不属于结果";

    counting: "Sorting the members into regions…", "正在把成员分到各个区域…";
    smallest(name: &str, members: &str):
        "Start from the smallest set, {name}, with {members}: nothing outside it can be in the result.",
        "从最小的集合 {name} 开始，它有 {members}：结果不可能超出它。";
    start(name: &str, members: &str): "Start from {name}, with {members}.", "从 {name} 开始，它有 {members}。";
    keep(name: &str, gone: &str, members: &str):
        "Keep only what is also in {name}. That drops {gone} and leaves {members}.",
        "只保留也属于 {name} 的成员：去掉 {gone} 个，剩下 {members}。";
    join(name: &str, new: &str, members: &str):
        "Add {name}. It brings {new} not yet seen, which makes {members}.",
        "并入 {name}：带来 {new} 个新成员，共 {members}。";
    take(name: &str, gone: &str, members: &str):
        "Take away what is in {name}. That removes {gone} and leaves {members}.",
        "去掉属于 {name} 的成员：去掉 {gone} 个，剩下 {members}。";
    intersection(members: &str): "The intersection has {members}: what is in every set.", "交集，即每个集合都有的成员，共 {members}。";
    union(members: &str):
        "The union has {members}: what is in any of the sets, counted once.", "并集，即任一集合中的成员，去重后共 {members}。";
    difference(members: &str):
        "The difference has {members}: what is in the first set and no other.", "差集，即只属于第一个集合的成员，共 {members}。";
    as_empty: " A missing key counts as an empty set.", "不存在的键视为空集。";
    repeated: " Naming a key twice changes nothing.", "重复写同一个键不影响结果。";
    from_itself: " The first key is named again, so it is taken from itself.", "第一个键再次出现，等于减去它自己。";
    stored(key: &str): " It is stored as {key}.", "结果存入 {key}。";
    replaced(key: &str): " It replaces {key}, which is drawn as it was.", "结果取代了 {key}，图中是它原来的样子。";
    nothing_stored(key: &str): " An empty set is not stored, so there is now no {key}.", "空集不会被保存，所以现在没有 {key} 这个键。";
    overwritten(key: &str): " The command overwrote {key}, which is drawn as it is now.", "命令已覆盖 {key}，图中是它现在的样子。";
    limited(count: &str): " LIMIT stopped the count at {count}.", "LIMIT 使计数在 {count} 处停止。";
    changed(count: &str): " The sets have changed since the command found {count}.", "命令当时得到 {count} 个，此后集合有了变化。";
    not_run(command: &str): " This is what {command} would give; it has not been run.", "这是 {command} 将会得到的结果，命令并未执行。";

    operation: "Operation", "运算";
    rotate: "Rotate the operands", "轮换操作数";
    run(command: &str): "Run {command}", "执行 {command}";
}
