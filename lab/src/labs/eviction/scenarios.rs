//! The scenarios of expiry and eviction.

use super::cache::{APP, Caches, policy};
use super::expiry::{self, LAZY};
use super::readers::{Pattern, SEASON};
use crate::{Action, Beat, Bench, Scenario};
use glasskey_language::Language;

strings! {
    expiry: "Lazy and active expiry", "惰性删除与主动删除";
    two_ways: "Both servers get the same short sessions. On redis-1 the background job that removes dead keys is turned off.",
        "两台服务器收到同样的短期会话。redis-1 上删除过期键的后台任务已被关闭。";
    lazily: "redis-1 notices that a key is dead only when someone asks for it, and most sessions are never asked for again.",
        "redis-1 只有在键被访问时才发现它已过期，而大多数会话再也不会被访问。";
    piled(lazy: usize, active: usize): "Dead keys in memory: {lazy} on redis-1, {active} on redis-2. Now the background job is turned on.",
        "内存中的过期键：redis-1 有 {lazy} 个，redis-2 有 {active} 个。现在打开后台任务。";
    both(dead: usize): "Dead keys on redis-1: {dead}. Redis needs both: the check on each lookup keeps answers right, and the background job gives memory back.",
        "redis-1 上的过期键：{dead} 个。两者缺一不可：访问时的检查保证结果正确，后台任务负责归还内存。";
    hot: "Hot keys", "热点键";
    filling: "Each cache has room for about 50 items. Four requests in five are for the same 30.", "每个缓存大约能放 50 个条目。五分之四的请求集中在其中 30 个上。";
    sampling: "Redis keeps no list in order of use. When it needs room it samples five keys, and throws out the worst that it has seen.",
        "Redis 并不维护按使用顺序排列的链表。需要空间时，它抽样五个键，淘汰见过的最差的那个。";
    rates(rates: &str): "Hit rates: {rates}.", "命中率：{rates}。";
    hot_lesson: "Past use is a better guess than chance. noeviction does well only because the hot items happened to come first: it now refuses every write, and can never learn another.",
        "根据使用情况来猜，好过随机淘汰。noeviction 表现不错，只是因为热门条目碰巧来得早：它现在拒绝一切写入，再也装不进新的热点。";
    scan: "A scan floods the cache", "扫描冲垮缓存";
    warming: "First the caches learn which 30 items are popular.", "先让缓存记住哪 30 个条目是热门。";
    flood: "Now a batch job reads thousands of items, once each. To LRU, each looks like the most useful key of all.",
        "现在一个批处理任务读取数千个条目，每个只读一次。在 LRU 看来，每一个都像是最有用的键。";
    scan_lesson: "Only about 40% of these requests could ever hit. LFU does not mistake one read for popularity.", "这些请求中只有约 40% 有可能命中。LFU 不会把一次读取误当成热门。";
    shifting: "Fashions change", "热点迁移";
    turn: "Now 30 other items become popular. LRU forgets the old ones in seconds; their LFU counters fall by only one a minute.",
        "现在另外 30 个条目成了热门。LRU 几秒内就会忘掉旧的，而它们的 LFU 计数每分钟只减一。";
    shifting_lesson: "LFU's long memory is now a burden, and noeviction cannot learn at all. No policy wins everywhere: measure your own workload.",
        "LFU 的长期记忆此时成了负担，noeviction 则完全无法适应。没有哪种策略处处最优：请测量你自己的负载。";
}

fn mark(bench: &mut Bench) {
    let (caches, world) = bench.parts::<Caches>();
    caches.mark(world);
}

fn change(bench: &mut Bench, pattern: Pattern) {
    bench.perform(&Action::Knob("pattern".into(), pattern as i64));
    mark(bench);
}

fn result(bench: &Bench, language: Language, lesson: &str) -> String {
    let rate =
        |cache| Some(format!("{} {}%", policy(&bench.world, cache), bench.lab::<Caches>().rate(&bench.world, cache)?));
    let rates: Vec<_> = (0..APP).filter_map(rate).collect();
    [&Text(language).rates(&rates.join(language.pick(", ", "，"))), lesson].join(language.pick(" ", ""))
}

const WARM: Beat = Beat::after(0).say(|_, language| Text(language).warming().into());

