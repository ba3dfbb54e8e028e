//! The files in `web/ui/reference/` against the command table and the real server. `SHOW=1` prints each example
//! with its replies.

use glasskey_engine::table;
use glasskey_protocol::format::Escapes;
use glasskey_protocol::reference::{Step, examples, phrases, steps};
use glasskey_protocol::resp::Value;
use glasskey_protocol::words;
use glasskey_tests::harness::{Arrivals, Session, Target, script};
use std::collections::BTreeSet;
use std::{env, fs};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/ui/reference");

fn is_chinese(text: &str) -> bool {
    text.chars().any(|character| ('一'..='鿿').contains(&character))
}

/// Fails unless `found` has each of `wanted` once, and nothing else.
fn assert_covers(found: &[String], wanted: &BTreeSet<String>) {
    let distinct: BTreeSet<_> = found.iter().cloned().collect();
    let (missing, stale): (Vec<_>, Vec<_>) =
        (wanted.difference(&distinct).collect(), distinct.difference(wanted).collect());
    assert!(missing.is_empty() && stale.is_empty(), "missing: {missing:#?}\nnot in the table: {stale:#?}");
    assert_eq!(found.len(), distinct.len(), "something is there twice");
}

#[test]
fn the_chinese_covers_the_table_and_nothing_else() {
    let file = fs::read_to_string(format!("{FOLDER}/zh-Hans.txt")).unwrap();
    let is_prose = |text: &&str| text.split(' ').any(|word| word.starts_with(char::is_lowercase) && word != "log");
    let notes = table::rows().iter().flat_map(|row| [row.complexity, row.replaced.map_or("", |(_, by)| by)]);
    let wanted = notes.filter(is_prose).chain(table::rows().iter().map(|row| row.name));
    let found: Vec<_> = phrases(&file).map(|(key, _)| key.to_owned()).collect();
    assert_covers(&found, &wanted.map(String::from).collect());
    for (key, text) in phrases(&file) {
        assert!(is_chinese(text), "{key}");
    }
}

/// The group that each example is filed under, its command's name, and its text.
fn all_examples() -> Vec<(String, String, String)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(format!("{FOLDER}/examples")).unwrap() {
        let path = entry.unwrap().path();
        let (group, file) = (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        all.extend(examples(&file).map(|(name, text)| (group.into(), name.into(), text.into())));
    }
    all.sort();
    all
}

#[test]
fn every_command_has_an_example_that_uses_it() {
    let all = all_examples();
    let found: Vec<_> = all.iter().map(|(group, name, _)| format!("{group}/{name}")).collect();
    assert_covers(&found, &table::rows().iter().map(|row| format!("{}/{}", row.group.name, row.name)).collect());
    for (_, name, text) in &all {
        let (mut uses, mut fails, mut explains) = (false, false, false);
        for step in steps(text) {
            match step {
                Step::Note { chinese, .. } => {
                    assert!(is_chinese(chinese), "{name} has a note without Chinese");
                    explains = true;
                }
                Step::Command { marks, line, .. } => {
                    uses |= format!("{line} ").to_lowercase().starts_with(&format!("{} ", name.replace('|', " ")));
                    fails |= marks.contains('!');
                }
                Step::Wait(_) => {}
            }
        }
        assert!(uses, "the example of {name} does not use it");
        assert!(explains || !fails, "the example of {name} has an error, and no note to say why");
    }
}

/// What has reached each client after a command.
fn play(session: &mut Session, client: usize, args: &[Vec<u8>], due: [usize; 2]) -> [Arrivals; 2] {
    session.send(&client.to_string(), args);
    [0, 1].map(|client| session.expect(&client.to_string(), due[client]))
}

/// Plays an example on an empty engine, and on an empty Redis if that has the command.
fn check(name: &str, text: &str) -> Result<(), String> {
    let mut ours = Target::Native.start();
    let is_module = table::rows().iter().any(|row| row.name == name && row.is(table::flags::MODULE));
    let mut redis = (!is_module).then(|| Target::Redis.start());
    for step in steps(text) {
        if let Step::Wait(time) = step {
            ours.wait(time);
            redis.iter_mut().for_each(|redis| redis.wait(time));
        }
        let Step::Command { client, marks, line } = step else { continue };
        let args = words::arguments(line.as_bytes()).map_err(|error| format!("{line}: {error:?}"))?;
        let print = |arrivals: &[Arrivals; 2]| {
            let heard = arrivals.iter().filter(|arrivals| !arrivals.is_empty());
            heard.flat_map(|arrivals| arrivals.print(&args, Escapes::Readable)).collect::<Vec<_>>()
        };
        let got = play(&mut ours, client, &args, [0, 0]);
        if env::var_os("SHOW").is_some() {
            println!("{name}> {line}\n{}", print(&got).join("\n"));
        }
        let mut all = vec![got.clone()];
        if let Some(redis) = redis.as_mut().filter(|_| !marks.contains('*')) {
            all.push(play(redis, client, &args, got.each_ref().map(|arrivals| arrivals.values.len())));
        }
        for arrivals in &mut all {
            let mut values = arrivals.iter().flat_map(|arrivals| &arrivals.values);
            if values.any(|value| matches!(value, Value::Error(_))) != marks.contains('!') {
                return Err(format!("{line} is marked {marks:?}, and gave {:?}", print(arrivals)));
            }
            if let [Value::Array(items)] = &mut arrivals[client].values[..]
                && marks.contains('%')
            {
                items.sort_by(|a, b| a.bytes().cmp(&b.bytes()));
            }
        }
        if let [ours, real] = &all[..]
            && !marks.contains('~')
            && ours != real
        {
            let real = print(real);
            return Err(format!(
                "{line}\n{}",
                script::diff(&real.iter().map(|line| &line[..]).collect::<Vec<_>>(), &print(ours))
            ));
        }
    }
    let is_blocked = !ours.clients().is_empty() && ours.info("blocked_clients") != "0";
    if is_blocked { Err("a client is left waiting".into()) } else { Ok(()) }
}

#[test]
fn every_example_runs_as_on_redis() {
    let failure = |(_, name, text): &(_, String, String)| {
        let outcome = std::panic::catch_unwind(|| check(name, text)).unwrap_or(Err("panicked; see above".into()));
        outcome.err().map(|failure| format!("{name}: {failure}"))
    };
    let failures: Vec<_> = all_examples().iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "- Redis, + ours\n\n{}", failures.join("\n"));
}
