use super::*;
use crate::types::Entry;
use std::collections::{BTreeMap, BTreeSet};

fn set(dict: &mut Dict<Entry>, key: &[u8], value: &[u8]) {
    let entry = Entry::new((), key, &[value]);
    match dict.find(key) {
        Ok(place) => drop(dict.replace(place, entry)),
        Err(vacancy) => _ = dict.insert(vacancy, entry),
    }
}

#[test]
fn agrees_with_a_map_while_growing_and_shrinking() {
    let mut random = Random::new(1);
    let (mut dict, mut model) = (Dict::default(), BTreeMap::new());
    for step in 0..40_000 {
        let key = random.below(3_000).to_string().into_bytes();
        if step % 20_000 < 5_000 {
            let value = vec![step as u8; random.below(300)];
            set(&mut dict, &key, &value);
            model.insert(key, value);
        } else {
            assert_eq!(dict.remove(&key).map(|entry| entry.value().to_vec()), model.remove(&key));
        }
        assert_eq!(dict.len(), model.len());
        assert!(dict.memory() <= 4 * 80 * dict.len().max(1), "the table shrinks with its contents");
    }
    let listed = dict.clone().iter().map(|entry| (entry.key().to_vec(), entry.value().to_vec())).collect();
    assert_eq!(model, listed);
}

#[test]
fn a_scan_sees_every_lasting_key_however_the_table_is_resized() {
    let mut dict = Dict::default();
    (0..50).for_each(|n| set(&mut dict, format!("keep{n}").as_bytes(), b""));
    let (mut cursor, mut seen) = (0, BTreeSet::new());
    for round in 0.. {
        cursor = dict.scan_page(cursor, 3, |entry| _ = seen.insert(entry.key().to_vec()));
        if cursor == 0 {
            break;
        }
        for n in 0..700 {
            let key = format!("churn{n}").into_bytes();
            if round % 2 == 0 { set(&mut dict, &key, b"") } else { drop(dict.remove(&key)) }
        }
    }
    assert_eq!(seen.iter().filter(|key| key.starts_with(b"keep")).count(), 50);
}

#[test]
fn random_picks_are_even() {
    let mut dict = Dict::default();
    (0..20).for_each(|n| set(&mut dict, n.to_string().as_bytes(), b""));
    let (mut random, mut counts) = (Random::new(2), BTreeMap::new());
    for _ in 0..20_000 {
        *counts.entry(dict.random(&mut random).unwrap().key()).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 20);
    assert!(counts.values().all(|count| (750..1250).contains(count)), "{counts:?}");
}
