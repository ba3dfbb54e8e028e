//! Stores that are damaged, or newer than we are.

use super::fixtures::{FIXTURES, from_fixture};
use super::simulation::contents;
use super::*;
use crate::store::chunk;
use glasskey_protocol::damage::{Damage, Harm, Keys, Part};
use xxhash_rust::xxh32::xxh32;

/// Opens a store and tries to change it, which must leave it as it is.
fn opened(browser: &Browser) -> Tab {
    let before = (browser.chunks.borrow().clone(), browser.epoch.get());
    let mut tab = browser.open();
    for line in ["SET k v", "DEL key:0", "FLUSHALL", "CONFIG SET maxmemory 1", "EVAL \"redis.call('FLUSHALL')\" 0"] {
        assert!(tab.run(line).starts_with("-ERR"), "{line}");
    }
    tab.wait();
    assert!((browser.chunks.borrow().clone(), browser.epoch.get()) == before);
    tab
}

fn report(tab: &Tab) -> Damage {
    let Some(Storage::Damaged { damage, .. }) = tab.storage() else { panic!("{:?}", tab.storage()) };
    (**damage).clone()
}

fn names(lists: &[Keys]) -> Vec<String> {
    let named =
        |keys: &Keys| keys.names.iter().map(|name| String::from_utf8_lossy(&name.bytes).into()).collect::<Vec<_>>();
    lists.iter().flat_map(named).collect()
}

fn keys_in(browser: &Browser, range: std::ops::Range<Key>) -> Vec<Key> {
    browser.chunks.borrow().range(range).map(|(key, _)| *key).collect()
}

/// Changes a chunk and mends its checksum.
fn forge(browser: &Browser, key: Key, change: impl FnOnce(&mut Vec<u8>)) {
    let mut chunks = browser.chunks.borrow_mut();
    let chunk = chunks.get_mut(&key).unwrap();
    chunk.truncate(chunk.len() - 4);
    change(chunk);
    chunk.extend(xxh32(chunk, 0).to_le_bytes());
}

/// A snapshot of 40 keys in several slices, and a journal of these lines, a second apart.
fn store(lines: &[&str]) -> Browser {
    let mut tab = Browser::new().open();
    (0..40).for_each(|n| _ = tab.run(&format!("SET key:{n} {}", "x".repeat(100))));
    tab.workspace.checkpoint(Event::Changed, |_| Event::Ended);
    tab.poll();
    for line in lines {
        tab.settle();
        tab.pass(1_000);
        tab.send(line);
    }
    tab.settle();
    tab.browser
}

/// Loses, cuts short or garbles any chunk. That is either reported, or does no harm.
pub fn tear_and_check(browser: &Browser, random: &mut Random) {
    let sound = browser.copy().open().run(&contents());
    let keys: Vec<_> = keys_in(browser, 0..JOURNAL.end).into_iter().filter(|key| !RESERVE.contains(key)).collect();
    let Some(&key) = keys.get(random.below(keys.len())) else { return };
    let mut chunk = browser.chunks.borrow_mut().remove(&key).unwrap();
    let (how, at) = (random.below(3), random.below(chunk.len()));
    chunk[at] ^= 1 << random.below(8);
    chunk.truncate(if how == 0 { at } else { usize::MAX });
    browser.chunks.borrow_mut().extend((how < 2).then_some((key, chunk)));
    let mut tab = browser.copy().open();
    if !matches!(tab.storage(), Some(Storage::Damaged { .. })) {
        return assert_eq!(tab.run(&contents()), sound);
    }
    let mut tab = opened(browser);
    let damage = report(&tab);
    assert!(damage.flaws.iter().any(|flaw| (flaw.first..=flaw.last).contains(&(key as f64))), "{damage:?}");
    assert_eq!(damage.flaws.len(), 1, "{damage:?}");
    if key < SNAPSHOTS.start {
        assert_eq!(tab.run(&contents()), sound);
    } else if key >= JOURNAL.start {
        assert_eq!(tab.run("GET left"), tab.run("GET right"), "a transaction or script is half applied");
    }
}

#[test]
fn every_chunk_that_is_lost_or_garbled_is_named() {
    let sound = store(&["SET a 1", "SET b 2"]);
    for key in keys_in(&sound, 0..JOURNAL.end).into_iter().filter(|key| !RESERVE.contains(key)) {
        for lose in [false, true].into_iter().filter(|&lose| !(lose && key == TIP)) {
            let browser = sound.copy();
            browser.chunks.borrow_mut().get_mut(&key).unwrap()[12] ^= 1;
            browser.chunks.borrow_mut().retain(|own, _| !(lose && *own == key));
            let mut tab = opened(&browser);
            let damage = report(&tab);
            assert_eq!(damage.cause(), format!("chunk {key:#x} is {}", if lose { "missing" } else { "damaged" }));
            let lost: u32 = damage.lost.iter().map(|keys| keys.count).sum();
            let skipped = damage.cut.map_or(0, |cut| cut.writes);
            assert_eq!(tab.run("DBSIZE"), format!(":{}", 42 - lost - skipped), "{key:#x}");
            assert_eq!(damage.settings_lost, key == keys_in(&sound, SNAPSHOTS)[0]);
        }
    }
}

