//! The scenarios of replication.

use super::clients::{Care, LONGEST_WAIT, Tally};
use super::{A, B, C, D, DELAY, Replication, SERVERS, app, build, build_as, ip, reader};
use crate::app::Fate;
use crate::replication::{is_outrun, key_count, primary_of, short_id, state};
use crate::{Action, Beat, Bench, Halt, NodeId, Scenario, Time};
use glasskey_engine::replication::{Resync, Step};
use glasskey_language::readable::size;

strings! {
    joining: "A new replica joins", "新副本加入";
    alone: "C is a server of its own, with a key of its own. Its link to A is made very slow, so that you can read each message.",
        "C 是一台独立的服务器，有自己的键。它与 A 之间的链路被调得很慢，方便你看清每条消息。";
    dials: "REPLICAOF answers OK at once, and the work begins afterwards. It is the replica that dials the primary.",
        "REPLICAOF 立即回复 OK，真正的工作随后才开始。是副本主动连接主节点。";
    pings: "First PING, to see that a Redis is there and can answer.", "先发送 PING，确认对面是一个能正常应答的 Redis。";
    introduces: "Then REPLCONF: the port that C listens on, and which forms of the protocol it understands.", "然后是 REPLCONF：C 监听的端口，以及它支持的协议能力。";
    asks(id: &str): "PSYNC offers C's own history, {id}. A has never heard of it, so it will answer FULLRESYNC and send an RDB file.",
        "PSYNC 报上 C 自己的历史 {id}。A 从未见过它，所以会回复 FULLRESYNC 并发送 RDB 文件。";
    loaded(keys: u64, lag: &str): "C has thrown away its own data and loaded {keys} keys. The file is already {lag} out of date: A has kept those writes, and sends them next.",
        "C 丢弃了自己的数据，载入了 {keys} 个键。这个文件已经落后 {lag}：A 保留了这期间的写入，接下来就发送。";
    joined(keys: u64, all: u64): "C has {keys} keys to A's {all}, and the rest are on their way. A replica is a snapshot, and then every write since.",
        "C 有 {keys} 个键，A 有 {all} 个，其余的正在路上。副本就是一份快照，加上此后的每一次写入。";

    breaks: "A short break and a long one", "短暂断线与长时间断线";
    backlog: "A keeps the end of its stream in the backlog, the shaded band on the ruler. This one holds only 16 KiB.",
        "A 把复制流的末尾保存在积压缓冲区里，也就是标尺上的色带。这里它只有 16 KiB。";
    short: "The link to C is cut. Both sides give up after repl-timeout, and C's offset stands still while A's moves on.",
        "切断通往 C 的链路。超过 repl-timeout 后双方都会放弃连接，C 的偏移量停住，而 A 的继续前进。";
    healed(lag: &str): "The link is healed with C {lag} behind. It asks for the next byte that it needs.", "链路恢复，此时 C 落后 {lag}。它请求自己需要的下一个字节。";
    partial: "That was a partial resync: only the missing bytes crossed the link.", "这是一次部分重同步：只传输了缺少的字节。";
    full: "That was a full resync: all the data crossed the link.", "这是一次全量重同步：全部数据都重新传输了一遍。";
    long: "Now the link stays cut for longer. Watch the backlog slide past C.", "这次链路断开得更久。请看积压缓冲区如何滑过 C 的位置。";
    outrun(lag: &str): "C is {lag} behind, and the byte that it needs is gone. The link is healed.", "C 落后 {lag}，它需要的字节已经不在了。现在恢复链路。";
    larger: "The same again, with a backlog of 64 KiB.", "把积压缓冲区调到 64 KiB，再来一次。";
    breaks_lesson(partial: usize, full: usize): "Resyncs: {partial} partial, {full} full. Size the backlog as your write rate times the longest break that you want to survive cheaply.",
        "重同步：部分 {partial} 次，全量 {full} 次。积压缓冲区的大小，应当是写入速率乘以你希望轻松挺过的最长断线时间。";

    staleness: "Stale reads, WAIT and WAITAOF", "读到旧数据、WAIT 与 WAITAOF";
    reads_back: "The reader writes a number to A, and on OK reads it from C. It cannot write to C: the log shows a replica's answer, READONLY.",
        "reader 向 A 写入一个数，收到 OK 后立即从 C 读取。它不能直接写 C：日志里可以看到副本的回答是 READONLY。";
    slow: "Now the link from A to C is slow. A still answers OK at once: it never waits for a replica.", "现在 A 到 C 的链路变慢了。A 仍然立即回复 OK：它从不等待副本。";
    counted(stale: usize, all: usize): "Stale reads: {stale} of {all}.", "读到旧数据：{all} 次中有 {stale} 次。";
    waits: "Now the reader follows each write with WAIT 2 4000, which blocks until two replicas have acknowledged it, or for 4 s.", "现在 reader 在每次写入后发送 WAIT 2 4000，阻塞到两个副本都确认，最多等 4 秒。";
    cost(millis: Time): "A write took {millis} ms.", "一次写入用了 {millis} 毫秒。";
    syncs: "WAITAOF 1 2 4000 asks for more: that A and two replicas have synced the write to their AOFs.", "WAITAOF 1 2 4000 要求更高：A 和两个副本都已把这次写入同步到各自的 AOF。";
    cut_off: "Last, C is cut off from A, so the wait can only time out.", "最后切断 C 与 A 的链路，等待只能以超时结束。";
    wait_lesson(count: i64, millis: Time): "The wait counted {count} of 2 replicas after {millis} ms, and A kept the write. Waiting tells you how far a write has got. It undoes nothing, so check the count.",
        "等待了 {millis} 毫秒，2 个副本中有 {count} 个确认，而 A 保留了这次写入。等待只告诉你写入传到了哪里，并不会撤销它，所以一定要检查返回的数量。";

    guard: "A primary that will not write alone", "不肯独自写入的主节点";
    guarded: "With min-replicas-to-write 1, A takes writes only while some replica has acknowledged within min-replicas-max-lag, here 2 seconds.",
        "设置 min-replicas-to-write 1 后，只有在 min-replicas-max-lag（这里是 2 秒）内收到过某个副本的确认，A 才接受写入。";
    one_left: "B is cut off. C still acknowledges each second, and one is enough.", "B 被切断了。C 仍然每秒确认一次，有一个就够。";
    none_left: "Now C is cut off too. A cannot know that yet, and goes on answering OK.", "现在 C 也被切断了。A 此时还不知道，继续回复 OK。";
    refusing(alone: usize): "A now answers NOREPLICAS. It has acknowledged {alone} orders that no replica has: if it died now, they would be lost.",
        "A 现在回复 NOREPLICAS。它已确认的订单中有 {alone} 个不在任何副本上：如果它此刻宕机，这些订单就丢了。";
    guard_lesson(refused: usize): "The links are healed. Orders refused meanwhile: {refused}. The setting does not prevent loss. It limits it to a few seconds, and pays with availability.",
        "链路已恢复。期间被拒绝的订单：{refused} 个。这个设置不能杜绝丢失，只能把丢失限制在几秒之内，代价是可用性。";

    handover: "FAILOVER and a chain", "FAILOVER 与链式复制";
    chain: "D is a replica of a replica. B passes on A's stream byte for byte, so all four have one id and count the same offsets.",
        "D 是副本的副本。B 原样转发 A 的复制流，所以四台服务器的复制 ID 相同，偏移量也一致。";
    pausing: "A is to hand over to B. It holds back writes until B has acknowledged every byte, and then becomes B's replica.",
        "A 要把主节点交给 B。它先暂停写入，等 B 确认收到每一个字节，然后成为 B 的副本。";
    promoted(id: &str): "B is the primary, under the new id {id}, and remembers the old one. The app, told READONLY by A, asks it with ROLE where to go.",
        "B 成了主节点，使用新的复制 ID {id}，同时记得旧的。app 收到 A 的 READONLY 后，用 ROLE 询问该去哪里。";
    rechained: "Each replica reconnects to learn the new id. C still follows A, so the chain now runs from B through A to C.",
        "各副本重新连接以获知新的 ID。C 仍然跟随 A，所以现在的链是 B → A → C。";
    handover_lesson(lost: usize, refused: usize, full: usize): "Acknowledged orders lost: {lost}. Refused: {refused}. Full resyncs: {full}. A planned failover costs a pause, because the primary is there to wait for its heir.",
        "丢失的已确认订单：{lost} 个；被拒绝：{refused} 个；全量重同步：{full} 次。计划内的故障转移只需一次暂停，因为主节点还在，可以等继任者追上。";

    wipe: "An empty primary wipes its replicas", "空的主节点清空副本";
    unsaved: "A saves nothing to disk. With three more copies of the data, that may seem safe.", "A 不向磁盘保存任何东西。既然数据还有三份副本，这看起来很安全。";
    crashed(keys: u64): "A crashes. No harm yet: B has {keys} keys and could be promoted.", "A 崩溃了。目前还没有损失：B 有 {keys} 个键，可以提升它。";
    restarted: "But a supervisor restarts A first. It comes back empty, under a new id, and still the primary.", "但是守护程序抢先重启了 A。它回来时没有数据，换了新的 ID，却仍然是主节点。";
    wipe_lesson(lost: usize): "The replicas have faithfully copied it. Acknowledged orders that no server has: {lost}. Replication is not a backup: give a primary persistence, or never restart it automatically.",
        "副本忠实地复制了它。所有服务器上都找不到的已确认订单：{lost} 个。复制不是备份：要么给主节点开启持久化，要么不要自动重启它。";
}

