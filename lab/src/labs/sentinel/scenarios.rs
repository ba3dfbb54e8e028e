//! The Sentinel lab's scenarios.

use super::{FIRST_SENTINEL, MAX_LAG, SERVERS, Watch, build, quorum, upstream};
use crate::sentinel::{Phase, standing};
use crate::{Action, Beat, Bench, Halt, NodeId, Scenario};
use glasskey_language::Language;

strings! {
    failover: "A failover", "一次故障转移";
    routine: "Each sentinel pings every node once a second, and publishes a hello every two. The app asked one of them where to write.",
        "每个哨兵每秒向所有节点发送一次 PING，每两秒发布一条 hello 消息。应用向其中一个询问了该往哪里写。";
    killed(primary: &str): "{primary} is killed. Writes fail, and the sentinels' pings go unanswered.", "{primary} 被杀死了。写入开始失败，哨兵的 PING 也得不到回答。";
    agreed(agreeing: usize, quorum: usize): "Each finds it down for itself, then asks the others. {agreeing} agree, and the quorum is {quorum}. Now one of them must be elected to act.",
        "每个哨兵先自己判定它下线，再询问其他哨兵。{agreeing} 个同意，法定人数是 {quorum}。现在必须选出一个哨兵来执行。";
    promoted(leader: &str, epoch: i64, replica: &str, why: &str): "{leader} led epoch {epoch} and promoted {replica} ({why}).", "{leader} 主持了纪元 {epoch}，提升了 {replica}（{why}）。";
    replaced(primary: &str): "The primary is now {primary}.", "现在的主节点是 {primary}。";
    spreads: "Its hellos carry that epoch, so the others take its word.", "它的 hello 消息带着这个纪元，其他哨兵因此采纳了它的配置。";
    returns(old: &str): "{old} starts again, and still thinks it is the primary. The sentinels watch it for at least 8 s, in case it is they who are out of date.",
        "{old} 重新启动，仍以为自己是主节点。哨兵会先观察至少 8 秒，以防过时的其实是自己。";
    rejoined(old: &str, failed: usize, lost: usize): "{old} is a replica now. Nobody had to step in, but a failover takes time: {failed} writes failed, and {lost} acknowledged ones were lost.",
        "{old} 现在是副本了。全程无需人工介入，但故障转移需要时间：{failed} 次写入失败，{lost} 次已确认的写入丢失。";

    alone: "One sentinel's opinion", "一个哨兵的意见";
    blinded(primary: &str): "Only the link between s1 and {primary} is cut. {primary} is in perfect health.", "只切断 s1 与 {primary} 之间的链路。{primary} 本身完全正常。";
    outvoted(agreeing: usize, quorum: usize, failed: usize): "s1 asks the others every second, but the count stays at {agreeing}, and the quorum is {quorum}. Failed writes so far: {failed}.",
        "s1 每秒都在询问其他哨兵，但同意数始终是 {agreeing}，而法定人数是 {quorum}。至今失败的写入：{failed} 次。";
    second(primary: &str): "Now s2 loses sight of {primary} too.", "现在 s2 也联系不上 {primary} 了。";
    healthy(old: &str): "{old} was never down, and the app goes on writing to it.", "{old} 从未下线，应用还在往它那里写。";
    opinions(lost: usize): "One sentinel cannot start a failover; a quorum can, even when it is wrong. This one lost {lost} acknowledged writes. Put sentinels where their links fail apart.",
        "一个哨兵无法发起故障转移；达到法定人数就可以，哪怕它们判断错了。这一次丢失了 {lost} 次已确认的写入。应把哨兵放在链路不会同时出故障的位置。";

    majority: "A quorum, but no majority", "够法定人数，不够多数";
    thinned: "There are five sentinels, and the quorum is only 2. Three of them are killed.", "共有五个哨兵，法定人数只有 2。现在杀死其中三个。";
    standing(agreeing: usize, needed: usize): "{agreeing} agree that it is down, which is a quorum. But a leader needs {needed} votes: a majority of all the sentinels, dead or alive.",
        "{agreeing} 个哨兵同意它已下线，达到了法定人数。但领导者需要 {needed} 票，即全部哨兵（无论死活）的多数。";
    stuck(votes: usize, needed: usize): "The election ends with {votes} of the {needed} votes needed. For all these two know, the other three are alive and failing over by themselves.",
        "选举结束：需要 {needed} 票，只得到 {votes} 票。在这两个哨兵看来，另外三个可能还活着，正在自行故障转移。";
    third: "s3 starts again. With it, a majority can be reached.", "s3 重新启动。有了它就能凑够多数。";
    two_counts(failed: usize): "The quorum only declares the primary down; it takes a majority to replace it. Meanwhile {failed} writes failed.",
        "法定人数只负责判定主节点下线，替换它则需要多数。在此期间有 {failed} 次写入失败。";

    choice: "Choosing a replica", "挑选副本";
    lagging(replica: &str): "The replicas have the same priority. {replica} is cut off from the primary, so its offset falls behind.", "两个副本的优先级相同。切断 {replica} 与主节点的链路，它的偏移量开始落后。";
    restored(old: &str): "{old} starts again, to be made a replica.", "{old} 重新启动，将被改为副本。";
    favoured(replica: &str): "Now {replica} gets replica-priority 10, which beats 100. It is also cut off, and falls behind.", "现在把 {replica} 的 replica-priority 设为 10（优先于 100），同时切断它的复制链路，让它落后。";
    order(lost: usize): "Priority comes before offset, even at a cost: {lost} acknowledged writes were lost this time.", "优先级排在偏移量之前，哪怕要付出代价：这一次丢失了 {lost} 次已确认的写入。";

    split: "Split brain", "脑裂";
    divided(primary: &str): "The network splits. {primary} is left with s1 and the app, and goes on acknowledging writes that reach no replica.",
        "网络分区了。{primary} 与 s1 和应用留在一边，继续确认那些到不了任何副本的写入。";
    two(old: &str, new: &str): "The majority has promoted {new}, so there are two primaries. All that the app writes to {old} is doomed.", "多数一方提升了 {new}，于是有了两个主节点。应用写入 {old} 的一切都注定丢失。";
    healed(old: &str): "The network heals. The newer epoch wins, and {old} will be made a replica.", "网络恢复了。更新的纪元获胜，{old} 将被改为副本。";
    wiped(old: &str, lost: usize): "{old} has thrown its data away for a copy of the new primary's. {lost} acknowledged writes are gone.", "{old} 丢弃了自己的数据，换成新主节点的副本。{lost} 次已确认的写入没有了。";
    guarded(lag: &str): "The same again, with min-replicas-to-write 1 and min-replicas-max-lag {lag}: a primary that hears from no replica refuses writes.",
        "再来一次，这次设置 min-replicas-to-write 1 和 min-replicas-max-lag {lag}：主节点收不到任何副本的消息时就拒绝写入。";
    refusing(old: &str, new: &str): "{new} is promoted. This time {old} answers NOREPLICAS, so the app knows that its writes fail.", "{new} 被提升了。这一次 {old} 回答 NOREPLICAS，所以应用知道写入失败了。";
    bounded(before: usize, after: usize): "Acknowledged writes lost: {before} without the setting, {after} with it. It bounds the loss to a few seconds' worth, at the price of refusing writes. It cannot make it zero.",
        "丢失的已确认写入：不设置时 {before} 次，设置后 {after} 次。它以拒绝写入为代价，把损失限制在几秒之内，但无法降到零。";
}

