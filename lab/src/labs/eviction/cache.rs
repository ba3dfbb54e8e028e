//! The caches, and what is noted of them as time passes.

use super::readers::{ITEM, Pattern, Readers, Tally};
use super::{next_second, picture};
use crate::log::Tone;
use crate::plot::Series;
use crate::{Lab, NodeId, Purpose, Sight, Time, World};
use glasskey_drawings::Story;
use glasskey_engine::keyspace::eviction::{Round, STARTUP_MEMORY};
use glasskey_engine::settings::{Ranking, Victim};
use std::collections::VecDeque;

pub const APP: NodeId = 4;
const POLICIES: [&str; APP] = ["allkeys-lru", "allkeys-lfu", "allkeys-random", "noeviction"];
/// Room for about fifty items.
const MAXMEMORY: usize = STARTUP_MEMORY + 53 * ITEM;
/// A hit rate is over this many seconds.
pub const WINDOW: usize = 5;
/// Evictions come too fast to read, so one is kept on show for this long.
const ON_SHOW: Time = 2_000;

strings! {
    full(node: &str, policy: &str): "{node} has reached maxmemory. From now on {policy} throws keys out to make room.",
        "{node} 已达到 maxmemory。从现在起由 {policy} 淘汰键来腾出空间。";
    refuses(node: &str): "{node} is full and has nothing that it may evict, so it refuses SET with OOM. Reads still work.",
        "{node} 已满且没有可淘汰的键，因此以 OOM 拒绝 SET。读取仍然正常。";
    hot: "Four requests in five are now for the same 30 items; the rest are spread over 700.", "现在五分之四的请求集中在 30 个条目上，其余分散在 700 个条目中。";
    scan: "A batch job now reads through thousands of items, each once. Visitors still want the same 30.", "一个批处理任务开始遍历数千个条目，每个只读一次。访客需要的仍是那 30 个。";
    shifting: "What is popular now changes every 20 seconds.", "现在热门内容每 20 秒变化一次。";
    shifted: "Thirty other items are popular now, and nobody wants the old ones.", "另外 30 个条目成了热门，旧的已无人问津。";
}

/// One eviction, and the policy that it was made under.
pub struct Verdict {
    pub at: Time,
    pub round: Round,
    pub rule: (Victim, Ranking),
}

#[derive(Default)]
pub struct Watch {
    pub rates: Series,
    pub verdict: Option<Verdict>,
    /// At the start of each of the last seconds.
    tallies: VecDeque<Tally>,
    /// When the figures were last set going.
    mark: Tally,
    has_evicted: bool,
    has_refused: bool,
}

#[derive(Default)]
pub struct Caches {
    pub watches: [Watch; APP],
    season: usize,
    due: Time,
}

pub fn build(world: &mut World) -> Box<dyn Lab> {
    for (letter, policy) in ('a'..).zip(POLICIES) {
        let conf = [("maxmemory", &*MAXMEMORY.to_string()), ("maxmemory-policy", policy), ("save", "")];
        world.add(&format!("cache-{letter}"), Purpose::Server, &conf, None);
    }
    world.add("app", Purpose::Client, &[], Some(Box::new(Readers::new(APP))));
    // At the usual delay the requests would run together into a line.
    (world.workload, world.network.delay) = (30, 60);
    Box::new(Caches::default())
}

pub fn readers(world: &World) -> &Readers {
    world.nodes[APP].program().expect("the application reads")
}

pub fn policy(world: &World, cache: NodeId) -> String {
    let text = world.nodes[cache].context().map(|cx| cx.settings.text("maxmemory-policy").to_vec());
    String::from_utf8_lossy(&text.unwrap_or_default()).into()
}

impl Caches {
    /// Begins [`rate`](Self::rate) again.
    pub fn mark(&mut self, world: &World) {
        self.watches.iter_mut().zip(&readers(world).records).for_each(|(watch, record)| watch.mark = record.tally);
    }

    pub fn rate(&self, world: &World, cache: NodeId) -> Option<u32> {
        readers(world).records[cache].tally.rate_since(self.watches[cache].mark)
    }

    fn watch(&mut self, world: &mut World, cache: NodeId) {
        let (watch, now) = (&mut self.watches[cache], world.now);
        let Some(cx) = world.nodes[cache].engine.as_mut().map(|engine| engine.context_mut()) else { return };
        let round = cx.keyspace.eviction.round.replace(Round::default()).filter(|round| round.victim.is_some());
        if let Some(round) = round.filter(|_| watch.verdict.as_ref().is_none_or(|shown| now - shown.at >= ON_SHOW)) {
            watch.verdict = Some(Verdict { at: now, round, rule: (cx.settings.victim, cx.settings.ranking) });
        }
        let has_evicted = cx.stats.evicted_keys > 0;
        if has_evicted != std::mem::replace(&mut watch.has_evicted, has_evicted) && has_evicted {
            let (name, policy) = (world.nodes[cache].name.clone(), policy(world, cache));
            world.note(Some(cache), "evicted", Tone::Warning, &|language| Text(language).full(&name, &policy));
        }
        if readers(world).records[cache].refusals > 0 && !std::mem::replace(&mut watch.has_refused, true) {
            let name = world.nodes[cache].name.clone();
            world.note(Some(cache), "OOM", Tone::Bad, &|language| Text(language).refuses(&name));
        }
    }
}

impl Lab for Caches {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        picture::story(self, world, sight)
    }

    fn turn(&mut self, world: &mut World, knob: &str, value: i64) {
        let pattern = usize::try_from(value).ok().and_then(|index| Pattern::ALL.get(index));
        let Some((&pattern, readers)) =
            pattern.filter(|_| knob == "pattern").zip(world.nodes[APP].program_mut::<Readers>())
        else {
            return;
        };
        readers.pattern = pattern;
        world.note(Some(APP), "workload", Tone::Action, &|language| {
            let text = Text(language);
            [text.hot(), text.scan(), text.shifting()][pattern as usize].into()
        });
    }

    fn observe(&mut self, world: &mut World) {
        (0..APP).for_each(|cache| self.watch(world, cache));
        if std::mem::replace(&mut self.season, readers(world).season()) != self.season {
            world.note(Some(APP), "workload", Tone::Plain, &|language| Text(language).shifted().into());
        }
        if world.now < self.due {
            return;
        }
        self.due = next_second(world.now);
        for (watch, record) in self.watches.iter_mut().zip(&readers(world).records) {
            watch.tallies.push_back(record.tally);
            watch.rates.push(record.tally.rate_since(watch.tallies[0]));
            watch.tallies.drain(..watch.tallies.len().saturating_sub(WINDOW));
        }
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.due)
    }
}