/// The long break: more than the small backlog holds.
const LONG_BREAK: Time = 15_000;

fn step(bench: &Bench, node: NodeId) -> Option<Step> {
    Some(bench.world.nodes[node].context()?.upstream()?.step)
}

fn has_reached(bench: &Bench, wanted: Step) -> bool {
    step(bench, C).is_some_and(|step| step as u8 >= wanted as u8)
}

fn is_linked(bench: &Bench) -> bool {
    step(bench, C) == Some(Step::Streaming)
}

/// Whether all four run, with one id and every link up.
fn is_whole(bench: &Bench) -> bool {
    let ids = SERVERS.map(|id| state(&bench.world, id).map(|state| state.id));
    ids.iter().all(|id| id.is_some() && *id == ids[0])
        && SERVERS.into_iter().all(|id| step(bench, id).is_none_or(|step| step == Step::Streaming))
}

fn id_of(bench: &Bench, node: NodeId) -> String {
    state(&bench.world, node).map_or("?".into(), |state| short_id(&state.id).into())
}

/// How far C is behind A.
fn lag(bench: &Bench) -> String {
    let [ahead, behind] = [A, C].map(|id| state(&bench.world, id).map_or(0, |state| state.offset));
    size(ahead.saturating_sub(behind))
}

fn last_resync(bench: &Bench, text: Text) -> &'static str {
    let is_partial = state(&bench.world, C).is_some_and(|state| state.last_resync == Some(Resync::Partial));
    if is_partial { text.partial() } else { text.full() }
}