#[test]
fn a_garbled_slice_gives_up_its_names_and_its_bytes() {
    let browser = store(&[]);
    let key = keys_in(&browser, SNAPSHOTS)[2];
    let garbled = {
        let mut chunks = browser.chunks.borrow_mut();
        chunks.get_mut(&key).unwrap()[60] ^= 1;
        chunks[&key].clone()
    };
    let mut tab = opened(&browser);
    let mut lost = names(&report(&tab).lost);
    let mut absent: Vec<_> = (0..40).map(|n| format!("key:{n}")).collect();
    absent.retain(|name| tab.run(&format!("EXISTS {name}")) == ":0");
    lost.sort();
    absent.sort();
    assert!(!lost.is_empty() && lost == absent);
    tab.request(Request::Inspect { id: 1, query: Query::Remains });
    let remains = [&key.to_le_bytes()[..], &(garbled.len() as u32).to_le_bytes(), &garbled].concat();
    assert!(tab.events.contains(&Event::View { id: 1, view: View::Remains(remains.into()) }));
}

#[test]
fn keys_built_on_lost_ones_are_in_doubt() {
    let without_slice = |browser: Browser| {
        let key = keys_in(&browser, SNAPSHOTS)[2];
        browser.chunks.borrow_mut().remove(&key);
        opened(&browser)
    };
    let mut tab = without_slice(store(&[]));
    let (gone, kept): (Vec<_>, Vec<_>) =
        (0..40).map(|n| format!("key:{n}")).partition(|key| tab.run(&format!("EXISTS {key}")) == ":0");
    let lines = format!(
        "APPEND {} y\nRENAME {} moved\nSET {} new\nAPPEND {2} er\nAPPEND {} y\nBITOP OR derived {0}",
        gone[0], gone[1], gone[2], kept[0]
    );
    let mut tab = without_slice(store(&[&lines]));
    assert_eq!(names(&report(&tab).incomplete), [&gone[0], &gone[1], "moved", "derived"]);
    assert_eq!(tab.run(&format!("GET {}\nSTRLEN {}", gone[2], kept[0])), "$5 newer :101");
}

#[test]
fn the_journal_is_applied_up_to_its_first_flaw_and_no_batch_by_half() {
    for garble in [true, false] {
        let browser = store(&["SET a 1", "MULTI\nSET b 1\nINCR c\nEXEC", "SELECT 2\nSET d 1\nFLUSHDB"]);
        let key = keys_in(&browser, JOURNAL)[1];
        if garble {
            *browser.chunks.borrow_mut().get_mut(&key).unwrap().last_mut().unwrap() ^= 1;
        } else {
            forge(&browser, key, |chunk| *chunk.iter_mut().rfind(|byte| **byte == b'R').unwrap() = b'?');
        }
        let applied_until = Some(browser.now.get() as f64 - 2_000.0);
        let mut tab = opened(&browser);
        assert_eq!(tab.run("MGET a b c"), "*3 $1 1 $-1 $-1");
        let Damage { flaws, cut: Some(cut), .. } = report(&tab) else { panic!("the journal is whole") };
        assert_eq!((flaws[0].part, flaws[0].harm == Harm::Garbled), (Part::Journal, garble));
        assert_eq!((cut.applied_until, cut.writes, cut.commands), (applied_until, 3, vec!["FLUSHDB".into()]));
        assert_eq!(names(&cut.keys), if garble { &["b", "c", "d"][..] } else { &["b", "d"] });
    }
}

#[test]
fn a_slice_that_does_not_load_costs_only_its_own_keys() {
    let browser = store(&["SET a 1"]);
    let (key, mut put) = (keys_in(&browser, SNAPSHOTS)[1], Vec::new());
    chunk::write(&mut put, &mut { key }, &[], &[1, 99]);
    browser.chunks.borrow_mut().extend(put);
    let mut tab = opened(&browser);
    let damage = report(&tab);
    assert_eq!(damage.cause(), format!("chunk {key:#x} is unusable (damaged snapshot: unknown record)"));
    assert_eq!(tab.run("DBSIZE"), format!(":{}", 41 - damage.lost[0].count));
}

#[test]
fn a_damaged_store_in_the_first_format_opens_too() {
    let sound = from_fixture(FIXTURES[0]);
    for key in keys_in(&sound, 0..JOURNAL.end) {
        let browser = sound.copy();
        browser.chunks.borrow_mut().get_mut(&key).unwrap()[12] ^= 1;
        let mut tab = opened(&browser);
        assert_eq!(report(&tab).cause(), format!("chunk {key:#x} is damaged"));
        assert_ne!(tab.run("DBSIZE"), ":0");
    }
}

#[test]
fn a_newer_store_is_refused_and_left_as_it_is() {
    let sound = store(&["SET a 1"]);
    let (slice, batch) = (keys_in(&sound, SNAPSHOTS)[0], keys_in(&sound, JOURNAL)[0]);
    for (key, at, sign) in [(HEAD, 0, "chunks have"), (batch, 0, "chunks have"), (slice, 10, "snapshot has")] {
        let browser = sound.copy();
        forge(&browser, key, |chunk| chunk[at] = 9);
        let reason = format!("it was saved by a newer Glasskey (its {sign} format 9)");
        let mut tab = opened(&browser);
        assert_eq!(tab.run("GET a"), format!("-ERR the workspace could not be opened: {reason}"));
        assert_eq!(tab.storage(), Some(&Storage::Newer { reason }));
    }
}
