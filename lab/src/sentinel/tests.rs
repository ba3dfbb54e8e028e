use super::{Group, Sentinel, Standing};
use crate::labs::sentinel::KIND;
use crate::{Action, Halt, NodeId, Run, Sight, Time};
use glasskey_engine::Value;
use glasskey_language::Language;
use glasskey_protocol::view::{Query, View};

const SENTINELS: [NodeId; 3] = [4, 5, 6];

fn start() -> Run {
    let mut run = Run::new(&KIND, None, 1);
    run.perform(Action::Workload(0));
    run
}

fn call(run: &mut Run, node: NodeId, line: &str) -> Value {
    run.bench.world.call(node, &line.split(' ').collect::<Vec<_>>())
}

fn set_everywhere(run: &mut Run, setting: &str) {
    for id in SENTINELS {
        assert_eq!(call(run, id, &format!("SENTINEL SET mymaster {setting}")), Value::Status(b"OK".into()));
    }
}

fn look<T>(run: &Run, id: NodeId, read: impl Fn(&Group) -> T) -> T {
    read(&run.bench.world.nodes[id].program::<Sentinel>().unwrap().state().groups[0])
}

fn times(run: &Run, event: &str) -> Vec<Time> {
    run.bench.world.log.entries.iter().filter(|entry| entry.event == event).map(|entry| entry.at).collect()
}

fn wait_for(run: &mut Run, event: &str) {
    let before = times(run, event).len();
    assert!(run.pass_until(120_000, &|run| times(run, event).len() > before), "no {event}");
}

#[test]
fn a_split_vote_is_tried_again_in_a_new_epoch() {
    let mut run = start();
    run.perform(Action::Knob("hesitation".into(), 0));
    run.perform(Action::Halt(0, Halt::Kill));
    run.pass(15_000);
    assert_eq!(times(&run, "-failover-abort-not-elected").len(), 3);
    wait_for(&mut run, "+promoted-slave");
    assert!(times(&run, "+elected-leader")[0] - times(&run, "+try-failover")[0] >= 16_000);
    run.pass(3_000);
    assert!(SENTINELS.into_iter().all(|id| look(&run, id, |group| group.config_epoch > 1)));
}

#[test]
fn a_restart_keeps_the_configuration_and_gives_no_second_vote() {
    let mut run = start();
    call(&mut run, 4, "SENTINEL FAILOVER mymaster");
    wait_for(&mut run, "+promoted-slave");
    let questions = ["SENTINEL MYID", "SENTINEL GET-MASTER-ADDR-BY-NAME mymaster", "INFO server"];
    let before = questions.map(|line| call(&mut run, 4, line));
    run.perform(Action::Halt(4, Halt::PowerCut));
    run.perform(Action::Start(4));
    let after = questions.map(|line| call(&mut run, 4, line));
    assert!(after[..2] == before[..2] && after[2] != before[2]);
    assert_eq!(look(&run, 4, |group| (group.config_epoch, group.replicas.len(), group.voters())), (1, 2, 3));
    let ip = look(&run, 4, |group| group.primary.address.ip.clone());
    let vote = call(&mut run, 4, &format!("SENTINEL IS-MASTER-DOWN-BY-ADDR {ip} 6379 1 other"));
    assert_eq!(vote.items()[1..], [Value::Bulk(b"*".into()), Value::Integer(1)]);
}

#[test]
fn unfit_replicas_are_ruled_out() {
    let mut run = start();
    call(&mut run, 1, "CONFIG SET replica-priority 0");
    run.perform(Action::Cut(0, 2));
    call(&mut run, 2, "CLIENT KILL TYPE master");
    run.pass(35_000);
    run.perform(Action::Halt(0, Halt::Kill));
    wait_for(&mut run, "-failover-abort-no-good-slave");
    let mut candidates = look(&run, 4, |group| group.candidates(run.bench.world.unix_now()));
    candidates.sort_by_key(|candidate| candidate.label.clone());
    assert_eq!([candidates[0].standing, candidates[1].standing], [Standing::Barred, Standing::Stale]);
}

#[test]
fn a_promotion_that_does_not_happen_times_out_and_is_tried_again() {
    let mut run = start();
    run.perform(Action::Halt(0, Halt::Kill));
    wait_for(&mut run, "+selected-slave");
    let chosen = SENTINELS
        .into_iter()
        .find_map(|id| look(&run, id, |group| Some(group.replicas[group.failover.as_ref()?.chosen?].label.clone())));
    let chosen = run.bench.world.find(&chosen.unwrap()).unwrap();
    run.perform(Action::Halt(chosen, Halt::PowerCut));
    wait_for(&mut run, "-failover-abort-slave-timeout");
    wait_for(&mut run, "+switch-master");
    assert!(run.bench.world.nodes[3 - chosen].engine.as_ref().unwrap().replication().primary.is_none());
}

