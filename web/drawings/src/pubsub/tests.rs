use crate::Story;
use crate::test_server::TestServer;
use glasskey_engine::random::Random;
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::Query;

/// The number on each card that has one.
fn copies(story: &Story) -> Vec<(&str, usize)> {
    let cards = story.scene.sprites.iter().filter(|sprite| sprite.key.starts_with("subscriber"));
    cards.filter_map(|card| Some((card.key.as_str(), card.texts("gk-inverse").first()?.parse().unwrap()))).collect()
}

#[test]
fn the_drawn_receivers_are_those_that_publish_counts() {
    for seed in 0..24 {
        let (mut random, programs) = (Random::new(seed), [1, 12, 60][seed as usize % 3]);
        let mut server = TestServer::new(4, programs);
        server.room = [290, 520][seed as usize % 2];
        for _ in 0..10 {
            for _ in 0..programs {
                let verb = ["SUBSCRIBE c", "SSUBSCRIBE c", "PSUBSCRIBE ?", "PSUBSCRIBE *", "UNSUBSCRIBE c"];
                let line = format!("{}{}", verb[random.below(5)], random.below(3));
                server.send(2 + random.below(programs as usize + 3) as u32, &line);
            }
            let line = format!("{}PUBLISH c{} hi", ["", "", "S"][random.below(3)], random.below(4));
            let reply = server.send(1, &line).unwrap();
            let steps = server.steps(&Query::PubSub);
            let drawn = copies(steps.last().unwrap());
            let total: usize = drawn.iter().map(|(_, copies)| copies).sum();
            assert_eq!((Value::Integer(total as i64), copies(&steps[0]).len()), (reply, 0), "seed {seed}");
            assert!(steps[0].steps.last().unwrap().ends_with(&format!("PUBLISH replies {total}.")));
            for (id, heard) in server.heard.iter().filter(|_| total <= 32) {
                let card = drawn.iter().find(|(key, _)| *key == format!("subscriber {id}"));
                assert!(card.is_none_or(|&(_, copies)| copies == heard.len()), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_message_for_nobody_is_not_given_to_a_later_subscriber() {
    let mut server = TestServer::new(2, 0);
    server.send(1, "PUBLISH news early");
    server.send(2, "PSUBSCRIBE n*");
    let steps = server.steps(&Query::PubSub);
    let [.., lost, joined] = &steps[0].steps[..] else { panic!("too few steps") };
    assert!(lost.contains("reached nobody") && joined.starts_with("Console 2 subscribed to pattern n*"));
    assert!(steps.iter().all(|step| copies(step).is_empty()));
    assert!(steps.iter().all(|step| step.scene.sprite("topic 1 2 n*").unwrap().texts("gk-said") == ["pattern · 1"]));
}

#[test]
fn patterns_are_tested_but_not_for_a_shard_channel() {
    let mut server = TestServer::new(2, 0);
    server.send(2, "SUBSCRIBE news\nPSUBSCRIBE n* x*\nSSUBSCRIBE news");
    server.send(1, "PUBLISH news hello");
    let story = server.story(&Query::PubSub);
    let notes = ["topic 1 2 n*", "topic 1 2 x*"].map(|key| story.scene.sprite(key).unwrap().texts("gk-said")[0]);
    assert_eq!((notes, copies(&story)), (["✓ matches", "✗ no match"], vec![("subscriber 2", 2)]));
    server.send(1, "SPUBLISH news hello");
    let story = server.story(&Query::PubSub);
    assert_eq!(copies(&story), [("subscriber 2", 1)]);
    assert!(story.steps.iter().any(|step| step.contains("patterns never match")));
}

#[test]
fn a_flood_is_sampled_with_true_totals() {
    let mut server = TestServer::new(1, 1);
    server.send(1, "SUBSCRIBE news");
    let flights = |story: &Story| story.scene.sprites.iter().filter(|sprite| sprite.key.starts_with("flight")).count();
    for _ in 0..30 {
        server.send(2, &"PUBLISH news a\nPUBLISH void b\n".repeat(50));
        assert!((1..=8).contains(&flights(&server.story(&Query::PubSub))));
    }
    server.wait(2000);
    let story = server.story(&Query::PubSub);
    assert_eq!(story.facts, ["3,000 published · 1,500 delivered", "1,500 reached nobody"]);
    assert_eq!((flights(&story), story.log.unwrap().rows.len()), (0, 12));
}