/// The acknowledged orders that none of these has.
pub(super) fn missing(bench: &Bench, nodes: &[NodeId]) -> usize {
    app(&bench.world).missing_from(&nodes.iter().map(|&id| &bench.world.nodes[id]).collect::<Vec<_>>()).len()
}

pub(super) fn tally(bench: &Bench) -> &Tally {
    &reader(&bench.world).expect("the scenario has a reader").tally
}

/// What the reader has seen under its present care, and then what comes next.
fn reads(bench: &Bench, text: Text, next: &str) -> String {
    let Tally { stale, fresh, wait, .. } = *tally(bench);
    let sentences = [Some(text.counted(stale, stale + fresh)), wait.map(|(_, it)| text.cost(it)), Some(next.into())];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(text.0.pick(" ", ""))
}

fn care(bench: &mut Bench, care: Care) {
    bench.perform(&Action::Knob("care".into(), care as i64));
}

fn refused(bench: &Bench) -> usize {
    bench.lab::<Replication>().orders.refused
}

fn is_refusing(bench: &Bench) -> bool {
    let settled = &app(&bench.world).fates[..bench.lab::<Replication>().settled];
    matches!(settled.last(), Some(Fate::Refused(code)) if code == "NOREPLICAS")
}

const CUT: fn(&mut Bench) = |bench| bench.perform(&Action::Cut(A, C));
const HEAL: fn(&mut Bench) = |bench| bench.perform(&Action::Heal(A, C));