fn watch(bench: &Bench) -> &Watch {
    bench.lab()
}

fn name(bench: &Bench, id: NodeId) -> &str {
    &bench.world.nodes[id].name
}

fn primary(bench: &Bench) -> &str {
    name(bench, watch(bench).primary)
}

fn deposed(bench: &Bench) -> NodeId {
    watch(bench).inquiry.deposed.unwrap_or(watch(bench).primary)
}

fn old(bench: &Bench) -> &str {
    name(bench, deposed(bench))
}

/// The first server that is not the primary.
fn replica(bench: &Bench) -> NodeId {
    SERVERS[usize::from(watch(bench).primary == SERVERS[0])]
}

fn failed(bench: &Bench) -> usize {
    watch(bench).ledger.failed
}

/// Since the scenario's second half began, if it has.
fn lost(bench: &Bench) -> usize {
    watch(bench).ledger.lost.len().saturating_sub(watch(bench).lost_before)
}

fn turn(bench: &mut Bench, knob: &str, value: i64) {
    bench.perform(&Action::Knob(knob.into(), value));
}

fn cut_from_primary(bench: &mut Bench, id: NodeId) {
    bench.perform(&Action::Cut(watch(bench).primary, id));
}

fn begin_second_half(bench: &mut Bench) {
    let (watch, _) = bench.parts::<Watch>();
    (watch.lost_before, watch.inquiry) = (watch.ledger.lost.len(), Default::default());
}

