//! The cluster lab's scenarios.

use super::{APP, SHARDS, Shards, TOOL, admin, app, mover, router, views};
use crate::cluster::{self, slot};
use crate::log::Tone;
use crate::{Action, Beat, Bench, Halt, NodeId, Scenario, Time, World};
use glasskey_language::Language;

const CART: [&str; 4] = ["{ann}:cart", "{ann}:name", "{ann}:likes", "{ann}:orders"];

strings! {
    slots: "Slots and hash tags", "槽与哈希标签";
    hashing: "A key's slot is its CRC16 modulo 16,384. Each primary serves a share of the slots, so any client can work out where a key lives.",
        "键的槽是它的 CRC16 对 16,384 取模。每个主节点负责一部分槽，因此任何客户端都能算出键在哪里。";
    wrong_node: "A node never forwards a command. Asked for a key that is not its own, it names the owner.", "节点从不转发命令。被问到不属于自己的键时，它会指出持有者。";
    two_slots: "All the keys of one command must be in one slot.", "一条命令的所有键必须位于同一个槽。";
    tagged: "With a hash tag, only the part in braces is hashed, so related keys share a slot.", "有了哈希标签，只有花括号内的部分参与哈希，相关的键便落在同一个槽。";
    map: "MOVED and the client's map", "MOVED 与客户端的槽映射";
    mapless: "This application keeps no map. It sends every write to one node, and follows each MOVED.", "这个应用不保存槽映射。它把每次写入都发给同一个节点，再跟随 MOVED。";
    detours(moved: u32, writes: usize): "{moved} of {writes} writes took two round trips. Now it asks for CLUSTER SLOTS once, and keeps the answer.",
        "{writes} 次写入中有 {moved} 次走了两个往返。现在它查询一次 CLUSTER SLOTS，并保存结果。";
    swap: "Writes go straight to their owners. But a map goes stale: node-1 now hands over to its replica.", "写入直达持有者。但映射会过时：现在 node-1 把主节点身份交给它的副本。";
    corrected(moved: u32): "Redirects so far: {moved}. A MOVED is how a client learns that its map is wrong, so nobody needs to tell it.",
        "迄今的重定向：{moved} 次。客户端通过 MOVED 得知自己的映射有误，因此无需任何人通知它。";
    grow: "Add a shard and move slots", "添加分片并迁移槽";
    meeting: "Two new nodes MEET one member, and gossip introduces them to the rest. They have no slots yet.", "两个新节点与一个成员 MEET，再由 gossip 把它们介绍给其他节点。它们还没有槽。";
    opening(slot: u16): "First one slot, slowly. Slot {slot} has Ann's four keys, and MIGRATE moves them one at a time.", "先慢慢迁移一个槽。槽 {slot} 里有 Ann 的四个键，MIGRATE 会逐个迁移它们。";
    asking: "Meanwhile the owner serves the keys that it still has, and for any other answers ASK: try node-7, at 10.0.0.9, just this once.",
        "迁移期间，持有者照常服务仍在本地的键，对其余的键则回复 ASK：仅此一次，去问 node-7（10.0.0.9）。";
    the_rest: "Once the slot has changed hands the answer is MOVED. Now the shares are evened out, many slots at a time.", "槽易主之后，回复就变成 MOVED。现在成批迁移，使各节点的槽数均衡。";
    grown(written: usize, lost: usize): "The application never stopped: {written} writes were acknowledged, and {lost} lost.", "应用从未停止：{written} 次写入得到确认，丢失 {lost} 次。";
    failover: "A primary fails", "主节点故障";
    calm: "The nodes ping each other all the time. There is no Sentinel: they watch each other.", "节点之间不停地互相 ping。这里没有 Sentinel，它们彼此监视。";
    silent: "node-2 loses power. A third of the slots have nobody to serve them, but nobody knows yet.", "node-2 断电了。三分之一的槽无人服务，但还没有节点知道。";
    suspected: "After 3 s without an answer a node marks it PFAIL: one opinion, spread by gossip.", "3 秒没有响应后，某个节点把它标记为 PFAIL：这只是一家之言，通过 gossip 传播。";
    condemned: "A majority of the primaries agree, so it is FAIL. Its replica asks them for their votes.", "多数主节点达成一致，于是标记为 FAIL。它的副本向各主节点请求投票。";
    promoted: "The replica has won, and claims the slots under a new, higher epoch.", "副本当选，并以更高的新纪元宣告持有这些槽。";
    back: "node-2 is back, and still believes that the slots are its own.", "node-2 回来了，它仍以为这些槽属于自己。";
    outcome(failed: usize, lost: usize): "The higher epoch wins, so node-2 is now a replica. Writes that failed meanwhile: {failed}. Acknowledged and then lost: {lost}.",
        "较高的纪元胜出，node-2 成了副本。期间失败的写入：{failed} 次；确认后又丢失的：{lost} 次。";
    down: "A whole shard is gone", "整个分片宕机";
    both: "node-3 and its replica are both killed. No copy of their slots is left to promote.", "node-3 和它的副本都被杀死了。这些槽已没有可提升的副本。";
    refusing: "With any slot unserved, the whole cluster refuses keys, even those of healthy shards.", "只要有槽无人服务，整个集群就拒绝所有键，包括健康分片上的。";
    partly: "With cluster-require-full-coverage off, the other shards serve what they can. Choose between a plain outage and a partial one.",
        "关闭 cluster-require-full-coverage 后，其他分片会继续服务。你要在完全停摆与部分可用之间做出选择。";
    split: "A minority keeps writing", "少数派继续写入";
    parted: "The network splits. The application is left with node-1, and everyone else is on the other side.", "网络分区了。应用这一侧只有 node-1，其余节点都在另一侧。";
    cut_off: "node-1 and the application are cut off from all the other nodes.", "切断了 node-1 和应用与其余所有节点之间的链路。";
    outnumbered: "node-1 took writes until it noticed that it cannot reach a majority. The other side elects its replica.", "node-1 一直接受写入，直到发现自己联系不上多数派。另一侧则选出它的副本。";
    rejoined: "The network heals. node-1 learns that it was replaced, and copies its successor.", "网络恢复。node-1 得知自己已被取代，转而复制继任者。";
    lost(lost: usize): "Acknowledged writes lost: {lost}. Replication is asynchronous, so a minority loses what it takes until the node timeout, or min-replicas-to-write, stops it.",
        "已确认却丢失的写入：{lost} 次。复制是异步的，在节点超时或 min-replicas-to-write 阻止它之前，少数派接受的写入都会丢失。";
}

