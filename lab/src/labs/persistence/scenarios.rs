//! The persistence lab's scenarios.

use super::clicks::{COUNTERS, Spread, counter_key};
use super::fork::PAGES;
use super::loss::Loss;
use super::{Persistence, SERVER, build, clicks};
use crate::disk::Source;
use crate::{Action, Beat, Bench, Halt, Lab, Scenario, Time, World};
use glasskey_language::Language;
use glasskey_language::readable::size;

strings! {
    snapshots: "Snapshots alone", "只靠快照";
    rule: "There is no AOF, only the rule “save 10 20”: over 10 seconds and at least 20 changes. Watch both bars fill.",
        "没有 AOF，只有规则“save 10 20”：超过 10 秒，且至少 20 次改动。看两条进度条涨满。";
    unsaved(count: usize): "Every order is acknowledged at once. Writes that exist only in memory: {count}.", "每个订单都立刻得到确认。只存在于内存里的写入：{count} 次。";
    forked: "A child is writing the snapshot, of the data as it was at the fork. The orders that arrive now are not in it.",
        "子进程正在写快照，内容是 fork 那一刻的数据。此后到达的订单不在其中。";
    saved(count: usize): "dump.rdb is on the disk, and already out of date. Writes that it lacks: {count}.", "dump.rdb 已在磁盘上，但已经过时，缺少 {count} 次写入。";
    no_snapshot: "No snapshot is being made, so nothing new reaches the disk this way.", "现在没有在做快照，不会有新数据由此落盘。";
    crashed: "The process is killed, and its memory goes with it. Only the disk is left.", "进程被杀死，内存随之消失，只剩下磁盘。";
    since_fork: "A snapshot keeps the moment of its fork. All that came later is lost, acknowledged or not.",
        "快照保存的是 fork 的那一刻。之后的写入无论是否已确认，都会丢失。";
    kill_or_cut: "A kill, then a power cut", "先杀进程，再断电";
    everysec: "With appendfsync everysec, Redis hands each write to the OS before it replies, and has it synced to the disk once a second.",
        "在 appendfsync everysec 下，Redis 先把每次写入交给操作系统再回复，并且每秒让它同步到磁盘一次。";
    killed(count: usize): "The process is killed. Writes not yet synced: {count}. The OS is still running, and still has them.",
        "进程被杀死，有 {count} 次写入尚未同步。操作系统仍在运行，仍然保有它们。";
    cache_kept: "A crash of Redis alone does not touch the OS cache.", "只是 Redis 崩溃，不会影响操作系统缓存。";
    unpowered(count: usize): "Now the power fails. Writes not yet synced: {count}. The OS cache is memory too.",
        "现在断电了，有 {count} 次写入尚未同步。操作系统缓存同样是内存。";
    one_second: "With everysec, a power cut loses about a second, and a kill nothing. A slow disk makes Redis hold writes back, and then either can lose up to two.", "在 everysec 下，断电大约丢一秒，杀死进程则不丢。磁盘很慢时 Redis 会推迟写入，这时两者都可能丢到两秒。";
    policies: "always, everysec and no", "always、everysec 与 no";
    always: "The same power cut, three times. First appendfsync always: the reply waits for the disk, so the cache stays empty.",
        "同样的断电来三次。先是 appendfsync always：回复要等落盘之后，所以缓存始终是空的。";
    then_everysec: "Next, everysec: the cache fills for a second at a time.", "接着是 everysec：缓存每次积攒一秒。";
    then_no: "Last, no: Redis never syncs, and the OS takes up to 30 s.", "最后是 no：Redis 从不同步，操作系统最多要等 30 秒。";
    cut(count: usize): "The power is cut. Writes in the cache: {count}.", "断电了。缓存里有 {count} 次写入。";
    compared(figures: &str): "Acknowledged orders lost: {figures}. The price of always is a wait for the disk in every reply, which is why everysec is the default.",
        "丢失的已确认订单：{figures}。always 的代价是每次回复都要等磁盘，所以默认值是 everysec。";
    fork: "Fork and copy-on-write", "fork 与写时复制";
    hot: "The server holds many counters, and a client adds to just one of them. The parent's page table points at the pages that hold them.",
        "服务器里有许多计数器，客户端只给其中一个加数。父进程的页表指向存放它们的内存页。";
    shared: "BGSAVE forks. The child gets a copy of the page table, not of the pages. A page is copied only when the parent first writes to it.",
        "BGSAVE 执行 fork。子进程得到的是页表的副本，而不是内存页的副本。父进程第一次写某一页时，那一页才被复制。";
    cost(copied: usize, pages: usize, extra: &str): "Pages copied: {copied} of {pages}, for {extra} of extra memory.", "{pages} 页中复制了 {copied} 页，多用了 {extra} 内存。";
    no_fork: "No child has finished.", "没有子进程完成工作。";
    scatter: "Now the same number of writes is spread over all the counters.", "现在把同样多的写入分散到所有计数器上。";
    again: "BGSAVE again. Each write that lands on a shared page costs a copy, while the child still sees the old one.",
        "再次 BGSAVE。每次写入只要落在共用的页上就要复制一页，而子进程看到的仍是旧页。";
    headroom: "A fork costs as much as the writes touch while it runs: at worst, as much again as the data. Leave room for it.",
        "fork 的开销取决于其间写入碰到多少页，最坏时内存翻倍。请为它留出余量。";
    rewrite: "Rewriting the AOF", "重写 AOF";
    history: "A client adds 1 to one counter, ten times a second. The AOF records every INCR, in the text that the client sent.",
        "客户端每秒给同一个计数器加十次 1。AOF 记下每条 INCR，用的就是客户端发来的文本。";
    bloated(count: u64, size: &str): "After {count} increments the AOF is {size}, and a start would have to run them all again.", "加了 {count} 次之后，AOF 已有 {size}，启动时得把它们全部重放一遍。";
    rewriting: "BGREWRITEAOF never reads the old file. A child writes a new base from memory, while new commands go to a new file.",
        "BGREWRITEAOF 根本不读旧文件。子进程根据内存写出新的基础文件，其间的新命令写入另一个新文件。";
    shrunk(before: &str, after: &str): "The AOF went from {before} to {after}: a base, and the commands that came during the rewrite.",
        "AOF 从 {before} 变为 {after}：一个基础文件，加上重写期间到来的命令。";
    unrewritten: "No rewrite has finished.", "没有完成任何重写。";
    proving: "Is anything missing? Kill the server, and start it from the new files.", "有没有少什么？杀死服务器，再用新文件启动。";
    state: "A rewrite drops the history and keeps the data, so the file and the time to load it stay in proportion to the data.",
        "重写丢掉的是历史，留下的是数据，因此文件大小和加载时间都与数据量相称。";
    no_restart: "The server has not restarted.", "服务器没有重启。";
}