fn is_replaced(bench: &Bench) -> bool {
    watch(bench).inquiry.deposed.is_some()
}

fn is_whole(bench: &Bench) -> bool {
    let primary = watch(bench).primary;
    SERVERS.into_iter().all(|id| id == primary || upstream(&bench.world, id) == Some(primary))
}

/// Who promoted which replica and why, and then another sentence.
fn promotion(bench: &Bench, language: Language, then: &str) -> String {
    let (text, inquiry) = (Text(language), &watch(bench).inquiry);
    let first = match inquiry.bids.first().zip(inquiry.chosen()) {
        Some((bid, it)) => text.promoted(name(bench, bid.by), bid.epoch, &it.label, standing(language, it.standing)),
        None => text.replaced(primary(bench)),
    };
    [&first, then].join(language.pick(" ", ""))
}

const fn kill_after(wait: i64) -> Beat {
    Beat::after(wait).act(|bench| turn(bench, "kill", 0)).say(|bench, language| Text(language).killed(primary(bench)))
}

const fn repair_after(wait: i64) -> Beat {
    Beat::after(wait).act(|bench| turn(bench, "repair", 0))
}

const FAILOVER: &[Beat] = &[
    Beat::after(0).say(|_, language| Text(language).routine().into()),
    kill_after(7_000),
    Beat::after(3_000)
        .until(|bench| watch(bench).inquiry.is_agreed)
        .say(|bench, language| Text(language).agreed(watch(bench).inquiry.agreeing, quorum(&bench.world)))
        .slowed(4),
    Beat::after(1_500).until(is_replaced).say(|bench, language| promotion(bench, language, Text(language).spreads())),
    repair_after(7_000).say(|bench, language| Text(language).returns(old(bench))),
    Beat::after(7_000).until(is_whole).say(|bench, it| Text(it).rejoined(old(bench), failed(bench), lost(bench))),
];

const ALONE: &[Beat] = &[
    Beat::after(0)
        .act(|bench| cut_from_primary(bench, FIRST_SENTINEL))
        .say(|bench, language| Text(language).blinded(primary(bench))),
    Beat::after(7_000).until(|bench| watch(bench).inquiry.suspecting > 0).say(|bench, language| {
        Text(language).outvoted(watch(bench).inquiry.agreeing, quorum(&bench.world), failed(bench))
    }),
    Beat::after(8_000)
        .act(|bench| cut_from_primary(bench, FIRST_SENTINEL + 1))
        .say(|bench, language| Text(language).second(primary(bench))),
    Beat::after(5_000).until(is_replaced).say(|bench, it| promotion(bench, it, &Text(it).healthy(old(bench)))),
    repair_after(3_000),
    Beat::after(4_000).until(is_whole).say(|bench, language| Text(language).opinions(lost(bench))),
];

