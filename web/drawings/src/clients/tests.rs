use super::beats::{Part, beats, inner_count};
use crate::test_server::TestServer;
use crate::{Act, Control, Story};
use glasskey_engine::random::Random;
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::{ClientsView, Query, TurnKind, View};

const CLIENTS: Query = Query::Clients(0);

fn view(server: &mut TestServer) -> ClientsView {
    let View::Clients(view) = server.look(&CLIENTS) else { panic!("not the clients") };
    *view
}

/// The chips of the panel whose keys start so, from left to right.
fn chips<'a>(story: &'a Story, prefix: &str) -> Vec<&'a str> {
    let chips = story.scene.sprites.iter().filter(|sprite| sprite.key.starts_with(prefix));
    chips.flat_map(|sprite| sprite.texts("gk-item")).collect()
}

fn says(server: &mut TestServer, words: &str) -> bool {
    server.story(&CLIENTS).steps.iter().any(|step| step.contains(words))
}

#[test]
fn the_drawn_queue_is_the_order_of_waking() {
    for seed in 0..20 {
        let (mut server, mut random, mut waiting) = (TestServer::new(4, 3), Random::new(seed), Vec::new());
        server.room = 1200;
        for _ in 0..30 {
            let client = 1 + random.below(6) as u32;
            let story = server.story(&CLIENTS);
            let drawn: Vec<u32> =
                chips(&story, "queue 0").iter().map(|name| name[name.len() - 1..].parse().unwrap()).collect();
            assert_eq!(drawn.len(), waiting.len(), "seed {seed}");
            if !waiting.contains(&client) {
                assert_eq!(server.send(client, "BLPOP jobs 0"), None);
                waiting.push(client);
            } else if random.below(3) == 0 {
                server.send(7, &format!("CLIENT UNBLOCK {client}"));
                waiting.retain(|&other| other != client);
            } else {
                let count = drawn.len().min(1 + random.below(3));
                server.send(7, &(0..count).fold("RPUSH jobs".into(), |line, job| format!("{line} {job}")));
                for (job, woken) in drawn[..count].iter().enumerate() {
                    let (_, heard) = server.heard.iter().find(|(id, _)| id == woken).unwrap();
                    assert_eq!(heard[0].items()[1], Value::Bulk(job.to_string().into()), "seed {seed}");
                    waiting.retain(|other| other != woken);
                }
                assert!(server.story(&CLIENTS).steps.last().unwrap().starts_with("Client 7 wrote jobs, which wakes"));
            }
        }
    }
}

#[test]
fn a_drawn_break_means_that_exec_fails() {
    let meddling = "SET k 1,GET k,SADD s a,SREM s b,DEL k,PEXPIRE k 150,FLUSHALL,SWAPDB 0 1,SET other 1,RENAME k s,\
        EVAL \"redis.call('INCR',KEYS[1])\" 1 k";
    let meddling: Vec<&str> = meddling.splitn(11, ',').collect();
    let (mut random, mut failures) = (Random::new(1), 0);
    for case in 0..300 {
        let mut server = TestServer::new(2, 1);
        let mut meddle = |server: &mut TestServer| {
            (0..random.below(3)).for_each(|_| _ = server.send(2 + random.below(2) as u32, meddling[random.below(11)]));
        };
        server.send(1, &format!("DEBUG SET-ACTIVE-EXPIRE {}", case % 2));
        for line in ["WATCH k s", "MULTI", "PING"] {
            meddle(&mut server);
            server.send(1, line);
        }
        let before = server.story(&CLIENTS);
        let is_drawn = before.scene.sprite("watch 1").unwrap().texts("gk-note")[0].starts_with("broken");
        assert_eq!(chips(&before, "multi 1"), ["PING"]);
        let has_failed = server.send(1, "EXEC") == Some(Value::NilArray);
        assert!(has_failed || !is_drawn, "case {case}");
        assert_eq!(says(&mut server, "breaks the WATCH of Console 1"), has_failed, "case {case}");
        assert_eq!(says(&mut server, "The EXEC of Console 1 fails"), has_failed, "case {case}");
        failures += u32::from(has_failed);
    }
    assert!((50..250).contains(&failures), "{failures}");
}

#[test]
fn what_a_program_does_to_a_console_is_noted_unasked_and_nothing_else_is() {
    let mut server = TestServer::new(2, 1);
    server.send(1, "WATCH k");
    server.send(2, "BLPOP jobs 0");
    server.send(3, "SET a 1\nMULTI\nGET a\nINCR k\nEXEC\nRPUSH other 1\nRPUSH jobs 1\nGET a");
    let lines: Vec<String> = view(&mut server).turns.into_iter().map(|turn| turn.line).collect();
    assert_eq!(lines, ["WATCH k", "BLPOP jobs 0", "EXEC", "INCR k", "", "RPUSH jobs 1", "BLPOP jobs 0"]);
    assert!(says(&mut server, "INCR k from Client 3 changed k, which breaks the WATCH of Console 1"));

    server.send(3, "ECHO seen");
    server.wait(ClientsView::LEASE.into());
    server.send(3, "ECHO unseen");
    assert!(says(&mut server, "ECHO seen") && !says(&mut server, "ECHO unseen"));
}

#[test]
fn expiry_and_timeouts_are_told_as_such() {
    for is_active in [0, 1] {
        let mut server = TestServer::new(2, 0);
        server.send(1, &format!("DEBUG SET-ACTIVE-EXPIRE {is_active}\nSET k 1 PX 500\nWATCH k\nMULTI"));
        server.send(2, "BLPOP jobs 1");
        server.wait(2000);
        assert_eq!(server.send(1, "EXEC"), Some(Value::NilArray));
        assert!(says(&mut server, "k expired, which breaks") && says(&mut server, "The timeout of Console 2"));
    }
}