fn lab(bench: &Bench) -> &Persistence {
    bench.lab()
}

fn joined(language: Language, first: &str, second: &str) -> String {
    [first, second].join(language.pick(" ", "")).trim_end().into()
}

/// What the last restart lost, and the lesson if the run bore it out.
fn verdict(bench: &Bench, language: Language, lesson: &str, shows_it: fn(&Loss) -> bool) -> String {
    match lab(bench).losses.back() {
        Some(loss) => joined(language, &loss.sentence(language), if shows_it(loss) { lesson } else { "" }),
        None => Text(language).no_restart().into(),
    }
}

fn fork_cost(bench: &Bench, language: Language, then: &str) -> String {
    let text = Text(language);
    let cost = lab(bench).last_fork.as_ref().map(|fork| text.cost(fork.copied(), PAGES, &size(fork.extra() as u64)));
    joined(language, &cost.unwrap_or(text.no_fork().into()), then)
}

fn turn(bench: &mut Bench, knob: &str, value: i64) {
    bench.perform(&Action::Knob(knob.into(), value));
}

fn cached(bench: &Bench) -> usize {
    lab(bench).trail.in_cache.count
}

/// Late in a second, when the cache has most to lose, or else by this time.
fn is_exposed<const LATEST: Time>(bench: &Bench) -> bool {
    cached(bench) >= 4 || bench.world.now >= LATEST
}

fn with_aof(world: &mut World, policy: &str) -> Box<dyn Lab> {
    build(world, &[("appendonly", "yes"), ("appendfsync", policy), ("save", "")])
}

const fn halt<const HAS_POWER: bool>(wait: Time) -> Beat {
    Beat::after(wait)
        .act(|bench| bench.perform(&Action::Halt(SERVER, if HAS_POWER { Halt::Kill } else { Halt::PowerCut })))
}

const fn kill(wait: Time) -> Beat {
    halt::<true>(wait)
}

const fn cut(wait: Time) -> Beat {
    halt::<false>(wait).say(|bench, language| Text(language).cut(cached(bench)))
}

const fn start(wait: Time) -> Beat {
    Beat::after(wait).act(|bench| bench.perform(&Action::Start(SERVER)))
}

const SNAPSHOTS: &[Beat] = &[
    Beat::after(0).say(|_, language| Text(language).rule().into()),
    Beat::after(6_500).say(|bench, language| Text(language).unsaved(lab(bench).trail.only_in_memory())),
    Beat::after(4_600).say(|bench, language| match lab(bench).fork {
        Some(_) => Text(language).forked().into(),
        None => Text(language).no_snapshot().into(),
    }),
    Beat::after(5_500).say(|bench, language| match bench.world.nodes[SERVER].files().rdb {
        Some(_) => Text(language).saved(lab(bench).trail.only_in_memory()),
        None => Text(language).no_snapshot().into(),
    }),
    kill(5_500).say(|_, language| Text(language).crashed().into()),
    start(5_000).say(|bench, language| {
        verdict(bench, language, Text(language).since_fork(), |loss| loss.source == Source::Rdb)
    }),
];