const MAJORITY: &[Beat] = &[
    Beat::after(0)
        .act(|bench| (2..5).for_each(|index| bench.perform(&Action::Halt(FIRST_SENTINEL + index, Halt::Kill))))
        .say(|_, language| Text(language).thinned().into()),
    kill_after(6_000),
    Beat::after(4_000).until(|bench| !watch(bench).inquiry.bids.is_empty()).say(|bench, language| {
        let inquiry = &watch(bench).inquiry;
        Text(language).standing(inquiry.agreeing, inquiry.bids[0].needed)
    }),
    Beat::after(6_000)
        .until(|bench| {
            watch(bench).inquiry.bids.first().is_some_and(|bid| bid.is_abandoned && bid.phase == Phase::Election)
        })
        .say(|bench, language| {
            let bid = &watch(bench).inquiry.bids[0];
            Text(language).stuck(bid.votes, bid.needed)
        }),
    Beat::after(7_000)
        .act(|bench| bench.perform(&Action::Start(FIRST_SENTINEL + 2)))
        .say(|_, language| Text(language).third().into()),
    Beat::after(4_000).until(is_replaced),
    Beat::after(2_000).say(|bench, it| promotion(bench, it, &Text(it).two_counts(failed(bench)))),
];

const CHOICE: &[Beat] = &[
    Beat::after(0)
        .act(|bench| cut_from_primary(bench, replica(bench)))
        .say(|bench, language| Text(language).lagging(name(bench, replica(bench)))),
    kill_after(6_000),
    Beat::after(4_000).until(is_replaced),
    repair_after(1_500).say(|bench, language| promotion(bench, language, &Text(language).restored(old(bench)))),
    Beat::after(7_000)
        .until(is_whole)
        .act(|bench| {
            begin_second_half(bench);
            bench.perform(&Action::run(replica(bench), "CONFIG SET replica-priority 10"));
            cut_from_primary(bench, replica(bench));
        })
        .say(|bench, language| Text(language).favoured(name(bench, replica(bench)))),
    kill_after(7_000),
    Beat::after(4_000).until(is_replaced),
    Beat::after(1_500).say(|bench, language| promotion(bench, language, &Text(language).order(lost(bench)))),
];

const SPLIT: &[Beat] = &[
    Beat::after(2_250)
        .act(|bench| turn(bench, "partition", 0))
        .say(|bench, language| Text(language).divided(primary(bench))),
    Beat::after(6_000).until(is_replaced).say(|bench, language| Text(language).two(old(bench), primary(bench))),
    repair_after(6_000).say(|bench, language| Text(language).healed(old(bench))),
    Beat::after(5_000).until(is_whole).say(|bench, language| Text(language).wiped(old(bench), lost(bench))),
    Beat::after(6_000)
        .act(|bench| {
            begin_second_half(bench);
            turn(bench, "min-replicas", 1);
            turn(bench, "partition", 0);
        })
        .say(|_, language| Text(language).guarded(MAX_LAG)),
    Beat::after(7_000).until(is_replaced).say(|bench, language| Text(language).refusing(old(bench), primary(bench))),
    repair_after(6_000).say(|bench, language| Text(language).healed(old(bench))),
    Beat::after(5_000).until(is_whole).say(|bench, it| Text(it).bounded(watch(bench).lost_before, lost(bench))),
];

pub const ALL: &[Scenario] = &[
    Scenario { name: "failover", title: |language| Text(language).failover(), build: None, beats: FAILOVER },
    Scenario { name: "alone", title: |language| Text(language).alone(), build: None, beats: ALONE },
    Scenario {
        name: "majority",
        title: |language| Text(language).majority(),
        build: Some(|world| build(world, 5, 2)),
        beats: MAJORITY,
    },
    Scenario { name: "choice", title: |language| Text(language).choice(), build: None, beats: CHOICE },
    Scenario { name: "split-brain", title: |language| Text(language).split(), build: None, beats: SPLIT },
];
