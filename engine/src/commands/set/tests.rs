//! What a transcript cannot show: the journal, and limits that the real server does not have.

use crate::resp::{Parsed, Parser};
use crate::types::Set;
use crate::{Batch, Engine, Options};

fn engine() -> Engine {
    Engine::new(Options { journal: true, ..Options::default() })
}

fn run(engine: &mut Engine, line: &str) -> String {
    let (client, mut reply) = (engine.connect(None), String::new());
    engine.receive(client, format!("{line}\r\n").as_bytes(), 0);
    engine.drain_output(|output| reply += &String::from_utf8_lossy(output.bytes));
    reply
}

fn numbers(count: usize) -> String {
    (0..count).map(|number| format!(" {number}")).collect()
}

/// Each record's name and number of words.
fn outline(batch: &Batch) -> String {
    let (mut parser, mut rest, mut records) = (Parser::default(), &batch.bytes[..], Vec::new());
    while let Ok(Parsed::Command(words, len)) = parser.parse(rest, u32::MAX.into()) {
        records.push(format!("{}/{}", String::from_utf8_lossy(words.named(0)), words.len()));
        rest = &rest[len..];
    }
    records.join(" ")
}

#[test]
fn a_pop_is_journalled_as_what_it_took() {
    let (mut live, mut replica) = (engine(), engine());
    for (line, records) in [
        (format!("SADD s{}", numbers(1_500)).as_str(), "SELECT/2 SADD/1502"),
        ("SPOP s", "SELECT/2 SREM/3"),
        ("SPOP s 9", "SELECT/2 SREM/11"),
        ("SPOP s 1480", "MULTI/1 SELECT/2 SREM/1026 SREM/458 @encoding/3 EXEC/1"),
        ("SPOP s 10", "SELECT/2 DEL/2"),
    ] {
        run(&mut live, line);
        let batch = live.take_journal().unwrap();
        assert_eq!(outline(&batch), format!("@clock/2 {records}"));
        replica.replay(&batch).unwrap();
        let [live, replica] = [&live, &replica].map(|engine| engine.cx.peek(b"s").and_then(|key| key.get::<Set>()));
        assert_eq!(live.map(|set| (set.len(), set.encoding())), replica.map(|set| (set.len(), set.encoding())));
        assert!(live.zip(replica).is_none_or(|(live, replica)| live.iter().all(|member| replica.contains(member))));
    }
}

#[test]
fn a_stored_result_does_not_depend_on_the_past_of_its_inputs() {
    let mut engine = engine();
    let long = "x".repeat(70);
    run(&mut engine, &format!("SADD young {long} a b c d e f\r\nSREM young {long}"));
    run(&mut engine, &format!("SADD old f e d c b a{0}\r\nSREM old{0}", numbers(300)));
    for command in ["SUNIONSTORE", "SINTERSTORE", "SDIFFSTORE"] {
        let [young, old] =
            ["young", "old"].map(|key| run(&mut engine, &format!("{command} out {key}\r\nSMEMBERS out")));
        assert!(young.starts_with(":6") && young == old, "{young} {old}");
    }
}

#[test]
fn a_sample_too_large_to_send_is_refused() {
    let mut engine = Engine::new(Options { data_limit: 1 << 20, ..Options::default() });
    run(&mut engine, &format!("SADD s {}", "x".repeat(1_000)));
    for count in [-i64::MAX, -(1 << 32), -1_000] {
        assert!(run(&mut engine, &format!("SRANDMEMBER s {count}")).starts_with("-ERR reply is larger"));
    }
}

#[test]
fn a_sample_is_distinct_and_even() {
    for (size, count) in [(40, 4), (40, 30), (600, 60), (600, 450)] {
        let (mut engine, mut picks) = (engine(), vec![0; size]);
        run(&mut engine, &format!("SADD s{}", numbers(size)));
        for _ in 0..100 * size / count {
            let reply = run(&mut engine, &format!("SRANDMEMBER s {count}"));
            let members: std::collections::BTreeSet<usize> = reply.lines().flat_map(str::parse).collect();
            assert_eq!(members.len(), count);
            members.into_iter().for_each(|member| picks[member] += 1);
        }
        assert!(picks.iter().all(|times| (55..145).contains(times)), "{count} of {size}: {picks:?}");
    }
}
