use super::clicks::counter_key;
use super::fork::PAGES;
use super::*;
use crate::app::Fate;
use crate::disk::{Source, WRITE_BACK};
use crate::{Run, chaos};
use glasskey_engine::Value;
use glasskey_engine::random::Random;
use glasskey_language::Language;

fn scenario(name: &str) -> Run {
    Run::new(&KIND, KIND.scenarios.iter().find(|scenario| scenario.name == name), 1)
}

fn played(name: &str) -> Run {
    let mut run = scenario(name);
    assert!(run.pass_until(70_000, &|run| run.beats_left() == 0));
    run
}

fn lab(run: &Run) -> &Persistence {
    run.bench.lab()
}

/// The orders that the lab names as lost, which must be those that the application misses.
fn lost(run: &Run) -> Vec<usize> {
    let world = &run.bench.world;
    let named: Vec<_> =
        lab(run).losses.iter().flat_map(|it| &it.runs).flat_map(|&[first, last]| first..=last).collect();
    assert_eq!(named, app(world).missing_from(&[&world.nodes[SERVER]]));
    lab(run).losses.iter().map(Loss::orders).collect()
}

fn info(run: &mut Run, field: &str) -> usize {
    let Value::Bulk(text) = run.bench.world.call(SERVER, &["INFO", "persistence"]) else { panic!("no INFO") };
    let text = String::from_utf8(text).unwrap();
    text.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':')?.parse().ok()).unwrap()
}

#[test]
fn snapshots_alone_lose_all_since_the_fork() {
    let run = played("snapshots");
    let forked = run.bench.world.log.entries.iter().find(|entry| entry.event == "fork").unwrap();
    assert_eq!(forked.at, 11_000);
    assert!(forked.text(Language::English).contains("save 10 20"));
    assert_eq!(lab(&run).losses[0].runs, [[56, 110]]);
    assert_eq!(lost(&run), [55]);
    assert!(run.narration.unwrap().text(Language::English).contains("order:56 to order:110"));
}

#[test]
fn everysec_survives_a_kill_but_not_a_power_cut() {
    assert!(matches!(lost(&played("kill-or-cut"))[..], [0, 3..=5]));
}

#[test]
fn each_policy_loses_more_than_the_last() {
    assert!(matches!(lost(&played("policies"))[..], [0, 3..=5, 60..=80]));
}

#[test]
fn scattered_writes_copy_more_pages_than_hot_ones_and_info_says_so() {
    let mut run = scenario("fork");
    run.pass(15_000);
    assert_eq!(lab(&run).last_fork.as_ref().unwrap().copied(), 1);
    run.pass(15_000);
    let fork = lab(&run).last_fork.as_ref().unwrap();
    assert!(fork.copied() > PAGES * 2 / 3);
    let extra = fork.extra();
    assert_eq!(info(&mut run, "rdb_last_cow_size"), extra);
}

#[test]
fn a_rewrite_shrinks_the_file_and_keeps_the_count() {
    let mut run = played("rewrite");
    let [before, after] = lab(&run).rewritten.unwrap();
    assert!(before > 4 * after);
    assert!(lab(&run).losses[0].is_nothing());
    let counted = clicks(&run.bench.world).acknowledged.to_string();
    assert_eq!(run.bench.world.call(SERVER, &["GET", &counter_key(0)]), Value::Bulk(counted.into()));
}

#[test]
fn a_visitors_own_writes_are_named_and_what_they_deleted_is_not_blamed_on_the_crash() {
    let mut run = Run::new(&KIND, None, 1);
    run.perform(Action::Knob("appendfsync".into(), 0));
    run.pass(2_000);
    run.perform(Action::Workload(0));
    run.pass(1_000);
    let lines = [
        "DEL order:1",
        "SET a 1",
        "SET b 1",
        "SET t 1 PX 50",
        "CONFIG SET appendfsync no",
        "INCR a",
        "DEL b",
        "SET c 1",
    ];
    lines.into_iter().for_each(|line| run.perform(Action::run(SERVER, line)));
    run.perform(Action::Halt(SERVER, Halt::PowerCut));
    run.pass(100);
    run.perform(Action::Start(SERVER));
    assert_eq!(lab(&run).losses[0].names(Language::English), "a, b, c");
}