const JOINING: Scenario = Scenario {
    name: "handshake",
    title: |language| Text(language).joining(),
    build: Some(|world| {
        let lab = build_as(world, [None, Some(A), None, Some(B)], &[("repl-timeout", "60")]);
        world.call(C, &["SET", "mine", "soon gone"]);
        world.network.set_delay(A, C, 2_400);
        lab
    }),
    beats: &[
        Beat::after(0).say(|_, language| Text(language).alone().into()),
        Beat::after(6_000)
            .act(|bench| bench.perform(&Action::run(C, &format!("REPLICAOF {} 6379", ip(A)))))
            .say(|_, language| Text(language).dials().into()),
        Beat::after(1_000).until(|it| has_reached(it, Step::Ping)).say(|_, language| Text(language).pings().into()),
        Beat::after(1_000)
            .until(|bench| has_reached(bench, Step::Port))
            .say(|_, language| Text(language).introduces().into()),
        Beat::after(1_000)
            .until(|bench| has_reached(bench, Step::Psync))
            .say(|bench, language| Text(language).asks(&id_of(bench, C))),
        Beat::after(1_000)
            .until(is_linked)
            .say(|bench, language| Text(language).loaded(key_count(&bench.world, C), &lag(bench))),
        Beat::after(7_000).act(|bench| bench.perform(&Action::Delay(A, C, DELAY))),
        Beat::after(3_000)
            .say(|bench, language| Text(language).joined(key_count(&bench.world, C), key_count(&bench.world, A))),
    ],
};

const BREAKS: Scenario = Scenario {
    name: "backlog",
    title: |language| Text(language).breaks(),
    build: Some(|world| build(world, &[])),
    beats: &[
        Beat::after(0).say(|_, language| Text(language).backlog().into()),
        Beat::after(6_000).act(CUT).say(|_, language| Text(language).short().into()),
        Beat::after(7_000).act(HEAL).say(|bench, language| Text(language).healed(&lag(bench))),
        Beat::after(4_000).until(is_linked).act(CUT).say(|bench, language| {
            [last_resync(bench, Text(language)), Text(language).long()].join(language.pick(" ", ""))
        }),
        Beat::after(LONG_BREAK)
            .until(|bench| {
                let states = state(&bench.world, C).zip(state(&bench.world, A));
                states.is_some_and(|(own, primary)| is_outrun(&bench.world, C, &own, &primary))
            })
            .act(HEAL)
            .say(|bench, language| Text(language).outrun(&lag(bench))),
        Beat::after(5_000)
            .until(is_linked)
            .act(|bench| {
                bench.perform(&Action::Knob("backlog".into(), 64 << 10));
                CUT(bench);
            })
            .say(|bench, language| {
                [last_resync(bench, Text(language)), Text(language).larger()].join(language.pick(" ", ""))
            }),
        Beat::after(LONG_BREAK).act(HEAL).say(|bench, language| Text(language).healed(&lag(bench))),
        Beat::after(4_000).until(is_linked).say(|bench, language| {
            let observer = &bench.lab::<Replication>().observer;
            Text(language).breaks_lesson(observer.partial, observer.full)
        }),
    ],
};

