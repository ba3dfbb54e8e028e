//! The skiplist's strings.

strings! {
    title: "Skiplist", "跳表";
    caption:
        "L1 links every node in score order, and each level above keeps about one in four. A link's span is how many ranks it advances. This is Glasskey's skiplist: C Redis picks heights at random, and finds only one end of a range before it walks.",
        "L1 按分数顺序串起所有节点，每高一层大约只留下四分之一。指针上的跨度是它前进的名次数。图中是 Glasskey 的跳表：C 版 Redis 用真正的随机数决定层高，读取范围时也只查找一端，然后逐个遍历。";
    node: "node", "个节点";
    level: "level", "层";
    member_noun: "member", "个成员";
    comparison: "comparison", "次比较";
    ranks: "ranks", "排名";
    header: "head", "表头";
    back: "back", "后退";
    rank: "rank", "排名";
    score: "score", "分数";
    member: "member", "成员";
    skipped(count: &str): "{count} more", "略 {count}";
    magnified: "Each row magnifies one link of the row above", "每一行放大上一行的一段指针";
    table(size: &str): "Hash table · {size} buckets", "哈希表 · {size} 个桶";
    part_of_table(shown: usize, size: &str): "Hash table · {shown} of {size} buckets", "哈希表 · {size} 个桶中的 {shown} 个";
    rehashing: " · rehashing", " · 正在 rehash";
    spans: "spans", "跨度";
    coins: "coins", "掷硬币";
    skiplist: "skiplist", "跳表";
    plain_list: "plain list", "普通链表";
    subject: "the command's nodes", "命令涉及的节点";
    touched: "search path", "查找经过的路径";
    not_drawn: "nodes not drawn", "未画出的节点";
    a_level: "one level of a node", "节点的一层";

    header_hint(links: &str): "The header, where every search starts: {links}", "表头，每次查找的起点：{links}";
    node_hint(member: &str, score: &str, rank: &str, links: &str):
        "{member}, score {score}, rank {rank}: {links}", "{member}，分数 {score}，排名 {rank}：{links}";
    skipped_hint(count: &str, first: &str, last: &str):
        "{count} not drawn: ranks {first} to {last}", "未画出 {count} 个节点：排名 {first} 至 {last}";
    null_hint: "NULL ends every level.", "每一层都以 NULL 结束。";
    entry_hint(member: &str, bucket: u32): "{member}, in bucket {bucket}", "{member}，位于 {bucket} 号桶";

    member_field: "Member", "成员";
    score_field: "Score", "分数";
    trace_member: "Trace member", "追踪成员";
    trace_score: "Trace score", "追踪分数";
    add: "Add or move", "添加或移动";
    not_a_score: "A score is a number, such as 42 or -1.5.", "分数必须是数字，例如 42 或 -1.5。";

    found(member: &str, bucket: u32, score: &str):
        "{member} hashes to bucket {bucket}, whose entry points at its node: the score is {score}.",
        "{member} 的哈希落在 {bucket} 号桶，桶里的条目指向它的节点：分数是 {score}。";
    absent(member: &str, bucket: u32):
        "{member} hashes to bucket {bucket} and is not there, so it is not in the set.",
        "{member} 的哈希落在 {bucket} 号桶，桶里没有它，所以它不在集合中。";
    table_alone: " The hash table answers alone, with no search of the list.", "只靠哈希表就能回答，不必查找跳表。";
    likewise: " The other members are looked up in the same way.", "其余成员也用同样的方式查找。";
    flipped(member: &str, pairs: &str, height: &str):
        "{member} flips two coins at a time, and grows a level for each 00. It gets {pairs}, so it is {height} high. The bits come from its name and the workspace's seed.",
        "{member} 每次掷两枚硬币，每掷出一次 00 就加高一层：{pairs}，共 {height}。这些比特由成员名和工作区的种子算出。";

    right(level: u32, why: &str, span: &str, sum: &str):
        "L{level}: {why}, so go right. Adding its span, {span}, makes {sum}.", "L{level}：{why}，向右走。加上跨度 {span}，累计 {sum}。";
    down(level: u32, why: &str): "L{level}: {why}, so go down.", "L{level}：{why}，向下一层。";
    stop(why: &str, sum: &str):
        "L1: {why}, so the search ends here. The spans add up to {sum}.", "L1：{why}，查找到此结束。跨度合计 {sum}。";
    null_next: "the link leads to NULL", "指针指向 NULL";
    itself(member: &str): "the link leads to {member} itself", "指针指向 {member} 自己";
    tie(score: &str, names: &str): "both scores are {score}, and {names}", "分数都是 {score}，而 {names}";
    within(wanted: &str): "the link stays within the first {wanted}", "这段指针没有超出前 {wanted} 个";
    beyond(wanted: &str): "the link overshoots the first {wanted}", "这段指针超出了前 {wanted} 个";
    seek_low: "First, the range's low end. ", "先找范围的下端。";
    seek_high: "Now its high end, from the top again. ", "再从顶层出发找上端。";
    seek_old: "First, find the links that lead to it. ", "先找出指向它的指针。";
    seek_new: "Now find its new place. ", "再查找它的新位置。";
    open_low: "The range has no lower limit, so the search for its low end drops straight down the header.",
        "范围没有下限，查找下端时沿表头直接下到底层。";
    open_high: "The range has no upper limit, so the search for its high end runs to the last node.",
        "范围没有上限，查找上端时一直走到最后一个节点。";
    bisected: "The scores differ, so names are not in order and no search can follow them. The ends are found by bisecting the ranks.",
        "各成员分数不同，名称并非有序，无法沿跳表查找。范围的两端靠二分排名得到。";
    returns(rank: &str): "With both ends known, a search by spans alone goes to rank {rank}.", "两端都已确定，再只凭跨度找到排名 {rank}。";
    at_head: "The header links straight to the first node, so no search is needed.", "表头直接指向第一个节点，不需要查找。";
    at_tail: "The header's backward link is the last node, so no search is needed.", "表头的后退指针就是最后一个节点，不需要查找。";

    cost(comparisons: &str, plain: &str): " That took {comparisons}, against {plain} in a plain list.", "共 {comparisons}，普通链表需要 {plain} 次。";
    no_gain: " The upper levels pay off only when there are many nodes to skip.", "要跳过的节点很多时，上面的层才划算。";
    ranked(member: &str, rank: &str):
        "The spans on the way to {member} add up to {rank}, which is its rank.", "通往 {member} 的跨度相加得 {rank}，这就是它的排名。";
    from_top(last: &str, rank: &str, reversed: &str):
        " From the highest, that is {last} − {rank} = {reversed}.", "从最高分数起，则是 {last} − {rank} = {reversed}。";
    tallied(high: &str, low: &str, count: &str):
        "The ranks of the two ends give the count, with no walk between them: {high} − {low} = {count}.",
        "两端的排名相减就是个数，不必逐个遍历：{high} − {low} = {count}。";
    holds(members: &str): "The range holds {members}.", "范围内有 {members}。";
    walked(members: &str, from: &str, to: &str):
        "Read {members} along L1, from rank {from} to rank {to}.", "沿 L1 读出 {members}，从排名 {from} 到排名 {to}。";
    walked_back(members: &str, from: &str, to: &str):
        "Read {members} along the backward links, from rank {from} down to rank {to}.",
        "沿后退指针读出 {members}，从排名 {from} 到排名 {to}。";
    nothing: "No member is selected, so nothing is read or changed.", "没有选中任何成员，因此什么也没有读取或改变。";
    inserted(member: &str, rank: &str, height: &str):
        "{member} went in at rank {rank}, {height} high. It splits one link on each of its levels, and the spans over it grow by 1.",
        "{member} 插入到排名 {rank}，高 {height}。它在自己的每一层把一段指针一分为二，从它上方越过的跨度各加 1。";
    stands(member: &str, score: &str, rank: &str): "{member} has score {score}, at rank {rank}.", "{member} 的分数是 {score}，排名 {rank}。";
    kept: " The command leaves it as it is.", "这条命令没有改动它。";
    in_place(member: &str, old: &str, new: &str):
        "{member} went from {old} to {new}. It still lies between its neighbours, so no link changed.",
        "{member} 的分数从 {old} 变为 {new}。它仍在两个邻居之间，指针都不用改。";
    lifted(member: &str):
        "{member} is unlinked. It keeps its node, its height and its entry in the hash table.",
        "{member} 被摘下。它的节点、层高和哈希表条目都保留。";
    moved(member: &str, old: &str, new: &str, from: &str, to: &str):
        "{member} went from {old} to {new}: unlinked at rank {from}, and linked again at rank {to}.",
        "{member} 的分数从 {old} 变为 {new}：在排名 {from} 处摘下，再接到排名 {to}。";
    doomed(what: &str):
        "Unlink {what}. The links where the search went down are the only ones that must change.",
        "摘除 {what}。需要修改的只有查找时每次下降处的那些指针。";
    removed(what: &str, rank: &str):
        "Removed {what} from the list, at rank {rank}, and from the hash table. The links that close the gap have new spans.",
        "已从跳表的排名 {rank} 处和哈希表中移除 {what}。跨过缺口的指针有了新的跨度。";
    in_all(members: &str): " In all, the command added {members}.", "这条命令共添加了 {members}。";
    removed_in_all(members: &str): " In all, the command removed {members}.", "这条命令共移除了 {members}。";
    one_of_many: " The other members are handled in turn.", "其余成员依次处理。";
    length(len: &str): "The length, {len}, is stored, so nothing is counted.", "长度 {len} 是存好的，不需要逐个去数。";
    from_table(command: &str):
        "{command} takes members from the hash table's buckets, so they come in no order of score.",
        "{command} 从哈希表的桶里取成员，所以结果不按分数排序。";
}
