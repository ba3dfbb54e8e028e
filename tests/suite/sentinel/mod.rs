//! A lab's sentinels against a real group: the same replies, and the same events in the same order.

mod group;

use group::{Group, SENTINELS};

const LEADER: usize = SENTINELS[0];
const FOLLOWER: usize = SENTINELS[1];

fn compare(play: fn(&mut Group) -> Vec<String>) -> Vec<String> {
    let (ours, real) = (play(&mut Group::lab()), play(&mut Group::real()));
    let difference = ours.iter().zip(&real).find(|(ours, real)| ours != real);
    assert!(ours == real, "{difference:#?}\nours: {ours:#?}\nreal: {real:#?}");
    ours
}

fn listen(group: &mut Group, node: usize) -> usize {
    let connection = group.connect(node);
    group.send(connection, "PSUBSCRIBE *");
    group.receive(connection);
    connection
}

/// The events up to this one, less those whose place is a matter of timing: what is seen of the other instances'
/// health and roles, and the end of the agreement, which comes when the others have switched.
fn events_until(group: &mut Group, connection: usize, last: &str) -> Vec<String> {
    let mut events: Vec<String> = Vec::new();
    while !events.last().is_some_and(|event| event.starts_with(last)) {
        let message = group.receive(connection).unwrap_or_else(|| panic!("no {last} after {events:#?}"));
        let event = message.trim_start_matches("[pmessage * ").trim_end_matches(']');
        if !["sdown slave", "sdown sentinel", "role-change", "-odown"].iter().any(|timed| event.contains(timed)) {
            // The news may come from the leader, or from another that has it already.
            events.push(event.replace("from sentinel s3's-id s3", "from sentinel s1's-id s1"));
        }
    }
    events
}

/// So that both groups choose the same replica.
fn favour_three(group: &mut Group) {
    group.ask(2, "CONFIG SET replica-priority 10");
    group.wait_for(LEADER, "SENTINEL REPLICAS shop", "slave-priority 10 ", 1);
}

#[test]
fn replies_are_those_of_a_real_sentinel() {
    compare(|group| {
        let connection = group.connect(LEADER);
        let ask = |line: &str| {
            group.send(connection, line);
            format!("{line} → {}", group.receive(connection).expect("a reply"))
        };
        include_str!("questions.txt").lines().map(ask).collect()
    });
}

#[test]
fn a_failover_has_the_events_of_a_real_one() {
    let events = compare(|group| {
        favour_three(group);
        // A primary that wants a password gives no valid reply, and unlike a dead one can come back on the same port.
        let primary = group.connect(0);
        for line in ["CONFIG SET requirepass sesame", "AUTH sesame", "CLIENT KILL TYPE normal"] {
            group.send(primary, line);
            group.receive(primary);
        }
        let [leader, follower] = [LEADER, FOLLOWER].map(|node| listen(group, node));
        // Only one can reach its quorum, so that the vote cannot split.
        for node in SENTINELS.into_iter().rev() {
            let quorum = if node == LEADER { 3 } else { 9 };
            group.ask(node, &format!("SENTINEL SET shop quorum {quorum} down-after-milliseconds 4000"));
        }
        let mut events = events_until(group, leader, "+slave slave one");
        events.extend(events_until(group, follower, "+slave slave one"));
        events.push(group.wait_for(LEADER, "SENTINEL MASTER shop", "runid three's-id flags master link", 1));
        events.push(group.ask(LEADER, "SENTINEL GET-MASTER-ADDR-BY-NAME shop"));

        // And only one is left to convert the old primary.
        SENTINELS[1..].iter().for_each(|&node| _ = group.ask(node, "SENTINEL REMOVE shop"));
        group.send(primary, "CONFIG SET requirepass \"\"");
        events.extend(events_until(group, leader, "+convert-to-slave").pop());
        group.wait_for(0, "ROLE", "connected", 1);
        events
    });
    assert!(events.iter().any(|event| event == "+odown master shop one #quorum 3/3"));
    assert_eq!(events.iter().filter(|event| *event == "+switch-master shop one three").count(), 2);
}

#[test]
fn a_forced_failover_has_the_events_of_a_real_one() {
    compare(|group| {
        favour_three(group);
        // The others would put the promoted replica back, if a busy machine held up the leader's hello.
        SENTINELS[1..].iter().for_each(|&node| _ = group.ask(node, "SENTINEL REMOVE shop"));
        let leader = listen(group, LEADER);
        let reply = group.wait_for(LEADER, "SENTINEL FAILOVER shop", "+OK", 1);
        [vec![reply], events_until(group, leader, "+convert-to-slave")].concat()
    });
}