const STALENESS: Scenario = Scenario {
    name: "stale",
    title: |language| Text(language).staleness(),
    build: None,
    beats: &[
        Beat::after(0)
            .act(|bench| bench.perform(&Action::run(C, "SET balance 1000000")))
            .say(|_, language| Text(language).reads_back().into()),
        Beat::after(8_000)
            .act(|bench| {
                bench.perform(&Action::Delay(A, C, 1_100));
                care(bench, Care::None);
            })
            .say(|_, language| Text(language).slow().into()),
        Beat::after(9_000).say(|bench, language| reads(bench, Text(language), Text(language).waits())),
        Beat::after(0).act(|bench| care(bench, Care::Wait)),
        Beat::after(14_000).say(|bench, language| reads(bench, Text(language), Text(language).syncs())),
        Beat::after(0).act(|bench| care(bench, Care::WaitAof)),
        Beat::after(14_000).say(|bench, language| reads(bench, Text(language), Text(language).cut_off())),
        Beat::after(0).act(|bench| {
            CUT(bench);
            care(bench, Care::Wait);
        }),
        Beat::after(LONGEST_WAIT + 3_000).until(|bench| tally(bench).wait.is_some()).say(|bench, language| {
            let (count, millis) = tally(bench).wait.unwrap_or_default();
            Text(language).wait_lesson(count, millis)
        }),
    ],
};

const GUARD: Scenario = Scenario {
    name: "min-replicas",
    title: |language| Text(language).guard(),
    build: Some(|world| build(world, &[])),
    beats: &[
        Beat::after(0)
            .act(|bench| bench.perform(&Action::Knob("replicas".into(), 1)))
            .say(|_, language| Text(language).guarded().into()),
        Beat::after(8_000)
            .act(|bench| bench.perform(&Action::Cut(A, B)))
            .say(|_, language| Text(language).one_left().into()),
        Beat::after(6_000).act(CUT).say(|_, language| Text(language).none_left().into()),
        Beat::after(5_000)
            .until(is_refusing)
            .say(|bench, language| Text(language).refusing(missing(bench, &[B, C, D]))),
        Beat::after(7_000).act(|bench| bench.perform(&Action::HealAll)),
        Beat::after(4_000).until(is_whole).say(|bench, language| Text(language).guard_lesson(refused(bench))),
    ],
};

const HANDOVER: Scenario = Scenario {
    name: "failover",
    title: |language| Text(language).handover(),
    build: Some(|world| build(world, &[])),
    beats: &[
        Beat::after(0).say(|_, language| Text(language).chain().into()),
        Beat::after(7_000).say(|_, language| Text(language).pausing().into()),
        Beat::after(3_000).act(|bench| bench.perform(&Action::run(A, &format!("FAILOVER TO {} 6379", ip(B))))),
        Beat::after(3_000)
            .until(|bench| bench.world.nodes[B].is_up() && step(bench, B).is_none())
            .say(|bench, language| Text(language).promoted(&id_of(bench, B))),
        Beat::after(7_000)
            .until(|bench| primary_of(&bench.world, A) == Some(B) && primary_of(&bench.world, C) == Some(A))
            .say(|_, language| Text(language).rechained().into()),
        Beat::after(7_000).until(is_whole).say(|bench, language| {
            let full = bench.lab::<Replication>().observer.full;
            Text(language).handover_lesson(missing(bench, &[B]), refused(bench), full)
        }),
    ],
};

const WIPE: Scenario = Scenario {
    name: "empty-primary",
    title: |language| Text(language).wipe(),
    build: Some(|world| build(world, &[("save", "")])),
    beats: &[
        Beat::after(0).say(|_, language| Text(language).unsaved().into()),
        Beat::after(9_000)
            .act(|bench| bench.perform(&Action::Halt(A, Halt::Kill)))
            .say(|bench, language| Text(language).crashed(key_count(&bench.world, B))),
        Beat::after(6_000)
            .act(|bench| bench.perform(&Action::Start(A)))
            .say(|_, language| Text(language).restarted().into()),
        Beat::after(6_000).until(is_whole).say(|bench, language| Text(language).wipe_lesson(missing(bench, &SERVERS))),
    ],
};

pub const ALL: &[Scenario] = &[JOINING, BREAKS, STALENESS, GUARD, HANDOVER, WIPE];