fn point_at(bench: &mut Bench, key: &str) {
    bench.parts::<Shards>().0.key = (key.into(), bench.world.now + 20_000);
}

/// Runs a command on the node that has this key's slot, or on one that does not.
fn ask(bench: &mut Bench, key: &str, is_owner: bool, line: &str) {
    point_at(bench, key);
    let suits = |view: &cluster::State| {
        view.me().is_primary() && (view.owners.get(slot(key.as_bytes())) == Some(view.myself)) == is_owner
    };
    let node = views(&bench.world).find(|(_, view)| suits(view)).map_or(0, |(id, _)| id);
    bench.world.run(node, line);
}

/// A sentence, and then the last command with its reply.
fn shown(bench: &Bench, language: Language, sentence: &str) -> String {
    let command = bench.world.log.entries.iter().rfind(|entry| entry.event == "command");
    [sentence, command.map_or("", |entry| entry.text(language))].join(" ")
}

fn press(bench: &mut Bench, knob: &str, value: i64) {
    bench.perform(&Action::Knob(knob.into(), value));
}

fn servers(world: &World) -> Vec<NodeId> {
    SHARDS.into_iter().flatten().filter(|&id| id < world.nodes.len()).collect()
}

pub fn is_settled(world: &World) -> bool {
    cluster::is_settled(world, &servers(world))
}

/// How many acknowledged writes no primary has.
pub fn lost(world: &World) -> usize {
    let primaries: Vec<_> =
        views(world).filter(|(_, view)| view.me().is_primary()).map(|(id, _)| &world.nodes[id]).collect();
    app(world).missing_from(&primaries).len()
}

fn failed(world: &World) -> usize {
    use crate::app::Fate;
    app(world).fates.iter().filter(|fate| matches!(fate, Fate::Refused(_) | Fate::Unanswered)).count()
}

fn split(bench: &mut Bench) {
    bench.world.workload = 10;
    bench.world.note(None, "cut", Tone::Action, &|language| Text(language).cut_off().into());
    for (near, far) in [0, APP].into_iter().flat_map(|near| (1..APP).chain([TOOL]).map(move |far| (near, far))) {
        bench.world.network.set_cut(near, far, true, bench.world.now);
    }
}

const READ: Time = 7_000;

macro_rules! say {
    ($beat:expr, $name:ident) => {
        $beat.say(|_, language| Text(language).$name().into())
    };
    ($beat:expr, shown $name:ident) => {
        $beat.say(|bench, language| shown(bench, language, Text(language).$name()))
    };
}