#[test]
fn only_a_closed_connection_has_left() {
    let mut server = TestServer::new(2, 0);
    let has_left = |server: &mut TestServer| view(server).turns.iter().any(|turn| turn.kind == TurnKind::Left);
    server.send(1, "WATCH k\nRESET");
    assert!(!has_left(&mut server));
    server.send(1, "QUIT");
    assert!(has_left(&mut server));
}

#[test]
fn a_long_queue_is_sampled_and_its_length_is_true() {
    let mut server = TestServer::new(2, 0);
    (1..=2).for_each(|client| _ = server.send(client, "MULTI"));
    for _ in 0..30 {
        (1..=2).for_each(|client| _ = server.send(client, &"INCR n\n".repeat(100)));
    }
    let outline = server.story(&CLIENTS).outline;
    assert_eq!(outline.iter().filter(|line| line.starts_with("MULTI queue") && line.contains("(3,000)")).count(), 2);

    let mut server = TestServer::new(1, 0);
    server.send(1, &["MULTI\n", &"INCR n\n".repeat(1000)].concat());
    let view = view(&mut server);
    assert!(view.turns.len() < 120);
    assert_eq!(beats(&view).iter().map(|beat| 1 + beat.not_drawn()).sum::<u64>(), 1001);
}

#[test]
fn a_flood_is_bounded_and_every_command_is_drawn_or_counted() {
    let mut server = TestServer::new(1, 12);
    server.send(1, "ECHO typed");
    for round in 0..120 {
        view(&mut server);
        let client = 2 + round % 12;
        server.send(client, &"INCR n\n".repeat(100));
        server.send(client, &["MULTI\n", &"INCR n\n".repeat(50), "EXEC"].concat());
        server.send(client, "EVAL \"for i = 1, 40 do redis.call('INCR', 'n') end\" 0");
    }
    server.send(1, "CONFIG RESETSTAT\nGET n");
    let view = view(&mut server);
    let beats = beats(&view);
    let drawn = beats.iter().filter(|beat| beat.turn.kind == TurnKind::Ran && beat.part != Part::Open).count() as u64;
    assert_eq!(view.ran, 3 + 120 * (100 + 52 + 41));
    assert_eq!(drawn + beats.iter().map(|beat| beat.skipped).sum::<u64>(), view.ran);
    assert!(view.turns.iter().filter(|turn| turn.command == "exec").all(|turn| inner_count(turn) == 50));
    assert!(view.turns.len() <= 120 && says(&mut server, "ECHO typed"));
    for room in [290, 520, 1500] {
        server.room = room;
        let shapes = |story: &Story| story.scene.sprites.iter().map(|sprite| sprite.shapes.len()).sum::<usize>();
        assert!(server.steps(&CLIENTS).iter().all(|story| shapes(story) < 700));
    }
}

#[test]
fn a_script_inside_a_transaction_is_nested_in_both() {
    let mut server = TestServer::new(1, 0);
    server.send(1, "MULTI\nEVAL \"return redis.call('INCR', 'n')\" 0\nLRANGE l 0 1\nEXEC");
    let view = view(&mut server);
    let rows: Vec<_> = beats(&view)[3..].iter().map(|beat| (beat.depth, beat.turn.command.as_str())).collect();
    assert_eq!(rows, [(0, "exec"), (1, "eval"), (2, "incr"), (1, "eval"), (1, "lrange"), (0, "exec")]);
    let story = server.story(&CLIENTS);
    assert!(story.steps[0].contains("a pipeline"));
    let notes: Vec<_> =
        (1..=3).map(|id| story.scene.sprite(&format!("row {id} 0")).unwrap().texts("gk-note")).collect();
    assert_eq!(notes, [[""; 0]; 3], "no reply goes back before EXEC's");
}

#[test]
fn no_password_is_noted() {
    let mut server = TestServer::new(1, 0);
    let lines = "CONFIG SET requirepass hunter2\nAUTH hunter2\nAUHT hunter2\nAUTH a b hunter2\nHELLO 3 AUTH default hunter2\n\
        CONFIG GET requirepass\nACL SETUSER ann <hunter2\nMULTI\nCONFIG GET requirepass\nAUTH hunter2\nEXEC\n\
        CONFIG SETT requirepass hunter2\nMIGRATE h 1 k 0 1 AUTH hunter2";
    lines.lines().for_each(|line| _ = server.send(1, line));
    let view = view(&mut server);
    assert_eq!(view.turns.len(), 15);
    for turn in view.turns {
        assert!(!(turn.line + &String::from_utf8_lossy(&turn.reply.bytes)).contains("hunter2"));
    }
}

#[test]
fn the_scenes_leave_the_data_as_it_was() {
    let mut server = TestServer::new(3, 0);
    server.send(1, "SET demo:1 mine\nSELECT 3\nRPUSH demo:2 mine\nSELECT 0");
    let digest = server.send(1, "DEBUG DIGEST");
    for (control, moral) in
        server.story(&CLIENTS).controls.iter().zip(["fails", "The timeout of Console 2", "The script calls"])
    {
        let Control::Button(_, Act::Perform(cues)) = control else { panic!("not a scene") };
        cues.iter().for_each(|(actor, lines)| _ = server.send(*actor as u32 + 1, &lines.join("\n")));
        server.wait(61_000);
        assert!(says(&mut server, moral));
        assert_eq!(server.send(1, "DEBUG DIGEST"), digest);
    }
}
