//! The log's sentences. `me` is the node that speaks.

strings! {
    met(me: &str, other: &str): "{me} and {other} have shaken hands after a MEET, so {me} now believes what {other} tells it.", "MEET 之后 {me} 与 {other} 完成握手，{me} 从此信任 {other} 的消息。";
    discovered(me: &str, other: &str): "{me} hears of {other} through gossip, and connects to it.", "{me} 通过 gossip 得知 {other}，并与它建立连接。";
    handshake_timeout(me: &str, address: &str): "{me} gives up meeting {address}: no cluster node answered there in time.", "{me} 放弃与 {address} 握手：那里没有集群节点及时应答。";
    other_identity(me: &str, other: &str): "{other} answers under a new id, so {me} no longer has an address for the node that it knew there.", "{other} 以新的 ID 应答，{me} 原先认识的那个节点因此没有了地址。";
    forgot(me: &str, other: &str, teller: &str): "{me} forgets {other}, because {teller} has.", "{teller} 已经忘记了 {other}，{me} 也随之忘记它。";

    suspects(me: &str, other: &str, timeout: i64): "{me} suspects {other} (PFAIL): a PING has had no answer for {timeout} ms.", "{me} 怀疑 {other} 已下线（PFAIL）：PING 已有 {timeout} 毫秒没有应答。";
    fails(me: &str, other: &str, agreed: usize, quorum: usize): "{me} marks {other} FAIL and tells everyone: the primaries that cannot reach it number {agreed}, and a majority is {quorum}.", "{me} 把 {other} 标记为 FAIL 并通知所有节点：{agreed} 个主节点联系不上它，达到了多数（{quorum} 个）。";
    told_of_failure(me: &str, other: &str, teller: &str): "{me} marks {other} FAIL, on the word of {teller}.", "{me} 收到 {teller} 的通知，把 {other} 标记为 FAIL。";
    back(me: &str, other: &str, flag: &str): "{other} answers again, so {me} clears its {flag}.", "{other} 恢复应答，{me} 清除了它的 {flag} 标记。";
    kept_slots(me: &str, other: &str): "{other} answers again and nobody has taken its slots, so {me} clears its FAIL.", "{other} 恢复应答，而且没有节点接管它的槽，{me} 清除了它的 FAIL 标记。";
    serves(me: &str): "{me} serves keys: it reaches a majority of the primaries, and the slots are covered as its settings require.", "{me} 开始提供服务：它能联系上多数主节点，槽的覆盖也符合配置要求。";
    outnumbered(me: &str, reachable: usize, voters: usize): "{me} answers CLUSTERDOWN: it reaches only {reachable} of the {voters} primaries, and the majority may be going on without it.", "{me} 开始回复 CLUSTERDOWN：{voters} 个主节点中它只能联系上 {reachable} 个，多数派可能已经抛开它继续运行。";
    uncovered(me: &str, count: u16): "{me} answers CLUSTERDOWN: nobody serves {count} of the slots.", "{me} 开始回复 CLUSTERDOWN：有 {count} 个槽无人负责。";
    owner_failed(me: &str, other: &str): "{me} answers CLUSTERDOWN for every key: {other} has failed, and cluster-require-full-coverage wants all the slots served.", "{me} 对所有键都回复 CLUSTERDOWN：{other} 已下线，而 cluster-require-full-coverage 要求每个槽都有节点负责。";

    waits(me: &str, primary: &str, delay: i64, rank: usize, offset: u64): "{me} will ask to replace {primary} in {delay} ms. Offset {offset} gives it rank {rank}: the replica with the most data goes first.", "{me} 将在 {delay} 毫秒后请求接替 {primary}。它的偏移量是 {offset}，排名为 {rank}：数据最多的副本先发起。";
    too_stale(me: &str, primary: &str): "{me} may not replace {primary}: its copy is older than cluster-replica-validity-factor allows, or it has not synced since it started.", "{me} 不能接替 {primary}：它的数据比 cluster-replica-validity-factor 允许的更旧，或者启动后还没有同步过。";
    stands(me: &str, epoch: u64, primary: &str, quorum: usize): "{me} opens epoch {epoch} and asks the primaries to let it replace {primary}. Votes needed: {quorum}.", "{me} 开启纪元 {epoch}，请求各主节点同意它接替 {primary}。需要 {quorum} 票。";
    votes(me: &str, candidate: &str, epoch: u64): "{me} gives {candidate} its one vote of epoch {epoch}.", "{me} 把纪元 {epoch} 中唯一的一票投给了 {candidate}。";
    denies(me: &str, candidate: &str, epoch: u64, why: &str): "{me} does not vote for {candidate} in epoch {epoch}: {why}.", "{me} 在纪元 {epoch} 中没有投票给 {candidate}：{why}。";
    epoch_is_past(current: u64): "it has already seen epoch {current}", "它已经见过纪元 {current}";
    has_voted: "it has used that epoch's vote", "这个纪元的票已经投出";
    is_no_replica(primary: &str): "it does not know it as a replica of {primary}", "它不知道对方是 {primary} 的副本";
    has_not_failed(primary: &str): "it has not marked {primary} FAIL", "它没有把 {primary} 标记为 FAIL";
    voted_lately(primary: &str): "it voted to replace {primary} less than two node timeouts ago", "距离上次投票接替 {primary} 还不到两倍的节点超时";
    claim_is_stale: "some of those slots have an owner with a higher epoch", "其中一些槽已属于纪元更高的节点";
    expired(me: &str, votes: usize, quorum: usize): "The election of {me} runs out with {votes} of {quorum} votes. It will try again in a new epoch.", "{me} 的选举超时：需要 {quorum} 票，只得到 {votes} 票。它会在新的纪元重试。";
    elected(me: &str, epoch: u64, votes: usize, voters: usize, primary: &str): "{me} wins epoch {epoch} with {votes} of {voters} votes, and becomes the primary for the slots of {primary}.", "{me} 以 {voters} 票中的 {votes} 票赢得纪元 {epoch}，成为主节点并接管 {primary} 的槽。";

    asks_to_pause(me: &str, primary: &str): "{me} asks {primary} to hold writes back, so that it can take over without losing any.", "{me} 请求 {primary} 暂停写入，以便不丢数据地接管。";
    pauses(me: &str, heir: &str, offset: u64): "{me} holds writes back at offset {offset}, for {heir} to catch up.", "{me} 在偏移量 {offset} 处暂停写入，等待 {heir} 追上。";
    caught_up(me: &str, offset: u64): "{me} has everything up to offset {offset}, so its election can begin.", "{me} 已同步到偏移量 {offset}，可以开始选举。";
    forces(me: &str, primary: &str): "{me} stands at once, without waiting for the last writes of {primary}.", "{me} 立即发起选举，不等待 {primary} 最后的写入。";
    takes_over(me: &str, primary: &str, epoch: u64): "{me} takes the slots of {primary} under epoch {epoch}, with no vote.", "{me} 未经投票，以纪元 {epoch} 接管了 {primary} 的槽。";
    manual_timeout(me: &str, patience: i64): "{me} abandons the manual failover, which did not finish in {patience} ms.", "手动故障转移没有在 {patience} 毫秒内完成，{me} 放弃了它。";

    updated(me: &str, teller: &str, owner: &str, epoch: u64): "{me} is out of date, so {teller} sends it an UPDATE: {owner} holds those slots under epoch {epoch}.", "{me} 的信息已过时，{teller} 向它发送 UPDATE：那些槽现在由 {owner} 以纪元 {epoch} 持有。";
    demoted(me: &str, winner: &str, epoch: u64): "{me} has lost its last slot to {winner}, whose epoch {epoch} beats its own, and becomes its replica.", "{winner} 的纪元 {epoch} 更高，{me} 失去了最后一个槽，成为它的副本。";
    emptied(me: &str, heir: &str): "{me} has given its last slot to {heir}, and becomes its replica.", "{me} 把最后一个槽交给了 {heir}，成为它的副本。";
    follows_winner(me: &str, old: &str, new: &str, epoch: u64): "{me} now replicates {new}, which has the slots of {old} under epoch {epoch}.", "{new} 以纪元 {epoch} 接管了 {old} 的槽，{me} 改为复制 {new}。";
    follows_on(me: &str, old: &str, new: &str): "{me} now replicates {new}, because its primary {old} does.", "{me} 的主节点 {old} 成了 {new} 的副本，{me} 也改为复制 {new}。";
    slots_lost(me: &str, count: u16, winner: &str, epoch: u64, keys: usize): "{me} loses {count} of its slots to {winner}, which claims them under epoch {epoch}. Keys deleted with them: {keys}.", "{winner} 以纪元 {epoch} 声明了 {me} 的 {count} 个槽，{me} 随之删除了其中的 {keys} 个键。";
    imported(me: &str, slot: u16, epoch: u64): "{me} takes epoch {epoch} without a vote, so that its claim to slot {slot} beats the old owner's.", "{me} 未经投票把纪元提高到 {epoch}，使它对槽 {slot} 的声明胜过原来的节点。";
    collision(me: &str, other: &str, shared: u64, epoch: u64): "{me} and {other} both have epoch {shared}. {me} has the lower id, so it moves to {epoch}.", "{me} 与 {other} 的纪元都是 {shared}。{me} 的 ID 较小，因此改用纪元 {epoch}。";
    migrates(me: &str, old: &str, new: &str): "{me} leaves {old}, which has a replica to spare, for {new}, which has none left.", "{old} 有多余的副本，而 {new} 已没有副本，{me} 改为复制 {new}。";
}