#[test]
fn parallel_syncs_limits_how_many_replicas_are_repointed_at_once() {
    for (limit, is_together) in [(1, false), (2, true)] {
        let mut run = start();
        let third = run.bench.world.add("redis-4", crate::Purpose::Server, &[], None);
        call(&mut run, third, "REPLICAOF 10.0.0.1 6379");
        set_everywhere(&mut run, &format!("parallel-syncs {limit}"));
        run.pass(12_000);
        call(&mut run, 4, "SENTINEL FAILOVER mymaster");
        assert!(run.pass_until(30_000, &|run| times(run, "+slave-reconf-done").len() == 2));
        assert_eq!(times(&run, "+slave-reconf-sent")[1] < times(&run, "+slave-reconf-done")[0], is_together);
    }
}

#[test]
fn a_replica_of_the_wrong_server_is_put_right() {
    let mut run = start();
    call(&mut run, 2, "REPLICAOF 10.0.0.2 6379");
    wait_for(&mut run, "+fix-slave-config");
    run.pass(1_000);
    assert_eq!(call(&mut run, 2, "ROLE").items()[1], Value::Bulk(b"10.0.0.1".into()));
}

#[test]
fn the_others_finish_what_a_crashed_leader_began() {
    let mut run = start();
    SENTINELS.into_iter().for_each(|id| _ = call(&mut run, id, "SENTINEL SIMULATE-FAILURE crash-after-election"));
    run.perform(Action::Halt(0, Halt::Kill));
    wait_for(&mut run, "+elected-leader");
    let (survivors, crashed): (Vec<_>, _) = SENTINELS.into_iter().partition(|&id| run.bench.world.nodes[id].is_up());
    assert_eq!(crashed.len(), 1);
    survivors.into_iter().for_each(|id| _ = call(&mut run, id, "SENTINEL SIMULATE-FAILURE help"));
    wait_for(&mut run, "+switch-master");
}

#[test]
fn a_password_is_sent_to_the_servers() {
    let mut run = start();
    set_everywhere(&mut run, "quorum 9");
    call(&mut run, 0, "CONFIG SET requirepass sesame");
    call(&mut run, 4, "SENTINEL SET mymaster auth-pass sesame");
    call(&mut run, 5, "SENTINEL SET mymaster auth-pass wrong");
    run.pass(5_000);
    assert_eq!([4, 5].map(|id| look(&run, id, |group| group.primary.is_down)), [false, true]);
}

#[test]
fn a_console_is_offered_only_what_a_sentinel_has() {
    let mut run = start();
    let engine = run.bench.world.nodes[4].engine.as_mut().unwrap();
    let View::Commands(docs) = engine.inspect(&Query::Commands, 0) else { panic!("another view") };
    let has = |name| docs.iter().any(|doc| doc.name == name);
    assert!(has("sentinel") && has("sentinel|ckquorum") && has("client|list") && !has("get"));
    assert!(docs.iter().all(|doc| glasskey_protocol::syntax::parse(&doc.syntax).is_ok()));
}

#[test]
fn extreme_commands_leave_it_running_with_few_connections() {
    let (mut run, most) = (start(), i64::MAX);
    let lines = [
        format!("SENTINEL SET mymaster down-after-milliseconds {most} failover-timeout {most} quorum 4294967296"),
        format!("SENTINEL IS-MASTER-DOWN-BY-ADDR 10.0.0.1 6379 {most} 哨兵"),
        "SENTINEL FAILOVER mymaster".into(),
        "SENTINEL SET mymaster down-after-milliseconds 1 failover-timeout 1".into(),
        "SENTINEL MONITOR self 10.0.0.5 26379 1".into(),
        "SENTINEL MONITOR nowhere ::1 0 1".into(),
        format!("PUBLISH __sentinel__:hello 10.0.0.4,1,,{most},mymaster,10.0.0.6,26379,{most}"),
        "SENTINEL RESET *".into(),
        "SENTINEL REMOVE mymaster".into(),
    ];
    for line in lines {
        run.perform(Action::run(4, &line));
        run.pass(3_000);
        run.bench.picture(Sight { language: Language::English, room: 760, picked: None });
        assert!(run.bench.world.nodes[4].ends.len() < 24, "{line}");
    }
    assert_eq!(call(&mut run, 4, "ROLE").items()[1].items().len(), 2);
}
