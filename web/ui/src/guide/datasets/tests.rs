//! Every set and every generated kind, run on the real engine.

use super::dialog::SETS;
use super::generator::{KINDS, Mistake};
use super::named::{self, DataSet};
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::repeat::{self, Dice, Template};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::words;

const NOW: u64 = 1_800_000_000_000;

struct Server(Engine, ClientId);

impl Server {
    fn new() -> Self {
        let mut engine = Engine::new(Options::default());
        let client = engine.connect(None);
        Self(engine, client)
    }

    fn send(&mut self, args: &[Vec<u8>]) -> Value {
        let (mut request, mut reply) = (Vec::new(), Value::Nil);
        resp::encode_command(args, &mut request);
        self.0.receive(self.1, &request, NOW as _);
        self.0.drain_output(|output| reply = resp::parse(output.bytes).unwrap().unwrap().0);
        assert!(!matches!(reply, Value::Error(_)), "{}: {reply:?}", words::join(args));
        reply
    }

    fn run(&mut self, line: &str) -> Value {
        self.send(&words::arguments(line.as_bytes()).unwrap())
    }
}

fn set(name: &str) -> DataSet {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/datasets")).unwrap();
    let joined: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    named::find(&joined, name).unwrap()
}

#[test]
fn every_set_makes_just_its_keys_and_answers_its_suggestions() {
    let (mut server, mut made) = (Server::new(), 0);
    for DataSet { keys, suggestions } in SETS.map(|named| set(named.name)) {
        assert!(keys.len() >= 36 && (3..=4).contains(&suggestions.len()));
        assert!(keys.iter().any(|(_, lines)| !lines.is_ascii()));
        for (key, lines) in keys {
            lines.lines().for_each(|line| _ = server.run(line));
            made += 1;
            let found = [server.run(&format!("EXISTS {key}")), server.run("DBSIZE")];
            assert_eq!(found, [Value::Integer(1), Value::Integer(made)], "{key}");
        }
        for suggestion in suggestions {
            let reply = server.run(&suggestion.line);
            let is_telling = |value: &Value| ![Value::Nil, Value::Integer(0), Value::Array(Vec::new())].contains(value);
            assert!(is_telling(&reply) && reply.items().iter().all(is_telling), "{}: {reply:?}", suggestion.line);
            let flags = server.run(&format!("COMMAND INFO {}", suggestion.line.split(' ').next().unwrap()));
            assert!(
                flags.items()[0].items()[2].items().contains(&Value::Status("readonly".into())),
                "{}",
                suggestion.line
            );
        }
    }
}

#[test]
fn the_season_is_the_sum_of_its_weeks() {
    let mut server = Server::new();
    set("game").keys.iter().flat_map(|(_, lines)| lines.lines()).for_each(|line| _ = server.run(line));
    assert_eq!(
        server.run("ZUNION 2 game:week:1 game:week:2 WITHSCORES"),
        server.run("ZRANGE game:season 0 -1 WITHSCORES")
    );
}

#[test]
fn every_kind_is_generated_at_the_size_asked_for() {
    let measures =
        ["DBSIZE", "HLEN 键", "LLEN 键", "SCARD 键", "ZCARD 键", "XLEN 键", "ZCARD 键", "BITCOUNT 键", "PFCOUNT 键"];
    for (kind, measure) in KINDS.iter().zip(measures) {
        let (mut server, mut dice, mut args) = (Server::new(), Dice::default(), Vec::new());
        let line = kind.line(" 键 ", "1,000").unwrap();
        let repeat = repeat::split(&line).unwrap();
        for i in 1..=repeat.count.unwrap() {
            Template::new(repeat.command).unwrap().fill(i, NOW, &mut || dice.roll(NOW), &mut args);
            server.send(&args);
        }
        let expected = match measure {
            "BITCOUNT 键" => 430..=570,
            "PFCOUNT 键" => 970..=1030,
            _ => 1000..=1000,
        };
        assert!(matches!(server.run(measure), Value::Integer(size) if expected.contains(&size)), "{line}");
    }
}

#[test]
fn a_name_or_size_that_would_mean_something_else_is_refused() {
    for key in ["", "a b", "a\"", "a{i}", "a\u{3000}b", "a\u{200b}", "a\nFLUSHALL"] {
        assert_eq!(KINDS[1].line(key, "1"), Err(Mistake::Key), "{key}");
    }
    for size in ["", "0", "-1", "1.5", "1,5", "1e6", "9223372036854775808"] {
        assert_eq!(KINDS[1].line("k", size), Err(Mistake::Size), "{size}");
    }
}
