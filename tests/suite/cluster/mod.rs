//! The labs' cluster against a real one.

mod nodes;

use nodes::{Ours, Player, Real};

#[test]
fn replies_are_those_of_a_real_cluster() {
    let script = include_str!("commands.txt");
    let ours = Player::new(Box::new(Ours::start())).play(script);
    let real = Player::new(Box::new(Real::start())).play(script);
    let differing = real.iter().zip(&ours).filter(|(real, ours)| real != ours);
    let report: String =
        differing.map(|((line, real), (_, ours))| format!("> {line}\n{real}\nbut ours:\n{ours}\n\n")).collect();
    assert!(report.is_empty(), "{report}");
    assert!(real.len() > 300);
}

/// What Redis logs, and our events for it. It is a race whether a node counts a FAIL itself or is told of it.
const EVENTS: &[(&[&str], &[&str])] = &[
    (&["as failing (quorum reached)", "FAIL message received"], &["fail", "fail-received"]),
    (&["Cluster state changed: fail"], &["cluster-down"]),
    (&["Cluster state changed: ok"], &["cluster-ok"]),
    (&["Start of election delayed"], &["election-delayed"]),
    (&["Starting a failover election"], &["election"]),
    (&["Failover auth granted"], &["vote"]),
    (&["Failover election won"], &["elected"]),
    (&["Manual failover user request accepted"], &["manual-failover"]),
    (&["Manual failover requested by replica"], &["manual-pause"]),
    (&["manual failover can start"], &["manual-ready"]),
    (&["Reconfiguring myself as a replica"], &["demoted"]),
];

/// The events of each of these nodes during some work.
fn events_during(player: &mut Player, nodes: &[usize], work: &dyn Fn(&mut Player)) -> Vec<Vec<&'static str>> {
    let before: Vec<_> = nodes.iter().map(|&node| player.nodes.log(node).len()).collect();
    work(player);
    // A real log comes through a pipe.
    (0..6).for_each(|_| player.nodes.pause());
    let event = |line: &String| {
        let is_it =
            |(real, ours): &&(&[&str], &[&str])| real.iter().any(|part| line.contains(part)) || ours.contains(&&**line);
        let is_no_delay = line.contains("delayed for 0 milliseconds");
        EVENTS.iter().find(is_it).filter(|_| !is_no_delay).map(|(_, ours)| ours[0])
    };
    nodes
        .iter()
        .zip(before)
        .map(|(&node, seen)| player.nodes.log(node)[seen..].iter().filter_map(event).collect())
        .collect()
}

/// E replaces B by request, and then A is killed. Returns what each node logged, and what C then believes.
fn fail_over(mut player: Player) -> (Vec<Vec<&'static str>>, Vec<(String, String)>) {
    let mut events = events_during(&mut player, &[0, 1, 2, 4], &|player| {
        player.play("E CLUSTER FAILOVER\n~$E.address A GET c\n~$E.address B GET c\n~$E.address C GET c");
    });
    // Any two of the three votes will do, and the third primary may hear the result before it is asked.
    assert!(events.iter().flatten().filter(|&&event| event == "vote").count() >= 2, "{events:?}");
    events.iter_mut().for_each(|events| events.retain(|&event| event != "vote"));
    player
        .play("~master_link_status:up B INFO replication\n~$B * CLUSTER SLOTS\n* CONFIG SET cluster-node-timeout 3000");
    events.extend(events_during(&mut player, &[1, 2, 3, 4, 5], &|player| {
        player.nodes.kill(0);
        player.play("~$D.address B GET b\n~$D.address C GET b\n~$D.address E GET b\n~$D.address F GET b");
    }));
    (events, player.play("C CLUSTER INFO\nC CLUSTER SLOTS\nC CLUSTER REPLICAS $E\nC CLUSTER REPLICAS $A"))
}

#[test]
fn a_failover_goes_as_in_a_real_cluster() {
    let ours = fail_over(Player::new(Box::new(Ours::start())));
    assert_eq!(ours.0[6], ["fail", "cluster-down", "election-delayed", "election", "elected", "cluster-ok"]);
    // A real node that the machine stalls can be suspected too, or lose an election, so it has three tries.
    let mut trials = Vec::new();
    while trials.last() != Some(&ours) {
        assert!(trials.len() < 3, "ours: {ours:?}\nreal: {trials:?}");
        trials.push(fail_over(Player::new(Box::new(Real::start()))));
    }
}
