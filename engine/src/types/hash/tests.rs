use super::*;
use crate::random::Random;
use std::collections::BTreeMap;

type Model = BTreeMap<Vec<u8>, (Vec<u8>, Option<i64>)>;

fn contents(hash: &Hash) -> Model {
    hash.iter().map(|field| (field.name.text().to_vec(), (field.value.text().to_vec(), field.expiry))).collect()
}

#[test]
fn agrees_with_a_map_in_every_encoding() {
    for entries in [0, 25, 512] {
        let limits = Limits { hash_max_listpack_entries: entries, ..Limits::default() };
        let mut random = Random::new(entries as u64);
        let (mut hash, mut model) = (Hash::default(), Model::new());
        for now in 0..6_000 {
            let name = format!("{}{}", ["", "f"][random.below(2)], random.below(20)).into_bytes();
            let value = (random.bits() >> random.below(64)).to_string().into_bytes();
            match random.below(12) {
                0..2 => assert_eq!(hash.insert(&name, &value, &limits), model.insert(name, (value, None)).is_none()),
                2..4 => {
                    assert_eq!(hash.update(&name, &value, &limits), !model.contains_key(&name));
                    model.entry(name).or_default().0 = value;
                }
                4 => assert_eq!(hash.remove(&name), model.remove(&name).is_some()),
                5 => {
                    let mut left = model.values().filter(|(_, time)| time.is_some_and(|time| time < now)).count();
                    let spared = left.saturating_sub(2);
                    hash.remove_expired(now, 2, &mut |name| {
                        assert!(model.remove(name).unwrap().1.unwrap() < now);
                        left -= 1;
                    });
                    assert_eq!(left, spared);
                }
                kind => {
                    let expiry = (kind > 6).then(|| (now / 50 + 1 + random.below(8) as i64) * 50);
                    hash.set_expiry(&name, expiry);
                    model.entry(name).and_modify(|field| field.1 = expiry);
                }
            }
            assert_eq!((hash.len(), &contents(&hash)), (model.len(), &model));
            assert_eq!(hash.next_expiry(), model.values().filter_map(|field| field.1).min());
            assert!(hash.memory() < 400 + 120 * hash.len());
        }
        assert!(hash.iter().all(|field| hash.get(&field.name.text()) == Some(field)));
        assert_eq!(hash.encoding(), if entries == 512 { Encoding::ListpackEx } else { Encoding::Hashtable });
    }
}

#[test]
fn a_listpack_from_outside_is_checked() {
    let accepts = |words: &str, with_expiry| {
        let pack = words.split(' ').map(|word| Element::Bytes(word.as_bytes())).collect();
        Hash::from_listpack(pack, with_expiry).is_some()
    };
    assert!(accepts("a 1 b 2", false) && accepts("a 1 5 b 2 5 c 3 0", true));
    assert!(!accepts("a 1 b", false) && !accepts("a 1 a 2", false));
    for words in ["a 1 5 b", "a 1 x", "a 1 -1", "a 1 6 b 2 5", "a 1 0 b 2 5", "a 1 5 a 2 6", "a 1 70368744177664"] {
        assert!(!accepts(words, true), "{words}");
    }
}
