use super::{Source, WRITE_BACK, records};
use crate::{Action, Halt, Purpose, World};
use glasskey_engine::Value;

const AOF: (&str, &str) = ("appendonly", "yes");

fn server(conf: &[(&str, &str)]) -> World {
    seeded(1, conf)
}

fn seeded(seed: u32, conf: &[(&str, &str)]) -> World {
    let mut world = World::new(seed);
    world.add("redis", Purpose::Server, conf, None);
    world
}

fn ask(world: &mut World, line: &str) -> Value {
    world.call(0, &line.split(' ').collect::<Vec<_>>())
}

fn run(world: &mut World, lines: &str) {
    for line in lines.split("; ") {
        assert!(!matches!(ask(world, line), Value::Error(_)), "{line}");
    }
}

/// Which of the keys `a` to `e` there are after these halts and a start.
fn survivors(world: &mut World, halts: &[Halt]) -> String {
    halts.iter().for_each(|&halt| world.halt(0, halt));
    assert!(!world.nodes[0].is_up());
    world.start(0);
    ('a'..='e').filter(|&key| world.nodes[0].has_key(&[key as u8])).collect()
}

#[test]
fn a_stop_saves_only_if_there_are_rules_and_a_kill_never_does() {
    for (conf, halt, kept) in [(&[][..], Halt::Stop, "ab"), (&[("save", "")], Halt::Stop, "a"), (&[], Halt::Kill, "a")]
    {
        let mut world = server(conf);
        run(&mut world, "SET a 1; SAVE; SET b 1; BGSAVE");
        assert_eq!(survivors(&mut world, &[halt]), kept);
        assert_eq!(world.nodes[0].drive.last_start.source, Source::Rdb);
    }
}

#[test]
fn each_policy_keeps_what_it_synced() {
    use Halt::{Kill, PowerCut, Stop};
    let halts: [&[Halt]; 4] = [&[Kill], &[Stop, PowerCut], &[PowerCut], &[Kill, PowerCut]];
    for (policy, synced) in [("always", "abc"), ("everysec", "ab"), ("no", "")] {
        for (halts, kept) in halts.into_iter().zip(["abc", "abc", synced, synced]) {
            let mut world = server(&[AOF, ("appendfsync", policy)]);
            run(&mut world, "SET a 1; SET b 1");
            world.pass(1_200);
            run(&mut world, "SET c 1");
            assert_eq!(survivors(&mut world, halts), kept, "{policy} {halts:?}");
        }
    }
}

#[test]
fn the_system_writes_its_cache_out_even_after_a_kill_and_waitaof_does_not_hear_of_it() {
    let mut world = server(&[AOF, ("appendfsync", "no")]);
    world.perform(&Action::Connect { console: 1, node: 0, label: None });
    world.perform(&Action::Send { console: 1, bytes: b"SET a 1\r\nWAITAOF 1 0 0\r\n".to_vec().into() });
    world.consoles.events.clear();
    world.pass(WRITE_BACK);
    assert!(world.consoles.events.is_empty());
    run(&mut world, "SET b 1");
    assert_eq!(survivors(&mut world, &[Halt::PowerCut]), "a");
    run(&mut world, "SET c 1");
    world.halt(0, Halt::Kill);
    world.pass(WRITE_BACK);
    assert_eq!(survivors(&mut world, &[Halt::PowerCut]), "ac");
}

#[test]
fn what_waitaof_has_confirmed_survives_a_power_cut() {
    let mut world = server(&[AOF]);
    world.perform(&Action::Connect { console: 1, node: 0, label: None });
    world.perform(&Action::Send { console: 1, bytes: b"SET a 1\r\n".to_vec().into() });
    world.perform(&Action::Send { console: 1, bytes: b"SET b 1\r\nWAITAOF 1 0 0\r\nSET c 1\r\n".to_vec().into() });
    while !world.nodes[0].has_key(b"c") {
        world.pass(1);
    }
    assert_eq!(survivors(&mut world, &[Halt::PowerCut]), "ab");
}

#[test]
fn a_setting_lasts_only_if_the_file_is_rewritten() {
    let mut world = server(&[("maxmemory", "9000000")]);
    run(&mut world, "CONFIG SET appendonly yes; SET a 1");
    world.pass(100);
    assert_eq!(survivors(&mut world, &[Halt::Kill]), "");
    run(&mut world, "CONFIG SET appendonly yes maxmemory 0; SET b 1; CONFIG REWRITE; CONFIG SET hz 20");
    world.pass(100);
    assert_eq!(survivors(&mut world, &[Halt::Kill]), "b");
    let lines: Vec<_> = world.nodes[0].conf.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert_eq!(lines, ["appendonly yes", "maxmemory 0"]);
}