pub const ALL: &[Scenario] = &[
    Scenario {
        name: "expiry",
        title: |language| Text(language).expiry(),
        build: Some(expiry::build),
        beats: &[
            Beat::after(0).say(|_, language| Text(language).two_ways().into()),
            Beat::after(10_000).say(|_, language| Text(language).lazily().into()),
            Beat::after(14_000).say(|bench, language| {
                Text(language).piled(expiry::dead(&bench.world, LAZY), expiry::dead(&bench.world, 1))
            }),
            Beat::after(5_000).act(|bench| bench.world.run(LAZY, "DEBUG SET-ACTIVE-EXPIRE 1")),
            Beat::after(2_000).say(|bench, language| Text(language).both(expiry::dead(&bench.world, LAZY))),
        ],
    },
    Scenario {
        name: "hot-keys",
        title: |language| Text(language).hot(),
        build: None,
        beats: &[
            Beat::after(0).say(|_, language| Text(language).filling().into()),
            Beat::after(8_000).act(mark).say(|_, language| Text(language).sampling().into()),
            Beat::after(27_000).say(|bench, language| result(bench, language, Text(language).hot_lesson())),
        ],
    },
    Scenario {
        name: "scan",
        title: |language| Text(language).scan(),
        build: None,
        beats: &[
            WARM,
            Beat::after(12_000)
                .act(|bench| change(bench, Pattern::Scan))
                .say(|_, language| Text(language).flood().into()),
            Beat::after(25_000).say(|bench, language| result(bench, language, Text(language).scan_lesson())),
        ],
    },
    Scenario {
        name: "shifting",
        title: |language| Text(language).shifting(),
        build: None,
        beats: &[
            WARM,
            Beat::after(12_000)
                .act(|bench| change(bench, Pattern::Shifting))
                .say(|_, language| Text(language).turn().into()),
            Beat::after(2 * SEASON - 500)
                .say(|bench, language| result(bench, language, Text(language).shifting_lesson())),
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::super::KIND;
    use super::*;
    use crate::Run;
    use crate::chaos::seeds;

    /// Under LRU, LFU, random eviction and none.
    fn rates(scenario: usize, seed: u32) -> [u32; APP] {
        let mut run = Run::new(&KIND, Some(&ALL[scenario]), seed);
        assert!(run.pass_until(60_000, &|run| run.beats_left() == 0));
        std::array::from_fn(|cache| run.bench.lab::<Caches>().rate(&run.bench.world, cache).unwrap())
    }

    #[test]
    fn each_workload_favours_the_policy_that_its_lesson_names() {
        for seed in seeds(2) {
            let [lru, lfu, random, _] = rates(1, seed);
            assert!(lru.min(lfu) > random, "seed {seed}: {lru} {lfu} {random}");
            let [lru, lfu, ..] = rates(2, seed);
            assert!(lfu > lru + 5, "seed {seed}: {lru} {lfu}");
            let [lru, lfu, _, none] = rates(3, seed);
            assert!(lru > lfu + 5 && lfu > none, "seed {seed}: {lru} {lfu} {none}");
        }
    }

    #[test]
    fn only_the_lazy_server_gathers_dead_keys() {
        let mut run = Run::new(&KIND, Some(&ALL[0]), 1);
        run.pass(25_000);
        let dead = |run: &Run| [0, 1].map(|server| expiry::dead(&run.bench.world, server));
        assert!(matches!(dead(&run), [(80..), ..4]), "{:?}", dead(&run));
        assert!(expiry::removed(&run.bench.world, LAZY)[0] > 0);
        run.pass(10_000);
        assert!(matches!(dead(&run), [..4, ..4]));
    }

    #[test]
    fn the_victim_on_show_is_no_better_than_its_sample_and_is_gone() {
        let mut run = Run::new(&KIND, None, 1);
        for _ in 0..20 {
            let now = run.now();
            let latest =
                |run: &Run| run.bench.lab::<Caches>().watches[0].verdict.as_ref().map(|it| (it.at, it.round.clone()));
            assert!(run.pass_until(20_000, &|run| latest(run).is_some_and(|(at, _)| at > now)));
            let round = latest(&run).unwrap().1;
            let victim = round.victim.unwrap();
            assert_eq!(round.sample.iter().filter(|it| it.score <= victim.score).count(), 5);
            assert!(!run.bench.world.nodes[0].has_key(&victim.key));
        }
    }
}