/// One crash and restart, and what it may lose.
fn crash(run: &mut Run, random: &mut Random, policy: usize, seed: u32) {
    let halts: [&[Halt]; 4] = [&[Halt::Stop], &[Halt::Kill], &[Halt::PowerCut], &[Halt::Kill, Halt::PowerCut]];
    let (halts, server) = (halts[random.below(4)], |run: &Run, number| {
        run.bench.world.nodes[SERVER].has_key(crate::app::order_key(number).as_bytes())
    });
    let held: Vec<_> = (1..=app(&run.bench.world).fates.len()).filter(|&number| server(run, number)).collect();
    let (trail, down_at) = (&lab(run).trail, run.now());
    let at_risk = [trail.only_in_memory(), trail.only_in_memory() + trail.in_cache.count];
    for &halt in halts {
        run.perform(Action::Halt(SERVER, halt));
        run.pass(random.below(1_500) as Time);
    }
    run.perform(Action::Start(SERVER));
    let kept = held.iter().take_while(|&&number| server(run, number)).count();
    let gone = &held[kept..];
    assert!(!gone.iter().any(|&number| server(run, number)), "seed {seed}: what loaded is not a prefix");
    let is_cut = halts.contains(&Halt::PowerCut);
    let window = match (policy, halts) {
        (_, [Halt::Stop]) => 0,
        (3, _) => Time::MAX,
        (1, _) if is_cut => 1_000,
        (2, _) if is_cut => WRITE_BACK,
        _ => 0,
    };
    let source = run.bench.world.nodes[SERVER].drive.last_start.source;
    assert_eq!(source == Source::Aof, policy != 3, "seed {seed}");
    assert!(gone.is_empty() || window > 0, "seed {seed}: {halts:?} under policy {policy} lost {gone:?}");
    assert!(gone.len() <= at_risk[usize::from(is_cut)], "seed {seed}: more was lost than was shown at risk");
    for &number in gone {
        if let Fate::Acknowledged { at, .. } = app(&run.bench.world).fates[number - 1] {
            assert!(down_at - at <= window, "seed {seed}: order {number} was acknowledged {} ms before", down_at - at);
        }
    }
}

/// Policy 3 is snapshots alone.
#[test]
fn whatever_is_under_way_a_crash_loses_only_what_the_policy_allows() {
    for seed in chaos::seeds(48) {
        let (mut run, mut random, policy) = (Run::new(&KIND, None, seed), Random::new(seed.into()), seed as usize % 4);
        let knob = |name: &str, value: usize| Action::Knob(name.into(), value as i64);
        run.perform(if policy == 3 { knob("appendonly", 0) } else { knob("appendfsync", policy) });
        run.perform(knob("save", 1));
        for _ in 0..4 {
            for _ in 0..4 {
                run.perform(match random.below(8) {
                    0 => Action::run(SERVER, "BGSAVE"),
                    1 | 2 => Action::run(SERVER, "BGREWRITEAOF"),
                    3 => Action::run(SERVER, "EVAL \"redis.call('INCR', 'one') redis.call('INCR', 'twin')\" 0"),
                    4 => knob("clicks", random.below(3)),
                    5 => Action::Workload(1 + random.below(20) as u32),
                    _ => chaos::fault(&mut random, &[APP, CLICKS]),
                });
                let longest = if random.below(12) == 0 { 35_000 } else { 4_000 };
                run.pass(random.below(longest) as Time);
            }
            crash(&mut run, &mut random, policy, seed);
            let [one, twin] = ["one", "twin"].map(|key| run.bench.world.call(SERVER, &["GET", key]));
            assert_eq!(one, twin, "seed {seed}: half of a script was loaded");
        }
        chaos::heal(&mut run);
        run.pass(4_000);
        let lost: usize = lost(&run).into_iter().sum();
        assert!(policy != 0 || lost == 0, "seed {seed}: appendfsync always lost an acknowledged write");
    }
}

#[test]
fn nothing_that_a_visitor_does_upsets_the_picture() {
    let lines = [
        "FLUSHALL",
        "SAVE",
        "BGSAVE",
        "BGREWRITEAOF",
        "DEBUG RELOAD",
        "DEBUG LOADAOF",
        "SHUTDOWN NOSAVE FORCE",
        "CONFIG RESETSTAT",
        "CONFIG REWRITE",
        "CONFIG SET appendonly no",
        "CONFIG SET appendonly yes",
        "CONFIG SET aof-load-truncated no rdb-key-save-delay 2000000000",
        "CONFIG SET save '1 0 9223372036854775807 9223372036854775807 5 5 6 6'",
        "CONFIG SET auto-aof-rewrite-min-size 0 auto-aof-rewrite-percentage 1",
        "SETRANGE large 5000 \"\\xff\\r\\n*\"",
        "SET order:99999999 x PX 500",
        "SET order:0 x",
        "REPLICAOF 10.0.0.1 6379",
        "REPLICAOF NO ONE",
    ];
    for seed in chaos::seeds(10) {
        let scenario = KIND.scenarios.get(seed as usize % 6);
        let (mut run, mut random) = (Run::new(&KIND, scenario, seed), Random::new(seed.into()));
        for turn in 0..120 {
            run.perform(match random.below(5) {
                0 => chaos::fault(&mut random, &[SERVER, SERVER, APP, CLICKS]),
                1 => Action::Start(SERVER),
                2 => Action::Knob(
                    SETTINGS.get(random.below(5)).map_or("clicks", |it| it.name).into(),
                    random.below(6) as i64 - 1,
                ),
                _ => Action::run(SERVER, lines[random.below(lines.len())]),
            });
            run.pass(random.below(1_500) as Time);
            let sight = Sight { language: Language::English, room: [290, 760, 1500][turn % 3], picked: None };
            let sprites = run.bench.picture(sight).scene.sprites;
            let shapes: usize = sprites.iter().map(|sprite| sprite.shapes.len()).sum();
            assert!(shapes < 500, "seed {seed}: {shapes} shapes");
        }
        assert_eq!(run.beats_left(), 0, "seed {seed}");
    }
}
