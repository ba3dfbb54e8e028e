//! Every error here comes from the real engine, so advice that no longer recognises one fails.

use super::*;
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::view::{Query, View};
use glasskey_protocol::{resp, words};
use std::sync::atomic::{AtomicU64, Ordering};

const DATA: &str = "SET text hello; SET price 2.5; SET top 9223372036854775807; HSET user:1 name ann; RPUSH list a b; \
    SADD set a; ZADD board 1 ann; XADD log 5-0 a b; XGROUP CREATE log team 0; GEOADD map 13 38 a 15 37 b; \
    ARSET array 0 a; BF.ADD bloom a";
/// Each case is the commands that lead to an error, what is said, and the lines offered.
const CASES: &str = include_str!("cases.txt");

struct Console {
    engine: Engine,
    client: ClientId,
    status: Status,
    commands: Vec<CommandDoc>,
    errors: Vec<String>,
}

impl Console {
    fn new() -> Self {
        static READINGS: AtomicU64 = AtomicU64::new(0);
        let stopwatch = || READINGS.fetch_add(1000, Ordering::Relaxed);
        let mut engine = Engine::new(Options { data_limit: 4 << 20, stopwatch, ..Options::default() });
        let View::Commands(commands) = engine.inspect(&Query::Commands, 1) else { panic!("another view") };
        let commands = crate::commands::Catalog::new(commands).all().to_vec();
        let client = engine.connect(Some("Console".into()));
        let mut console = Self { engine, client, status: Status::default(), commands, errors: Vec::new() };
        DATA.split("; ").for_each(|line| _ = console.run(line));
        console
    }

    /// Whether it failed, and the advice in English and in Chinese.
    fn run(&mut self, line: &str) -> (bool, [Vec<Advice>; 2]) {
        let (words, mut request) = (words::arguments(line.as_bytes()).unwrap(), Vec::new());
        resp::encode_command(&words, &mut request);
        self.engine.receive(self.client, &request, 1000);
        let (mut reply, mut before) = (Value::Nil, self.status.clone());
        self.engine.drain_output(|output| {
            reply = resp::parse(output.bytes).unwrap().map_or(Value::Nil, |(value, _)| value);
            self.status = output.status.unwrap();
        });
        before.failed_calls = self.status.failed_calls.clone();
        if let Value::Error(error) = &reply {
            self.errors.push(String::from_utf8_lossy(error).into());
        }
        let failed = reply.items().iter().chain([&reply]).any(|item| matches!(item, Value::Error(_)));
        let advise =
            |language| if failed { explain(&words, &reply, &before, &self.commands, language) } else { Vec::new() };
        (failed, [Language::English, Language::Chinese].map(advise))
    }
}

fn after(commands: &str) -> (Console, [Vec<Advice>; 2]) {
    let mut console = Console::new();
    let (failed, advice) = commands.split(" ⏎ ").map(|line| console.run(line)).last().unwrap();
    assert!(failed, "{commands} did not fail");
    (console, advice)
}

fn questions() -> impl Iterator<Item = &'static str> {
    CASES.lines().filter_map(|line| line.strip_prefix("> "))
}

#[test]
fn each_mistake_gets_its_advice() {
    let mut written = String::new();
    for commands in questions() {
        written += &format!("> {commands}\n");
        let (_, [english, chinese]) = after(commands);
        for (english, chinese) in english.iter().zip(&chinese) {
            written += &format!("{}\n", english.parts.join("`").trim_end());
            english.fixes.iter().for_each(|fix| written += &format!("  → {fix}\n"));
            assert_eq!((english.parts.len(), &english.fixes), (chinese.parts.len(), &chinese.fixes), "{commands}");
            assert!(english.parts.len() % 2 == 1 && !chinese.parts.concat().is_ascii(), "{commands}");
        }
    }
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/console/advice/cases.txt"), written).unwrap();
    }
    written.lines().zip(CASES.lines()).for_each(|(written, expected)| assert_eq!(written, expected));
    assert_eq!(written.len(), CASES.len());
}

#[test]
fn every_offered_line_works() {
    let mut broken = Vec::new();
    for commands in questions() {
        let (_, [advice, _]) = after(commands);
        for Advice { parts, fixes } in advice {
            // The console answers these itself.
            for fix in fixes.iter().filter(|fix| !fix.starts_with("HELP") && *fix != "CLEAR") {
                let (mut console, _) = after(commands);
                let (failed, _) = console.run(fix);
                // Putting a name right can bring a second mistake to light.
                let is_respelt = parts[0].starts_with("Did you mean") && console.errors[0].contains("unknown command");
                if failed && (!is_respelt || console.errors[1].contains("unknown command")) {
                    broken.push(format!("{commands} → {fix}"));
                }
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn every_phrase_name_and_setting_is_the_engines() {
    let errors = questions().flat_map(|commands| after(commands).0.errors).collect::<Vec<_>>().join("\n");
    // The first two are the host's, and its own tests hold them to their words.
    let phrases = rules::RULES[2..].iter().map(|(phrase, ..)| *phrase).chain(MISFITS);
    assert_eq!(phrases.filter(|phrase| !errors.contains(phrase)).collect::<Vec<_>>(), [""; 0]);
    let mut console = Console::new();
    for row in names::GUESSES.split(',') {
        for (at, word) in row.split(' ').enumerate() {
            let is_known = console.commands.iter().any(|doc| doc.name.eq_ignore_ascii_case(word))
                || ["HELP", "CLEAR"].contains(&word);
            assert_eq!(is_known, at == 0, "{word}");
        }
    }
    for setting in rules::SETTINGS.split(' ') {
        console.run(&format!("CONFIG SET {setting} x"));
        assert!(!console.errors.concat().contains("Unknown option"), "{setting}");
    }
}

#[test]
fn no_command_with_any_arguments_makes_advice_panic() {
    let words = ["text", "board", "log", "0", "2", "-1", "1.5", "NX", "FIELDS", "*", "\"\"", "\"\\xff;\"", "键`$1"];
    let (mut console, mut seed) = (Console::new(), 7_usize);
    let is_data = |doc: &&CommandDoc| !["server", "connection", "pubsub", "transactions"].contains(&doc.group.as_str());
    let names: Vec<_> = console.commands.iter().filter(is_data).map(|doc| doc.name.replace('|', " ")).collect();
    let mut advised = 0;
    for (name, count) in names.iter().flat_map(|name| (0..7).map(move |count| (name, count))) {
        let mut line = name.clone();
        for _ in 0..count {
            seed = (seed * 75 + 74) % 65_537;
            line = line + " " + words[seed % words.len()];
        }
        advised += console.run(&line).1[0].len();
        if console.status.blocked {
            console = Console::new();
        }
    }
    assert!(advised > names.len() * 4);
}
