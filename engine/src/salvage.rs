//! Loading what is sound of a damaged snapshot and journal, and working out which keys that leaves lost or in doubt.

use crate::error::Result;
use crate::resp::{Args, Parsed, Parser, int_arg_in};
use crate::settings::Settings;
use crate::snapshot::{self, Loading};
use crate::table::flags::{OW, RM, RO};
use crate::{Ctx, DATABASES, Engine, NameMap, table};
use glasskey_protocol::damage::{Damage, Keys};
use glasskey_protocol::later;
use glasskey_protocol::view::Excerpt;

/// How many of a database's keys a report names.
const NAMED: usize = 100;
/// Damaged bytes may ask for any amount of memory.
const SCRATCH_LIMIT: usize = 32 << 20;

#[derive(Default)]
struct Ledger {
    /// How many of the snapshot's keys are lost; none if that cannot be known.
    lost: Option<usize>,
    lost_names: NameMap<()>,
    /// The keys that the journal has changed, and whether from a value that may have been lost.
    changed: NameMap<bool>,
    /// The keys named by writes that were not applied.
    skipped: NameMap<()>,
}

#[derive(Default)]
pub struct Salvage {
    dbs: [Ledger; DATABASES],
    skipped_commands: NameMap<()>,
}

fn database(word: Option<&[u8]>) -> Option<usize> {
    int_arg_in(word?, 0..=DATABASES as i64 - 1).ok().map(|db| db as usize)
}

/// The keys of a journal record, each with its flags.
fn keys_of<'a>(words: &Args<'a>) -> Vec<(&'a [u8], u32)> {
    match (words.get(0), table::resolve(words)) {
        (Some(b"@pad"), _) => words.get(1).map(|key| (key, 0)).into_iter().collect(),
        (_, Ok(row)) if row.accepts(words.len()) => row.find_keys(words.clone()),
        _ => Vec::new(),
    }
}

