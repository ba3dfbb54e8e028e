//! Plays a case on our engine alone, and checks that what it saves rebuilds the same data.

use super::Failure;
use super::duel::{LAPSE_MS, describe, read};
use super::generate::{Command, Step, command};
use super::subjects::all_keys;
use super::{leeway, scripted};
use crate::harness::{Native, Session};
use glasskey_engine::{Batch, Engine, Options};
use glasskey_protocol::format::{self, Options as Printing};
use glasskey_protocol::resp::Value;
use glasskey_protocol::words::join;

/// Checking after every step would be quadratic; checking only at the end would miss what was overwritten.
const STEPS_PER_CHECK: usize = 24;
/// Shorter than any TTL in a case, but for those meant to lapse.
const TIME_AWAY_MS: i64 = 60_000;

pub fn play(steps: &[Step], log: &mut String) -> Result<(), Box<Failure>> {
    let native = Native::new(Options { journal: true, ..Options::default() });
    let (engine, start) = (native.engine.clone(), native.now);
    let mut session = Session::new(Box::new(native));
    let mut journal: Vec<Batch> = Vec::new();
    let mut blocked = Vec::new();
    session.call("probe", &command("CONFIG SET appendonly yes"));
    for steps in steps.chunks(STEPS_PER_CHECK) {
        // A snapshot is written a key at a time while the commands go on.
        let (mut slices, begun_at) = (Vec::new(), journal.len());
        engine.borrow_mut().begin_snapshot();
        for step in steps {
            let (client, args) = match step {
                Step::Send(client, args) => (*client, args),
                Step::Lapse(args) => ("clock", args),
            };
            if blocked.extract_if(.., |name| *name == client).count() > 0 {
                *log += &format!("@close {client}\n");
                session.close(client);
            }
            let args = &scripted::wrap(client, args);
            *log += &format!("{client}> {}\n", join(args));
            session.send(client, args);
            blocked.extend(session.receive(client).is_empty().then_some(client));
            if let Step::Lapse(_) = step {
                *log += &format!("@wait {LAPSE_MS}\n");
                session.wait(LAPSE_MS);
            }
            journal.extend(engine.borrow_mut().take_journal());
            slices.extend(engine.borrow_mut().next_slice(1).map(|slice| slice.bytes));
        }
        let finish = || std::iter::from_fn(|| engine.borrow_mut().next_slice(1 << 16).map(|slice| slice.bytes));
        slices.extend(finish());
        engine.borrow_mut().begin_snapshot();
        let whole: Vec<_> = finish().collect();
        for (means, slices, batches) in [
            ("replaying the journal", &[][..], &journal[..]),
            ("loading a snapshot", &whole, &[]),
            ("loading a snapshot taken between commands", &slices, &journal[begun_at..]),
        ] {
            let rebuild = |engine: &mut Engine| {
                slices.iter().try_for_each(|slice| engine.load_slice(slice))?;
                batches.iter().try_for_each(|batch| engine.replay(batch))
            };
            compare(means, &mut session, start, &rebuild, log)?;
        }
        journal.extend(engine.borrow_mut().take_journal());
    }
    blocked.into_iter().for_each(|client| session.close(client));
    // As in Redis, the AOF misses the zeros that a failed BITFIELD adds.
    let is_padded = journal.iter().any(|batch| batch.bytes.windows(4).any(|word| word == b"@pad"));
    for means in ["DEBUG LOADAOF", "DEBUG RELOAD"].into_iter().skip(is_padded.into()) {
        reload(means, &mut session, log)?;
        journal.extend(engine.borrow_mut().take_journal());
        let rebuild = |engine: &mut Engine| journal.iter().try_for_each(|batch| engine.replay(batch));
        compare(&format!("replaying the journal after {means}"), &mut session, start, &rebuild, log)?;
        journal.extend(engine.borrow_mut().take_journal());
    }
    Ok(())
}

fn reload(means: &str, session: &mut Session, log: &mut String) -> Result<(), Box<Failure>> {
    *log += &format!("probe> {means}\n");
    let [before, reply, after] =
        ["DEBUG DIGEST", means, "DEBUG DIGEST"].map(|line| session.call("probe", &command(line)));
    if before == after && reply.bytes() == Some(b"OK") {
        return Ok(());
    }
    let (title, detail) = (format!("{means} changes the data"), format::plain(&reply, Printing::default()));
    Err(Box::new(Failure { title, detail, transcript: log.clone() }))
}

fn compare(
    means: &str,
    original: &mut Session,
    start: i64,
    rebuild: &dyn Fn(&mut Engine) -> Result<(), glasskey_engine::Error>,
    log: &str,
) -> Result<(), Box<Failure>> {
    let fail =
        |what: &str, detail| Box::new(Failure { title: format!("{means} {what}"), detail, transcript: log.into() });
    let mut native = Native::new(Options { seed: 99, ..Options::default() });
    native.now = start + TIME_AWAY_MS;
    native.engine.borrow_mut().tick(native.now);
    rebuild(&mut native.engine.borrow_mut())
        .map_err(|error| fail("fails", String::from_utf8_lossy(error.text()).into()))?;
    let mut copy = Session::new(Box::new(native));
    let mut ask = |args: &Command, scrambled: bool| {
        let [before, after] = [original.call("probe", args), copy.call("probe", args)];
        let is_exact = !matches!(leeway::of(args, scrambled), leeway::Leeway::Order(_) | leeway::Leeway::Deliveries);
        if before == after || !is_exact && leeway::of(args, scrambled).allows(&before, &after) {
            return Ok(before);
        }
        let [before, after] = [before, after].map(|value| format::plain(&value, Printing::default()));
        Err(fail(
            &format!("changes {}", leeway::name(args)),
            format!("{}\nbefore:\n{before}\nafter:\n{after}", join(args)),
        ))
    };
    for database in ["SELECT 0", "SELECT 1"] {
        ask(&command(database), false)?;
        for key in all_keys() {
            let described = describe(&[key]).iter().map(|args| ask(args, false)).collect::<Result<Vec<_>, _>>()?;
            // Even a small set can inherit the order of a hash table that it was computed from.
            let is_derived = log.contains("STORE ") && described[0].bytes() == Some(b"set");
            let scrambled = is_derived || described.contains(&Value::Bulk(b"hashtable".into()));
            // As in Redis, loading an array lays out its slices afresh.
            let reads = read(&[key], &described);
            reads
                .iter()
                .filter(|args| leeway::name(args) != "arinfo")
                .try_for_each(|args| ask(args, scrambled).map(drop))?;
        }
    }
    Ok(())
}