#[test]
fn appendonly_turned_on_in_the_file_alone_hides_the_snapshot() {
    let mut world = server(&[]);
    run(&mut world, "SET a 1");
    world.nodes[0].edit_conf("appendonly", "yes");
    assert_eq!(survivors(&mut world, &[Halt::Stop]), "");
    assert_eq!(world.nodes[0].drive.last_start.source, Source::NoAof);
}

#[test]
fn an_unfinished_first_aof_leaves_the_old_files_as_they_were() {
    let mut world = server(&[AOF]);
    run(&mut world, "SET a 1; CONFIG SET appendonly no; SET b 1; CONFIG SET appendonly yes; SET c 1");
    assert!(matches!(ask(&mut world, "SHUTDOWN"), Value::Error(_)) && world.nodes[0].is_up());
    run(&mut world, "CONFIG SET appendonly no; CONFIG SET appendonly yes; SET d 1");
    assert_eq!(survivors(&mut world, &[Halt::Kill]), "a");
}

#[test]
fn a_torn_command_is_cut_off_or_stops_one_start() {
    for allowed in ["yes", "no"] {
        let torn = (0..12).filter(|&seed| {
            let mut world = seeded(seed, &[AOF, ("aof-load-truncated", allowed)]);
            run(&mut world, "SET a 1; SET b 1");
            world.halt(0, Halt::PowerCut);
            let commands = world.nodes[0].files().commands;
            let is_torn = records::sound_part(commands).0 < commands.len();
            world.start(0);
            assert_eq!(world.nodes[0].is_up(), !is_torn || allowed == "yes");
            world.start(0);
            run(&mut world, "SET c 1");
            assert_eq!(survivors(&mut world, &[Halt::Kill]), "ac");
            is_torn
        });
        assert!((1..12).contains(&torn.count()));
    }
}

#[test]
fn a_transaction_with_no_end_is_not_sound() {
    let (ping, multi, exec) = ("*1\r\n$4\r\nPING\r\n", "*1\r\n$5\r\nMULTI\r\n", "*1\r\n$4\r\nEXEC\r\n");
    let whole = [ping, multi, ping, exec].concat();
    assert_eq!(records::sound_part(whole.as_bytes()), (whole.len(), 4));
    for len in ping.len()..whole.len() {
        assert_eq!(records::sound_part(&whole.as_bytes()[..len]), (ping.len(), 1));
    }
}

fn counters(world: &World) -> [u64; 2] {
    let counters = &world.nodes[0].context().unwrap().stats.durability;
    [counters.full_syncs, counters.partial_syncs]
}

#[test]
fn after_a_stop_either_end_of_a_link_needs_only_a_partial_resync() {
    let mut world = server(&[]);
    let replica = world.add("replica", Purpose::Server, &[], None);
    world.run(replica, "REPLICAOF 10.0.0.1 6379");
    world.run(replica, "CONFIG REWRITE");
    assert_eq!(world.nodes[replica].conf_value("replicaof"), Some("10.0.0.1 6379"));
    run(&mut world, "SET a 1; SET e 1 EX 30");
    world.pass(8_000);
    world.halt(replica, Halt::Stop);
    run(&mut world, "SET b 1");
    world.start(replica);
    world.pass(8_000);
    assert_eq!(counters(&world), [1, 1]);

    run(&mut world, "SET c 1");
    world.halt(0, Halt::Stop);
    world.pass(20_000);
    assert!(world.nodes[replica].has_key(b"c") && world.nodes[replica].has_key(b"e"));
    world.start(0);
    assert_eq!(world.nodes[0].drive.last_start.expired, 1);
    world.pass(8_000);
    assert_eq!(counters(&world), [0, 1]);
    assert!(!world.nodes[replica].has_key(b"e"));
    assert_eq!(ask(&mut world, "DEBUG DIGEST"), world.call(replica, &["DEBUG", "DIGEST"]));

    world.run(replica, "REPLICAOF NO ONE");
    world.run(replica, "CONFIG REWRITE");
    assert_eq!(world.nodes[replica].conf_value("replicaof"), None);
}

#[test]
fn a_rewritten_file_keeps_users_and_every_kind_of_setting() {
    let mut world = server(&[]);
    run(&mut world, "ACL SETUSER ann on >secret ~a* +get; CONFIG SET notify-keyspace-events KEA maxmemory 10mb");
    world.run(0, "CONFIG SET save '' client-output-buffer-limit 'pubsub 1mb 0 0' masterauth 'two words'");
    run(&mut world, "CONFIG REWRITE");
    let before = ["ACL LIST", "CONFIG GET *"].map(|line| ask(&mut world, line));
    run(&mut world, "ACL SETUSER bo on");
    survivors(&mut world, &[Halt::Kill]);
    assert_eq!(["ACL LIST", "CONFIG GET *"].map(|line| ask(&mut world, line)), before);
}