const KILL_OR_CUT: &[Beat] = &[
    Beat::after(0).say(|_, language| Text(language).everysec().into()),
    kill(8_000).until(is_exposed::<10_000>).say(|bench, language| Text(language).killed(cached(bench))),
    start(6_500).say(|bench, language| verdict(bench, language, Text(language).cache_kept(), Loss::is_nothing)),
    cut(7_000).until(is_exposed::<26_000>).say(|bench, language| Text(language).unpowered(cached(bench))),
    start(6_500).say(|bench, language| {
        verdict(bench, language, Text(language).one_second(), |loss| loss.policy.as_deref() == Some("everysec"))
    }),
];

const POLICIES: &[Beat] = &[
    Beat::after(0).say(|_, language| Text(language).always().into()),
    cut(8_000),
    start(3_500)
        .act(|bench| restart_with(bench, 1))
        .say(|bench, language| verdict(bench, language, Text(language).then_everysec(), |_| true)),
    cut(8_000).until(is_exposed::<22_000>),
    start(3_500)
        .act(|bench| restart_with(bench, 2))
        .say(|bench, language| verdict(bench, language, Text(language).then_no(), |_| true)),
    cut(14_000),
    start(3_500).say(|bench, language| {
        let cuts = lab(bench).losses.iter().filter(|loss| loss.halt == Halt::PowerCut);
        let figures: Vec<_> =
            cuts.filter_map(|loss| Some(format!("{} {}", loss.policy.as_ref()?, loss.orders()))).collect();
        match figures.is_empty() {
            true => verdict(bench, language, "", |_| false),
            false => Text(language).compared(&figures.join(language.pick(", ", "，"))),
        }
    }),
];

fn restart_with(bench: &mut Bench, policy: i64) {
    bench.perform(&Action::Start(SERVER));
    turn(bench, "appendfsync", policy);
}

fn run(bench: &mut Bench, line: &str) {
    bench.perform(&Action::run(SERVER, line));
}

fn with_counters(world: &mut World, conf: &[(&str, &str)], counters: usize) -> Box<dyn Lab> {
    let mut lab = build(world, conf);
    world.workload = 0;
    for number in 1..counters {
        world.call(SERVER, &["SET", &counter_key(number), "0"]);
    }
    // They were there before the story began.
    world.nodes[SERVER].engine.iter_mut().for_each(|engine| drop(engine.take_journal()));
    lab.turn(world, "clicks", Spread::OneKey as i64);
    lab
}

const FORK: &[Beat] = &[
    Beat::after(0).say(|_, language| Text(language).hot().into()),
    Beat::after(7_000).act(|bench| run(bench, "BGSAVE")).say(|_, language| Text(language).shared().into()),
    Beat::after(8_000)
        .act(|bench| turn(bench, "clicks", Spread::ManyKeys as i64))
        .say(|bench, language| fork_cost(bench, language, Text(language).scatter())),
    Beat::after(7_000).act(|bench| run(bench, "BGSAVE")).say(|_, language| Text(language).again().into()),
    Beat::after(7_000).say(|bench, language| fork_cost(bench, language, Text(language).headroom())),
];

const REWRITE: &[Beat] = &[
    Beat::after(0).say(|_, language| Text(language).history().into()),
    Beat::after(13_000).say(|bench, language| {
        let files = bench.world.nodes[SERVER].files();
        Text(language)
            .bloated(clicks(&bench.world).acknowledged, &size((files.base.len() + files.commands.len()) as u64))
    }),
    Beat::after(7_000).act(|bench| run(bench, "BGREWRITEAOF")).say(|_, language| Text(language).rewriting().into()),
    Beat::after(6_500).say(|bench, language| match lab(bench).rewritten {
        Some([before, after]) => Text(language).shrunk(&size(before as u64), &size(after as u64)),
        None => Text(language).unrewritten().into(),
    }),
    kill(6_500).say(|_, language| Text(language).proving().into()),
    start(4_000).say(|bench, language| verdict(bench, language, Text(language).state(), Loss::is_nothing)),
];

pub const ALL: &[Scenario] = &[
    Scenario {
        name: "snapshots",
        title: |language| Text(language).snapshots(),
        build: Some(|world| build(world, &[("save", "10 20")])),
        beats: SNAPSHOTS,
    },
    Scenario {
        name: "kill-or-cut",
        title: |language| Text(language).kill_or_cut(),
        build: Some(|world| with_aof(world, "everysec")),
        beats: KILL_OR_CUT,
    },
    Scenario {
        name: "policies",
        title: |language| Text(language).policies(),
        build: Some(|world| with_aof(world, "always")),
        beats: POLICIES,
    },
    Scenario {
        name: "fork",
        title: |language| Text(language).fork(),
        build: Some(|world| with_counters(world, &[("save", "")], COUNTERS)),
        beats: FORK,
    },
    Scenario {
        name: "rewrite",
        title: |language| Text(language).rewrite(),
        build: Some(|world| with_counters(world, &[("appendonly", "yes"), ("save", "")], 1)),
        beats: REWRITE,
    },
];