/// Visits a batch's records as far as they parse, and returns its last time.
pub fn survey(mut batch: &[u8], visit: &mut dyn FnMut(usize, &Args<'_>)) -> Option<i64> {
    let (mut parser, mut db, mut time) = (Parser::default(), 0, None);
    while let Ok(Parsed::Command(words, len)) = parser.parse(batch, u32::MAX.into()) {
        match words.get(0).unwrap_or_default() {
            b"@clock" => time = words.get(1).and_then(|word| int_arg_in(word, 0..=i64::MAX).ok()),
            b"SELECT" => db = database(words.get(1)).unwrap_or(db),
            b"MULTI" | b"EXEC" | b"@exactly" | b"@resume" | b"@encoding" | b"@anchor" => {}
            _ => visit(db, &words),
        }
        batch = &batch[len..];
    }
    time
}

/// Whether a database has fewer keys than the slices that were loaded say.
pub fn lacks_keys(engine: &Engine) -> bool {
    let expected = |db| engine.cx.keyspace.expected_keys(db).unwrap_or(0);
    engine.key_counts().iter().enumerate().any(|(db, &keys)| keys < expected(db))
}

impl Salvage {
    /// Notes the names that can still be read in a slice that did not load.
    pub fn read_names(&mut self, engine: &Engine, slice: &[u8]) {
        let mut scratch = Ctx::new(Settings::new(0, SCRATCH_LIMIT), engine.cx.stopwatch);
        let (mut reader, mut loading) =
            (snapshot::reader(slice.get(1..).unwrap_or_default()), Loading::foreign(slice.len(), 0));
        loading.names = Some(Vec::new());
        while !reader.is_empty() && later(|| scratch.load_record(&mut reader, &mut loading).is_ok()) {}
        for (db, name) in loading.names.into_iter().flatten() {
            self.dbs[db].lost_names.insert(name, ());
        }
    }

    /// Ends a snapshot that had flaws. Without its `counts` of keys, only a database with a sound slice can be counted.
    pub fn count_lost(&mut self, engine: &Engine, counts: Option<&[u64; DATABASES]>) {
        for (db, ledger) in self.dbs.iter_mut().enumerate() {
            let keyspace = &engine.cx.keyspace;
            let expected = counts.map(|counts| counts[db]).or(keyspace.expected_keys(db));
            ledger.lost = expected.map(|expected| expected.saturating_sub(keyspace.keys(db).len() as u64) as usize);
            ledger.lost_names.retain(|name, ()| keyspace.keys(db).get(name).is_none());
        }
    }

    /// Replays a batch over such a snapshot. A record that fails for want of a lost key is passed over.
    pub fn replay(&mut self, engine: &mut Engine, batch: &[u8]) -> Result<()> {
        engine.cx.replay_with(batch, &mut |cx, words, out| {
            let (db, keys) = (cx.db, keys_of(&words));
            let name = table::resolve(&words).map_or("", |row| row.name);
            let ledger = &self.dbs[db];
            let unsure = |key: &[u8]| match ledger.changed.get(key) {
                Some(&doubted) => doubted,
                None => ledger.lost != Some(0) && cx.keyspace.keys(db).get(key).is_none(),
            };
            // SORT reads keys that it does not name.
            let doubted = (name == "sort" && ledger.lost != Some(0))
                || keys.iter().any(|&(key, flags)| flags & (OW | RM) == 0 && unsure(key));
            cx.replay_record(words.clone(), out).or_else(|error| if doubted { Ok(()) } else { Err(error) })?;
            self.follow(name, db, &words, &keys, doubted);
            Ok(())
        })
    }

    fn follow(&mut self, name: &str, db: usize, words: &Args<'_>, keys: &[(&[u8], u32)], doubted: bool) {
        let emptied = || Ledger { lost: Some(0), ..Ledger::default() };
        let mut target = db;
        match name {
            "flushall" => self.dbs.fill_with(emptied),
            "flushdb" => self.dbs[db] = emptied(),
            "swapdb" => self.dbs.swap(database(words.get(1)).unwrap_or(db), database(words.get(2)).unwrap_or(db)),
            "move" => target = database(words.get(2)).unwrap_or(db),
            "copy" => {
                let option = words.clone().skip(3).position(|word| word.eq_ignore_ascii_case(b"db"));
                target = option.and_then(|at| database(words.get(at + 4))).unwrap_or(db);
            }
            _ => {}
        }
        for (key, _) in keys.iter().filter(|(_, flags)| flags & RO == 0) {
            self.dbs[target].changed.insert((*key).into(), doubted);
        }
    }

    /// Notes what a batch that is not applied would have changed.
    pub fn skip(&mut self, batch: &[u8]) {
        survey(batch, &mut |db, words| {
            let keys = keys_of(words);
            self.dbs[db]
                .skipped
                .extend(keys.iter().filter(|(_, flags)| flags & RO == 0).map(|(key, _)| ((*key).into(), ())));
            let name = match words.get(0) {
                Some(b"@user" | b"@deluser") => Some("acl"),
                Some(b"@defaults") => Some("config|set"),
                _ => table::resolve(words).ok().map(|row| row.name).filter(|_| keys.is_empty()),
            };
            self.skipped_commands.extend(name.map(|name| (name.as_bytes().into(), ())));
        });
    }

    /// Fills in the keys of a report. The snapshot's are counted only if it had flaws.
    pub fn report(&self, damage: &mut Damage, snapshot_flawed: bool) {
        for (db, ledger) in self.dbs.iter().enumerate() {
            let list = |lists: &mut Vec<Keys>, count: usize, names: &mut dyn Iterator<Item = &[u8]>| {
                let names = names.take(NAMED.min(count)).map(|name| Excerpt::cut(name, 128)).collect();
                lists.extend((count > 0).then_some(Keys { db: db as u32, count: count as u32, names }));
            };
            if snapshot_flawed {
                let lost = ledger.lost.unwrap_or(ledger.lost_names.len());
                list(&mut damage.lost, lost, &mut ledger.lost_names.keys().map(|name| &**name));
                damage.uncounted |= ledger.lost.is_none();
            }
            let mut doubted = ledger.changed.iter().filter(|(_, doubted)| **doubted).map(|(name, _)| &**name);
            list(&mut damage.incomplete, doubted.clone().count(), &mut doubted);
            if let Some(cut) = &mut damage.cut {
                list(&mut cut.keys, ledger.skipped.len(), &mut ledger.skipped.keys().map(|name| &**name));
            }
        }
        if let Some(cut) = &mut damage.cut {
            let shown = |name: &[u8]| String::from_utf8_lossy(&name.to_ascii_uppercase()).replace('|', " ");
            cut.commands = self.skipped_commands.keys().map(|name| shown(name)).collect();
        }
    }
}