pub const ALL: &[Scenario] = &[
    Scenario {
        name: "slots",
        title: |language| Text(language).slots(),
        build: None,
        beats: &[
            say!(Beat::after(0), hashing),
            say!(Beat::after(READ + 2_000).act(|bench| ask(bench, "ann:cart", false, "GET ann:cart")), shown wrong_node),
            say!(Beat::after(READ + 1_000).act(|bench| ask(bench, "ann:cart", true, "MSET ann:cart 3 ann:name Ann")), shown two_slots),
            say!(Beat::after(READ + 1_000).act(|bench| ask(bench, CART[0], true, "MSET {ann}:cart 3 {ann}:name Ann")), shown tagged),
        ],
    },
    Scenario {
        name: "moved",
        title: |language| Text(language).map(),
        build: None,
        beats: &[
            Beat::after(0).act(|bench| press(bench, "map", 0)).say(|_, language| Text(language).mapless().into()),
            Beat::after(READ + 3_000).act(|bench| press(bench, "map", 1)).say(|bench, language| {
                Text(language).detours(router(&bench.world).moved, app(&bench.world).fates.len())
            }),
            say!(Beat::after(READ + 1_000), swap),
            Beat::after(4_000).act(|bench| bench.world.run(SHARDS[0][1], "CLUSTER FAILOVER")),
            Beat::after(READ).say(|bench, language| Text(language).corrected(router(&bench.world).moved)),
        ],
    },
    Scenario {
        name: "reshard",
        title: |language| Text(language).grow(),
        build: None,
        beats: &[
            Beat::after(0).act(|bench| ask(bench, CART[0], true, &format!("MSET {} 1", CART.join(" 1 ")))),
            say!(Beat::after(0).act(|bench| press(bench, "add", 0)), meeting),
            Beat::after(READ)
                .until(|bench| {
                    is_settled(&bench.world) && !bench.lab::<Shards>().is_joining && admin::is_fit(&bench.world)
                })
                .act(|bench| {
                    point_at(bench, CART[0]);
                    press(bench, "move", 0);
                })
                .say(|_, language| Text(language).opening(slot(CART[0].as_bytes()))),
            Beat::after(READ - 500)
                .act(|bench| {
                    let moved = CART
                        .into_iter()
                        .find(|key| bench.world.nodes.get(SHARDS[3][0]).is_some_and(|it| it.has_key(key.as_bytes())));
                    ask(bench, CART[0], true, &format!("GET {}", moved.unwrap_or(CART[0])));
                })
                .say(|bench, language| shown(bench, language, Text(language).asking())),
            say!(
                Beat::after(READ + 1_000).until(|bench| admin::is_fit(&bench.world)).act(|bench| {
                    ask(bench, CART[0], false, "GET {ann}:cart");
                    bench.parts::<Shards>().0.key.1 = 0;
                    press(bench, "rebalance", 0);
                }),
                shown the_rest
            ),
            Beat::after(READ).until(|bench| !mover(&bench.world).is_busy()).say(|bench, language| {
                Text(language).grown(app(&bench.world).acknowledged().count(), lost(&bench.world))
            }),
        ],
    },
    Scenario {
        name: "failover",
        title: |language| Text(language).failover(),
        build: None,
        beats: &[
            say!(Beat::after(0), calm),
            say!(Beat::after(READ).act(|bench| bench.perform(&Action::Halt(1, Halt::PowerCut))), silent).slowed(2),
            say!(Beat::after(0).until(|bench| bench.world.log.has("pfail")), suspected).slowed(5),
            say!(Beat::after(0).until(|bench| bench.world.log.has("fail")), condemned).slowed(5),
            say!(Beat::after(0).until(|bench| bench.world.log.has("elected")), promoted),
            say!(Beat::after(READ).act(|bench| bench.perform(&Action::Start(1))), back),
            Beat::after(5_000)
                .until(|bench| is_settled(&bench.world))
                .say(|bench, language| Text(language).outcome(failed(&bench.world), lost(&bench.world))),
        ],
    },
    Scenario {
        name: "down",
        title: |language| Text(language).down(),
        build: None,
        beats: &[
            say!(Beat::after(0), calm),
            say!(
                Beat::after(4_000)
                    .act(|bench| SHARDS[2].iter().for_each(|&node| bench.perform(&Action::Halt(node, Halt::Kill)))),
                both
            ),
            say!(
                Beat::after(READ).until(|bench| views(&bench.world).all(|(_, view)| !view.is_ok())).act(|bench| ask(bench, "order:2", true, "GET order:2")),
                shown refusing
            ),
            Beat::after(READ + 1_000).act(|bench| {
                for &node in SHARDS[..2].as_flattened() {
                    bench.world.run(node, "CONFIG SET cluster-require-full-coverage no");
                }
            }),
            say!(Beat::after(1_000).act(|bench| ask(bench, "order:2", true, "GET order:2")), shown partly),
        ],
    },
    Scenario {
        name: "partition",
        title: |language| Text(language).split(),
        build: None,
        beats: &[
            say!(Beat::after(0), calm),
            say!(Beat::after(4_000).act(split), parted),
            say!(Beat::after(READ).until(|bench| bench.world.log.has("elected")), outnumbered),
            say!(Beat::after(READ).act(|bench| bench.perform(&Action::HealAll)), rejoined),
            Beat::after(READ)
                .until(|bench| is_settled(&bench.world))
                .say(|bench, language| Text(language).lost(lost(&bench.world))),
        ],
    },
];
